#include "codegen/values.h"

namespace ktrc::codegen {

using rt::Type;

Machine dataType(Type type) {
  return isView(type) ? Machine::Pointer : type == Type::Number ? Machine::Double : Machine::Int64;
}

Value nullValue(Builder &b, Type type) { return {b.zero(dataType(type)), b.integer(0), b.flag(true)}; }
Value integerValue(Builder &b, Reg integer) { return {integer, b.integer(0), b.flag(false)}; }
Value textValue(Builder &b, Reg data, Reg size) { return {data, size, b.flag(false)}; }

Value textValue(Builder &b, std::string_view text) {
  return textValue(b, b.bytes(text), b.integer(static_cast<int64_t>(text.size())));
}

Reg isTrue(Builder &b, Value boolean) { return b.invert(b.bitOr(boolean.isNull, b.equal(boolean.data, b.integer(0)))); }

Value loadValue(Builder &b, Type type, Reg values, size_t index) {
  const size_t at = index * sizeof(rt::Value);
  const Reg extent = b.load(Machine::Int64, values, at + 8);
  return {b.load(dataType(type), values, at), isView(type) || type == Type::Timestamp ? extent : b.integer(0),
          b.less(extent, b.integer(0))};
}

void storeValue(Builder &b, Value value, Reg values, size_t index) {
  const size_t at = index * sizeof(rt::Value);
  b.store(value.data, values, at);
  b.store(b.select(value.isNull, b.integer(-1), value.extent), values, at + 8);
}

// A record has a fixed part for each value, then the bytes of its views. The fixed part of a view is its size in 32
// bits. Another value has 64 bits, then its extent in 32 bits for a Timestamp or else in 8. Negative means null.
static size_t dataBytes(Type type) { return isView(type) ? 0 : 8; }
static size_t extentBytes(Type type) { return isView(type) || type == Type::Timestamp ? 4 : 1; }
static Machine extentType(Type type) { return extentBytes(type) == 4 ? Machine::Int32 : Machine::Int8; }

static size_t fixedBytes(const std::vector<Type> &types) {
  size_t size = 0;
  for (Type type : types)
    size += dataBytes(type) + extentBytes(type);
  return size;
}

static Reg sizeOf(Builder &b, Value view) { return b.select(view.isNull, b.integer(0), view.extent); }

Value packRecord(Builder &b, Reg arena, const std::vector<Type> &types, const std::vector<Value> &values) {
  Reg size = b.integer(static_cast<int64_t>(fixedBytes(types)));
  for (size_t i = 0; i < types.size(); ++i)
    size = isView(types[i]) ? b.add(size, sizeOf(b, values[i])) : size;
  const Reg record = b.helper("ktrcAllocate", {arena, size});
  Reg tail = b.offset(record, fixedBytes(types));
  for (size_t i = 0, at = 0; i < types.size(); at += dataBytes(types[i]) + extentBytes(types[i]), ++i) {
    const Value &value = values[i];
    // The copy reads ahead, and a null may point anywhere.
    if (isView(types[i]))
      tail = b.helper("ktrcCopyWithSlack", {tail, b.select(value.isNull, record, value.data), sizeOf(b, value)});
    else
      b.store(value.data, record, at);
    const Reg extent = b.select(value.isNull, b.integer(-1), value.extent);
    b.store(b.resize(extent, extentType(types[i])), record, at + dataBytes(types[i]));
  }
  return textValue(b, record, size);
}

std::vector<Value> unpackRecord(Builder &b, Reg record, const std::vector<Type> &types) {
  std::vector<Value> values;
  Reg tail = b.offset(record, fixedBytes(types));
  size_t at = 0;
  for (Type type : types) {
    const Reg extent = b.resize(b.load(extentType(type), record, at + dataBytes(type)), Machine::Int64);
    values.push_back({isView(type) ? tail : b.load(dataType(type), record, at),
                      extentBytes(type) == 4 ? extent : b.integer(0), b.less(extent, b.integer(0))});
    tail = isView(type) ? b.offset(tail, sizeOf(b, values.back())) : tail;
    at += dataBytes(type) + extentBytes(type);
  }
  return values;
}

Reg allNulls(Builder &b, size_t count) { return b.bytes(std::string(count * sizeof(rt::Value), '\xFF')); }

void Merge::give(Value value) {
  data_.emplace_back(value.data, b_.here());
  extents_.emplace_back(value.extent, b_.here());
  nulls_.emplace_back(value.isNull, b_.here());
  join_ = join_ ? join_ : b_.newLabel("merge");
  b_.jump(join_);
}

Value Merge::finish() {
  b_.enter(join_);
  return {b_.phi(data_), b_.phi(extents_), b_.phi(nulls_)};
}

} // namespace ktrc::codegen
