// What the steps that join streams share.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

/// One input of a join.
struct JoinInput {
  /// For messages.
  std::string step;
  Rows rows;
  std::vector<Column> keys;
  /// No row is made without one from this input.
  bool required = true;
};

/// One input's share of the joined rows. All the shares have the same stream.
struct JoinedPart {
  Rows rows;
  /// Null where the input has no row.
  ExprPtr presence;
};

/// Takes the rows of the step that `source` names. Rows whose layout is unknown have no keys.
JoinInput takeJoinInput(Step &step, Xml source, const std::vector<Xml> &keys);

/// A key for each input. The keys compare as PDI compares the first input's columns with the others'.
std::vector<ExprPtr> comparableKeys(const Step &step, const std::vector<JoinInput> &inputs);

enum class Matching : uint8_t {
  /// Every combination of the rows with one key, the first input varying fastest.
  FirstFastest,
  LastFastest,
  /// Of two inputs, the first row with the first, and so on. No input is required.
  Pairs,
};
std::vector<JoinedPart> mergeJoin(Step &step, const std::vector<JoinInput> &inputs, Matching matching);

/// Gives the last row of the table that has each row's key, and moves `rows` to the same stream.
JoinedPart lookUp(Step &step, Rows &rows, ExprPtr key, const Rows &table, ExprPtr tableKey);

/// The columns of all the parts.
Rows sideBySide(const std::vector<JoinedPart> &parts);

} // namespace ktrc::frontend
