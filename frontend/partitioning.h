// A partitioned step has one copy for each partition of its schema, and a row goes to the copy that its method picks.
#pragma once

#include "frontend/rows.h"

namespace ktrc::frontend {

class Step;

class Partitioning {
public:
  /// That of a <step> of the <transformation>. A schema that is missing is a compile error.
  Partitioning(Xml transformation, Xml step);
  Partitioning() = default;

  explicit operator bool() const { return !ids_.empty(); }
  const std::vector<std::string> &ids() const { return ids_; }
  /// Whether a row may stay in its lane from one step to the other. So it may if neither is partitioned.
  bool hasSchemaOf(const Partitioning &other) const { return sameName(schema_, other.schema_); }

  /// A scope with the variables of one partition.
  Settings scope(int copy) const;
  /// The rows of each partition.
  std::vector<Rows> split(Step &sender, Rows rows) const;

private:
  Xml xml_;
  std::string schema_;
  std::vector<std::string> ids_;
};

} // namespace ktrc::frontend
