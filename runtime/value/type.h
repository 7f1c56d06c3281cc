#pragma once

#include <cstdint>
#include <string_view>

namespace ktrc::rt {

/// PDI's value types.
enum class Type : uint8_t { Boolean, Integer, Number, BigNumber, String, Binary, Date, Timestamp };

inline constexpr std::string_view typeNames[] = {"Boolean", "Integer", "Number", "BigNumber",
                                                 "String",  "Binary",  "Date",   "Timestamp"};

constexpr std::string_view typeName(Type type) { return typeNames[static_cast<int>(type)]; }

/// Whether a value of the type points to bytes that someone else owns.
constexpr bool isView(Type type) { return type == Type::String || type == Type::Binary || type == Type::BigNumber; }

} // namespace ktrc::rt
