// `ktrc graph`: a drawing of the file. It reaches no database and runs nothing.
#include "runtime/base/files.h"
#include "tools/driver/commands.h"
#include "tools/driver/inspect/picture.h"
#include "tools/driver/inspect/text.h"

#include <cstdio>

namespace ktrc::driver {

static rt::Settings readBenchReport(const std::string &path) {
  const std::string text = rt::readFile(path);
  try {
    if (rt::Settings report = rt::Settings::parse(text); !report["ktrc"].isMissing())
      return report;
  } catch (const rt::Error &) { // NOLINT(bugprone-empty-catch): the message below says more.
  }
  throw UsageError(rt::quote(path), " is not a report of ktrc bench --json");
}

static int graph(rt::Arguments &arguments) {
  std::optional<std::string> output, format, bench;
  bool drawsDataflow = false;
  const CommandLine command(arguments, [&] {
    return takeOption(arguments, "-o", output) || takeOption(arguments, "--format", format) ||
           takeOption(arguments, "--bench", bench) || takeFlag(arguments, "--dataflow", drawsDataflow);
  });
  if (output == "-")
    output.reset();
  if (!format)
    format = output ? rt::asciiLower(output->substr(output->rfind('.') + 1)) : "dot";
  if (format != "dot" && format != "svg" && format != "html")
    throw UsageError("the format, from --format or the output's extension, must be dot, svg or html, not ",
                     rt::quote(*format));
  if (output && rt::absolutePath(*output) == rt::absolutePath(command.file))
    throw UsageError("the output would replace the source file ", rt::quote(command.file));

  const Picture picture(command.file, command.options.inputs, bench ? readBenchReport(*bench) : rt::Settings());
  std::fputs(picture.diagnostics.c_str(), stderr);
  if (drawsDataflow && picture.isJob)
    throw UsageError("a job has no dataflow; give one of its transformations");
  if (drawsDataflow && picture.failure != rt::Success)
    return picture.failure;
  const Diagram &diagram = drawsDataflow ? picture.dataflows.front() : picture.steps;
  const std::string text = format == "html" ? picture.page() : format == "svg" ? toSvg(diagram) : toDot(diagram);
  output ? rt::replaceFile(*output, text) : printOut(text);
  return rt::Success;
}

[[maybe_unused]] static const bool registered = registerCommand(
    {"graph", graph, "FILE [-o OUTPUT] [--format dot|svg|html] [--dataflow] [--bench REPORT]",
     "draw its steps and its optimised dataflow",
     "ktrc graph orders.ktr -o orders.html\n"
     "ktrc graph orders.ktr --dataflow | dot -Tpdf -o orders.pdf\n"
     "ktrc bench orders.ktr --json > run.json && ktrc graph orders.ktr --bench run.json -o orders.html"});

} // namespace ktrc::driver
