// What the steps that count, repeat and report rows share.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Emits a call whose one output carries the rows of its last input, and moves `rows` there. Begin the output first.
void finishCarrying(Call &call, Rows &rows, size_t input = 0);

/// Keeps the rows back until all have come. The setting `after` names steps that must also finish first.
void hold(Step &step, Rows &rows, Settings settings = {});

/// Gives a Boolean: true for the last row, and null for the row of nulls that `ifEmpty` asks for.
ExprPtr markLast(Step &step, Rows &rows, bool ifEmpty = false);

/// Repeats each row, and gives a number that counts from 0 up to `last`. Each row comes at least once.
ExprPtr repeatEach(Step &step, Rows &rows, ExprPtr last);
/// The value with that index, which must be in range.
ExprPtr choose(const ExprPtr &index, const std::vector<ExprPtr> &values);

ExprPtr failIfNull(const ExprPtr &value, std::string_view message);
/// For Integers.
ExprPtr isBelow(ExprPtr a, ExprPtr b);
/// A setting that may hold variables, as an Integer.
ExprPtr integerSetting(Step &step, Xml setting, int64_t ifNotANumber);
/// The name of a new field, which may hold variables but must not be empty.
std::string newFieldName(const Step &step, Xml name);

/// A value as a message shows it.
ExprPtr shownValue(const Step &step, const Column &column);
ExprPtr shownInteger(const Step &step, ExprPtr value);
/// "[1], [a], [null]".
ExprPtr shownRow(const Step &step, const Rows &rows);

} // namespace ktrc::frontend
