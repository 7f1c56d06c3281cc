#include "runtime/functions/file_contents.h"

#include "runtime/base/files.h"
#include "runtime/functions/digests.h"
#include "runtime/functions/xml_check.h"
#include "runtime/io/input_file.h"
#include "runtime/simd/utf8.h"

#include <cerrno>
#include <sys/stat.h>

namespace ktrc::rt {

template <class Result, class Read>
static Checked<std::optional<Result>> withFile(Frame &frame, Text name, bool required, Read read) try {
  const std::string path = localPath(name);
  struct stat status{};
  const bool missing = stat(path.c_str(), &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
  if ((missing && !required) || S_ISDIR(status.st_mode))
    return std::nullopt;
  InputFile file(name);
  return read(file);
} catch (const Error &error) {
  return frame.fail(error.what());
}

template <class Result, class Examine>
static Checked<std::optional<Result>> withContent(Frame &frame, Text name, bool required, Examine examine) {
  return withFile<Result>(frame, name, required, [&](InputFile &file) { return examine(Binary{file.readAll()}); });
}

Checked<std::optional<Binary>> fn::fileContent(Frame &frame, Text name, bool required) {
  return withContent<Binary>(frame, name, required, [&](Binary data) { return Binary{frame.text.copy(data.bytes)}; });
}

Checked<std::optional<int64_t>> fn::fileCrc32(Frame &frame, Text name, bool required) {
  return withContent<int64_t>(frame, name, required, digestCrc32);
}

Checked<std::optional<int64_t>> fn::fileAdler32(Frame &frame, Text name, bool required) {
  return withContent<int64_t>(frame, name, required, digestAdler32);
}

Checked<std::optional<Binary>> fn::fileMd5(Frame &frame, Text name, bool required) {
  return withContent<Binary>(frame, name, required, [&](Binary data) { return digestMd5(frame, data); });
}

Checked<std::optional<Binary>> fn::fileSha1(Frame &frame, Text name, bool required) {
  return withContent<Binary>(frame, name, required, [&](Binary data) { return digestSha1(frame, data); });
}

Checked<std::optional<bool>> fn::fileIsWellFormedXml(Frame &frame, Text name, bool required) {
  return withContent<bool>(frame, name, required, isWellFormedXml);
}

Checked<std::optional<Text>> fn::fileEncoding(Frame &frame, Text name, bool required, Text fallback) {
  return withFile<Text>(frame, name, required, [&](InputFile &file) -> Text {
    // A character that starts among the examined bytes may end after them.
    constexpr size_t examined = 4090;
    char buffer[examined + 3];
    const Text start(buffer, file.read(buffer, sizeof buffer));
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
      return start[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE";
    const size_t size = std::min(start.size(), examined);
    if (simd::asciiSize(start) >= size)
      return "US-ASCII";
    return start.starts_with("\xEF\xBB\xBF") || simd::validUtf8Size(start) >= size ? "UTF-8" : fallback;
  });
}

} // namespace ktrc::rt
