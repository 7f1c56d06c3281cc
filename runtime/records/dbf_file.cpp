// `read_dbf`: a RecordReader. Settings: also `encoding`.
#include "runtime/records/dbf_file.h"

#include "runtime/functions/conversions.h"
#include "runtime/simd/utf8.h"

namespace ktrc::rt {

static constexpr size_t entrySize = 32;
static constexpr char endOfFields = '\r', endOfFile = '\x1A', deleted = '*';

template <class T>
static T littleEndian(const char *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

DbfFile::DbfFile(std::string_view name, Charset charset)
    : RecordFile(name, Compression::None), charset_(std::move(charset)) {
  std::string header;
  const size_t headerSize = append(header, entrySize) ? littleEndian<uint16_t>(&header[8]) : 0;
  if (headerSize <= entrySize || !append(header, headerSize - entrySize))
    fail("this is not a dBase file");
  promised_ = littleEndian<uint32_t>(&header[4]);
  recordSize_ = littleEndian<uint16_t>(&header[10]);
  size_t offset = 1;
  for (size_t at = entrySize; at + entrySize <= headerSize && header[at] != endOfFields; at += entrySize) {
    const std::string_view padded(&header[at], 11);
    const Field field{charset_.decode(padded.substr(0, padded.find('\0'))), header[at + 11], offset,
                      static_cast<uint8_t>(header[at + 16]), static_cast<uint8_t>(header[at + 17])};
    offset += field.size;
    if (field.size == 0 || (field.kind == 'I' && field.size != sizeof(int32_t)))
      fail("this is not a dBase file");
    // FoxPro's hidden field of null flags is no column.
    if (field.kind != '0')
      fields_.push_back(field);
  }
  if (fields_.empty() || offset > recordSize_)
    fail("this is not a dBase file");
}

std::string DbfFile::layout() const {
  std::vector<std::string> parts;
  parts.reserve(fields_.size());
  for (const Field &field : fields_)
    parts.push_back(cat(field.name, " ", std::string_view(&field.kind, 1)));
  return cat("(", join(parts, ", "), ")");
}

// Some programs leave the header's count too low, so as in PDI the end mark or the file's end decides.
void DbfFile::readBlock(std::string &bytes) {
  if (ended_)
    return;
  ended_ = !append(bytes, blockSize / recordSize_ * recordSize_);
  size_t end = 0;
  for (; end + recordSize_ <= bytes.size() && bytes[end] != endOfFile; end += recordSize_)
    ++read_;
  ended_ |= end < bytes.size();
  bytes.resize(end);
  if (ended_ && read_ < promised_)
    fail(cat("the file ends after ", read_, " of its ", promised_, " records"));
}

static Text withoutPadding(Text cell) { return cell.substr(0, cell.find_last_not_of(Text(" \t\r\n\0", 5)) + 1); }

void DbfFile::decode(std::string_view bytes, const Task &task) const {
  Batch &out = task.output();
  TextBuilder &arena = task.text();
  Decoder decoder(charset_);
  const auto textOf = [&](std::string_view cell) {
    if (charset_.extendsAscii() && simd::asciiSize(cell) == cell.size())
      return cell;
    arena.begin();
    decoder.decode(cell, arena);
    return arena.current();
  };
  const auto valueOf = [&](char kind, std::string_view cell) -> Value {
    if (kind == 'I')
      return int64_t{littleEndian<int32_t>(cell.data())};
    if (kind == 'L')
      return Text("YyTt").find(cell[0]) != Text::npos;
    const Text text = withoutPadding(textOf(cell));
    if (kind == 'C')
      return text;
    const bool isBlank = text.find_first_not_of(kind == 'D' ? " 0" : " ") == Text::npos;
    return isBlank || text.contains('?') ? Value() : Value(fn::trimStart(text));
  };
  for (; !bytes.empty(); bytes.remove_prefix(recordSize_)) {
    if (bytes[0] == deleted)
      continue;
    Value *row = out.reserveRow();
    for (size_t index = 0; index < fields_.size(); ++index) {
      const Field &field = fields_[index];
      if (!out.layout().wanted[index])
        continue;
      if (Text("CNFDIL").find(field.kind) == Text::npos)
        fail(cat("reading the field ", quote(field.name), " of type ", quote({&field.kind, 1}), " is not supported"));
      try {
        row[index] = valueOf(field.kind, bytes.substr(field.offset, field.size));
      } catch (const Error &error) {
        fail(cat("field ", quote(field.name), ": ", error.what()));
      }
    }
    row[fields_.size()] = Text(name());
    out.commitRow();
  }
}

namespace {

class ReadDbf final : public RecordReader {
public:
  explicit ReadDbf(const OperatorSetup &setup) : RecordReader(setup), charset_(setup.settings["encoding"].text()) {}

private:
  std::unique_ptr<RecordFile> open(const std::string &path) const override {
    return std::make_unique<DbfFile>(path, charset_);
  }

  Charset charset_;
};

} // namespace
KTRC_OPERATOR(read_dbf, ReadDbf)
} // namespace ktrc::rt
