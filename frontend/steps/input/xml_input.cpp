// The old XML input, whose positions are XPaths in another spelling.
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"
#include "frontend/xpath/xpath.h"

namespace ktrc::frontend {
namespace {

/// A test for a name. Those of elements match in any case.
std::string named(Xml where, std::string_view name, bool anyCase = true) {
  if (name.empty() || name.contains('\''))
    where.fail(rt::cat(rt::quote(name), " is not an XML name"));
  return anyCase ? rt::cat("*[lower-case(name())=lower-case('", name, "')]") : rt::cat("*[name()='", name, "']");
}

std::string loopPath(const Step &step) {
  std::string path;
  for (Xml position : step["positions"].all("position"))
    path += rt::cat(path.empty() ? "/" : "[1]/", named(position, position.text()));
  if (path.empty())
    step["positions"].fail("no position leads to the repeating element");
  return rt::cat(path, "[position()>", std::max<int64_t>(step["skip"].integer(0), 0), "]");
}

/// Each position is E=element/number, A=attribute or R=, for the text of the element reached.
std::string fieldPath(Xml field) {
  const std::vector<Xml> positions = field["positions"].all("position");
  std::string path = positions.empty() ? "self::*[false()]" : ".";
  for (Xml position : positions) {
    const std::vector<std::string_view> sides = rt::split(position.text(), '=');
    const std::string kind = rt::asciiLower(rt::trimmed(sides.empty() ? "" : sides[0]));
    if (sides.size() != 2 || (kind != "e" && kind != "a" && kind != "r"))
      position.fail("a position must start with E=, A= or R=");
    const std::string_view target = rt::trimmed(sides[1]), name = target.substr(0, target.find('/'));
    if (kind == "a")
      return rt::cat(path, "/@", named(position, name, false));
    if (kind == "r")
      break;
    const int64_t number = rt::toInteger(target.substr(std::min(name.size() + 1, target.size()))).value_or(1);
    path += rt::cat("/", named(position, name), "[", std::max<int64_t>(number, 1), "]");
  }
  return path + "/text()[1]";
}

void lowerXmlInput(Step &step) {
  const std::vector<Xml> fields = step["fields"].all("field");
  Settings paths = Settings::list();
  for (Xml field : fields)
    paths.push({{"path", xpath::print(xpath::parse(fieldPath(field)))}});
  Call reader(step, "query_xml",
              {{"loop", xpath::print(xpath::parse(loopPath(step)))},
               {"fields", paths},
               {"ignores_comments", true},
               {"missing_is_null", true},
               {"limit", std::max<int64_t>(step["limit"].integer(0), 0)},
               {"to_result", resultSetting(step)},
               {"files", readFileList(step["file"])},
               {"needs_file", true}});
  Rows rows = reader.output();
  Assignments conversions;
  std::vector<size_t> repeated;
  for (Xml field : fields) {
    Column column{field["name"].text(), readType(step, field["type"]).value_or(Type::String), readFormat(field)};
    ExprPtr text = trimmed(reader.result(column.name, Type::String), column.format.trim);
    if (!field["repeat"].is("N")) {
      text = ir::call("null_if_empty", {text});
      repeated.push_back(rows.columns.size());
    }
    column.stored =
        conversions.define(column.name, ir::blame(convert(step, text, column.format, column.type), column.name));
    rows.append(std::move(column));
  }
  reader.result("offset", Type::Integer);
  ExprPtr file = reader.result("file", Type::Binary);
  reader.finish();
  step.apply(rows, std::move(conversions));
  repeatLastValues(step, rows, repeated, file);
  appendFileName(step, rows, file, 100);
  appendRowNumber(step, rows);
  step.output(rows);
}

} // namespace

KTRC_STEP("XMLInput", lowerXmlInput, RunsWithoutRows);

} // namespace ktrc::frontend
