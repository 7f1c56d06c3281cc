// Parsed JSON, and its values as PDI sees them.
#pragma once

#include "runtime/value/text_builder.h"

#include <simdjson.h>

namespace ktrc::rt::json {

using Element = simdjson::dom::element;
using Array = simdjson::dom::array;
using Object = simdjson::dom::object;
/// Nothing stands for null.
using Found = std::optional<Element>;

class Parser {
public:
  /// The result lasts until the next call. Malformed text is an Error.
  Element parse(Text text);
  /// The same without a copy, if SIMDJSON_PADDING bytes can be read after the text.
  Element parsePadded(Text text);

private:
  simdjson::dom::parser parser_;
  std::string padded_, rewritten_;
};

/// The last member with the name, as that is the one a Java map keeps.
std::optional<Element> memberOf(Object object, Text name);
/// The digits of a number that is too long for 64 bits to be trusted with it.
std::optional<Text> longNumber(Element value);
/// A string as it is, and anything else as compact JSON.
void writeText(TextBuilder &out, Element value);

} // namespace ktrc::rt::json
