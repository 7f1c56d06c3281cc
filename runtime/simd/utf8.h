#pragma once

#include <string_view>

namespace ktrc::rt::simd {

/// The size of the longest start of the bytes that is whole, valid UTF-8.
size_t validUtf8Size(std::string_view bytes);
inline bool isValidUtf8(std::string_view bytes) { return validUtf8Size(bytes) == bytes.size(); }
/// The size of the longest start of the bytes that is ASCII.
size_t asciiSize(std::string_view bytes);

} // namespace ktrc::rt::simd
