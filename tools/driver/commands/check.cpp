// `ktrc check`: what would stop each file from compiling. It reaches no database and runs nothing.
#include "frontend/compilation.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

namespace ktrc::driver {
namespace {

using rt::cat;

enum Verdict : uint8_t { Ready, NeedsSchema, Unsupported, Invalid };
constexpr std::string_view verdictNames[] = {"ready", "needs-schema", "unsupported", "invalid"};

struct Finding {
  Verdict verdict = Ready;
  std::vector<std::string> reasons;
  /// Without the file and the step, so that files can be counted by them.
  std::set<std::string> blockers, differences;
};

std::string withoutStep(const std::string &message) {
  const size_t end = message.starts_with("step '") ? message.find("': ") : message.npos;
  return end == message.npos ? message : message.substr(end + 3);
}

Finding examine(const std::string &path, const rt::Inputs &inputs) {
  frontend::Compilation compilation(inputs, {});
  compilation.isOffline = true;
  compilation.lower(path);
  Finding finding;
  for (const ir::Diagnostic &diagnostic : compilation.diagnostics) {
    if (diagnostic.severity == ir::Diagnostic::Warning && diagnostic.message.find("differ") != std::string::npos)
      finding.differences.insert(withoutStep(diagnostic.message));
    if (diagnostic.severity != ir::Diagnostic::Error)
      continue;
    const Verdict verdict = std::ranges::count(compilation.missingInputs, withoutStep(diagnostic.message)) ? NeedsSchema
                            : diagnostic.code == rt::StepUnavailable                                       ? Unsupported
                                                                                                           : Invalid;
    finding.verdict = std::max(finding.verdict, verdict);
    finding.reasons.push_back(cat(diagnostic.position.file, ":", diagnostic.position.line, ": ", diagnostic.message));
    if (verdict == Unsupported)
      finding.blockers.insert(withoutStep(diagnostic.message));
  }
  return finding;
}

std::vector<std::string> sourceFiles(const std::vector<std::string> &paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::set<std::string> found;
    for (const auto &entry : fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied))
      if (const std::string extension = rt::asciiLower(entry.path().extension().string());
          entry.is_regular_file() && (extension == ".ktr" || extension == ".kjb"))
        found.insert(entry.path());
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

std::string ranking(std::string_view heading, const std::map<std::string, int> &filesOf) {
  std::multimap<int, std::string, std::greater<>> ranked;
  for (const auto &[message, files] : filesOf)
    ranked.emplace(files, message);
  std::string text = ranked.empty() ? "" : cat("\n", heading, "\n");
  for (const auto &[files, message] : ranked)
    text += cat("  ", files, "\t", message, "\n");
  return text;
}

int check(rt::Arguments &arguments) {
  bool json = false;
  std::vector<std::string> paths;
  const CommandLine command(arguments, [&] {
    if (!arguments.peek().starts_with('-'))
      paths.emplace_back(arguments.peek());
    return paths.size() > 1 && paths.back() == arguments.peek() ? !arguments.take("").empty()
                                                                : arguments.takeFlag("--json") && (json = true);
  });

  int counts[std::size(verdictNames)] = {};
  std::map<std::string, int> blockers, differences;
  for (const std::string &file : sourceFiles(paths)) {
    const Finding finding = examine(file, command.options.inputs);
    ++counts[finding.verdict];
    for (const std::string &blocker : finding.blockers)
      ++blockers[blocker];
    for (const std::string &difference : finding.differences)
      ++differences[difference];
    std::string text = cat(verdictNames[finding.verdict], "\t", file);
    for (const std::string &reason : finding.reasons)
      text += "\n    " + reason;
    if (json)
      text = cat("{\"file\": ", rt::Settings(file).json(), ", \"verdict\": \"", verdictNames[finding.verdict],
                 "\", \"reasons\": ", rt::Settings(finding.reasons).json(), "}");
    std::puts(text.c_str());
  }
  if (!json) {
    std::vector<std::string> totals;
    for (size_t verdict = 0; verdict < std::size(counts); ++verdict)
      totals.push_back(cat(counts[verdict], " ", verdictNames[verdict]));
    std::fputs(cat("\n", rt::join(totals, ", "), "\n", ranking("Files held back by", blockers),
                   ranking("Files whose results will differ from PDI's", differences))
                   .c_str(),
               stdout);
  }
  return counts[Invalid] ? rt::CannotLoad : counts[Unsupported] ? rt::StepUnavailable : rt::Success;
}

[[maybe_unused]] const bool registered =
    registerCommand({"check", check, "PATH... [--json]", "say of each file, in folders too, whether it will compile"});

} // namespace
} // namespace ktrc::driver
