// What the fuzzers share. Each defines `fuzz`, which may throw an rt::Error or an ir::CompileError and nothing else.
#pragma once

#include "runtime/base/error.h"

#include <source_location>

namespace ktrc {

void fuzz(std::string_view input);

/// Takes the input's first line.
std::string_view takeLine(std::string_view &input);
/// The path of a file that holds the bytes, until the next call.
std::string fileWith(std::string_view bytes);
/// For text that in a real run has passed a reader's check.
void requireUtf8(std::string_view text);
void expectSame(std::string_view actual, std::string_view expected,
                std::source_location where = std::source_location::current());

} // namespace ktrc
