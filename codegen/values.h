// Values of the IR in registers, and their two forms in memory: an rt::Value, and a packed record.
#pragma once

#include "codegen/builder.h"
#include "runtime/value/value.h"

namespace ktrc::codegen {

/// The two words of an rt::Value, with nullness apart so that LLVM can follow it.
struct Value {
  Reg data, extent, isNull;
};

Machine dataType(rt::Type type);
Value nullValue(Builder &b, rt::Type type);
Value integerValue(Builder &b, Reg integer);
Value textValue(Builder &b, Reg data, Reg size);
Value textValue(Builder &b, std::string_view text);
Reg isTrue(Builder &b, Value boolean);

/// Element `index` of an array of rt::Value.
Value loadValue(Builder &b, rt::Type type, Reg values, size_t index);
void storeValue(Builder &b, Value value, Reg values, size_t index);

/// Copies the values and their bytes into one record in the arena, which may be moved and written to disk.
Value packRecord(Builder &b, Reg arena, const std::vector<rt::Type> &types, const std::vector<Value> &values);
std::vector<Value> unpackRecord(Builder &b, Reg record, const std::vector<rt::Type> &types);
/// The address of `count` nulls, whether read as an array of rt::Value or as a record.
Reg allNulls(Builder &b, size_t count);

/// Gives one value from several paths.
class Merge {
public:
  explicit Merge(Builder &b) : b_(b) {}
  /// Ends the current path.
  void give(Value value);
  Value finish();

private:
  Builder &b_;
  Label join_ = nullptr;
  std::vector<std::pair<Reg, Label>> data_, extents_, nulls_;
};

} // namespace ktrc::codegen
