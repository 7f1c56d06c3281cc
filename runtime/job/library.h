// Finds the compiled form of a file that a job or an executor runs.
#pragma once

#include "runtime/base/variables.h"
#include "runtime/engine/plan.h"
#include "runtime/job/result.h"

namespace ktrc::rt {

/// A file, or an entry of a job, compiled for certain values of its variables and one shape of result rows.
struct Unit {
  const Plan *plan;
  /// The passwords in its source, by the variables from which it takes them.
  NameValues secrets;
  /// What the compiler has just said of it.
  std::string warnings;

  /// {file, rows, described}: its source; the signature of the rows that it reads, if it reads any; and whether a
  /// database has described its queries, so that it may be stale after any SQL.
  const Settings &link() const { return plan->description["link"]; }
};

/// The first of a program's `bound` variables that the inputs give another value; null if there is none.
const Settings *findUnmetBinding(const Settings &bound, const Settings &scope, const Inputs &inputs);
/// Whether a program with this link reads rows of this shape. Null stands for no rows, which any program reads.
bool readsShape(const Settings &link, const RowShape *shape);

class Library {
public:
  /// `root` is the executable's own program, and `inputs` are those of its command line.
  Library(const Plan &root, const Inputs &inputs);

  /// `call` is {name, base, extension}, with the name expanded; or {name, entry} for an entry of a job. What is not in
  /// the executable is compiled now under `ktrc run`, and is otherwise an Error.
  Unit find(Settings call, const Inputs &inputs, const RowShape *shape);
  /// Why the unit cannot run with these inputs and rows; empty if it can.
  std::string findMisfit(const Unit &unit, const Inputs &inputs, const RowShape *shape) const;
  /// Where a path from the time of compiling is, now that the source folder may have been overridden.
  std::string relocate(std::string_view path) const;

private:
  struct Loaded {
    Unit unit;
    std::string sourceVersion;
  };

  const Plan &root_;
  /// The host's `ktrc_compile_now`, which a guest's own copy of this code cannot see.
  void (*const compileNow_)(const Settings &request, Unit &unit);
  /// The root's source folder, as URLs.
  std::string folderThen_, folderNow_;
  std::mutex mutex_;
  /// By the printed call.
  std::multimap<std::string, Loaded> loaded_;
};

/// Has ktrc compile {call, rows, parameters, properties, inherits}, and loads it. Only a host has this function.
extern "C" [[gnu::weak]] void ktrc_compile_now(const Settings &request, Unit &unit);

} // namespace ktrc::rt
