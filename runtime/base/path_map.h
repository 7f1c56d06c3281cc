// `--map-path`: where the folders that files name are on this machine. Like a mount, a rule holds for the process and
// its children.
#pragma once

#include "runtime/base/missing_input.h"

namespace ktrc::rt {

/// A path on a Windows drive or share for which there is no rule.
struct UnmappedPath : MissingInput {
  UnmappedPath(std::string_view name, std::string root);
  /// Such as `C:` or `\\server\share`.
  std::string root;
};

/// Takes `FROM=TO`. Call it before any thread starts.
void addPathRule(std::string_view rule);
/// Each as FROM=TO, where TO is absolute.
std::vector<std::string> pathRules();

/// The first step of localPath: a backslash is a slash, and a `file:` URL loses its scheme.
std::string plainPath(std::string_view name);
/// The last step of localPath: applies the longest rule to a path with forward slashes. Mapping twice changes nothing.
/// `name` is the path as it was written.
std::string mappedPath(std::string path, std::string_view name);

} // namespace ktrc::rt
