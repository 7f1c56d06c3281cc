#include "frontend/steps/flow/validation_rules.h"

#include "frontend/steps/flow/flow.h"
#include "frontend/values/compare.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

namespace {

/// The numbers in PDI's error codes.
enum Code : uint8_t {
  IsNull = 1,
  TooLong,
  TooShort,
  WrongType,
  TooLow,
  TooHigh,
  NotListed,
  NotNumeric,
  LacksStart,
  LacksEnd,
  HasStart,
  HasEnd,
  LacksMatch,
  HasMatch,
  IsNotNull,
};

class RuleReader {
public:
  RuleReader(Step &step, Xml xml, const Column &field)
      : step_(step), xml_(xml), field_(field), isNull_(isNullValue(step, field)),
        type_(readType(step, xml["data_type"])) {}

  std::vector<Rule> read(const ExprPtr &listed) {
    if (!xml_["null_allowed"].flag())
      add(IsNull, isNull_, "must not be null");
    if (xml_["only_null_allowed"].flag())
      addForValue(IsNotNull, ir::boolean(true), "must be null");
    if (xml_["data_type_verified"].flag() && type_ && type_ != field_.type)
      add(WrongType, ir::boolean(true),
          rt::cat("must have the type ", typeName(*type_), ", not ", typeName(field_.type)));
    addLength(TooShort, xml_["min_length"]);
    addLength(TooLong, xml_["max_length"]);
    addBound(TooLow, xml_["min_value"]);
    addBound(TooHigh, xml_["max_value"]);
    addList(listed);
    if (xml_["only_numeric_allowed"].flag() && !isNumeric(field_.type))
      addForValue(NotNumeric, ir::logicalNot(ir::call("is_ascii_digits", {text()})), "must have only digits");
    addTextTest(LacksStart, xml_["start_string"], "starts_with", "start with");
    addTextTest(LacksEnd, xml_["end_string"], "ends_with", "end with");
    addTextTest(HasStart, xml_["start_string_not_allowed"], "starts_with", "start with");
    addTextTest(HasEnd, xml_["end_string_not_allowed"], "ends_with", "end with");
    addTextTest(LacksMatch, xml_["regular_expression"], "regex_matches", "match");
    addTextTest(HasMatch, xml_["regular_expression_not_allowed"], "regex_matches", "match");
    return std::move(rules_);
  }

private:
  ExprPtr text() const { return valueAs(step_, field_, Type::String); }

  void add(Code code, const ExprPtr &isBroken, const std::string &demand, const ExprPtr &detail = ir::string("")) {
    const auto setting = [&](Xml given, ExprPtr standard) {
      return given.text().empty() ? std::move(standard) : step_.expand(given.text());
    };
    const ExprPtr description = ir::concat({ir::string(rt::cat("the field ", rt::quote(field_.name), " is [")),
                                            shownValue(step_, field_), ir::string("] but " + demand), detail});
    rules_.push_back({ir::blame(ir::coalesce(isBroken, ir::boolean(false)), field_.name),
                      {setting(xml_["error_description"], description), ir::string(xml_["name"].text()),
                       setting(xml_["error_code"], ir::string(rt::cat(code < 10 ? "KVD00" : "KVD0", int{code})))}});
  }

  /// A rule that does not apply to null, nor when its setting expands to nothing.
  void addForValue(Code code, ExprPtr isBroken, const std::string &demand, Xml setting = {}) {
    const ExprPtr detail = setting ? step_.expand(setting.text()) : ir::string("");
    if (setting)
      isBroken = ir::logicalAnd(ir::logicalNot(ir::call("same_text", {detail, ir::string("")})), isBroken);
    add(code, ir::logicalAnd(ir::logicalNot(isNull_), isBroken), demand, detail);
  }

  Column constant(Xml given) const {
    const Format format{xml_["conversion_mask"].text(), xml_["decimal_symbol"].text(), xml_["grouping_symbol"].text()};
    const Type type = type_.value_or(Type::String);
    const ExprPtr value = convert(step_, step_.expand(given.text()), format, type);
    return {field_.name, type, format, step_.once(field_.name, value)};
  }

  void addLength(Code code, Xml given) {
    if (given.text().empty())
      return;
    const ExprPtr limit = step_.once(field_.name, parse(step_, step_.expand(given.text()), Type::Integer, {}));
    const ExprPtr length = ir::call("text_length", {text()});
    const ExprPtr isBroken = code == TooShort ? isBelow(length, limit) : isBelow(limit, length);
    addForValue(code, ir::logicalAnd(isBelow(ir::integer(-1), limit), isBroken),
                code == TooShort ? "must have a length of at least " : "must have a length of at most ", given);
  }

  void addBound(Code code, Xml given) {
    if (!given.text().empty())
      addForValue(code, ir::call(code == TooLow ? "is_less" : "is_greater", {compare(step_, field_, constant(given))}),
                  code == TooLow ? "must be at least " : "must be at most ", given);
  }

  void addList(const ExprPtr &listed) {
    const std::vector<Xml> values = xml_["allowed_value"].all("value");
    if (!listed && values.empty())
      return;
    ExprPtr isAllowed = listed ? ir::logicalNot(ir::isNull(listed)) : ir::boolean(false);
    for (Xml value : values)
      if (!listed && !value.text().empty())
        isAllowed = ir::logicalOr(isAllowed, equal(step_, field_, constant(value)));
    addForValue(NotListed, ir::logicalNot(isAllowed), "must be one of the allowed values");
  }

  void addTextTest(Code code, Xml given, std::string_view function, std::string_view verb) {
    if (given.text().empty())
      return;
    const ExprPtr operand = function == "regex_matches" ? ir::options({{"pattern", given.text()}, {"expand", true}})
                                                        : step_.expand(given.text());
    const ExprPtr holds = ir::call(function, {text(), operand});
    const bool isForbidden = code == HasStart || code == HasEnd || code == HasMatch;
    addForValue(code, isForbidden ? holds : ir::logicalNot(holds),
                rt::cat(isForbidden ? "must not " : "must ", verb, " "), given);
  }

  Step &step_;
  Xml xml_;
  const Column &field_;
  ExprPtr isNull_;
  std::optional<Type> type_;
  std::vector<Rule> rules_;
};

} // namespace

std::vector<Rule> readRules(Step &step, Xml validation, const Rows &rows, const ExprPtr &listed) {
  return RuleReader(step, validation, rows[validation["name"]]).read(listed);
}

} // namespace ktrc::frontend
