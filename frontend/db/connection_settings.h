#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The Settings of the connection that the element names, from shared.xml or the step's file, and through JNDI or a
/// JDBC URL. A password in any of these goes into the environment, and the Settings name it there.
Settings connectionSettings(Step &step, Xml name);

} // namespace ktrc::frontend
