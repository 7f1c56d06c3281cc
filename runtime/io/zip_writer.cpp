#include "runtime/io/zip_writer.h"

#include "runtime/output/packer.h"

#include <ctime>
#include <minizip/zip.h>
#include <sys/stat.h>

namespace ktrc::rt {

struct ZipWriter::Callbacks {
  static ZipWriter &writer(void *self) { return *static_cast<ZipWriter *>(self); }

  static uLong write(void *self, void *, const void *bytes, uLong size) {
    try {
      writer(self).file_.writeAt(writer(self).position_, {static_cast<const char *>(bytes), size});
    } catch (const Error &error) {
      writer(self).failure_ = error.what();
      return 0;
    }
    writer(self).position_ += size;
    return size;
  }

  static long seek(void *self, void *, ZPOS64_T offset, int origin) {
    writer(self).position_ = offset;
    return origin == ZLIB_FILEFUNC_SEEK_SET ? 0 : -1;
  }
};

ZipWriter::ZipWriter(const std::string &path, int level) : path_(followLinks(path)), level_(level), file_(path_) {
  const auto succeed = [](void *, void *) { return 0; };
  zlib_filefunc64_def functions{
      .zopen64_file = [](void *self, const void *, int) { return self; },
      .zwrite_file = Callbacks::write,
      .ztell64_file = [](void *self, void *) -> ZPOS64_T { return Callbacks::writer(self).position_; },
      .zseek64_file = Callbacks::seek,
      .zclose_file = succeed,
      .zerror_file = succeed,
      .opaque = this};
  archive_ = zipOpen2_64(path_.c_str(), APPEND_STATUS_CREATE, nullptr, &functions);
  if (!archive_)
    throw std::bad_alloc();
}

ZipWriter::~ZipWriter() {
  if (archive_)
    zipClose(archive_, nullptr);
}

void ZipWriter::check(int status) const {
  if (!failure_.empty())
    throw Error(failure_);
  if (status != ZIP_OK)
    throw Error("cannot write the archive ", quote(path_));
}

void ZipWriter::add(const ZipMember &member, ByteStream &bytes) {
  if (!names_.insert(member.name).second)
    throw Error("the archive ", quote(path_), " already holds ", quote(member.name));
  constexpr time_t earliest = 315'619'200; // The format starts in 1980.
  const time_t modified = std::max(member.modified, earliest);
  tm time{};
  localtime_r(&modified, &time);
  zip_fileinfo facts{};
  facts.dosDate = static_cast<uLong>(time.tm_year - 80) << 25 | (time.tm_mon + 1) << 21 | time.tm_mday << 16 |
                  time.tm_hour << 11 | time.tm_min << 5 | time.tm_sec / 2;
  // The Zip64 form is chosen before the packed size is known, so with a margin.
  constexpr uint64_t large = 0xF000'0000;
  constexpr uLong nameIsUtf8 = 1 << 11;
  check(zipOpenNewFileInZip4_64(archive_, member.name.c_str(), &facts, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                level_, false, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, 0, nameIsUtf8,
                                member.size >= large));
  char buffer[1 << 16];
  while (const size_t size = bytes.readSome(buffer, sizeof buffer))
    check(zipWriteInFileInZip(archive_, buffer, size));
  check(zipCloseFileInZip(archive_));
}

void ZipWriter::addFile(const std::string &name, const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw Error(quote(path), " is not a plain file");
  InputFile file(path);
  add({name, static_cast<uint64_t>(status.st_size), status.st_mtim.tv_sec}, file);
}

void ZipWriter::addAllOf(const std::string &archive, std::string_view except) {
  const std::unique_ptr<ZipReader> reader = ZipReader::open(archive);
  while (const std::optional<ZipMember> member = reader->next()) {
    if (!except.empty() && member->name == except)
      continue;
    reader->openMember();
    add(*member, *reader);
  }
}

void ZipWriter::publish() {
  const uint64_t directory = position_;
  check(zipClose(std::exchange(archive_, nullptr), nullptr));
  // Minizip 1.1 ends an archive in the Zip64 form if it is large, but not if it only has too many members to count.
  if (constexpr uint64_t plainEndSize = 22; names_.size() >= UINT16_MAX && directory < UINT32_MAX) {
    const uint64_t end = position_ - plainEndSize;
    file_.writeAt(end, zipEnd(names_.size(), directory, end - directory, false));
  }
  file_.renameTo(path_);
}

} // namespace ktrc::rt
