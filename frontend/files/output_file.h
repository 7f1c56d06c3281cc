// What the steps that write files share. Their operators derive from rt::FileWriter.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The operator's `file` setting, from the tags that most <file> elements have: name, extention, append,
/// create_parent_folder, split (the copy number), haspartno, add_date, add_time, SpecifyFormat and date_time_format.
/// A step whose tags differ sets `name`, `extension`, `append` or `create_folder` afterwards.
Settings readOutputFile(const Step &step, Xml file);

/// Finishes the call, which has no output yet, and gives the rows for the step to send on. If a later step waits for
/// the file, they end only once it is there: so to wait for a step is to wait for the end of all that it sends.
Rows finishWriting(Step &step, Call &writer, Rows rows);

} // namespace ktrc::frontend
