// A table of dBase III or IV, Clipper or FoxPro.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/records/record_file.h"

namespace ktrc::rt {

class DbfFile final : public RecordFile {
public:
  struct Field {
    std::string name;
    /// The format's letter for the type. Every value comes as text, except that I is an Integer and L a Boolean.
    char kind;
    size_t offset, size;
    int decimals;
  };

  DbfFile(std::string_view name, Charset charset);

  const std::vector<Field> &fields() const { return fields_; }
  std::string layout() const override;
  void readBlock(std::string &bytes) override;
  void decode(std::string_view bytes, const Task &task) const override;

private:
  Charset charset_;
  std::vector<Field> fields_;
  size_t recordSize_ = 0;
  uint64_t promised_ = 0, read_ = 0;
  bool ended_ = false;
};

} // namespace ktrc::rt
