// Get data from XML. An operator gives each field's text, by `match_xml` if the paths allow and otherwise `query_xml`.
#include "frontend/files/download.h"
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"
#include "frontend/xpath/xpath.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend {
namespace {

struct Field {
  Xml xml;
  Column column;
  Trim trim;
  bool isNode, repeats;
  /// Another field's path has it as a token.
  bool isToken = false;
  ExprPtr text;
};

class GetXmlData {
public:
  explicit GetXmlData(Step &step)
      : step_(step), takesField_(step["IsInFields"].flag()), limit_(step["limit"].integer(0)) {
    // A failure names its field, so the names must differ.
    Rows named;
    for (Xml xml : step["fields"].all("field")) {
      Column column{step.bind(xml["name"].text()), readType(step, xml["type"]).value_or(Type::String), readFormat(xml)};
      const Trim trim = std::exchange(column.format.trim, Trim::None);
      named.append(std::move(column));
      fields_.push_back({xml, named.columns.back(), trim, xml["result_type"].is("singlenode"), !xml["repeat"].is("N")});
    }
  }

  void lower() {
    downloads_ = download(step_, step_["XmlField"],
                          {{"is_xml", true}, {"encoding", takesField_ ? "" : step_["encoding"].text()}});
    Rows input = downloads_ ? downloads_->rows : takesField_ ? step_.input() : Rows();
    if (input.unknownLayout)
      return step_.output(input);
    Rows rows = read(input);
    Assignments conversions;
    for (Field &field : fields_)
      field.column.stored = conversions.define(field.column.name, valueOf(field));
    if (step_.hasErrorHop())
      convertOrReject(rows, std::move(conversions));
    else
      step_.apply(rows, std::move(conversions));
    const size_t firstField = rows.columns.size();
    for (const Field &field : fields_)
      rows.append(field.column);
    if (std::ranges::any_of(fields_, &Field::repeats))
      repeatValues(rows, firstField);
    appendExtraFields(rows, file_, step_["rownum"].flag() ? ir::call("successor", {step_.number(rows)}) : nullptr);
    step_.output(rows);
  }

private:
  xpath::Expr parsePath(Xml where, const std::string &text, const std::vector<std::string> &variables = {}) const {
    try {
      xpath::Expr path = xpath::parse(text, variables);
      if (step_["namespaceaware"].flag())
        xpath::ignoreDefaultNamespaces(path);
      return path;
    } catch (const rt::Error &error) {
      where.fail(rt::cat("in the XPath ", rt::quote(text), ": ", error.what()));
    }
  }

  std::string absolute(Xml path) const {
    const std::string text = step_.bind(path.text());
    return rt::trimmed(text).empty() ? "" : text.starts_with('/') ? text : "/" + text;
  }

  /// Turns each `@_name-` into the XPath variable for an earlier field.
  std::string replaceTokens(std::string text, size_t index, std::vector<std::string> &variables) {
    for (size_t open = 0, close; (close = text.find('-', open = text.find("@_", open))) != text.npos;) {
      std::string replacement = text.substr(open + 2, close - open - 2);
      const auto field =
          std::ranges::find_if(fields_, [&](const Field &f) { return sameName(f.column.name, replacement); });
      if (const size_t named = field - fields_.begin(); named < index) {
        if (field->repeats || (field->column.type != Type::String && field->column.type != Type::Integer))
          step_.notSupported(fields_[index].xml["xpath"],
                             "a token for a field that repeats, or is not a String or an Integer,");
        field->isToken = true;
        replacement = rt::cat("$", variables.emplace_back(rt::cat("field", named)), " ");
      } else if (field != fields_.end()) {
        replacement = "'null'";
      }
      text.replace(open, close + 1 - open, replacement);
      open += replacement.size();
    }
    return text;
  }

  xpath::Expr pathOfField(size_t index) {
    const Xml xml = fields_[index].xml;
    std::string text = step_.bind(xml["xpath"].text());
    if (const size_t last = text.rfind('/') + 1;
        (xml["element_type"].is("attribut") || xml["element_type"].is("attribute")) && text[last] != '@')
      text.insert(last, "@");
    std::vector<std::string> variables;
    if (step_["usetoken"].flag())
      text = replaceTokens(text, index, variables);
    xpath::Expr path = parsePath(xml["xpath"], text, variables);
    if (fields_[index].isNode && path.type != xpath::ValueType::Nodes)
      xml["xpath"].fail("the result type is a single node, but this XPath does not select nodes");
    return path;
  }

  /// The operator's name, and the settings that say what it is to find.
  std::pair<std::string, Settings> planPaths() {
    const std::string loopText = absolute(step_["loopxpath"]),
                      pruneText = takesField_ ? "" : absolute(step_["prunePath"]);
    if (loopText.empty())
      step_["loopxpath"].fail("the loop XPath is empty");
    xpath::Expr loop = parsePath(step_["loopxpath"], loopText);
    if (loop.type != xpath::ValueType::Nodes)
      step_["loopxpath"].fail("the loop XPath does not select nodes");
    std::vector<std::string> prune;
    if (!pruneText.empty())
      for (std::string_view name : rt::split(std::string_view(pruneText).substr(1), '/'))
        prune.emplace_back(name);
    // Then PDI takes each pruned element as a row, and it finds those by their local names.
    const bool loopsOnPruned = pruneText == loopText;
    if (loopsOnPruned && loopText.find_first_of("'[*") == loopText.npos)
      loop = xpath::parse(rt::cat("/*[local-name()='", rt::join(prune, "']/*[local-name()='"), "']"));

    std::vector<xpath::Expr> paths;
    for (size_t index = 0; index < fields_.size(); ++index)
      paths.push_back(pathOfField(index));
    if (!step_["validating"].flag() && std::ranges::none_of(fields_, &Field::isNode))
      if (auto plan = xpath::planOnePass(loop, paths, prune, step_["namespaceaware"].flag()))
        return {"match_xml", std::move(*plan)};

    Settings list = Settings::list();
    for (size_t index = 0; const Field &field : fields_) {
      const Settings token{{"type", rt::typeName(field.column.type)},
                           {"trims_start", field.trim == Trim::Left || field.trim == Trim::Both},
                           {"trims_end", field.trim == Trim::Right || field.trim == Trim::Both}};
      list.push({{"path", xpath::print(paths[index++])},
                 {"as_xml", field.isNode},
                 {"token", field.isToken ? token : Settings()}});
    }
    return {"query_xml",
            {{"loop", loopsOnPruned ? "" : xpath::print(loop)},
             {"fields", list},
             {"prune", prune},
             {"validates", step_["validating"].flag()}}};
  }

  Rows read(Rows input) {
    const bool takesNames = takesField_ && step_["IsAFile"].flag();
    const bool takesRows = takesField_ || downloads_, carriesFile = downloads_ && downloads_->file;
    if (carriesFile)
      input.columns.push_back({.name = "file", .type = Type::Binary, .stored = downloads_->file});
    auto [name, settings] = planPaths();
    settings.set("namespace_aware", step_["namespaceaware"].flag())
        .set("ignores_comments", step_["ignorecomments"].flag())
        .set("missing_is_null", step_.bindSwitch("KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE"))
        .set("to_result", resultSetting(step_))
        .set("skips_empty", step_["IsIgnoreEmptyFile"].flag());
    if (limit_ > 0 && !step_.hasErrorHop())
      settings.set("limit", limit_);
    if (takesRows)
      settings.set("field", carriesFile ? "document" : step_["XmlField"].text()).set("names", takesNames);
    else
      settings.set("files", readFileList(step_["file"])).set("needs_file", !step_["doNotFailIfNoFile"].flag());

    Call reader(step_, name, std::move(settings));
    if (takesRows) {
      const ExprPtr source = downloads_ ? downloads_->text : valueAs(step_, input[step_["XmlField"]], Type::String);
      takesNames ? reader.blocks().storedInput(input, {source}) : reader.input(input, {source});
    }
    Rows rows = reader.output();
    for (Field &field : fields_)
      field.text = trimmed(reader.result(field.column.name, Type::String), field.trim);
    reader.result("offset", Type::Integer);
    file_ = reader.result("file", Type::Binary);
    if (takesRows)
      rows = reader.carry(0, input);
    reader.finish();
    if (carriesFile)
      file_ = takeLast(rows);
    return rows;
  }

  ExprPtr valueOf(const Field &field) const {
    return ir::blame(convert(step_, field.text, field.column.format, field.column.type), field.column.name);
  }

  /// Where a field that repeats has no text, it takes the value that it last had.
  void repeatValues(Rows &rows, size_t firstField) {
    std::vector<size_t> columns;
    std::vector<ExprPtr> values;
    for (size_t index = 0; index < fields_.size(); ++index)
      if (const Field &field = fields_[index]; field.repeats) {
        columns.push_back(firstField + index);
        const ExprPtr isEmpty = ir::isNull(ir::call("null_if_empty", {field.text}));
        values.push_back(ir::ifElse(isEmpty, ir::null(field.column.type), field.column.stored));
      }
    Call fill(step_, "fill_down");
    fill.input(rows, values).output();
    for (ExprPtr &value : values)
      value = fill.result("repeated", value->type);
    rows.columns.push_back({.name = "file", .type = Type::Binary, .stored = file_});
    rows = fill.carry(0, rows);
    fill.finish();
    file_ = rows.columns.back().stored;
    rows.columns.pop_back();
    for (size_t index = 0; index < values.size(); ++index) {
      Column &column = rows.columns[columns[index]];
      column.stored = step_.compute(rows, column.name, ir::coalesce(values[index], column.stored));
    }
  }

  ExprPtr isWithinLimit(const ExprPtr &goodRows) const {
    return ir::call("is_less", {ir::call("compare_integers", {goodRows, ir::integer(limit_)})});
  }

  /// A row that cannot be converted goes down the error hop with the fields before the bad one. It does not count
  /// towards the limit, and gives nothing to the fields that repeat.
  void convertOrReject(Rows &rows, Assignments conversions) {
    const ExprPtr rowsBefore = limit_ > 0 ? step_.number(rows) : nullptr;
    ir::Op check{.kind = ir::Op::Map,
                 .origin = step_.origin(),
                 .inputs = {{rows.stream}},
                 .outputs = {{ir::newStream(step_.name())}, {ir::newStream(step_.name() + ".errors")}}};
    check.assignments = std::move(conversions);
    Rows bad = rows;
    const ExprPtr message = check.outputs[1].add("error", Type::String),
                  badField = check.outputs[1].add("error_field", Type::String);
    rows.stream = check.outputs[0].stream;
    bad.stream = check.outputs[1].stream;
    step_.emit(std::move(check));
    if (limit_ > 0) {
      rows = step_.filter(rows, isWithinLimit(step_.number(rows)));
      bad = step_.filter(bad, isWithinLimit(ir::call("subtract_integer", {rowsBefore, step_.number(bad)})));
    }

    ExprPtr reached = ir::boolean(false);
    for (const Field &field : fields_) {
      reached = step_.compute(bad, "reached",
                              ir::logicalOr(reached, ir::call("same_text", {badField, ir::string(field.column.name)})));
      step_.add(bad, field.column, ir::ifElse(reached, ir::null(field.column.type), valueOf(field)));
    }
    appendExtraFields(bad, ir::null(Type::Binary), ir::null(Type::Integer));
    step_.reject(std::move(bad), {message, ir::null(Type::String), ir::string("GetXMLData001")});
  }

  void appendExtraFields(Rows &rows, const ExprPtr &file, const ExprPtr &number) {
    const auto nameIn = [&](std::string_view tag) {
      if (step_[tag].text().empty())
        step_[tag].fail(rt::cat("the field is asked for, but <", tag, "> gives it no name"));
      return step_.bind(step_[tag].text());
    };
    if (step_["include"].flag())
      step_.add(rows, {nameIn("include_field"), Type::String, {.length = 250}}, pathOf(file));
    if (step_["rownum"].flag())
      step_.add(rows, {nameIn("rownum_field"), Type::Integer, {.length = 10, .precision = 0}}, number);
    appendFileFields(step_, rows, file);
  }

  Step &step_;
  const bool takesField_;
  const int64_t limit_;
  std::vector<Field> fields_;
  std::optional<Downloads> downloads_;
  ExprPtr file_;
};

void lowerGetXmlData(Step &step) { GetXmlData(step).lower(); }

} // namespace

KTRC_STEP("getXMLData", lowerGetXmlData, RunsWithoutRows);

} // namespace ktrc::frontend
