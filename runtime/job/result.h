// What a transformation, a job or an entry hands to the next: its outcome, its result rows and its result files.
#pragma once

#include "runtime/base/settings.h"
#include "runtime/engine/line_counts.h"
#include "runtime/value/text_builder.h"

#include <map>
#include <memory>

namespace ktrc::rt {

/// The columns of result rows: a list of {name, type, ...}, where the other keys are the frontend's formatting facts.
struct RowShape {
  explicit RowShape(Settings columns);

  /// A name matches in any case.
  std::optional<size_t> find(std::string_view name) const;
  const std::string &name(size_t column) const { return columns.items()[column]["name"].text(); }

  const Settings columns;
  /// Equal for equal shapes.
  const std::string signature;
  std::vector<Type> types;
};

/// Rows that outlive the run that made them. Each value has its text beside it, as its field's format writes it, so
/// that parameters and conditions need no formats of their own.
class RowTable {
public:
  explicit RowTable(std::shared_ptr<const RowShape> shape) : shape_(std::move(shape)) {}

  /// Copies a value for each column, followed by a text for each that is not a String.
  void append(const Value *valuesThenTexts);
  void clear();

  const RowShape &shape() const { return *shape_; }
  size_t size() const { return size_; }
  const Value *values(size_t row) const { return cells_.data() + row * 2 * shape_->types.size(); }
  const Value *texts(size_t row) const { return values(row) + shape_->types.size(); }

private:
  std::shared_ptr<const RowShape> shape_;
  std::vector<Value> cells_;
  TextBuilder bytes_;
  size_t size_ = 0;
};

/// Some consecutive rows of a table.
struct RowSlice {
  std::shared_ptr<const RowTable> table;
  size_t begin = 0, end = table->size();

  RowSlice row(size_t index) const { return {table, index, index + 1}; }
  /// The text of a field of the first row, or nothing for a null. An unknown field is an Error.
  std::optional<Text> text(std::string_view field) const;
  bool operator==(const RowSlice &) const = default;
};

struct ResultFile {
  /// GENERAL, LOG, ERRORLINE, ERROR or WARNING.
  std::string type = "GENERAL";
  /// The transformation or job, and the step or entry, that added it.
  std::string parentOrigin, origin, comment;
  Date time{};
};

struct Result {
  bool succeeded = false;
  int64_t errors = 0, exitStatus = 0, filesRetrieved = 0;
  /// How many hops lead from the start of the job to the entry.
  int64_t entryNumber = 0;
  LineCounts lines;
  std::string logText;
  /// Without slices if nothing has set the rows. Slices may differ in shape.
  std::vector<RowSlice> rows;
  /// By absolute path.
  std::map<std::string, ResultFile> files;

  size_t rowCount() const;
  /// That of the first row, or of the empty rows; null if they have no columns either.
  const RowShape *shape() const;
  void fail(int64_t count = 1) { succeeded = false, errors = count; }
  /// Takes the counts of a run that has followed this result, adds its files, and takes its rows if it set them.
  void succeedWith(Result next);
};

} // namespace ktrc::rt
