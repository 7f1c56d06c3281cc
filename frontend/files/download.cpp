#include "frontend/files/download.h"

#include "frontend/db/secrets.h"
#include "frontend/files/file_rows.h"
#include "frontend/lowering.h"
#include "frontend/values/convert.h"

#include <algorithm>

namespace ktrc::frontend {

static bool isWebAddress(Xml name) {
  const std::string text = rt::asciiLower(name.text());
  return text.starts_with("http://") || text.starts_with("https://");
}

/// Appends a column for the text, and one for the description.
static Rows fetch(Step &step, Rows rows, std::vector<ExprPtr> arguments, Settings settings) {
  Call call(step, "download", std::move(settings));
  call.input(rows, std::move(arguments)).output();
  const ExprPtr text = call.result("document", Type::String), file = call.result("file", Type::Binary);
  rows = call.carry(0, rows);
  call.finish();
  rows.columns.push_back({.name = "document", .type = Type::String, .stored = text});
  rows.columns.push_back({.name = "file", .type = Type::Binary, .stored = file});
  return rows;
}

static Rows fetchListed(Step &step, const std::vector<Xml> &names, Settings settings) {
  for (const char *tag : {"lastModificationTimeFieldName", "uriNameFieldName", "rootUriNameFieldName"})
    if (!step[tag].text().empty())
      step.notSupported(step[tag], "this field, for a file that is a URL,");
  std::vector<Rows> parts;
  for (const Xml name : names) {
    if (!isWebAddress(name))
      step.notSupported(name, "a list with both files and URLs");
    settings.set("url", urlSetting(step.lowering().compilation, step.name(), name.text()));
    parts.push_back(fetch(step, step.repeat(1), {}, settings));
  }
  return step.merge(std::move(parts));
}

std::optional<Downloads> download(Step &step, Xml urlField, Settings settings) {
  const bool takesField = step["IsInFields"].flag();
  const std::vector<Xml> names = step["file"].all("name");
  if (takesField ? step["IsAFile"].flag() || !step["readurl"].flag() : std::ranges::none_of(names, isWebAddress))
    return std::nullopt;
  Rows rows = takesField ? step.input()
                         : fetchListed(step, names, settings.set("skips_empty", step["IsIgnoreEmptyFile"].flag()));
  if (rows.unknownLayout)
    return Downloads{rows};
  if (takesField)
    rows = fetch(step, rows, {valueAs(step, rows[urlField], Type::String)}, settings);
  const ExprPtr file = takeLast(rows), text = takeLast(rows);
  return Downloads{rows, text, takesField ? nullptr : file};
}

} // namespace ktrc::frontend
