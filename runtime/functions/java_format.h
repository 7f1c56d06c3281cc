// Java's String.format, one conversion at a time. Expressions and scripts both call it.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// A conversion such as "%2$,8.2f".
struct JavaConversion {
  /// Takes it from a text that starts with '%'.
  static JavaConversion take(Text &text);

  bool has(char flag) const { return flags.contains(flag); }
  /// Whether it is supported for a value of the class. That of a null is "null".
  bool suits(Text className) const;

  Text source, flags;
  /// From 1; 0 for the next one.
  int64_t argument = 0;
  int64_t width = 0;
  std::optional<int64_t> precision;
  char letter = 0;
};

namespace fn {

/// The value comes as its class and its text, which is what Java rounds. The symbols are those of a locale.
KTRC_FUNCTION Status javaFormat(Frame &frame, TextBuilder &out, Text conversion, Text className, Text value,
                                Text decimal, Text grouping);

} // namespace fn
} // namespace ktrc::rt
