#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// The Settings of the connection that the element names, from shared.xml or the step's file, and through JNDI or a
/// JDBC URL. A password in any of these goes into the environment, and the Settings name it there.
Settings connectionSettings(Step &step, Xml name);

class Compilation;
struct Transformation;

/// Where a connection's name is looked up.
struct ConnectionScope {
  Compilation &compilation;
  const Transformation &file;
  const rt::Variables &variables;
};
/// As `connectionSettings`, for a connection that no step shares. Missing if there is none of that name.
Settings findConnection(const ConnectionScope &scope, const std::string &name, Xml where);

} // namespace ktrc::frontend
