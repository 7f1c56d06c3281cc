#include "frontend/inject/element.h"

#include "frontend/rows.h"

#include <algorithm>

namespace ktrc::frontend {

Element::Element(Xml xml) : tag(xml.tag()), text(xml.text()), line(xml.position().line), column(xml.position().column) {
  for (Xml child : xml.children())
    children.emplace_back(child);
}

std::vector<Element *> Element::all(std::string_view childTag) {
  std::vector<Element *> found;
  for (Element &child : children)
    if (rt::equalsIgnoringAsciiCase(child.tag, childTag))
      found.push_back(&child);
  return found;
}

Element &Element::operator[](std::string_view path) {
  Element *element = this;
  for (std::string_view name : rt::split(path, '/'))
    if (!name.empty()) {
      const std::vector<Element *> found = element->all(name);
      element = found.empty() ? &element->add(name) : found.front();
    }
  return *element;
}

Element &Element::add(std::string_view childTag, std::string childText) {
  return children.emplace_back(childTag, std::move(childText));
}

void Element::remove(std::string_view childTag) {
  children.remove_if([&](const Element &child) { return rt::equalsIgnoringAsciiCase(child.tag, childTag); });
}

Element *Element::findStep(std::string_view name) {
  const std::vector<Element *> steps = all("step");
  auto found = std::ranges::find_if(steps, [&](Element *step) { return (*step)["name"].text == name; });
  if (found == steps.end())
    found = std::ranges::find_if(steps, [&](Element *step) { return sameName((*step)["name"].text, name); });
  return found == steps.end() ? nullptr : *found;
}

Element &Element::addStep(const std::string &name, const std::string &type) {
  Element &step = add("step");
  step.add("name", name);
  step.add("type", type);
  step["GUI/draw"].text = "Y";
  return step;
}

void Element::addHop(const std::string &from, const std::string &to) {
  Element &hop = (*this)["order"].add("hop");
  hop.add("from", from);
  hop.add("to", to);
}

namespace {

class Printer {
public:
  explicit Printer(bool keepsPositions) : keepsPositions_(keepsPositions) {}

  std::string document(const Element &root) {
    print(root, 0);
    // Only XML 1.1 can hold a control character, such as the separator U+0001.
    return rt::cat("<?xml version=\"", hasControls_ ? "1.1" : "1.0", "\" encoding=\"UTF-8\"?>", out_, "\n");
  }

private:
  void newLine() {
    out_ += '\n';
    lineStart_ = out_.size();
    ++line_;
  }

  void moveTo(const Element &element, size_t depth) {
    if (!keepsPositions_) {
      newLine();
      out_.append(2 * depth, ' ');
      return;
    }
    while (line_ < element.line)
      newLine();
    const ptrdiff_t valueColumn = std::ssize(out_) - static_cast<ptrdiff_t>(lineStart_) + std::ssize(element.tag) + 3;
    out_.append(std::max<ptrdiff_t>(element.column - valueColumn, 0), ' ');
  }

  void print(const Element &element, size_t depth) {
    moveTo(element, depth);
    out_ += rt::cat("<", element.tag, ">");
    if (element.children.empty())
      escape(element.text);
    for (const Element &child : element.children)
      print(child, depth + 1);
    if (!element.children.empty() && !keepsPositions_)
      moveTo(element, depth);
    out_ += rt::cat("</", element.tag, ">");
  }

  /// Besides markup, all that a parser of either version would take for the end of a line.
  void escape(std::string_view text) {
    while (!text.empty()) {
      unsigned code = static_cast<unsigned char>(text[0]);
      size_t size = 1;
      if (text.starts_with("\u2028"))
        code = 0x2028, size = 3;
      else if (code == 0xc2 && text.size() > 1 && static_cast<unsigned char>(text[1]) < 0xa0)
        code = static_cast<unsigned char>(text[1]), size = 2;
      hasControls_ = hasControls_ || (code < ' ' && !std::string_view("\t\n\r").contains(text[0]));
      const bool isPlain = size == 1 && !std::string_view("<>&\x7f").contains(text[0]) &&
                           (code >= ' ' || (code == '\n' && !keepsPositions_));
      out_ += isPlain ? std::string(1, text[0]) : rt::cat("&#", code, ";");
      text.remove_prefix(size);
    }
  }

  const bool keepsPositions_;
  std::string out_;
  size_t lineStart_ = 0;
  int line_ = 1;
  bool hasControls_ = false;
};

} // namespace

Transformation Element::asTransformation(const std::string &path) const {
  return {path, Printer(true).document(*this)};
}

std::string Element::print() const { return Printer(false).document(*this); }

} // namespace ktrc::frontend
