#include "ir/diagnostics.h"

#include "runtime/base/files.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ktrc::ir {

static std::string excerpt(const Position &position) {
  if (position.line == 0)
    return "";
  const std::string source = rt::readFileIfExists(position.file).value_or("");
  const std::vector<std::string_view> lines = rt::split(source, '\n');
  if (static_cast<size_t>(position.line) > lines.size())
    return "";
  // Some files are one long line, so show only what is near the column.
  constexpr size_t before = 60, width = 140;
  std::string_view line = lines[position.line - 1];
  size_t column = std::min<size_t>(std::max(position.column, 1) - 1, line.size());
  const size_t skipped = line.size() > width && column > before ? column - before : 0;
  std::string shown(line.substr(skipped, width));
  if (rt::asciiLower(line).find("password") != line.npos)
    return "";
  std::replace_if(shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  const std::string number = rt::cat(" ", position.line);
  return rt::cat(number, " | ", shown, "\n", std::string(number.size(), ' '), " | ", std::string(column - skipped, ' '),
                 "^\n");
}

std::string Diagnostic::render() const {
  constexpr std::string_view severities[] = {"remark", "warning", "error"};
  std::string place = position.file.empty() ? "ktrc" : position.file;
  for (int number : {position.line, position.column})
    place += number > 0 ? rt::cat(":", number) : "";
  return rt::cat(place, ": ", severities[severity], ": ", message, "\n", excerpt(position));
}

static size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
  }
  return row.back();
}

std::string suggestion(std::string_view name, const std::vector<std::string> &candidates) {
  size_t best = name.size() / 3 + 2;
  std::string nearest;
  for (const std::string &candidate : candidates)
    if (const size_t distance = editDistance(rt::asciiLower(name), rt::asciiLower(candidate)); distance < best) {
      best = distance;
      nearest = rt::cat("; did you mean ", rt::quote(candidate), "?");
    }
  return nearest;
}

} // namespace ktrc::ir
