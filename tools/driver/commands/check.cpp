// `ktrc check`: what would stop each file from compiling. It reaches no database and runs nothing.
#include "frontend/db/secrets.h"
#include "frontend/job/callees.h"
#include "frontend/job/entry.h"
#include "runtime/base/files.h"
#include "runtime/base/path_map.h"
#include "runtime/io/archive_url.h"
#include "tools/driver/commands.h"
#include "tools/driver/inspect/differences.h"
#include "tools/driver/inspect/source_files.h"
#include "tools/driver/inspect/survey.h"
#include "tools/driver/inspect/text.h"

#include <algorithm>
#include <set>

namespace ktrc::driver {
namespace {

using frontend::Xml;
using rt::cat;

enum Verdict : uint8_t { Ready, NeedsSchema, Unsupported, Invalid };
constexpr std::string_view verdictNames[] = {"ready", "needs-schema", "unsupported", "invalid"};

using Texts = std::set<std::string>;

struct Finding {
  Verdict verdict = Ready;
  std::vector<std::string> reasons;
  /// Without the file and the step, so that files can be counted by them.
  Texts blockers, needs, differences, unmappedRoots;
};

/// A data file is opened only by a run, but its name may already show that it cannot be.
void examinePaths(frontend::Lowering &lowering, size_t step, Finding &finding) {
  const frontend::StepNode &node = lowering.transformation.steps[step];
  if (!(lowering.transformation.isJob() ? frontend::findEntryType : frontend::findStepType)(node.type))
    return;
  const frontend::Unrecorded unrecorded(lowering.compilation);
  std::vector<Xml> names = node.xml["file"].all("name");
  names.push_back(node.xml["filename"]);
  for (Xml name : names) {
    try {
      if (const std::string path = lowering.variables.expand(name.text()); !rt::ArchiveUrl::parse(path))
        rt::localPath(path);
    } catch (const rt::UnmappedPath &unmapped) {
      finding.unmappedRoots.insert(unmapped.root);
    } catch (const rt::Error &error) {
      if (std::string_view(error.what()).find("not supported") != std::string_view::npos)
        lowering.report(step, {ir::Diagnostic::Error, name.position(), error.what(), rt::StepUnavailable});
    }
  }
}

/// Why the step may have other fields in a run than those that Spoon once stored in it. Empty if it cannot.
std::string_view doubtOfFields(const frontend::Lowering &lowering, size_t step) {
  const frontend::StepNode &node = lowering.transformation.steps[step];
  if (node.xml["row-meta"]["value-meta"] &&
      !lowering.compilation.files.contains(lowering.transformation.path + ".schema"))
    return "a query's stored columns may be stale; run `ktrc schema`";
  if ((node.type == "RowsFromResult" && !lowering.compilation.resultColumns) ||
      (node.type == "MappingInput" && !lowering.caller))
    return "a caller may pass more fields than are declared";
  return "";
}

/// Such a message ends with its remedy, which many files share.
std::string remedyIn(const std::string &message) {
  const size_t end = message.rfind("; ");
  return end == message.npos ? withoutStep(message) : message.substr(end + 2);
}

/// A called file's path is absolute.
std::string shortened(const std::string &path) {
  static const std::string here = rt::absolutePath(".") + "/";
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

Finding examine(const std::string &path, const rt::Inputs &inputs) {
  Finding finding;
  std::map<std::string, std::string_view> doubtsByFile;
  const Survey survey(path, inputs, [&](frontend::Lowering &lowering, size_t step, bool) {
    examinePaths(lowering, step, finding);
    if (const std::string_view doubt = doubtOfFields(lowering, step); !doubt.empty())
      doubtsByFile.emplace(lowering.transformation.path, doubt);
    for (std::string_view difference : differencesOf(lowering.transformation.steps[step]))
      finding.differences.emplace(difference);
  });
  for (const ir::Diagnostic &diagnostic : survey.compilation.diagnostics) {
    if (diagnostic.severity == ir::Diagnostic::Warning && diagnostic.message.contains("differ"))
      finding.differences.insert(withoutStep(diagnostic.message));
    if (diagnostic.severity != ir::Diagnostic::Error)
      continue;
    const ir::Position &at = diagnostic.position;
    const std::string_view doubt =
        withoutStep(diagnostic.message).starts_with("there is no field") ? doubtsByFile[at.file] : "";
    const Verdict verdict = !doubt.empty() || isMissingInput(diagnostic, survey.compilation) ? NeedsSchema
                            : diagnostic.code == rt::StepUnavailable                         ? Unsupported
                                                                                             : Invalid;
    finding.verdict = std::max(finding.verdict, verdict);
    finding.reasons.push_back(
        cat(at.file.empty() ? "" : cat(at.file == path ? path : shortened(at.file), ":", at.line, ": "),
            diagnostic.message, doubt.empty() ? "" : cat(" (", doubt, ")")));
    if (verdict == Unsupported)
      finding.blockers.insert(withoutStep(diagnostic.message));
    else if (verdict == NeedsSchema)
      finding.needs.insert(doubt.empty() ? remedyIn(diagnostic.message) : std::string(doubt));
  }
  return finding;
}

std::string asText(const std::string &file, const Finding &finding) {
  std::string text = cat(verdictNames[finding.verdict], "\t", printable(file), "\n");
  for (const std::string &reason : finding.reasons)
    for (std::string_view line : rt::split(reason, '\n'))
      text += cat("    ", printable(line), "\n");
  return text;
}

std::string asJson(const std::string &file, const Finding &finding) {
  std::string text = cat("{\"file\": ", rt::Settings(file).json(), ", \"verdict\": \"", verdictNames[finding.verdict],
                         "\", \"reasons\": ", rt::Settings(finding.reasons).json());
  for (auto [key, texts] : {std::pair("differences", &finding.differences), {"unmapped", &finding.unmappedRoots}})
    if (!texts->empty())
      text += cat(", \"", key, "\": ", rt::Settings(std::vector(texts->begin(), texts->end())).json());
  return text + "}\n";
}

class Summary {
public:
  void add(const Finding &finding) {
    ++counts_[finding.verdict];
    for (auto [tally, texts] : {std::pair(&blockers_, &finding.blockers),
                                {&needs_, &finding.needs},
                                {&differences_, &finding.differences},
                                {&unmapped_, &finding.unmappedRoots}})
      for (const std::string &text : *texts) {
        ++(*tally)[text].files;
        (*tally)[text].alone += tally == &blockers_ && texts->size() == 1 && finding.verdict == Unsupported;
      }
  }

  std::string render() const {
    std::vector<std::string> totals;
    for (size_t verdict = 0; verdict < std::size(counts_); ++verdict)
      totals.push_back(cat(counts_[verdict], " ", verdictNames[verdict]));
    return cat("\n", rt::join(totals, ", "), "\n", ranking("Files held back by", blockers_),
               ranking("Files that need something from outside", needs_),
               ranking("Files whose results will differ from PDI's", differences_),
               ranking("Files that need --map-path for", unmapped_));
  }

  rt::ExitCode exitCode() const {
    return counts_[Invalid] ? rt::CannotLoad : counts_[Unsupported] ? rt::StepUnavailable : rt::Success;
  }

private:
  struct Count {
    int files = 0, alone = 0;
  };
  using Tally = std::map<std::string, Count>;

  static std::string ranking(std::string_view heading, const Tally &tally) {
    std::multimap<int, std::string, std::greater<>> ranked;
    for (const auto &[message, count] : tally)
      ranked.emplace(count.files, count.alone ? cat(message, " (the only blocker of ", count.alone, ")") : message);
    Table table{.alignsRight = {false, true}};
    for (const auto &[files, message] : ranked)
      table.body.push_back({"", cat(files), message});
    return ranked.empty() ? "" : cat("\n", heading, "\n", table.render());
  }

  int counts_[std::size(verdictNames)] = {};
  Tally blockers_, needs_, differences_, unmapped_;
};

int check(rt::Arguments &arguments) {
  bool json = false;
  const ManyFilesCommand command(arguments, [&] { return takeFlag(arguments, "--json", json); });

  Summary summary;
  for (const std::string &file : command.files) {
    const Finding finding = examine(file, command.inputs);
    summary.add(finding);
    printOut(json ? asJson(file, finding) : asText(file, finding));
  }
  if (!json)
    printOut(summary.render());
  return summary.exitCode();
}

[[maybe_unused]] const bool registered =
    registerCommand({"check", check, "PATH... [--json]", "say of each file, in folders too, whether it will compile",
                     "ktrc check etl/\n"
                     "ktrc check etl/ --json | jq -r 'select(.verdict == \"ready\") | .file'"});

} // namespace
} // namespace ktrc::driver
