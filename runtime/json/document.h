// Parsed JSON, and its values as PDI sees them.
#pragma once

#include "runtime/base/error.h"
#include "runtime/value/text_builder.h"

#include <simdjson.h>

namespace ktrc::rt::json {

using Element = simdjson::dom::element;
using Array = simdjson::dom::array;
using Object = simdjson::dom::object;
/// Nothing stands for null.
using Found = std::optional<Element>;

/// Text that is not JSON. It does not say where: see describeFault.
struct Malformed : Error {
  using Error::Error;
};

class Parser {
public:
  /// The result lasts until the next call. Throws Malformed.
  /// The text is copied unless it `isPadded`, which means that SIMDJSON_PADDING bytes can be read after it.
  Element parse(Text text, bool isPadded = false);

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
