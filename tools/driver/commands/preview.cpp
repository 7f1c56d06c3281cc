// `ktrc preview`: the first rows of one step. Only what they pass through is compiled and run.
#include "codegen/codegen.h"
#include "frontend/lowering.h"
#include "frontend/step_observer.h"
#include "frontend/values/convert.h"
#include "ir/passes/passes.h"
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/compile.h"
#include "tools/driver/inspect/read_only.h"
#include "tools/driver/inspect/text.h"
#include "tools/driver/installation.h"
#include "tools/driver/measure.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <set>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace ktrc::driver {
namespace {

using namespace frontend;
using rt::cat;

/// Leaves out the steps that the chosen one does not need, and taps its rows as text.
class Previewer : public StepObserver {
public:
  /// `path` is a step's name, or "Mapping/Step". Without one it is the last step.
  Previewer(const Transformation &transformation, const std::optional<std::string> &path) {
    std::optional<size_t> outer = path ? transformation.find(*path) : std::nullopt;
    if (!path && !transformation.steps.empty())
      outer = transformation.steps.size() - 1;
    path_ = outer ? transformation.steps[*outer].name : path.value_or("");
    for (size_t slash = 0; !outer && (slash = path_.find('/', slash + 1)) != path_.npos;)
      outer = transformation.find(path_.substr(0, slash));
    if (!outer)
      throw UsageError("no step called ", rt::quote(path_), " runs", ir::suggestion(path_, transformation.stepNames()));
    need(transformation, *outer);
  }

  bool wants(const Lowering &lowering, size_t step) override { return lowering.caller || needed_.contains(step); }

  void lowered(Lowering &lowering, size_t index) override {
    if (!sameName(paths_.emplace_back(lowering.origin(index, 0)->path()), path_) || tapped_ || lowering.failed(index))
      return;
    lowering.attempt(index, [&] {
      Step step(lowering, index, 0);
      // A step that ends a flow may send nothing on, and then shows what it gets.
      const Rows rows = lowering.sent(index).empty() ? step.input() : step.merge(lowering.sent(index));
      std::vector<ExprPtr> texts;
      for (const Column &column : rows.columns) {
        const ExprPtr text = valueAs(step, column, Type::String);
        texts.push_back(column.type == Type::Binary ? ir::attempt(text, ir::string("<binary>")) : text);
      }
      Call(step, "tap", {{"names", rows.names()}}).input(rows, std::move(texts)).finish();
      columns_ = rows.columns;
      tapped_ = step.name();
    });
  }

  const std::string &tappedStep() const {
    if (!tapped_)
      throw UsageError("no step called ", rt::quote(path_), " runs", ir::suggestion(path_, paths_));
    return *tapped_;
  }
  const std::vector<Column> &columns() const { return columns_; }

private:
  void need(const Transformation &transformation, size_t step) {
    if (needed_.insert(step).second)
      for (size_t source : transformation.steps[step].sources)
        need(transformation, source);
  }

  std::string path_;
  std::set<size_t> needed_;
  std::vector<std::string> paths_;
  std::optional<std::string> tapped_;
  std::vector<Column> columns_;
};

struct Outcome {
  std::vector<std::string> lines;
  int exitCode = rt::Success;
};

/// Runs the program, with a pipe as the value of its last option, until it has written that many lines there.
Outcome readLines(const std::string &program, std::vector<std::string> arguments, size_t most, const std::string &log) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0)
    throw rt::systemError("run", program);
  if (child == 0) {
    close(ends[0]);
    dup2(open(log.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    arguments.push_back(cat("/dev/fd/", ends[1]));
    _exit(guardedMain([&]() -> int { become(program, arguments); }));
  }
  close(ends[1]);
  Outcome outcome;
  FILE *stream = fdopen(ends[0], "r");
  char *line = nullptr;
  for (size_t capacity = 0; outcome.lines.size() < most && getline(&line, &capacity, stream) > 0;)
    outcome.lines.emplace_back(line);
  std::free(line);
  const bool hasEnough = outcome.lines.size() == most;
  if (hasEnough)
    kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  std::fclose(stream);
  if (!hasEnough)
    outcome.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : rt::UnexpectedError;
  return outcome;
}

/// The first line is the tap's own heading.
std::string asTable(const std::vector<Column> &columns, const std::vector<std::string> &lines, size_t widest) {
  Table table{.head = {{}, {}}, .widestCell = widest};
  for (const Column &column : columns) {
    table.head[0].push_back(column.name);
    table.head[1].emplace_back(rt::typeName(column.type));
    table.alignsRight.push_back(column.type == Type::Integer || column.type == Type::Number ||
                                column.type == Type::BigNumber);
  }
  for (size_t line = 1; line < lines.size(); ++line) {
    const Settings cells = Settings::parse(lines[line]);
    std::vector<std::string> &row = table.body.emplace_back();
    for (const Settings &cell : cells.items())
      row.push_back(cell.isMissing() ? "<null>" : cell.text());
  }
  return table.render();
}

ir::Module compileReading(Compilation &compilation, const std::string &file) {
  Compiled compiled = compile(compilation, file, {"inline-mappings"});
  try {
    keepOnlyReading(compiled.module, compiled.changingSteps);
  } catch (const rt::Error &error) {
    throw ir::CompileError{{ir::Diagnostic::Error, {file}, error.what()}};
  }
  ir::runPasses(compiled.module, ir::defaultPasses());
  return std::move(compiled.module);
}

int preview(rt::Arguments &arguments) {
  std::optional<std::string> step, rowsText;
  bool isWide = false;
  const CommandLine command(arguments, [&] {
    return takeOption(arguments, "--step", step) || takeOption(arguments, "--rows", rowsText) ||
           takeFlag(arguments, "--wide", isWide);
  });
  const int64_t rows = rt::toInteger(rowsText.value_or("20")).value_or(0);
  if (rows < 1)
    throw UsageError("--rows needs a number of at least 1, not ", rt::quote(*rowsText));
  if (!command.options.taps.empty() || !command.options.profile.empty())
    throw UsageError("a preview writes no file, so it takes neither --tap nor --profile");

  Compilation compilation(command.options.inputs, {});
  const Transformation *transformation = nullptr;
  try {
    transformation = &compilation.load(command.file);
  } catch (const rt::Error &error) {
    throw ir::CompileError{{ir::Diagnostic::Error, {}, error.what(), rt::CannotLoad}};
  }
  if (transformation->isJob())
    throw UsageError("a job has no rows to preview; give one of its transformations");
  compilation.callees = Compilation::Ignore;
  Previewer previewer(*transformation, step);
  compilation.observer = &previewer;
  const ir::Module module = compileReading(compilation, command.file);

  // Writers that the rows do not pass through are gone. Any other writes here.
  const ScratchFolder folder;
  const std::string program = folder.path() + "/preview", log = folder.path() + "/log";
  std::vector<std::string> words = command.runArguments;
  words.insert(words.end(), {"--scratch", folder.path() + "/files", "--tap", previewer.tappedStep()});
  codegen::makeExecutable(module, program, libraryFolder());
  Outcome outcome = readLines(program, words, static_cast<size_t>(rows) + 1, log);

  constexpr size_t widestCell = 40;
  const size_t count = std::max<size_t>(outcome.lines.size(), 1) - 1;
  if (count > 0 || outcome.exitCode == rt::Success)
    printOut(cat(asTable(previewer.columns(), outcome.lines, isWide ? SIZE_MAX : widestCell), "(",
                 std::cmp_equal(count, rows) ? "the first " : "", count, count == 1 ? " row)\n" : " rows)\n"));
  if (std::cmp_less(count, rows))
    std::fputs(rt::readFileIfExists(log).value_or("").c_str(), stderr);
  return outcome.exitCode;
}

[[maybe_unused]] const bool registered = registerCommand(
    {"preview", preview, "FILE [--step NAME] [--rows N] [--wide]", "print the first rows of a step, and change nothing",
     "ktrc preview orders.ktr --step 'Add tax'\n"
     "ktrc preview orders.ktr --step 'Clean address/Trim' --rows 5\n"
     "xclip -o -selection clipboard | ktrc preview -"});

} // namespace
} // namespace ktrc::driver
