// The plugin's side of a question from the compiler.
#include "runtime/plugin/exchange.h"
#include "runtime/plugin/glue.h"

namespace ktrc {

Element Element::operator[](std::string_view childTag) const {
  for (const Element &child : children)
    if (rt::equalsIgnoringAsciiCase(child.tag, childTag))
      return child;
  return {.line = line, .column = column};
}

std::vector<Element> Element::all(std::string_view childTag) const {
  std::vector<Element> matches;
  for (const Element &child : children)
    if (rt::equalsIgnoringAsciiCase(child.tag, childTag))
      matches.push_back(child);
  return matches;
}

} // namespace ktrc

namespace ktrc::rt::plugin {

int Question::answerWith(void (*answer)(Question &question)) {
  return serve([&](const Settings &asked) {
    Settings answers = Settings::list();
    Question question(asked, answers);
    answer(question);
    return answers;
  });
}

static Element toElement(const Settings &settings) {
  Element element{.tag = settings["tag"].text(),
                  .text = settings["text"].text(),
                  .line = static_cast<int>(settings["line"].integer()),
                  .column = static_cast<int>(settings["column"].integer())};
  for (const Settings &child : settings["children"].items())
    element.children.push_back(toElement(child));
  return element;
}

SettingReader Question::settings() const { return {asked_["settings"], nullptr}; }
std::string_view Question::text(const char *key) const { return asked_[key].text(); }
Element Question::file() const { return toElement(asked_["file"]); }
void Question::answer(std::string_view text) { answer_.push(text); }

void Question::find(const Element &where, std::string_view message, bool isError) {
  answer_.push({{"line", where.line}, {"column", where.column}, {"message", message}, {"error", isError}});
}

} // namespace ktrc::rt::plugin
