// What the steps that edit or take apart a String have in common.
#pragma once

#include "frontend/values/convert.h"

namespace ktrc::frontend {

/// The index of a column that must exist and be a String.
size_t requireString(const Rows &rows, std::string_view name, Xml where);

/// A setting that may hold variables, as an Integer. What is not a 32-bit number means 0.
ExprPtr integerSetting(Step &step, Xml setting);

/// The settings of an rt::Pattern. One without variables is checked now, and a fault is reported at `where`.
Settings patternSettings(Xml where, const std::string &pattern, unsigned flags, bool expands = true);

/// The changes that a step makes to each row.
class RowEdits {
public:
  RowEdits(Step &step, Rows rows) : step_(step), input_(std::move(rows)), output_(input_) {}

  const Rows &input() const { return input_; }
  /// The columns as they are so far.
  Rows &output() { return output_; }
  ExprPtr define(std::string name, ExprPtr value) { return work_.define(std::move(name), std::move(value)); }

  void append(Column column, ExprPtr value);
  void replace(size_t index, ExprPtr value);
  /// Puts a String in a new column with the format or, if `name` is empty, in place of the column `source`.
  void put(size_t source, Xml name, ExprPtr value, Format format = {});
  /// Emits the edits and sends the rows on. A row that fails goes to the error hop, if any, as it came.
  void finish(std::string_view errorCode, const ExprPtr &errorField = ir::null(Type::String));

private:
  Step &step_;
  Rows input_, output_;
  Assignments work_;
};

/// A field that is read from a part of a String.
struct PartField {
  PartField(const Step &step, Xml field);
  ExprPtr read(const Step &step, ExprPtr part) const;

  Column column;
  NullRules nulls;
};

} // namespace ktrc::frontend
