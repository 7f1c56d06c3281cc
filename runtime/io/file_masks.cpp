// The part of file lists that needs regular expressions, apart so that a program without masks does not link them.
#include "runtime/io/file_list.h"
#include "runtime/regex/regex.h"

#include <memory>

namespace ktrc::rt {

extern "C" void ktrc_match_file_masks(NameTest &test, const FileRequest &request) {
  const auto compile = [](const std::string &mask) { return mask.empty() ? nullptr : std::make_shared<Regex>(mask); };
  test = [wanted = compile(request.mask), excluded = compile(request.excludeMask)](const std::string &name) {
    return (!wanted || wanted->matches(name)) && !(excluded && excluded->matches(name));
  };
}

void FileList::add(const FileRequest &request, FileKinds kinds) { addListed(request, kinds); }

} // namespace ktrc::rt
