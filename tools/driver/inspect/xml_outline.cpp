#include "tools/driver/inspect/xml_outline.h"

#include "runtime/engine/log.h"
#include "runtime/engine/site.h"
#include "runtime/engine/thread_pool.h"
#include "runtime/job/invocation.h"
#include "runtime/xml/parser/input.h"
#include "runtime/xml/parser/parser_loop.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ktrc::driver {
namespace {

using Node = XmlOutline::Node;

bool isDigits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

/// The mask under which the text is a valid date, or nothing.
std::string_view dateMaskOf(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> forms[] = {
      {"0000-00-00", "yyyy-MM-dd"},
      {"0000/00/00", "yyyy/MM/dd"},
      {"0000-00-00 00:00:00", "yyyy-MM-dd HH:mm:ss"},
      {"0000/00/00 00:00:00", "yyyy/MM/dd HH:mm:ss"},
      {"0000-00-00T00:00:00", "yyyy-MM-dd'T'HH:mm:ss"},
      {"0000-00-00T00:00:00.000", "yyyy-MM-dd'T'HH:mm:ss.SSS"},
      {"0000-00-00T00:00:00Z", "yyyy-MM-dd'T'HH:mm:ssXXX"},
  };
  const auto fits = [](char c, char wanted) { return wanted == '0' ? c >= '0' && c <= '9' : c == wanted; };
  const auto number = [&](size_t at, size_t size = 2) {
    return at < text.size() ? static_cast<int>(*rt::toInteger(text.substr(at, size))) : 0;
  };
  for (const auto &[shape, mask] : forms)
    if (std::ranges::equal(text, shape, fits) && (std::chrono::year(number(0, 4)) / number(5) / number(8)).ok() &&
        number(11) < 24 && number(14) < 60 && number(17) < 60)
      return mask;
  return {};
}

class Outliner : public rt::xml::Handler {
public:
  Outliner(XmlOutline &outline, const rt::xml::Parser &parser) : outline_(outline), parser_(parser) {}

  void open() {
    outline_.hasNamespaces |= parser_.hasNamespaces();
    current_ = &meet(parser_.name().written());
    for (const rt::xml::Attribute &attribute : parser_.attributes())
      meet(rt::cat("@", attribute.name.written())).values.see(attribute.value);
    text_.clear();
    isLeaf_ = true;
  }
  void close() {
    if (isLeaf_)
      current_->values.see(text_);
    isLeaf_ = false;
    current_ = current_->parent;
  }
  bool wantsText() const { return isLeaf_; }
  void text(rt::Text piece) { text_ += piece; }
  void cdata(rt::Text piece) { text_ += piece; }

private:
  Node &meet(std::string_view name) {
    auto known = current_->byName.find(name);
    if (known == current_->byName.end())
      known = current_->byName.emplace(name, &current_->children.emplace_back(std::string(name), current_)).first;
    Node &node = *known->second;
    ++node.count;
    node.repeats |= std::exchange(node.latestParent, current_->count) == current_->count;
    return node;
  }

  XmlOutline &outline_;
  const rt::xml::Parser &parser_;
  Node *current_ = &outline_.document;
  std::string text_;
  bool isLeaf_ = false;
};

} // namespace

void TypeGuess::see(std::string_view text) {
  if ((text = rt::trimmed(text)).empty())
    return;
  if (example_.empty()) {
    example_ = text;
    dateMask_ = dateMaskOf(text);
  } else if (!dateMask_.empty() && dateMask_ != dateMaskOf(text)) {
    dateMask_ = {};
  }
  isBoolean_ &= text == "true" || text == "false";
  const std::string_view magnitude = text.substr(text.starts_with('-')),
                         whole = magnitude.substr(0, magnitude.find('.')), fraction = magnitude.substr(whole.size());
  // A leading zero marks a code, which a number would not keep.
  isDecimal_ &=
      isDigits(whole) && (whole[0] != '0' || whole.size() == 1) && (fraction.empty() || isDigits(fraction.substr(1)));
  fitsInteger_ &= isDecimal_ && rt::toInteger(text);
  digits_ = std::max(digits_, magnitude.size() - !fraction.empty());
  decimals_ = std::max(decimals_, fraction.size() - !fraction.empty());
}

rt::Type TypeGuess::type() const {
  using enum rt::Type;
  constexpr size_t digitsOfDouble = 15;
  if (example_.empty())
    return String;
  if (isDecimal_)
    return fitsInteger_ ? Integer : digits_ <= digitsOfDouble ? Number : BigNumber;
  return isBoolean_ ? Boolean : dateMask_.empty() ? String : Date;
}

std::string TypeGuess::mask() const {
  if (example_.empty() || !isDecimal_)
    return std::string(dateMask_);
  return decimals_ ? "0." + std::string(decimals_, '#') : "0";
}

std::string Node::path() const { return parent ? rt::cat(parent->path(), "/", name) : ""; }

XmlOutline::XmlOutline(const std::string &file, const rt::RunOptions &options) {
  constexpr int64_t pieceSize = 1 << 18;
  // A document that is not plain UTF-8 goes through a temporary file, and those belong to a step.
  rt::ThreadPool pool(1);
  rt::MemoryBudget memory(options.memory);
  rt::Invocation invocation{&options.inputs};
  rt::Log log(options);
  rt::Context context{options, pool, memory, invocation, log};
  const rt::Settings origin;
  const rt::Variables variables(options.inputs);
  const rt::Site site(origin, variables, context);

  const rt::xml::DocumentFile input(file == "-" ? "/dev/stdin" : file, site, "");
  rt::xml::Parser parser;
  Outliner outliner(*this, parser);
  try {
    readInPieces(input, parser, pieceSize, [&](rt::xml::Feeder &feeder) { return feeder.run(outliner); });
  } catch (const rt::xml::Malformed &error) {
    throw rt::Error(file, ":", input.lineAt(error.offset), ": ", error.what());
  }
}

} // namespace ktrc::driver
