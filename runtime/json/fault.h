// Where malformed JSON goes wrong. simdjson does not say, so the text is read again by a slower parser that does.
#pragma once

#include "runtime/io/input_file.h"

namespace ktrc::rt::json {

/// The line, column and cause of the first fault in UTF-8 text, or nothing if none is found.
std::optional<std::string> describeFault(std::string_view text);
/// The same in bounded memory.
std::optional<std::string> describeFault(ByteStream &bytes);

} // namespace ktrc::rt::json
