#include "frontend/script/survey.h"

#include "frontend/java/advice.h"
#include "frontend/lowering.h"
#include "runtime/script/engine.h"

#include <algorithm>
#include <cctype>

namespace ktrc::frontend::survey {

static constexpr size_t npos = std::string_view::npos;

/// PDI's functions, and Rhino's, that the interpreter lacks.
static constexpr std::string_view missingFunctions =
    "execProcess fireToDB isCodepage resolveIP sendMail setEnvironmentVar Namespace QName XML XMLList uneval";

static bool isNameByte(unsigned char byte) { return std::isalnum(byte) || byte == '_' || byte == '$' || byte >= 0x80; }

/// The length of the string or regular expression at the start of the text.
static size_t quotedLength(std::string_view text) {
  bool inClass = false;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\\')
      i += text.substr(i + 1).starts_with("\r\n") ? 2 : 1;
    else if (text[i] == '\n' || (text[i] == text[0] && !inClass))
      return i + 1;
    else if (text[0] == '/' && (text[i] == '[' || text[i] == ']'))
      inClass = text[i] == '[';
  }
  return text.size();
}

static size_t signLength(std::string_view text) {
  for (std::string_view sign : rt::split(">>>= === !== <<= >>= == != <= >= && || ++ -- += -= *= /= %= &= |= ^=", ' '))
    if (text.starts_with(sign))
      return sign.size();
  return 1;
}

Script::Script(Xml element) : element_(element) {
  int line = 1;
  for (std::string_view rest = text(); !rest.empty();) {
    const auto first = static_cast<unsigned char>(rest[0]);
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = rest.find('\n');
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size()) + 2;
    } else if (first == '"' || first == '\'') {
      length = quotedLength(rest);
      tokens_.push_back({Token::String, rest.substr(1, length - 2), line});
    } else if (first == '/' && !endsOperand(tokens_.size() - 1)) {
      length = quotedLength(rest);
      tokens_.push_back({Token::Literal, rest.substr(0, length), line});
    } else if (isNameByte(first)) {
      length = std::ranges::find_if_not(rest, isNameByte) - rest.begin();
      tokens_.push_back({std::isdigit(first) ? Token::Literal : Token::Name, rest.substr(0, length), line});
    } else if (!std::isspace(first)) {
      length = signLength(rest);
      tokens_.push_back({Token::Sign, rest.substr(0, length), line});
    }
    const std::string_view taken = rest.substr(0, length);
    line += static_cast<int>(std::ranges::count(taken, '\n'));
    rest.remove_prefix(taken.size());
  }
}

bool Script::is(size_t index, std::string_view text) const {
  return index < tokens_.size() && tokens_[index].kind != Token::String && tokens_[index].text == text;
}

bool Script::isAny(size_t index, std::string_view words) const {
  return std::ranges::any_of(rt::split(words, ' '), [&](std::string_view word) { return is(index, word); });
}

bool Script::endsOperand(size_t index) const {
  if (index >= tokens_.size())
    return false;
  if (tokens_[index].kind == Token::Sign)
    return isAny(index, ") ] ++ --");
  return !isAny(index, "case const delete do else in instanceof new return throw typeof var void");
}

bool Script::isWritten(size_t index) const {
  return isAny(index + 1, "= += -= *= /= %= &= |= ^= <<= >>= >>>= ++ -- in") || isAny(index - 1, "++ --");
}

bool Script::reads(size_t index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::all_of(texts, [&](std::string_view text) { return is(index++, text); });
}

bool Script::contains(std::initializer_list<std::string_view> texts) const {
  for (size_t i = 0; i < tokens_.size(); ++i)
    if (reads(i, texts))
      return true;
  return false;
}

bool Script::uses(std::string_view name) const {
  for (size_t i = 0; i < tokens_.size(); ++i)
    if (tokens_[i].text == name && isVariable(i))
      return true;
  return false;
}

bool Script::mentions(std::string_view name) const { return std::ranges::contains(tokens_, name, &Token::text); }

std::string Script::program() const {
  std::string result;
  const char *copied = text().data();
  const auto replace = [&](size_t index, std::string_view by) {
    result.append(copied, tokens_[index].text.begin()).append(by);
    copied = tokens_[index].text.end();
  };
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const size_t name = i + (is(i + 3, "var") ? 4 : 3);
    if (!reads(i, {"for", "each", "("}) || !is(name + 1, "in"))
      continue;
    size_t close = name + 2;
    for (int depth = 0; close < tokens_.size() && (depth > 0 || !is(close, ")")); ++close)
      depth += static_cast<int>(is(close, "(")) - static_cast<int>(is(close, ")"));
    if (close == tokens_.size())
      break;
    const std::string rest = rt::cat("$rest", i);
    replace(i + 1, "");
    if (!is(name - 1, "var"))
      replace(name, "var");
    replace(name + 1, rt::cat(is(name - 1, "var") ? ", " : "", rest, " = $valuesInReverse("));
    replace(close, rt::cat("); ", rest, ".length && (", tokens_[name].text, " = ", rest, ".pop(), true);)"));
    i = close;
  }
  return tokens_.empty() ? "" : result.append(copied, text().data() + text().size());
}

void Script::addDefinitions(Names &names) const {
  for (size_t i = 0; i < tokens_.size(); ++i)
    if (isAny(i - 1, "function var") || isAny(i + 1, "= :") ||
        (isAny(i - 1, "( , [") && isAny(i + 1, ") , ]") && !is(i, "java")))
      names.emplace(tokens_[i].text);
}

ir::Position Script::positionOf(int line) const {
  ir::Position position = element_.position();
  if (line > 1)
    position.line += line - 1, position.column = 1;
  return position;
}

void Script::report(const Step &step, ir::Diagnostic::Severity severity, int line, std::string message) const {
  if (const std::optional<size_t> index = step.lowering().transformation.find(step.name()))
    step.lowering().report(*index, {severity, positionOf(line), std::move(message)});
}

void Script::fail(int line, std::string message, rt::ExitCode code) const {
  throw ir::CompileError{{ir::Diagnostic::Error, positionOf(line), std::move(message), code}};
}

void Script::check(const Names &defined, bool checksMethods, bool inJob) const {
  if (tokens_.empty())
    return;
  static std::optional<rt::script::Engine> engines[2];
  rt::script::Engine &engine = engines[inJob] ? *engines[inJob] : engines[inJob].emplace(inJob);
  const auto knows = [&](const char *hook, std::string_view name) {
    bool known = false;
    engine.attempt([&] {
      engine.pushText(name);
      engine.callHook(hook, 1);
      known = duk_to_boolean(engine.context(), -1);
    });
    return known;
  };

  // The variables that hold a package, as after `var text = java.text`.
  std::map<std::string_view, std::string> packages;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const auto refuse = [&](const auto &...what) {
      fail(tokens_[i].line, rt::cat(what..., " is not supported in a script"), rt::StepUnavailable);
    };
    const auto refuseJava = [&](const auto &...what) {
      fail(tokens_[i].line, rt::cat(what..., " is not supported in a script", java::pluginAdvice), rt::StepUnavailable);
    };
    const std::string_view name = tokens_[i].text;
    if (is(i, "@") || (is(i, "<") && isAny(i - 1, "= ( , return")))
      refuse("XML (E4X)");
    if (tokens_[i].kind != Token::Name || (defined.contains(name) && !(isVariable(i) && packages.contains(name))))
      continue;
    if (!isVariable(i)) {
      if ((checksMethods || name == "getClass") && is(i + 1, "(") && !knows("knowsMethod", name))
        refuseJava("the method ", rt::quote(name));
    } else if (isAny(i, "importClass importPackage JavaAdapter JavaImporter") && is(i + 1, "(")) {
      refuseJava("the function ", rt::quote(name));
    } else if (isAny(i, missingFunctions) && is(i + 1, "(")) {
      refuse("the function ", rt::quote(name));
    } else if (isAny(i, "Packages java javax") && is(i + 1, "[")) {
      refuseJava("a Java class with a computed name");
    } else if ((isAny(i, "Packages java javax org com edu net") || packages.contains(name)) && is(i + 1, ".")) {
      const size_t first = i;
      std::string path = packages.contains(name) ? packages[name] : std::string(name);
      for (; i + 2 < tokens_.size() && is(i + 1, "."); i += 2)
        path = path == "Packages" ? std::string(tokens_[i + 2].text) : rt::cat(path, ".", tokens_[i + 2].text);
      if (!knows("knowsPath", path))
        refuseJava("Java's ", path);
      if (first >= 2 && is(first - 1, "=") && path == rt::asciiLower(path))
        packages[tokens_[first - 2].text] = path;
    }
  }

  const std::string standard = program();
  if (const std::optional<std::string> problem = engine.attempt([&] { engine.compile(standard, "checked"); })) {
    // The message ends with "(line N)" or "(line N, end of input)".
    const size_t place = problem->rfind(" (line ");
    const int line = place == npos ? 1 : static_cast<int>(std::strtol(problem->c_str() + place + 7, nullptr, 10));
    fail(line, rt::cat("the script is not valid JavaScript: ", problem->substr(0, place)), rt::ProcessingFailed);
  }
}

} // namespace ktrc::frontend::survey
