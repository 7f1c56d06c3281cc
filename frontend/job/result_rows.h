// Columns as they pass from one run to another: rt::RowShape and rt::RowTable, from the compiler's side.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

Settings shapeOf(const std::vector<Column> &columns);
/// The arguments of rt::RowTable::append.
std::vector<ExprPtr> tableArguments(const Step &step, const Rows &rows);
/// The shape of fields that a step declares, each with a name, a type, a length and a precision. Their tags
/// begin with the prefix.
Settings declaredShape(const Step &step, const std::vector<Xml> &fields, const std::string &prefix = "");
/// Begins an output of the call, with these columns.
Rows outputOfShape(Call &call, const Settings &shape);

} // namespace ktrc::frontend
