#include "tools/plugin/glue_writer.h"

#include "runtime/base/strings.h"

namespace ktrc::scan {
namespace {

using rt::cat;
using Field = PluginClass::Field;

std::string literal(std::string_view text) {
  std::string result = "\"";
  for (unsigned char c : text)
    result += c == '"' || c == '\\' || c < ' ' ? cat("\\", c >> 6, c >> 3 & 7, c & 7) : std::string(1, c);
  return result + "\"";
}

std::string inputCode(const Field &field, size_t index) {
  const std::string value = cat("arguments[", index, "]");
  const std::string read = cat(value, ".", field.type == "String" ? "text" : rt::asciiLower(field.type), "()");
  return field.isOptional ? cat(value, ".isNull() ? std::nullopt : std::optional(", read, ")") : read;
}

std::string outputDeclaration(const Field &field, const std::string &variable) {
  // One string for each thread, so that none is allocated for each row.
  if (field.type == "String" && !field.isOptional)
    return cat("thread_local std::string ", variable, "; ", variable, ".clear();\n");
  const std::map<std::string, std::string> builtIn = {
      {"Boolean", "bool"}, {"Integer", "int64_t"}, {"Number", "double"}, {"String", "std::string"}};
  const std::string type = builtIn.contains(field.type) ? builtIn.at(field.type) : field.type;
  return cat(field.isOptional ? cat("std::optional<", type, ">") : type, " ", variable, "{};\n");
}

class GlueWriter {
public:
  GlueWriter(const PluginClass &plugin, const std::string &function) : plugin_(plugin), function_(function) {}

  std::string write(const PluginRequest &request) const {
    return cat("namespace ktrc::rt::plugin {\n", configure(request.kind != "Lifecycle"), ofKind(request), "}\n");
  }

private:
  std::string ofKind(const PluginRequest &request) const {
    if (request.kind == "Step")
      return step();
    if (request.kind == "Partitioner")
      return partitioner();
    if (request.kind == "JobEntry")
      return jobEntry();
    if (request.kind == "Lifecycle")
      return lifecycle(request.id);
    if (request.kind == "Database")
      return program("question.answer(plugin.url());");
    if (request.kind == "Rule")
      return program("plugin.check(question.file(), question);");
    return program(R"(question.answer(plugin.find(question.text("folder"), question.text("name"), )"
                   R"(question.text("extension")));)");
  }

  /// A mismatch between the code and the class is then reported at the plugin's method.
  std::string blamed(const std::string &code) const {
    return cat("\n#line ", plugin_.line, " ", literal(plugin_.file), "\n", code, "\n");
  }

  std::string configure(bool starts) const {
    std::string body;
    for (const PluginClass::Setting &setting : plugin_.settings)
      body += cat("settings.read(", literal(setting.name), ", plugin.", setting.name, ");\n");
    return cat("using Plugin = class ::", plugin_.name, ";\n",
               "static void configure(Plugin &plugin, const SettingReader &settings) {\n", body,
               blamed(starts && plugin_.hasStart ? "plugin.start();" : ""), "}\n");
  }

  static std::string thunk(const std::string &name, const std::string &body) {
    return cat("extern \"C\" [[gnu::always_inline]] Outcome ktrc_call_", name,
               "(Frame &frame, TextBuilder &, Value &result, const Value *arguments) {\n", body, "}\n");
  }

  /// A scalar function whose first argument is the instance.
  std::string method(const std::string &body) const {
    return cat("extern \"C\" void ktrc_make_", function_, "_0(Object &object, const Settings &settings, ",
               "const Site &site) { object = makeInstance<Plugin>(configure, {settings, site}); }\n",
               thunk(function_, cat("Plugin &plugin = *(Plugin *)arguments[0].address();\ntry {\n", body,
                                    "} catch (...) { return failWithException(frame); }\n")));
  }

  std::string step() const {
    std::string declarations, readers;
    std::vector<std::string> arguments, outputs;
    const auto addOutput = [&](const std::string &value) {
      readers += thunk(cat(function_, "_", outputs.size()),
                       cat("return readOutput(result, arguments[0], ", outputs.size(), ");\n"));
      outputs.push_back(value);
    };
    size_t inputs = 0;
    for (const Field &field : plugin_.fields) {
      arguments.push_back(field.isOutput ? cat("output", outputs.size()) : inputCode(field, ++inputs));
      if (field.isOutput) {
        declarations += outputDeclaration(field, arguments.back());
        addOutput(cat("outputValue(frame, ", literal(field.name), ", ", arguments.back(), ")"));
      }
    }
    if (plugin_.returnsFlag || outputs.empty())
      addOutput("keeps");
    const std::string call = cat("[[clang::always_inline]] ", plugin_.returnsFlag ? "keeps = " : "", "plugin.row(",
                                 rt::join(arguments, ", "), ");");
    return method(cat(declarations, "bool keeps = true;", blamed(call), "const Value outputs[] = {",
                      rt::join(outputs, ", "), "};\nreturn deliverOutputs(frame, result, outputs);\n")) +
           readers;
  }

  std::string partitioner() const {
    std::vector<std::string> arguments = {"count"};
    for (const Field &field : plugin_.fields)
      arguments.push_back(inputCode(field, arguments.size() + 1));
    return method(
        cat("int64_t count = arguments[1].integer(), chosen;",
            blamed(cat("[[clang::always_inline]] chosen = plugin.partition(", rt::join(arguments, ", "), ");")),
            "if (chosen < 0 || chosen >= count) refusePartition(chosen, count);\nreturn deliver(result, chosen);\n"));
  }

  std::string jobEntry() const {
    return cat("extern \"C\" Operator *ktrc_operator_", function_, "(const OperatorSetup &setup) {\n",
               "return makeEntry(setup, [](const SettingReader &settings, ktrc::Job &job) -> bool {\n",
               "Plugin plugin{};\nconfigure(plugin, settings);", blamed("return plugin.run(job);"), "});\n}\n");
  }

  std::string lifecycle(const std::string &id) const {
    return cat("static const bool enrolled = enrol({[](const ktrc::Run &run) {\n", "Plugin *plugin = new Plugin();",
               blamed(plugin_.hasStart ? "plugin->start(run);" : ""),
               "return Object{plugin, [](void *plugin) { delete (Plugin *)plugin; }};\n",
               "}, [](void *plugin, const ktrc::Run &run, int exitCode) {",
               blamed(plugin_.hasEnd ? "((Plugin *)plugin)->end(run, exitCode);" : ""), "}, ", literal(id), "});\n");
  }

  std::string program(const std::string &answer) const {
    return cat("static void answer(Question &question) {\nPlugin plugin{};\nconfigure(plugin, question.settings());",
               blamed(answer), "}\n}\nint main() { return ktrc::rt::plugin::Question::answerWith(",
               "ktrc::rt::plugin::answer);\n");
  }

  const PluginClass &plugin_;
  const std::string &function_;
};

} // namespace

std::string writeGlue(const PluginRequest &request, const PluginClass &plugin, const std::string &function,
                      const std::vector<std::string> &libraries) {
  std::string code = "\n\n#pragma clang diagnostic ignored \"-Weverything\"\n";
  for (const std::string &library : libraries)
    code += cat("#pragma comment(lib, ", literal(library), ")\n");
  return code + GlueWriter(plugin, function).write(request);
}

} // namespace ktrc::scan
