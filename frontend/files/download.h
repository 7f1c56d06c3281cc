// Documents that a step reads from URLs.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// Rows that each have a document.
struct Downloads {
  Rows rows;
  /// The String, and for a listed URL the Binary that describes it as a file.
  ExprPtr text, file;
};

/// The documents that the step's `readurl` asks for, with the URLs in the field that `urlField` names; or those in its
/// list of files, if these are written as web addresses. The settings are those of `download`.
std::optional<Downloads> download(Step &step, Xml urlField, Settings settings);

} // namespace ktrc::frontend
