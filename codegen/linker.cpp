#include "codegen/linker.h"

#include "runtime/base/files.h"
#include "runtime/io/staged_file.h"

#include <lld/Common/Driver.h>

#include <cstdio>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace ktrc::codegen {

static rt::OwnedDescriptor fileInMemory(const std::string &pathForErrors) {
  // If standard output is closed, the file must not take its number.
  const rt::OwnedDescriptor first(memfd_create("ktrc", MFD_CLOEXEC));
  rt::OwnedDescriptor file(first ? fcntl(first.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1);
  if (!file)
    throw rt::systemError("hold the code of", pathForErrors);
  return file;
}

static std::string pathOf(const rt::OwnedDescriptor &file) { return rt::cat("/proc/self/fd/", file.get()); }

/// Gives the product's bytes. lld would write a file through a mapping, for which a full disk is a crash, and its only
/// other outlet is standard output.
static std::string runLinker(const std::vector<std::string> &words, const std::string &pathForErrors) {
  std::vector<const char *> arguments = {"ld.lld", "-o", "-"};
  for (const std::string &word : words)
    arguments.push_back(word.c_str());
  std::string messages;
  llvm::raw_string_ostream log(messages);
  std::fflush(stdout);
  const rt::OwnedDescriptor standardOutput(dup(STDOUT_FILENO)), product = fileInMemory(pathForErrors);
  dup2(product.get(), STDOUT_FILENO);
  const lld::Result result = lld::lldMain(arguments, log, log, {{lld::Gnu, &lld::elf::link}});
  dup2(standardOutput.get(), STDOUT_FILENO);
  if (result.retCode != 0)
    throw rt::Error("cannot link ", rt::quote(pathForErrors), ": ", rt::trimmed(messages));
  return rt::readFile(pathOf(product));
}

static void writeProgram(const std::string &path, std::string_view bytes) {
  if (const rt::OwnedDescriptor device = rt::openInPlace(path))
    return rt::writeAll(device.get(), bytes, path);
  rt::StagedFile file(path);
  file.writeAt(0, bytes);
  file.renameTo(path, true);
}

void link(const std::string &object, Product product, const std::vector<std::string> &neededSymbols,
          const std::string &libraryFolder, const std::string &path) {
  const rt::OwnedDescriptor objectFile = fileInMemory(path);
  rt::writeAll(objectFile.get(), object, path);

  const std::string gccFolder = libraryFolder + "/gcc";
  std::vector<std::string> words = {
      "-L", gccFolder, "--gc-sections", "--as-needed",
      // Or whatever a shared library could use, such as zlib for libxml2, would be exported and kept.
      "--exclude-libs=ALL", "--eh-frame-hdr", "--threads=1"};
  // See test/sanitizers.cmake.
  const std::string sanitizer = libraryFolder + "/sanitizer.options";
  words.push_back(access(sanitizer.c_str(), F_OK) == 0 ? "@" + sanitizer : "--strip-all");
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
  words.push_back(pathOf(objectFile));
  // Exceptions and objects cross between a host and its guests, so they share one C++ library. It comes first, or a
  // library's call of std::string would pull in whichever member of the runtime has a copy, and all that this needs.
  add(product == Product::Whole ? STATIC_CXX : SHARED_CXX);
  words.push_back(libraryFolder + "/libktrc_runtime.a");
  add(isGuest ? SHARED_RUNTIME_LIBRARIES : RUNTIME_LIBRARIES);
  add(isGuest ? SHARED_END : EXECUTABLE_END);
  writeProgram(path, runLinker(words, path));
}

} // namespace ktrc::codegen
