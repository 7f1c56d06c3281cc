// How values are held. No value owns memory.
#pragma once

#include "runtime/value/type.h"

#include <bit>
#include <cstddef>
#include <optional>

namespace ktrc::rt {

/// A String: always valid UTF-8.
using Text = std::string_view;

struct Binary {
  std::string_view bytes;
};

/// A 32-bit scale, then the unscaled value in two's complement, little-endian, in 16 bytes or more.
struct BigNumber {
  std::string_view bytes;
};

struct Date {
  /// Since 1970-01-01T00:00Z.
  int64_t milliseconds;
};

struct Timestamp {
  int64_t seconds;
  /// 0 to 999,999,999.
  int64_t nanoseconds;
};

/// A value of any type, or null, as it crosses between generated code and the runtime. Its type is known from context.
class Value {
public:
  constexpr Value() : bits_(0), extent_(-1) {}
  Value(std::nullopt_t) : Value() {}
  Value(bool value) : bits_(value), extent_(0) {}
  Value(int64_t value) : bits_(value), extent_(0) {}
  Value(double value) : bits_(std::bit_cast<int64_t>(value)), extent_(0) {}
  Value(Text value) : pointer_(value.data()), extent_(static_cast<int64_t>(value.size())) {}
  Value(Binary value) : Value(value.bytes) {}
  Value(BigNumber value) : Value(value.bytes) {}
  Value(Date value) : Value(value.milliseconds) {}
  Value(Timestamp value) : bits_(value.seconds), extent_(value.nanoseconds) {}
  template <class T>
  Value(const std::optional<T> &value) : Value(value ? Value(*value) : Value()) {}
  /// A pointer would silently become a Boolean.
  Value(const void *) = delete;

  bool isNull() const { return extent_ < 0; }
  bool boolean() const { return bits_ != 0; }
  int64_t integer() const { return bits_; }
  double number() const { return std::bit_cast<double>(bits_); }
  /// The bytes of a String, Binary or BigNumber.
  Text text() const { return {pointer_, static_cast<size_t>(extent_)}; }
  Text textOrEmpty() const { return isNull() ? Text() : text(); }
  Binary binary() const { return {text()}; }
  BigNumber bigNumber() const { return {text()}; }
  Date date() const { return {bits_}; }
  Timestamp timestamp() const { return {bits_, extent_}; }
  const void *address() const { return pointer_; }

private:
  union {
    int64_t bits_;
    const char *pointer_;
  };
  /// A view's size, a Timestamp's nanoseconds, 0 for the other types, or negative for null.
  int64_t extent_;
};

static_assert(sizeof(Value) == 16, "generated code reads a Value as two words");

} // namespace ktrc::rt
