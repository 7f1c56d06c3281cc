// A transformation or a job as Spoon draws it.
#pragma once

#include "frontend/xml.h"
#include "tools/driver/inspect/diagram.h"

namespace ktrc::driver {

struct Canvas {
  /// With every step, hop and note, even those that do not run. The nodes have no ids yet.
  explicit Canvas(frontend::Xml root);

  Diagram diagram;
  /// For each node, its step or job entry.
  std::vector<frontend::Xml> elements;
};

/// The family of a step or job entry, as a kind of node.
std::string_view kindOf(frontend::Xml element);

} // namespace ktrc::driver
