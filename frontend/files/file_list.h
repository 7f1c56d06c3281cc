// What the steps that read files have in common: the list of files, and the fields that describe each.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The settings of an rt::FileList, from a step's `file` element, in which the Nth `name` goes with the Nth `filemask`,
/// `exclude_filemask`, `file_required` and `include_subfolders`.
Settings readFileList(Xml file);

/// The absolute path, from the Binary that rt::describeFile makes.
ExprPtr pathOf(const ExprPtr &file);

/// Appends the fields that the step's `shortFileFieldName` and its seven siblings ask for, in PDI's order. `file` is
/// the Binary that rt::describeFile makes; where it is null so are they.
void appendFileFields(Step &step, Rows &rows, const ExprPtr &file);

} // namespace ktrc::frontend
