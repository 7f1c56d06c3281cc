#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// In the order of Op::Kind.
inline constexpr std::string_view opKeywords[] = {"map",  "route",  "number", "union",
                                                  "call", "invoke", "enter",  "leave"};

/// In the order of Module::Kind.
inline constexpr std::string_view moduleKeywords[] = {"transformation", "job", "entry"};

/// The text form, which `parse` reads back.
std::string print(const Module &module);

} // namespace ktrc::ir
