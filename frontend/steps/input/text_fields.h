// What the steps that read text files share: their fields, and what becomes of values that cannot be converted.
#pragma once

#include "frontend/values/convert.h"

namespace ktrc::frontend {

/// PDI's format for the row numbers and counts that input steps add.
inline const Format counterFormat{.length = 10, .precision = 0};

/// The column that a `field` element declares, without a value. One with no type is a String.
Column readTextField(const Step &step, Xml field);
/// The field's entry in the `fields` of the operator text_input.
Settings describeTextField(const Column &column);
/// Gives the column its value from a cell, as CSV file input and Fixed file input do: at once, or lazily.
void readCell(Step &step, Column &column, const ExprPtr &cell, bool lazy, Assignments &work);
/// How PDI names a column in the errors that it puts into rows: "Integer(9)".
std::string typeWithLength(const Column &column);

/// The results of the operator text_input that follow its cells.
struct FileResults {
  explicit FileResults(Call &source)
      : name(source.result("file", Type::String)), description(source.result("file_facts", Type::Binary)),
        rowInFile(source.result("row_in_file", Type::Integer)), line(source.result("line", Type::Integer)) {}

  ExprPtr name, description, rowInFile, line;
};

/// Converts all the values of a row, whichever of them fail.
class BadValues {
public:
  struct Separators {
    std::string_view fields, messages;
  };

  BadValues(Assignments &work, Separators separators) : work_(work), separators_(separators) {}

  /// The value, or null if it fails. Then `field` is listed, with `message` or else the failure's own.
  ExprPtr tolerate(const std::string &name, const ExprPtr &value, std::string_view field, ExprPtr message = nullptr);

  /// The lists are null until a value fails.
  ExprPtr count = ir::integer(0), fields = ir::null(Type::String), messages = ir::null(Type::String);

private:
  Assignments &work_;
  Separators separators_;
};

/// Leaves in `rows` those without bad values, and gives the others.
Rows takeBadRows(Step &step, Rows &rows, const BadValues &bad);

/// Whether this copy of a step that is "running in parallel" leaves the file to the first, which uses every core.
bool leavesReadingToFirstCopy(const Step &step);

} // namespace ktrc::frontend
