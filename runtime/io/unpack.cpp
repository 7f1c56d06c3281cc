#include "runtime/io/unpack.h"

#include "runtime/io/charset.h"
#include "runtime/simd/utf8.h"

#include <climits>
#include <cstring>
#include <ctime>
#include <minizip/unzip.h>
#include <snappy-c.h>
#include <unistd.h>
#include <zlib.h>

namespace ktrc::rt {
namespace {

using namespace std::string_view_literals;

Error damaged(std::string_view name, std::string_view format, std::string_view cause) {
  return Error("cannot read ", quote(name), " as ", format, ": ", cause);
}

class GzipStream final : public ByteStream {
public:
  explicit GzipStream(std::unique_ptr<InputFile> file) : file_(std::move(file)) {
    constexpr int gzipHeader = 16;
    if (inflateInit2(&state_, MAX_WBITS + gzipHeader) != Z_OK)
      throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&state_); }

  size_t readSome(char *buffer, size_t size) override {
    const uInt room = std::min<size_t>(size, UINT_MAX);
    state_.next_out = reinterpret_cast<Bytef *>(buffer);
    state_.avail_out = room;
    while (state_.avail_out == room) {
      if (state_.avail_in == 0) {
        state_.next_in = reinterpret_cast<Bytef *>(packed_);
        state_.avail_in = file_->readSome(packed_, sizeof packed_);
      }
      if (betweenMembers_ && state_.avail_in == 0)
        break;
      if (betweenMembers_ && *state_.next_in == 0) {
        // Tapes and some tools pad a file with zeros.
        ++state_.next_in, --state_.avail_in;
        continue;
      }
      const int status = inflate(&state_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        throw damaged(file_->name(), "gzip", state_.msg ? state_.msg : "it ends too soon");
      if ((betweenMembers_ = status == Z_STREAM_END))
        inflateReset(&state_);
    }
    return room - state_.avail_out;
  }

private:
  std::unique_ptr<InputFile> file_;
  z_stream state_{};
  bool betweenMembers_ = false;
  char packed_[1 << 16];
};

class SnappyStream final : public ByteStream {
public:
  explicit SnappyStream(std::unique_ptr<InputFile> file) : file_(std::move(file)) {
    std::string header(headerSize, 0);
    header.resize(file_->read(header.data(), header.size()));
    if (header.size() < headerSize || !header.starts_with(magic))
      expand(header + file_->readAll());
  }

  size_t readSome(char *buffer, size_t size) override {
    while (unread_.empty() && readBlock()) {
    }
    const size_t count = unread_.copy(buffer, size);
    unread_.remove_prefix(count);
    return count;
  }

private:
  static constexpr std::string_view magic = "\x82SNAPPY\0"sv;
  static constexpr size_t headerSize = 16, largestBlock = 1 << 29;

  bool readBlock() {
    uint32_t prefix = 0;
    const size_t count = file_->read(reinterpret_cast<char *>(&prefix), sizeof prefix);
    if (count == 0)
      return false;
    const bool anotherHeader = std::memcmp(&prefix, magic.data(), sizeof prefix) == 0;
    const size_t size = anotherHeader ? headerSize - sizeof prefix : __builtin_bswap32(prefix);
    if (size > largestBlock)
      throw damaged(file_->name(), "Snappy", "a block is damaged");
    packed_.resize(size);
    if (count < sizeof prefix || file_->read(packed_.data(), size) < size)
      throw damaged(file_->name(), "Snappy", "it ends too soon");
    if (!anotherHeader)
      expand(packed_);
    return true;
  }

  void expand(std::string_view packed) {
    size_t size = 0;
    if (snappy_validate_compressed_buffer(packed.data(), packed.size()) != SNAPPY_OK)
      throw damaged(file_->name(), "Snappy", "a block is damaged");
    snappy_uncompressed_length(packed.data(), packed.size(), &size);
    block_.resize(size);
    snappy_uncompress(packed.data(), packed.size(), block_.data(), &size);
    unread_ = block_;
  }

  std::unique_ptr<InputFile> file_;
  std::string packed_, block_;
  std::string_view unread_;
};

class ZipArchive final : public ZipReader {
public:
  explicit ZipArchive(const std::string &path) : path_(path) {
    if (access(path.c_str(), R_OK) != 0)
      throw systemError("open", path);
    archive_ = unzOpen64(path.c_str());
    // The library cannot open an archive that is only the record of its end.
    if (char start[4] = {}; !archive_ && (InputFile(path).read(start, 4), std::string_view(start, 4) != "PK\5\6"))
      throw damaged(path, "zip", "it has no directory of entries");
  }
  ~ZipArchive() override { unzClose(archive_); }

  std::optional<ZipMember> next() override {
    if (!archive_)
      return std::nullopt;
    const int status = started_ ? unzGoToNextFile(archive_) : unzGoToFirstFile(archive_);
    started_ = true;
    if (status == UNZ_END_OF_LIST_OF_FILE)
      return std::nullopt;
    char name[PATH_MAX] = {};
    check(status);
    check(unzGetCurrentFileInfo64(archive_, &entry_, name, sizeof name - 1, nullptr, 0, nullptr, 0));
    const tm_unz &saved = entry_.tmu_date;
    tm time{static_cast<int>(saved.tm_sec),  static_cast<int>(saved.tm_min), static_cast<int>(saved.tm_hour),
            static_cast<int>(saved.tm_mday), static_cast<int>(saved.tm_mon), static_cast<int>(saved.tm_year) - 1900};
    time.tm_isdst = -1;
    // Windows saves names in the format's first encoding.
    return ZipMember{simd::isValidUtf8(name) ? name : Charset("IBM437").decode(name), entry_.uncompressed_size,
                     mktime(&time)};
  }

  /// Moves to the next entry that is no folder, and gives its name.
  std::optional<std::string> nextFile() {
    while (std::optional<ZipMember> member = next())
      if (!member->isFolder())
        return std::move(member->name);
    return std::nullopt;
  }

  void openMember() override {
    if (const bool encrypted = entry_.flag & 1; encrypted)
      throw damaged(path_, "zip", "it is encrypted");
    check(unzOpenCurrentFile(archive_));
    open_ = true;
  }

  size_t readSome(char *buffer, size_t size) override {
    if (!open_)
      return 0;
    const int count = unzReadCurrentFile(archive_, buffer, std::min<size_t>(size, INT_MAX));
    check(count);
    if (count == 0) {
      open_ = false;
      check(static_cast<uint64_t>(unztell64(archive_)) == entry_.uncompressed_size ? UNZ_OK : UNZ_BADZIPFILE);
      check(unzCloseCurrentFile(archive_));
    }
    return count;
  }

private:
  void check(int status) const {
    if (status < 0)
      throw damaged(path_, "zip", "an entry is damaged, or packed by a method other than deflate");
  }

  std::string path_;
  unzFile archive_ = nullptr;
  unz_file_info64 entry_{};
  bool started_ = false, open_ = false;
};

} // namespace

std::unique_ptr<ByteStream> gunzip(std::unique_ptr<InputFile> file) {
  return std::make_unique<GzipStream>(std::move(file));
}

std::unique_ptr<ByteStream> unsnappy(std::unique_ptr<InputFile> file) {
  return std::make_unique<SnappyStream>(std::move(file));
}

std::unique_ptr<ZipReader> ZipReader::open(const std::string &path) { return std::make_unique<ZipArchive>(path); }

std::unique_ptr<ByteStream> unzip(const std::string &path, const std::optional<std::string> &entry) {
  auto archive = std::make_unique<ZipArchive>(path);
  while (const std::optional<std::string> name = archive->nextFile())
    if (!entry || name == entry) {
      archive->openMember();
      return archive;
    }
  if (entry)
    throw Error("the archive ", quote(path), " has no entry ", quote(*entry));
  return archive;
}

std::vector<std::string> zipEntries(const std::string &path) {
  ZipArchive archive(path);
  std::vector<std::string> names;
  while (std::optional<std::string> name = archive.nextFile())
    names.push_back(std::move(*name));
  return names;
}

} // namespace ktrc::rt
