#pragma once

#include "runtime/engine/site.h"

namespace ktrc::rt {

/// Builds the names of a step's output files, as NAME[STAMP][_COPY][_SPLIT][.EXTENSION]. Settings: `name` and
/// `extension`, which may hold variables; `stamp`, the DateFormat for the time of the run; and `suffix`.
class FileName {
public:
  FileName(const Settings &settings, const Site &site);

  /// The local path. `split` is the number of the part, in the step's own style, if it splits its output.
  std::string path(std::string_view split = "") const { return stem(split) + extension(); }
  /// For a name that comes from a field.
  std::string pathFor(std::string_view name, std::string_view split = "") const {
    return stemFor(name, split) + extension();
  }

  /// The same without the extension.
  std::string stem(std::string_view split = "") const { return stemFor(settings_["name"].text(), split); }
  std::string stemFor(std::string_view name, std::string_view split = "") const;
  /// With its dot, or empty.
  std::string extension() const;

private:
  const Settings &settings_;
  const Site &site_;
  std::string suffix_;
};

} // namespace ktrc::rt
