// The orders in which Java 8's hash tables give back their keys. PDI's JSON and property files show them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ktrc::rt {

/// String.hashCode.
uint32_t hashCode(std::string_view text);

/// Each takes distinct keys in the order in which they were added, and gives their indices.
std::vector<size_t> hashMapOrder(const std::vector<std::string> &keys);
std::vector<size_t> hashtableOrder(const std::vector<std::string> &keys);
/// The same, from the keys' hash codes.
std::vector<size_t> hashMapOrder(const std::vector<uint32_t> &hashes);

} // namespace ktrc::rt
