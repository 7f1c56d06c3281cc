#include "runtime/output/packer.h"

#include "runtime/base/error.h"

#include <algorithm>
#include <ctime>
#include <snappy-c.h>
#define ZLIB_CONST
#include <zlib.h>

namespace ktrc::rt {
namespace {

template <int Size>
std::string littleEndian(uint64_t value) {
  return {reinterpret_cast<const char *>(&value), Size};
}

std::string bigEndian32(uint64_t value) { return littleEndian<4>(__builtin_bswap32(value)); }

/// Each piece is a run of deflate blocks that ends on a byte, and refers to nothing before it.
class DeflatePacker : public Packer {
public:
  explicit DeflatePacker(int level) : level_(level) {}

  PackedPiece pack(std::string_view plain, bool isLast) const final {
    constexpr int rawStream = -MAX_WBITS, defaultMemory = 8, flushMarker = 16;
    constexpr size_t largestStep = 1 << 30;
    z_stream stream{.next_in = reinterpret_cast<const Bytef *>(plain.data())};
    PackedPiece piece{std::string(compressBound(plain.size()) + flushMarker, 0), plain.size(),
                      static_cast<uint32_t>(crc32_z(0, stream.next_in, plain.size()))};
    if (deflateInit2(&stream, level_, Z_DEFLATED, rawStream, defaultMemory, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
    stream.next_out = reinterpret_cast<Bytef *>(piece.bytes.data());
    do {
      stream.avail_in = std::min(plain.size() - stream.total_in, largestStep);
      stream.avail_out = std::min(piece.bytes.size() - stream.total_out, 2 * largestStep);
      const bool ends = stream.total_in + stream.avail_in == plain.size();
      deflate(&stream, !ends ? Z_NO_FLUSH : isLast ? Z_FINISH : Z_SYNC_FLUSH);
    } while (stream.total_in < plain.size());
    piece.bytes.resize(stream.total_out);
    deflateEnd(&stream);
    return piece;
  }

  void count(const PackedPiece &piece) final {
    checksum_ = crc32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.plainSize));
    plainSize_ += piece.plainSize;
    packedSize_ += piece.bytes.size() + piece.sizeElsewhere;
  }

protected:
  uint64_t checksum_ = 0, plainSize_ = 0, packedSize_ = 0;

private:
  int level_;
};

class GzipPacker : public DeflatePacker {
public:
  using DeflatePacker::DeflatePacker;

  std::string head() override { return {"\x1f\x8b\x08\0\0\0\0\0\0\0", 10}; }
  std::string tail() override { return littleEndian<4>(checksum_) + littleEndian<4>(plainSize_); }
};

constexpr auto u16 = littleEndian<2>, u32 = littleEndian<4>, u64 = littleEndian<8>;
constexpr uint64_t seeZip64 = UINT32_MAX;

std::string version(bool isLarge) { return u16(isLarge ? 45 : 20); }

/// The sizes follow the data, so the file can go down a pipe. They take the Zip64 form where they must.
class ZipPacker : public DeflatePacker {
public:
  ZipPacker(int level, std::string entry) : DeflatePacker(level), entry_(std::move(entry)) {
    const time_t now = time(nullptr);
    tm local{};
    localtime_r(&now, &local);
    modified_ = u16(local.tm_hour << 11 | local.tm_min << 5 | local.tm_sec / 2) +
                u16((local.tm_year - 80) << 9 | (local.tm_mon + 1) << 5 | local.tm_mday);
  }

  std::string head() override { return cat("PK\3\4", describe(false, std::string(12, 0), 0), entry_); }

  std::string nextEntry(std::string_view entry) override {
    const std::string descriptor = endEntry();
    entry_ = entry;
    checksum_ = plainSize_ = packedSize_ = 0;
    return descriptor + head();
  }

  std::string tail() override {
    const std::string descriptor = endEntry();
    return cat(descriptor, directory_, zipEnd(entries_, offset_, directory_.size(), isLarge_));
  }

private:
  /// Adds the entry to the directory, and gives the sizes that follow its data.
  std::string endEntry() {
    isLarge_ = std::max(plainSize_, offset_ + packedSize_ + head().size() + 32) >= seeZip64;
    const std::string sizes = isLarge_ ? u32(seeZip64) + u32(seeZip64) : u32(packedSize_) + u32(plainSize_);
    std::string descriptor = cat("PK\7\10", u32(checksum_), isLarge_ ? u64(packedSize_) + u64(plainSize_) : sizes);
    const std::string extra = isLarge_ ? cat(u16(1), u16(16), u64(plainSize_), u64(packedSize_)) : "";
    // No comment, disk 0 and no attributes.
    directory_ += cat("PK\1\2", version(isLarge_), describe(isLarge_, u32(checksum_) + sizes, extra.size()),
                      std::string(10, 0), u32(offset_), entry_, extra);
    offset_ += head().size() + packedSize_ + descriptor.size();
    ++entries_;
    return descriptor;
  }

  /// What the entry's header and its record in the directory have in common.
  std::string describe(bool isLarge, const std::string &checksumAndSizes, size_t extraSize) const {
    constexpr int sizesFollow = 1 << 3, nameIsUtf8 = 1 << 11;
    return cat(version(isLarge), u16(sizesFollow | nameIsUtf8), u16(Z_DEFLATED), modified_, checksumAndSizes,
               u16(entry_.size()), u16(extraSize));
  }

  std::string entry_, modified_, directory_;
  uint64_t offset_ = 0, entries_ = 0;
  bool isLarge_ = false;
};

/// The block framings of snappy-java and of Hadoop.
class SnappyPacker : public Packer {
public:
  explicit SnappyPacker(bool forHadoop) : forHadoop_(forHadoop) {}

  std::string head() override {
    return forHadoop_ ? "" : cat(std::string_view("\x82SNAPPY\0", 8), bigEndian32(1), bigEndian32(1));
  }

  PackedPiece pack(std::string_view plain, bool) const override {
    constexpr size_t blockSize = 32 << 10;
    PackedPiece piece;
    std::string packed(snappy_max_compressed_length(blockSize), 0);
    for (size_t at = 0; at < plain.size(); at += blockSize) {
      const std::string_view block = plain.substr(at, blockSize);
      size_t size = packed.size();
      snappy_compress(block.data(), block.size(), packed.data(), &size);
      piece.bytes.append(forHadoop_ ? bigEndian32(block.size()) : "").append(bigEndian32(size)).append(packed, 0, size);
    }
    return piece;
  }

private:
  bool forHadoop_;
};

std::unique_ptr<Packer> makeDeflatePacker(std::string_view format, int level, std::string entry) {
  if (format == "gzip")
    return std::make_unique<GzipPacker>(level);
  return std::make_unique<ZipPacker>(level, std::move(entry));
}

} // namespace

std::string zipEnd(uint64_t entries, uint64_t offset, uint64_t size, bool isLarge) {
  const std::string zip64End = cat("PK\6\6", u64(44), version(true), version(true), u64(0), u64(entries), u64(entries),
                                   u64(size), u64(offset), "PK\6\7", u32(0), u64(offset + size), u32(1));
  const std::string count = u16(std::min<uint64_t>(entries, UINT16_MAX));
  return cat(isLarge || entries >= UINT16_MAX ? zip64End : "", "PK\5\6", u32(0), count, count, u32(size),
             u32(std::min(offset, seeZip64)), u16(0));
}

std::unique_ptr<Packer> makePacker(std::string_view format, std::string entry) {
  if (format == "gzip" || format == "zip")
    return makeDeflatePacker(format, Z_DEFAULT_COMPRESSION, std::move(entry));
  return std::make_unique<SnappyPacker>(format == "hadoop-snappy");
}

std::unique_ptr<Packer> makeQuickPacker(std::string_view format, std::string entry) {
  constexpr int quickLevel = 2;
  return makeDeflatePacker(format, quickLevel, std::move(entry));
}

} // namespace ktrc::rt
