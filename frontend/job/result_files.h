// "Add file names to result". Where the command line starts a transformation nothing could read them, so no code is
// made for them.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Whether a job or another transformation runs the step's transformation.
bool isCalled(const Step &step);
/// Whether the step is to add its files to the result. An operator that opens files takes it as `to_result`.
bool addsFilesToResult(const Step &step);

/// For each row where the String is not null, if the transformation is called.
void addResultFile(Step &step, Rows &rows, const ExprPtr &name, std::string_view type = "GENERAL");
/// The same, if the step's own option is set.
void offerResultFile(Step &step, Rows &rows, const ExprPtr &name);

/// PDI's code for a type of result file, which the element holds as a code or as a label.
std::string_view readResultFileType(Xml type);

} // namespace ktrc::frontend
