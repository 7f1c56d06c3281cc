// What the reader and the writer of xls share: BIFF records, and the compound file that holds them as one stream.
#pragma once

#include "runtime/base/error.h"

#include <cstring>

namespace ktrc::rt::spreadsheet {

enum class Record : uint16_t {
  Formula = 0x06,
  End = 0x0A,
  DateMode = 0x22,
  FilePassword = 0x2F,
  Font = 0x31,
  Continue = 0x3C,
  BookWindow = 0x3D,
  CodePage = 0x42,
  Column = 0x7D,
  Sheet = 0x85,
  ManyShortNumbers = 0xBD,
  ManyBlanks = 0xBE,
  RichLabel = 0xD6,
  Style = 0xE0,
  SharedStrings = 0xFC,
  SharedLabel = 0xFD,
  Dimensions = 0x200,
  Blank = 0x201,
  Number = 0x203,
  Label = 0x204,
  BooleanOrError = 0x205,
  FormulaText = 0x207,
  Row = 0x208,
  SheetWindow = 0x23E,
  ShortNumber = 0x27E,
  NamedStyle = 0x293,
  Format = 0x41E,
  Begin = 0x809,
};
constexpr uint16_t biff8 = 0x600;
constexpr std::string_view compoundFileMark = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// The bytes must be there, or it is an Error.
std::string_view slice(std::string_view bytes, size_t offset, size_t size);

template <class T>
T load(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

/// Appends each value in as many bytes as its type has.
template <class... T>
void store(std::string &out, T... values) {
  (out.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
}

std::string workbookStream(std::string_view compoundFile);

/// The bytes that make a compound file when they stand before and after a workbook stream of that size.
struct Envelope {
  std::string head, tail;
};
Envelope envelopeFor(size_t streamSize);

} // namespace ktrc::rt::spreadsheet
