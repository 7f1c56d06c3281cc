// PDI's serialised rows: a gzip stream of the fields' descriptions and then the values, all big-endian.
#pragma once

#include "runtime/records/record_file.h"

namespace ktrc::rt {

/// What a cube says about a field, or about the text of a lazy one.
struct CubeFormat {
  std::string mask, decimal, grouping, currency, timeZone;
  int length = -1, precision = -1, trim = 0;
  bool ignoresCase = false, descending = false, padded = false, lenientDate = false, lenientNumber = false;
};

struct CubeField {
  std::string name;
  Type type;
  CubeFormat format;
  /// If set, the values are raw text.
  std::optional<CubeFormat> lazy;

  Type storedType() const { return lazy ? Type::String : type; }
};

/// The first bytes of a cube with these fields.
std::string cubeHeader(const std::vector<CubeField> &fields);
/// Appends to the current string.
void writeCubeValue(TextBuilder &out, Type type, Value value);

class CubeFile final : public RecordFile {
public:
  explicit CubeFile(std::string_view name);

  const std::vector<CubeField> &fields() const { return fields_; }
  std::string layout() const override;
  void readBlock(std::string &bytes) override;
  void decode(std::string_view bytes, const Task &task) const override;

private:
  class HeaderReader;
  /// The size of the whole rows at the start of the bytes.
  size_t measureRows(std::string_view bytes) const;

  std::vector<CubeField> fields_;
  /// The start of a row that the last block cut.
  std::string rest_;
};

} // namespace ktrc::rt
