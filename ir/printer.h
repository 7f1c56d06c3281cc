#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// In the order of Op::Kind.
inline constexpr std::string_view opKeywords[] = {"map",  "route",  "number", "union",
                                                  "call", "invoke", "enter",  "leave"};

/// The text form, which `parse` reads back.
std::string print(const Module &module);

} // namespace ktrc::ir
