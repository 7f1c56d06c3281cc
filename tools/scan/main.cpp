// ktrc-scan HEADER THUNKS.cpp SIGNATURES.inc [CLANG FLAG]...
// Writes, for each scalar function of a header, its thunk and its row of the compiler's table.
#include "tools/scan/declarations.h"

#include <cctype>
#include <fstream>
#include <iostream>
#include <sstream>

namespace ktrc::scan {
namespace {

using Role = Parameter::Role;

std::string snakeCase(const std::string &name) {
  std::string result;
  for (char c : name)
    result.append(std::isupper(c) != 0, '_') += static_cast<char>(std::tolower(c));
  return result;
}

bool isArgument(const Parameter &parameter) { return parameter.role != Role::Frame && parameter.role != Role::Output; }

std::string argumentCode(const Parameter &parameter, size_t index) {
  const std::string value = "arguments[" + std::to_string(index) + "]";
  std::string accessor = parameter.type == "String" ? "text" : parameter.type;
  accessor[0] = static_cast<char>(std::tolower(accessor[0]));
  const std::string read = value + "." + accessor + "()";
  switch (parameter.role) {
  case Role::Frame:
    return "frame";
  case Role::Output:
    return "out";
  case Role::Value:
    return read;
  case Role::OptionalValue:
    return value + ".isNull() ? std::nullopt : std::optional(" + read + ")";
  default:
    return "*(" + parameter.type + " *)" + value + ".address()";
  }
}

void writeThunk(std::ostream &out, const Declaration &function) {
  const std::string name = snakeCase(function.name);
  std::string call = function.qualifiedName + "(";
  std::ostringstream factories;
  size_t index = 0;
  for (const Parameter &parameter : function.parameters) {
    call += (call.back() == '(' ? "" : ", ") + argumentCode(parameter, index);
    const std::string factory = "void ktrc_make_" + name + "_" + std::to_string(index);
    if (parameter.role == Role::Plan)
      factories << factory << "(std::string &b, const Settings &s) { makePlan<" << parameter.type << ">(b, s); }\n";
    else if (parameter.role == Role::Object || parameter.role == Role::State)
      factories << factory << "(Object &o, const Settings &s, const Site &at) { makeObject<" << parameter.type
                << ">(o, s, at); }\n";
    index += isArgument(parameter);
  }
  call += ")";
  const std::string rest =
      name + "(Frame &frame, TextBuilder &out, Value &result, const Value *arguments) {\n  return " +
      (function.writes && !function.canFail ? call + ", Outcome::Value" : "deliver(result, " + call + ")") + ";\n}\n";
  out << "#ifndef KTRC_BITCODE\nOutcome ktrc_call_" << rest << factories.str();
  // Only a body that the header shows is worth inlining.
  if (function.isInline)
    out << "#else\n[[gnu::flatten]] Outcome ktrc_inline_" << rest;
  out << "#endif\n";
}

/// A row is a macro call, so that ir/functions.cpp can read it once for declarations and once for the table.
void writeSignature(std::ostream &out, const Declaration &function) {
  const std::string name = snakeCase(function.name);
  bool foldable = !function.hasEffect;
  std::ostringstream parameters;
  size_t index = 0;
  for (const Parameter &parameter : function.parameters) {
    if (parameter.role == Role::Value || parameter.role == Role::OptionalValue)
      parameters << (parameter.role == Role::Value ? " VALUE(" : " OPTIONAL(") << parameter.type << ")";
    else if (parameter.role == Role::Plan)
      parameters << " PLAN(ktrc_make_" << name << "_" << index << ")";
    else if (isArgument(parameter))
      parameters << (parameter.role == Role::Object ? " OBJECT()" : " STATE()");
    foldable &= parameter.role != Role::Object && parameter.role != Role::State;
    index += isArgument(parameter);
  }
  out << "FUNCTION(" << name << ", " << function.resultType << ", 0" << (function.mayBeNull ? " | MayBeNull" : "")
      << (function.canFail ? " | CanFail" : "") << (function.hasEffect ? " | HasEffect" : "")
      << (function.writes ? " | Writes" : "") << ", " << (foldable ? "FOLD(ktrc_call_" + name + ")" : "NO_FOLD()")
      << "," << parameters.str() << ")\n";
}

/// An unchanged file keeps its time, which spares what depends on it a rebuild.
bool writeIfChanged(const std::string &path, const std::string &text) {
  std::ostringstream old;
  old << std::ifstream(path).rdbuf();
  return old.str() == text || std::ofstream(path) << text << std::flush;
}

} // namespace
} // namespace ktrc::scan

int main(int count, char **words) {
  using namespace ktrc::scan;
  if (count < 4) {
    std::cerr << "usage: ktrc-scan HEADER THUNKS.cpp SIGNATURES.inc [CLANG FLAG]...\n";
    return 2;
  }
  const auto functions = readDeclarations(words[1], {words + 4, words + count});
  if (!functions)
    return 1;
  std::ostringstream thunks, signatures;
  thunks << "#include \"" << words[1] << "\"\n#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
         << "using namespace ktrc::rt;\nextern \"C\" {\n";
  signatures << "// From " << words[1] << "\n";
  for (const Declaration &function : *functions) {
    writeThunk(thunks, function);
    writeSignature(signatures, function);
  }
  thunks << "}\n";
  return writeIfChanged(words[2], thunks.str()) && writeIfChanged(words[3], signatures.str()) ? 0 : 1;
}
