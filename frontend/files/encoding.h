#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// What a blank encoding means: the property file.encoding, or UTF-8. It is bound when compiling.
std::string defaultEncoding(const Step &step);
/// The name of the encoding in the element, with variables bound, or the default. An unknown one is a compile error.
std::string readEncoding(const Step &step, Xml name);

} // namespace ktrc::frontend
