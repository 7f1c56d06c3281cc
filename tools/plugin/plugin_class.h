// Reads a plugin's class with libTooling. runtime/plugin/ktrc/plugin.h gives the rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ktrc::scan {

struct PluginRequest {
  std::string kind, id;
  /// As a plugin.xml gives it. If empty, the class is the one whose annotation has the kind and id.
  std::string className;
  std::string source;
  std::vector<std::string> flags;
};

struct PluginClass {
  struct Setting {
    /// The type is one of bool, int, int64_t, double, string and list.
    std::string name, type;
  };
  /// A parameter of `row` or `partition`.
  struct Field {
    /// The type is a name of rt::Type.
    std::string name, type;
    bool isOptional = false, isOutput = false;
  };

  std::string name;
  std::vector<Setting> settings;
  std::vector<Field> fields;
  /// Of the kind's method: its place, and whether it is const, may throw, and returns a bool.
  std::string file;
  unsigned line = 0;
  bool isConst = false, canThrow = true, returnsFlag = false;
  bool hasStart = false, hasEnd = false;
  /// The bytes that Clang read, by path, system headers apart.
  std::map<std::string, std::string> files;
};

/// Nothing if the source has errors, which Clang has then reported.
std::optional<PluginClass> readPluginClass(const PluginRequest &request);

} // namespace ktrc::scan
