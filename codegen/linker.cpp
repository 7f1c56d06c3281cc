#include "codegen/linker.h"

#include "runtime/base/files.h"

#include <lld/Common/Driver.h>

#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace ktrc::codegen {

void link(const std::string &object, Product product, const std::vector<std::string> &neededSymbols,
          const std::string &libraryFolder, const std::string &path) {
  const int objectFile = memfd_create("ktrc.o", MFD_CLOEXEC);
  if (objectFile < 0)
    throw rt::systemError("hold the object code of", path);
  rt::writeAll(objectFile, object, path);

  const std::string gccFolder = libraryFolder + "/gcc";
  std::vector<std::string> words = {
      "ld.lld", "-o", path, "-L", gccFolder, "--gc-sections", "--as-needed",
      // Or whatever a shared library could use, such as zlib for libxml2, would be exported and kept.
      "--exclude-libs=ALL", "--eh-frame-hdr", "--threads=1", "--strip-all"};
  const auto add = [&](std::string_view list) {
    for (std::string_view word : rt::split(list, ','))
      words.emplace_back(word);
  };
  const bool isGuest = product == Product::Guest;
  add(isGuest ? "--shared,-Bsymbolic,--no-undefined," SHARED_START
              : "--dynamic-linker=/lib64/ld-linux-x86-64.so.2," EXECUTABLE_START);
  if (product == Product::Host)
    words.insert(words.end(), {"--undefined=ktrc_compile_now", "-rpath", gccFolder});
  for (const std::string &symbol : neededSymbols)
    words.push_back("--undefined=" + symbol);
  words.insert(words.end(), {rt::cat("/proc/self/fd/", objectFile), libraryFolder + "/libktrc_runtime.a"});
  add(isGuest ? SHARED_RUNTIME_LIBRARIES : RUNTIME_LIBRARIES);
  // Exceptions and objects cross between a host and its guests, so they share one C++ library.
  add(product == Product::Whole ? STATIC_CXX : SHARED_CXX);
  add(isGuest ? SHARED_END : EXECUTABLE_END);
  std::vector<const char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(word.c_str());

  std::string messages;
  llvm::raw_string_ostream log(messages);
  const lld::Result result = lld::lldMain(arguments, log, log, {{lld::Gnu, &lld::elf::link}});
  close(objectFile);
  if (result.retCode != 0)
    throw rt::Error("cannot link ", rt::quote(path), ": ", rt::trimmed(messages));
}

} // namespace ktrc::codegen
