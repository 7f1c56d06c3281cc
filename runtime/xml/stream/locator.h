#pragma once

#include "runtime/xml/parser/input.h"

namespace ktrc::rt::xml {

/// Turns rising offsets in a document into lines and columns, which count from 1. A column is a UTF-16 unit.
class Locator {
public:
  explicit Locator(Text document) : unread_(document) {}
  explicit Locator(const DocumentFile &file) : file_(&file) {}

  void advanceTo(int64_t offset);
  int64_t line() const { return line_; }
  int64_t column() const { return column_; }

private:
  const DocumentFile *file_ = nullptr;
  std::string buffer_;
  Text unread_;
  int64_t offset_ = 0, line_ = 1, column_ = 1;
  char previous_ = 0;
};

} // namespace ktrc::rt::xml
