// JsonPath, in the dialect of Jayway's library.
#pragma once

#include "runtime/base/error.h"

#include <vector>

namespace ktrc::rt::json {

struct Term;

struct Selector {
  enum Kind : uint8_t { Members, Wildcard, Indices, Slice, Filter } kind;
  /// It follows `..`.
  bool isDeep = false;
  std::vector<std::string> names;
  std::vector<int64_t> indices;
  std::optional<int64_t> from, to;
  /// All must hold.
  std::vector<Term> conditions;

  bool isPlainMember() const { return kind == Members && !isDeep && names.size() == 1; }
};
using Path = std::vector<Selector>;

/// A part of a filter.
struct Term {
  // clang-format off
  enum Kind : uint8_t {
    Null, Boolean, Number, String, Pattern, List, Relative, Absolute,
    Or, And, Not, Equal, Less, LessOrEqual, Matches, In,
  } kind;
  // clang-format on
  double number = 0;
  std::string text;
  Path path;
  std::vector<Term> operands;
};

/// A malformed path is an Error.
Path parsePath(std::string_view text);

} // namespace ktrc::rt::json
