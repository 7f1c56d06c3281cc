// The repositories of repositories.xml, in which transformations and jobs go by folder and name.
#pragma once

#include "frontend/compilation.h"

namespace ktrc::frontend::plugins {

enum class ObjectKind : uint8_t { Transformation, Job };

/// The absolute path of an object's file. An empty `repository` is KETTLE_REPOSITORY, or else the default one. If there
/// is no such repository or object, it is an rt::Error; a fault in repositories.xml or a plugin is a CompileError.
/// So that the file's own calls go to the same repository, compile it with KETTLE_REPOSITORY set.
std::string repositoryPath(Compilation &compilation, std::string_view repository, std::string_view folder,
                           std::string_view name, ObjectKind kind);

bool hasDefaultRepository(Compilation &compilation);

/// The repository in which a file's references are to be looked up: KETTLE_REPOSITORY, or else the file repository
/// that holds it, or else "".
std::string repositoryOf(Compilation &compilation, const std::string &path);

} // namespace ktrc::frontend::plugins
