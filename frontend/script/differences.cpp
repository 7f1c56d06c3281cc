// Warns where a script relies on a fault of PDI's that ktrc corrects. It reads tokens, so it serves every script.
#include "frontend/script/survey.h"

#include <map>

namespace ktrc::frontend::survey {

using rt::cat;
using rt::quote;

void Script::warn(const Step &step, size_t index, std::string_view fault, std::string_view when) const {
  report(step, ir::Diagnostic::Warning, tokens_[index].line, cat(fault, ", so the result will differ", when));
}

size_t Script::opener(size_t index, std::string_view open, std::string_view close) const {
  for (int depth = 0; index-- > 0;) {
    if (is(index, open) && depth == 0)
      break;
    depth += static_cast<int>(is(index, close)) - static_cast<int>(is(index, open));
  }
  return index;
}

// In PDI a field that is not null is an object, and so is a variable that it was copied to.
void Script::warnOfWrappedFields(const Step &step, const Rows &rows) const {
  constexpr std::string_view bindsBefore = "+ - * / % ~ ! typeof", bindsAfter = "+ - * / % . ( [ = ++ --";
  std::map<std::string_view, Type> wrapped;
  for (const Column &column : rows.columns)
    if (column.type != Type::Date && column.type != Type::Timestamp && column.type != Type::Binary)
      wrapped[column.name] = column.type;
  const auto isWrapped = [&](size_t i) {
    return i < tokens_.size() && isVariable(i) && wrapped.contains(tokens_[i].text);
  };
  const auto isCopy = [&](size_t i) {
    return is(i + 1, "=") && isWrapped(i + 2) &&
           (i + 3 == tokens_.size() || isAny(i + 3, "; , }") || tokens_[i + 3].kind == Token::Name);
  };
  // A copy made at the end is what the next row compares with.
  for (size_t i = 0; i < tokens_.size(); ++i)
    if (isVariable(i) && isCopy(i))
      wrapped.try_emplace(tokens_[i].text, wrapped.at(tokens_[i + 2].text));

  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (isAny(i, "== != === !==")) {
      const bool left = isWrapped(i - 1) && !isAny(i - 2, bindsBefore),
                 right = isWrapped(i + 1) && !isAny(i + 2, bindsAfter);
      if (left && right)
        warn(step, i,
             cat("PDI finds two fields unequal under ", quote(tokens_[i].text),
                 " even if their values are the same; ktrc compares the values"));
      else if ((left || right) && isAny(i, "=== !==") && !isAny(left ? i + 1 : i - 1, "null undefined"))
        warn(step, i,
             cat("PDI finds a field unequal to every value under ", quote(tokens_[i].text),
                 "; ktrc compares the values"));
    } else if (reads(i, {"switch", "("}) && isWrapped(i + 2) && is(i + 3, ")")) {
      warn(step, i, "in PDI no case of a switch matches a field; ktrc compares the values");
    } else if (isWrapped(i) && isWritten(i) && !isCopy(i) && !is(i + 2, "null")) {
      // From here on it holds a plain value, unless it is a copy that will be made again.
      if (rows.find(tokens_[i].text))
        wrapped.erase(tokens_[i].text);
    } else if (isWrapped(i) && wrapped.at(tokens_[i].text) != Type::String && !isAny(i + 1, bindsAfter)) {
      const bool isCondition = is(i - 1, "(") && isAny(i - 2, "if while");
      if (is(i - 1, "!") || (isAny(i + 1, "? && ||") && isAny(i - 1, "( = , : && || return")) ||
          (is(i + 1, ")") && (isCondition || is(i - 1, "&&"))))
        warn(step, i, "PDI takes a field that is false or 0 to be true; ktrc does not", " for such rows");
    }
  }
}

void Script::warnOfLateStatus(const Step &step) const {
  std::optional<size_t> conditional;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (!reads(i, {"trans_Status", "="}) && !reads(i, {"var", "trans_Status"}))
      continue;
    const size_t block = opener(i, "{", "}");
    const bool followsHeader = is(i - 1, ")") && isAny(opener(i - 1, "(", ")") - 1, "if for while");
    if (is(i, "var") || is(i - 1, "else") || (!followsHeader && (block >= i || isAny(block - 1, "else try"))))
      return;
    conditional = conditional.value_or(i);
  }
  if (conditional)
    warn(step, *conditional, "PDI ignores trans_Status unless the first row sets it; ktrc always heeds it",
         " if the first row does not");
}

void Script::warnOfDifferences(const Step &step, const Rows &rows, const Script &start) const {
  if (!step["compatible"].flag(true))
    warnOfWrappedFields(step, rows);
  if (!start.uses("trans_Status"))
    warnOfLateStatus(step);
  const auto isDateField = [&](size_t i) {
    const Column *column = i < tokens_.size() && isVariable(i) ? rows.find(tokens_[i].text) : nullptr;
    return column && column->name == tokens_[i].text && column->type == Type::Date && !isAny(i + 1, ". (");
  };
  for (size_t i = 0; i < tokens_.size(); ++i)
    if (isAny(i, "< <= > >= -") && (isDateField(i - 1) || isDateField(i + 1)))
      warn(step, i, cat("PDI takes a Date field as its text under ", quote(tokens_[i].text), "; ktrc takes its time"));
    else if (tokens_[i].kind == Token::String && rt::equalsIgnoringAsciiCase(tokens_[i].text, "wd") &&
             reads(i + 1, {",", "-"}) && is(opener(i, "(", ")") - 1, "dateAdd"))
      warn(step, i, "PDI's dateAdd cannot go back in working days; ktrc's does");
}

} // namespace ktrc::frontend::survey
