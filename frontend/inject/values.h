// Puts injected values into the XML of a template's steps.
#pragma once

#include "frontend/inject/element.h"
#include "runtime/base/settings.h"

namespace ktrc::frontend {

class Compilation;

/// `call` is that of template.h. Where its values are pending, the keys are only checked. False if an error has
/// been reported.
bool injectValues(Compilation &compilation, Element &root, const rt::Settings &call);

} // namespace ktrc::frontend
