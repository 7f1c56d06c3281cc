// All that a plugin needs. A plugin is a class:
//
//     struct KTRC_PLUGIN(Step, "Id", "Name", "Category", "Tooltip") Example { ... };
//
// Its public data members are its settings: bool, int, int64_t, double, std::string or std::vector<std::string>.
// Its kind decides which method it must have. Any of them may throw.
//
//     Step         void row(INPUTS, OUTPUTS &) const;   or bool, which is false to drop the row
//     Partitioner  int64_t partition(int64_t partitions, INPUTS) const;
//     JobEntry     bool run(ktrc::Job &job);
//     Database     std::string url() const;
//     Repository   std::string find(std::string_view folder, std::string_view name, std::string_view extension) const;
//     Lifecycle    void start(const ktrc::Run &run);  void end(const ktrc::Run &run, int exitCode);
//     Rule         void check(const ktrc::Element &file, ktrc::Findings &findings) const;
//
// An input is a bool, int64_t, double, std::string_view, Date, Timestamp or Binary. An output is a reference to a bool,
// int64_t, double, std::string, Date or Timestamp. In a std::optional, either may be null.
#pragma once

#include "runtime/value/value.h"

#include <stdexcept>
#include <string>
#include <vector>

#define KTRC_PLUGIN(kind, id, ...)                                                                                     \
  [[clang::annotate("ktrc." #kind ":" id, ktrc::Kind::kind __VA_OPT__(, ) __VA_ARGS__)]]

namespace ktrc {

enum class Kind : uint8_t { Step, Partitioner, JobEntry, Database, Repository, Lifecycle, Rule };

using rt::Binary;
using rt::Date;
using rt::Timestamp;

/// The transformation or job that an executable runs.
class Run {
public:
  virtual std::string name() const = 0;
  virtual std::optional<std::string> variable(std::string_view name) const = 0;

protected:
  ~Run() = default;
};

/// The job that has reached an entry.
class Job : public Run {
public:
  /// For the entries that follow in this job.
  virtual void setVariable(std::string_view name, std::string_view value) = 0;
  /// The paths of the files that earlier entries have left in the result.
  virtual std::vector<std::string> resultFiles() const = 0;
  virtual void addResultFile(std::string_view path) = 0;

protected:
  ~Job() = default;
};

/// An element of a .ktr or .kjb file.
struct Element {
  /// The first child with the tag, in any case. If there is none, an empty element at this one's place.
  Element operator[](std::string_view childTag) const;
  std::vector<Element> all(std::string_view childTag) const;

  std::string tag, text;
  std::vector<Element> children;
  int line = 0, column = 0;
};

/// What a rule has to say about a file. An error stops the build.
class Findings {
public:
  virtual void error(const Element &where, std::string_view message) = 0;
  virtual void warning(const Element &where, std::string_view message) = 0;

protected:
  ~Findings() = default;
};

} // namespace ktrc
