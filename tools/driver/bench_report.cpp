#include "tools/driver/bench_report.h"

#include <algorithm>
#include <cstdio>

namespace ktrc::driver {

using rt::cat;
using rt::Settings;

static std::string fixed(double value, int decimals, int width = 0) {
  char text[64];
  std::snprintf(text, sizeof text, "%*.*f", width, decimals, value);
  return text;
}

static double amount(const Settings &value) { return static_cast<double>(value.integer()); }
static std::string milliseconds(const Settings &ns) { return fixed(amount(ns) / 1e6, 1) + " ms"; }
static std::string megabytes(double bytes) { return fixed(bytes / 1e6, 1) + " MB"; }

static std::string describeRuns(const Settings &runs) {
  return cat("  Time       ", milliseconds(runs["median_ns"]), " (median of ", runs["runs"].integer(), "; from ",
             milliseconds(runs["least_ns"]), " to ", milliseconds(runs["most_ns"]), "), ", milliseconds(runs["cpu_ns"]),
             " of CPU\n  Memory     ", megabytes(amount(runs["peak_bytes"])), " at the peak\n");
}

std::string describeBench(const Settings &report) {
  const Settings &ours = report["ktrc"];
  const double seconds = amount(ours["median_ns"]) / 1e9;
  double sourceRows = 0, profiled = 0;
  for (const Settings &step : report["steps"].items())
    sourceRows += step["read"].integer() == 0 ? amount(step["written"]) : 0;
  for (const Settings &node : report["time"].items())
    profiled += amount(node["ns"]);

  std::string text =
      cat(report["file"].text(), "\n  Compile    ", milliseconds(report["compile_ns"]), "\n", describeRuns(ours),
          "  Speed      ", fixed(sourceRows / seconds, 0), " rows/s, ", megabytes(amount(ours["bytes_read"]) / seconds),
          "/s read, ", megabytes(amount(ours["bytes_written"]) / seconds), "/s written\n");
  if (const Settings &theirs = report["against"]; !theirs.isMissing())
    text += cat("\n", theirs["command"].text(), "\n", describeRuns(theirs), "  Ratio      ",
                fixed(amount(theirs["median_ns"]) / amount(ours["median_ns"]), 2), " times as long as ktrc\n");

  text += "\n        Read     Written    Rejected  Step\n";
  for (const Settings &step : report["steps"].items()) {
    for (std::string_view role : {"read", "written", "rejected"})
      text += fixed(amount(step[role]), 0, 12);
    text += cat("  ", step["step"].text(), "\n");
  }
  text += "\n  Time  Where\n";
  for (const Settings &node : report["time"].items())
    if (const double percent = 100 * amount(node["ns"]) / profiled; percent >= 0.5)
      text += cat(fixed(percent, 0, 5), "%  ", node["operator"].text(), node["steps"].items().empty() ? "" : ": ",
                  rt::join(node["steps"].texts(), ", "), "\n");
  return text;
}

} // namespace ktrc::driver
