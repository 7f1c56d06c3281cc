// `read_cube`: a RecordReader.
#include "runtime/records/cube_file.h"

#include "runtime/simd/utf8.h"
#include "runtime/time/civil.h"
#include "runtime/value/big_number.h"

#include <utility>

namespace ktrc::rt {
namespace {

/// PDI's number for each Type.
constexpr int32_t typeCodes[] = {4, 5, 1, 6, 2, 8, 3, 9};
enum Storage : int32_t { Normal, RawText };

int32_t inOtherOrder(int32_t value) { return static_cast<int32_t>(__builtin_bswap32(value)); }
int64_t inOtherOrder(int64_t value) { return static_cast<int64_t>(__builtin_bswap64(value)); }

template <class T>
T load(const char *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return inOtherOrder(value);
}

template <class T>
void store(TextBuilder &out, T value) {
  value = inOtherOrder(value);
  out.append({reinterpret_cast<const char *>(&value), sizeof value});
}

void storeText(TextBuilder &out, Text text) {
  if (text.size() > INT32_MAX)
    throw Error("a cube cannot hold a value of over 2 GiB");
  store(out, static_cast<int32_t>(text.size()));
  out.append(text);
}

void storeSetting(TextBuilder &out, Text text) { text.empty() ? store(out, -1) : storeText(out, text); }

void storeField(TextBuilder &out, const CubeField &field) {
  store(out, typeCodes[static_cast<int>(field.type)]);
  store<int32_t>(out, field.lazy ? RawText : Normal);
  if (field.lazy) {
    out.append('\1');
    storeField(out, {field.name, Type::String, *field.lazy});
  }
  const CubeFormat &format = field.format;
  storeText(out, field.name);
  store(out, format.length);
  store(out, format.precision);
  // The origin and the comment come first.
  for (const std::string &text : {{}, {}, format.mask, format.decimal, format.grouping, format.currency})
    storeSetting(out, text);
  store(out, format.trim);
  out.append(static_cast<char>(format.ignoresCase));
  // A collator, which is off.
  storeText(out, "en-US");
  out.append('\1');
  store(out, 0);
  for (const bool flag : {format.descending, format.padded, format.lenientDate})
    out.append(static_cast<char>(flag));
  storeSetting(out, "");
  storeSetting(out, format.timeZone);
  out.append(static_cast<char>(format.lenientNumber));
}

/// For a view, the size of the count that precedes its bytes.
constexpr size_t fixedSize(Type type) {
  return isView(type) ? 4 : type == Type::Boolean ? 1 : type == Type::Timestamp ? 12 : 8;
}

/// Moves past a value that is not null. The fixed part must be there.
Text take(const char *&cursor, Type type) {
  const char *start = std::exchange(cursor, cursor + fixedSize(type));
  if (!isView(type))
    return {start, fixedSize(type)};
  const size_t size = std::max(load<int32_t>(start), 0);
  return {std::exchange(cursor, cursor + size), size};
}

Value valueOf(Text bytes, Type type, TextBuilder &arena) {
  switch (type) {
  case Type::Boolean:
    return bytes[0] != 0;
  case Type::Timestamp:
    return Timestamp{toTimestamp(Date{load<int64_t>(bytes.data())}).seconds,
                     std::clamp(load<int32_t>(bytes.data() + 8), 0, 999'999'999)};
  case Type::BigNumber:
    if (const std::optional<BigNumber> number = big::parse(arena, bytes))
      return *number;
    throw Error("the value is not a number");
  case Type::String:
    return simd::isValidUtf8(bytes) ? bytes : throw Error("the text is not UTF-8");
  case Type::Binary:
    return bytes;
  default:
    return load<int64_t>(bytes.data());
  }
}

} // namespace

std::string cubeHeader(const std::vector<CubeField> &fields) {
  TextBuilder out;
  store(out, static_cast<int32_t>(fields.size()));
  for (const CubeField &field : fields)
    storeField(out, field);
  return std::string(out.current());
}

void writeCubeValue(TextBuilder &out, Type type, Value value) {
  out.append(static_cast<char>(value.isNull()));
  if (value.isNull())
    return;
  if (type == Type::Boolean) {
    out.append(static_cast<char>(value.boolean()));
  } else if (type == Type::Timestamp) {
    store(out, toDate(value.timestamp()).milliseconds);
    store(out, static_cast<int32_t>(value.timestamp().nanoseconds));
  } else if (type == Type::BigNumber) {
    const size_t start = out.size();
    store(out, 0);
    big::writeJava(out, value.bigNumber());
    const int32_t size = inOtherOrder(static_cast<int32_t>(out.size() - start - sizeof size));
    std::memcpy(const_cast<char *>(out.current().data()) + start, &size, sizeof size);
  } else if (isView(type)) {
    storeText(out, value.text());
  } else {
    store(out, value.integer());
  }
}

class CubeFile::HeaderReader {
public:
  explicit HeaderReader(CubeFile &file) : file_(file) {}

  int32_t integer() { return load<int32_t>(bytes(4).data()); }

  CubeField field(bool mayBeLazy) {
    const int32_t *code = std::ranges::find(typeCodes, integer()), storage = integer();
    if (code == std::end(typeCodes) || (storage != Normal && (storage != RawText || !mayBeLazy)))
      file_.fail("a field of this type or storage is not supported");
    CubeField field{.type = static_cast<Type>(code - typeCodes)};
    if (storage == RawText)
      field.lazy = flag() ? this->field(false).format : CubeFormat();
    CubeFormat &format = field.format;
    std::string unused;
    field.name = text();
    format.length = integer();
    format.precision = integer();
    for (std::string *setting : {&unused, &unused, &format.mask, &format.decimal, &format.grouping, &format.currency})
      *setting = text();
    format.trim = std::clamp(integer(), 0, 3);
    format.ignoresCase = flag();
    // The collator's locale, switch and strength.
    unused = text();
    unused = bytes(5);
    for (bool *setting : {&format.descending, &format.padded, &format.lenientDate})
      *setting = flag();
    unused = text();
    format.timeZone = text();
    format.lenientNumber = flag();
    return field;
  }

private:
  std::string bytes(size_t count) {
    std::string result;
    if (count > blockSize || !file_.append(result, count))
      file_.fail("this is not a file of serialised rows");
    return result;
  }
  bool flag() { return bytes(1)[0] != 0; }
  std::string text() {
    std::string result = bytes(std::max(integer(), 0));
    if (!simd::isValidUtf8(result))
      file_.fail("this is not a file of serialised rows");
    return result;
  }

  CubeFile &file_;
};

CubeFile::CubeFile(std::string_view name) : RecordFile(name, Compression::GZip) {
  HeaderReader header(*this);
  for (int32_t count = header.integer(); count > 0; --count)
    fields_.push_back(header.field(true));
}

std::string CubeFile::layout() const {
  std::vector<std::string> parts;
  parts.reserve(fields_.size());
  for (const CubeField &field : fields_) {
    const std::string lazy =
        field.lazy ? cat(" lazy ", quote(cat(field.lazy->mask, field.lazy->decimal, field.lazy->grouping))) : "";
    parts.push_back(cat(field.name, " ", typeName(field.type), lazy));
  }
  return cat("(", join(parts, ", "), ")");
}

size_t CubeFile::measureRows(std::string_view bytes) const {
  // A row without fields is one byte.
  if (fields_.empty())
    return bytes.size();
  for (size_t at = 0;;) {
    const size_t start = at;
    for (const CubeField &field : fields_) {
      if (at == bytes.size())
        return start;
      if (bytes[at++] != 0)
        continue;
      const Type type = field.storedType();
      const bool hasCount = isView(type) && at + fixedSize(type) <= bytes.size();
      at += fixedSize(type) + (hasCount ? std::max(load<int32_t>(&bytes[at]), 0) : 0);
      if (at > bytes.size())
        return start;
    }
  }
}

void CubeFile::readBlock(std::string &bytes) {
  bytes = rest_;
  size_t whole = 0;
  for (bool more = true; more && whole == 0; whole = measureRows(bytes)) {
    if (constexpr size_t largestRow = 256 << 20; bytes.size() >= largestRow)
      fail(cat("a row is longer than ", largestRow >> 20, " MiB"));
    more = append(bytes, std::max(blockSize, bytes.size()));
  }
  if (whole == 0 && !bytes.empty())
    fail("the file ends in the middle of a row");
  rest_.assign(bytes, whole);
  bytes.resize(whole);
}

void CubeFile::decode(std::string_view bytes, const Task &task) const {
  Batch &out = task.output();
  for (const char *cursor = bytes.data(); cursor != bytes.data() + bytes.size(); cursor += fields_.empty()) {
    Value *row = out.reserveRow();
    for (const CubeField &field : fields_) {
      const Type type = field.storedType();
      try {
        *row++ = *cursor++ != 0 ? Value() : valueOf(take(cursor, type), type, task.text());
      } catch (const Error &error) {
        fail(cat("field ", quote(field.name), ": ", error.what()));
      }
    }
    *row = Text(name());
    out.commitRow();
  }
}

namespace {

struct ReadCube final : RecordReader {
  using RecordReader::RecordReader;
  std::unique_ptr<RecordFile> open(const std::string &path) const override { return std::make_unique<CubeFile>(path); }
};

} // namespace
KTRC_OPERATOR(read_cube, ReadCube)
} // namespace ktrc::rt
