#pragma once

#include <string_view>

namespace ktrc::frontend::java {

/// Ends each refusal of Java code.
inline constexpr std::string_view pluginAdvice = "; a C++ plugin can do such work, see docs/plugins.md";

} // namespace ktrc::frontend::java
