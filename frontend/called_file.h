// The file that a mapping, an executor or an entry names.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

class Compilation;

/// {name, base, extension}: the name, with its variables, and the folder in which to look if it is not found as it is.
/// It is a file name, or the name and folder in a repository that `nameTag` and `folderTag` hold. `extension` is ".ktr"
/// or ".kjb".
Settings describeCall(const Step &step, std::string_view nameTag, std::string_view folderTag,
                      std::string_view extension);
/// The absolute path for a call whose name has been expanded. It is an rt::Error if there is no such file.
std::string findCalledFile(Compilation &compilation, const Settings &call);

/// Both, for a file that becomes part of the step's transformation.
std::string calledFile(const Step &step, std::string_view nameTag, std::string_view extension);

} // namespace ktrc::frontend
