#include "test/fuzz/fuzz.h"

#include "ir/diagnostics.h"
#include "runtime/base/files.h"
#include "runtime/simd/utf8.h"

#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>

namespace ktrc {

std::string_view takeLine(std::string_view &input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

std::string fileWith(std::string_view bytes) {
  static int file = -1;
  close(file);
  file = memfd_create("input", 0);
  rt::writeAll(file, bytes, "input");
  return rt::cat("/proc/self/fd/", file);
}

void requireUtf8(std::string_view text) {
  if (!rt::simd::isValidUtf8(text))
    throw rt::Error("not UTF-8");
}

void expectSame(std::string_view actual, std::string_view expected, std::source_location where) {
  if (actual == expected)
    return;
  std::fputs(
      rt::cat(where.file_name(), ":", where.line(), ": got\n", actual, "\nbut expected\n", expected, "\n").c_str(),
      stderr);
  std::abort();
}

} // namespace ktrc

extern "C" {

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  try {
    ktrc::fuzz({data, size});
  } catch (const ktrc::rt::Error &) {
  } catch (const ktrc::ir::CompileError &) {
  }
  return 0;
}

// An input that makes a parser reach for a server or a program is a finding, and reaches neither.
int socket(int, int, int) { std::abort(); }
int posix_spawn() { std::abort(); }
int posix_spawnp() { std::abort(); }
}
