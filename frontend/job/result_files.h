// "Add file names to result". Where the command line starts a transformation nothing could read them, so no code is
// made for them.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The setting `to_result` of an operator that opens files. `always` disregards the step's own option.
Settings resultSetting(const Step &step, bool always = false);

/// For each row where the String is not null, if a job or an executor runs the transformation.
void addResultFile(Step &step, Rows &rows, const ExprPtr &name, std::string_view type = "GENERAL");
/// The same, if the step's own option is set.
void offerResultFile(Step &step, Rows &rows, const ExprPtr &name);

/// PDI's code for a type of result file, which the element holds as a code or as a label.
std::string_view readResultFileType(Xml type);

} // namespace ktrc::frontend
