// The graph of a .ktr file: the steps that run, and the hops between them. A .kjb file has no steps, but each of its
// entries is lowered as a transformation of one.
#pragma once

#include "frontend/xml.h"

namespace ktrc::frontend {

struct StepNode {
  Xml xml;
  std::string name, type;
  /// Whether rows are dealt to the targets in turn, and not copied to each.
  bool distributes = true;
  /// Indices of steps, in the order of the hops. The error hop is among the target's sources, but not among `targets`.
  std::vector<size_t> sources, targets;
  std::optional<size_t> errorTarget;
  /// The entry of step_error_handling, if there is an error target.
  Xml errorHandling;
};

/// Every step of a .ktr file, or of what Spoon has copied from its canvas, whether it runs or not.
std::vector<Xml> stepsIn(Xml root);

struct Transformation {
  /// Throws a CompileError.
  Transformation(const std::string &path, std::string_view bytes);

  /// For a job: one of its entries.
  Transformation entry(Xml xml) const;

  bool isJob() const { return xml().tag() == "job"; }
  /// The element that holds the name, the parameters and the like.
  Xml info() const { return isJob() ? xml() : xml()["info"]; }
  Xml xml() const { return document.root(); }
  /// As in PDI, a step's name matches in any case.
  std::optional<size_t> find(std::string_view step) const;
  std::vector<std::string> stepNames() const;

  std::string path, name;
  XmlDocument document;
  /// Each comes after its sources.
  std::vector<StepNode> steps;
};

} // namespace ktrc::frontend
