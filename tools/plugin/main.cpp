// ktrc-plugin-compiler: compiles one plugin for frontend/plugins/built_plugin.cpp, and describes its class. It is a
// program of its own so that only a plugin that is not in the cache costs the time of loading Clang.
#include "codegen/backend.h"
#include "codegen/linker.h"
#include "runtime/base/caching.h"
#include "runtime/base/files.h"
#include "runtime/plugin/exchange.h"
#include "tools/plugin/compile.h"
#include "tools/plugin/glue_writer.h"

namespace ktrc::scan {
namespace {

using rt::Settings;

std::vector<std::string> clangFlags(const std::string &libraryFolder, const std::vector<std::string> &sources) {
  const std::string headers = libraryFolder + "/include";
  std::vector<std::string> flags = {"-xc++", "-O2", "-I", headers, "-include", headers + "/runtime/plugin/glue.h"};
  flags.insert(flags.end(), {"-nostdinc++", "-isystem", libraryFolder + "/gcc/include"});
  for (std::string_view flag : rt::split(CLANG_FLAGS, ','))
    flags.emplace_back(flag);
  // The sources are one translation unit.
  for (size_t i = 0; i + 1 < sources.size(); ++i)
    flags.insert(flags.end(), {"-include", sources[i]});
  return flags;
}

Settings describe(const PluginClass &plugin) {
  Settings settings, fields, files;
  for (const PluginClass::Setting &setting : plugin.settings)
    settings.set(setting.name, setting.type);
  for (const PluginClass::Field &field : plugin.fields)
    fields.push(
        {{"name", field.name}, {"type", field.type}, {"optional", field.isOptional}, {"output", field.isOutput}});
  for (const auto &[path, bytes] : plugin.files)
    files.push({{"path", path}, {"digest", rt::digest(bytes)}});
  return {{"settings", settings},          {"fields", fields}, {"const", plugin.isConst}, {"throws", plugin.canThrow},
          {"filters", plugin.returnsFlag}, {"files", files}};
}

Settings build(const Settings &question) {
  const std::vector<std::string> sources = question["sources"].texts();
  const std::string &libraryFolder = question["library_folder"].text();
  const PluginRequest request{question["kind"].text(), question["id"].text(), question["class"].text(), sources.back(),
                              clangFlags(libraryFolder, sources)};
  std::optional<PluginClass> plugin = readPluginClass(request);
  if (!plugin)
    throw rt::Error("");
  const std::string code = plugin->files.at(request.source) +
                           writeGlue(request, *plugin, question["function"].text(), question["libraries"].texts());
  for (const std::string &library : question["libraries"].texts())
    plugin->files[library] = rt::readFile(library);

  // Named by all that went into it, so that compilers running side by side cannot mix up their versions.
  Settings description = describe(*plugin);
  const std::string product = rt::cat(question["stem"].text(), "-", rt::digest(description.print()));
  const auto save = [&](llvm::Module &module) {
    if (question["program"].flag())
      codegen::link(codegen::makeObjectFile(module, false), codegen::Product::Whole, {}, libraryFolder, product);
    else
      rt::replaceFile(product, bitcodeOf(module));
  };
  if (!compile(request.source, code, request.flags, save))
    throw rt::Error("");
  return description.set("product", product);
}

} // namespace
} // namespace ktrc::scan

int main() { return ktrc::rt::plugin::serve(ktrc::scan::build); }
