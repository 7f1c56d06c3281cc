#include "codegen/linker.h"

#include "runtime/base/files.h"

#include <lld/Common/Driver.h>

#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace ktrc::codegen {

void linkExecutable(const std::string &object, const std::vector<std::string> &neededSymbols,
                    const std::string &runtimeArchive, const std::string &path) {
  const int objectFile = memfd_create("ktrc.o", MFD_CLOEXEC);
  if (objectFile < 0)
    throw rt::systemError("hold the object code of", path);
  rt::writeAll(objectFile, object, path);

  const std::vector<std::string_view> before = rt::split(LINK_BEFORE, ','), after = rt::split(LINK_AFTER, ',');
  std::vector<std::string> words = {
      "ld.lld", "-o", path, "--gc-sections", "--as-needed",
      // Or whatever a shared library could use, such as zlib for libxml2, would be exported and kept.
      "--exclude-libs=ALL", "--eh-frame-hdr", "--threads=1", "--strip-all",
      "--dynamic-linker=/lib64/ld-linux-x86-64.so.2"};
  for (const std::string &symbol : neededSymbols)
    words.push_back("--undefined=" + symbol);
  words.insert(words.end(), before.begin(), before.end());
  words.insert(words.end(), {rt::cat("/proc/self/fd/", objectFile), runtimeArchive});
  words.insert(words.end(), after.begin(), after.end());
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
