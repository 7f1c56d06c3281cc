// The plugins that are there to be used. Finding them compiles nothing.
#pragma once

#include "frontend/xml.h"
#include "runtime/base/variables.h"
#include "runtime/plugin/ktrc/plugin.h"

namespace ktrc::frontend::plugins {

inline constexpr std::string_view kindNames[] = {"Step",       "Partitioner", "JobEntry", "Database",
                                                 "Repository", "Lifecycle",   "Rule"};
constexpr std::string_view kindName(Kind kind) { return kindNames[static_cast<int>(kind)]; }

struct LocalText {
  /// It may be `i18n:PACKAGE:KEY`.
  std::string text;
  /// By locale, in lower case.
  rt::NameValues translations;
};

struct Plugin {
  /// As in PDI, an id matches in any case.
  bool hasId(std::string_view id) const;
  /// "FILE:LINE".
  std::string origin() const { return rt::cat(declared.file, ":", declared.line); }

  Kind kind;
  std::vector<std::string> ids;
  LocalText name, category, tooltip;
  ir::Position declared;
  /// Empty if it is declared by an annotation.
  std::string className;
  /// Absolute paths. Without sources it is a Java plugin, or the description of a built-in one.
  std::vector<std::string> sources, libraries, jars;
  std::string icon, errorHelp;
  /// Plugins from one place in the search order have the same rank.
  int rank = 0;
};

struct Catalogue {
  /// Searches once in a process.
  static const Catalogue &of(const rt::Inputs &inputs);

  /// Those with sources, in the search order.
  std::vector<const Plugin *> compilable(Kind kind, std::string_view id) const;
  /// Where a Java plugin of that id is declared, in XML or inside a jar, or "".
  std::string javaOrigin(Kind kind, std::string_view id) const;

  std::vector<Plugin> plugins;
  /// Declarations that could not be read. They matter only if something is then missing.
  std::vector<ir::Diagnostic> problems;
  /// The files and folders searched, as rt::readDependency gives them.
  std::map<std::string, std::string> searched;
  std::vector<std::string> jars;
};

} // namespace ktrc::frontend::plugins
