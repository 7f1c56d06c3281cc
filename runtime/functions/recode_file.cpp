#include "runtime/functions/recode_file.h"

#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/io/input_file.h"
#include "runtime/io/staged_file.h"

namespace ktrc::rt {

Recoding::Recoding(const Settings &settings, const Site &)
    : from(settings["from"].text()), to(settings["to"].text()), createsFolder(settings["creates_folder"].flag()) {}

static void recode(InputFile &input, const StagedFile &output, const Recoding &recoding) {
  constexpr size_t blockSize = 64 << 10;
  std::string bytes;
  const auto readMore = [&] {
    const size_t kept = bytes.size();
    bytes.resize(kept + blockSize);
    bytes.resize(kept + input.read(bytes.data() + kept, blockSize));
    return bytes.size() == kept + blockSize;
  };
  bool more = readMore();
  // As in Java, "UTF-16" follows its byte order mark and drops it.
  const auto mark = recoding.from.mark().empty() ? std::nullopt : findByteOrderMark(bytes);
  bytes.erase(0, mark ? mark->bytes.size() : 0);
  Decoder decoder(mark ? Charset(mark->charset) : recoding.from);
  Encoder encoder(recoding.to);
  TextBuilder text, encoded;
  encoded.append(bytes.empty() ? "" : recoding.to.mark());
  for (uint64_t offset = 0;; more = readMore()) {
    bytes.erase(0, decoder.decode(bytes, text, !more));
    encoder.encode(text.current(), encoded);
    output.writeAt(offset, encoded.current());
    offset += encoded.size();
    if (!more)
      return;
    text.clear();
    encoded.clear();
  }
}

Checked<bool> fn::recodeFile(Frame &frame, Text source, Text target, Recoding &recoding) try {
  if (source.empty() || target.empty())
    return frame.fail("the ", source.empty() ? "source" : "target", " file name is empty");
  InputFile input(source);
  const std::string named = absolutePath(localPath(target));
  if (recoding.createsFolder)
    createFolders(parentFolder(named));
  const std::string path = followLinks(named);
  StagedFile output(path);
  recode(input, output, recoding);
  output.renameTo(path);
  return true;
} catch (const Error &error) {
  return frame.fail("cannot convert ", quote(source), ": ", error.what());
}

} // namespace ktrc::rt
