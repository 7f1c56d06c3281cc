// Arrays of primitive values, for compiled scripts. An array is a Binary that never changes and holds no pointers.
#pragma once

#include "runtime/value/function.h"

#include <vector>

namespace ktrc::rt {

/// The elements' texts end to end, then a word for each with its end and its tag, and last their number.
class EcmaArray {
public:
  /// Negative zero is the one number that its text does not give back.
  enum Tag : uint8_t { Present, NegativeZero, Null, Undefined };
  struct Item {
    Text text;
    Tag tag = Present;

    bool isNullish() const { return tag >= Null; }
  };

  explicit EcmaArray(Binary array) : bytes_(array.bytes) {}

  size_t size() const { return wordFromEnd(0); }
  Item operator[](size_t index) const {
    const uint32_t word = wordFromEnd(size() - index), begin = index ? wordFromEnd(size() - index + 1) >> tagBits : 0;
    return {{bytes_.data() + begin, (word >> tagBits) - begin}, static_cast<Tag>(word % (1 << tagBits))};
  }
  Item at(double index) const {
    const bool exists = index >= 0 && index < static_cast<double>(size()) && index == __builtin_floor(index);
    return exists ? (*this)[static_cast<size_t>(index)] : Item{{}, Undefined};
  }

  /// This thread's list for making an array, emptied.
  static std::vector<Item> &draft();
  static Binary pack(Frame &frame, const std::vector<Item> &items);

private:
  static constexpr int tagBits = 2;

  uint32_t wordFromEnd(size_t count) const {
    uint32_t word = 0;
    std::memcpy(&word, bytes_.end() - (count + 1) * sizeof word, sizeof word);
    return word;
  }

  Text bytes_;
};

namespace fn {

KTRC_FUNCTION Binary ecmaEmptyArray(Frame &frame);
/// An array of one element.
KTRC_FUNCTION Binary ecmaArrayOfText(Frame &frame, std::optional<Text> text, bool undefined);
KTRC_FUNCTION Binary ecmaArrayOfNumber(Frame &frame, std::optional<double> number, bool undefined);

KTRC_FUNCTION inline double ecmaArrayLength(Binary array) { return static_cast<double>(EcmaArray(array).size()); }
KTRC_FUNCTION inline bool ecmaIsUndefinedAt(Binary array, double index) {
  return EcmaArray(array).at(index).tag == EcmaArray::Undefined;
}
KTRC_FUNCTION inline std::optional<Text> ecmaTextAt(Binary array, double index) {
  const EcmaArray::Item item = EcmaArray(array).at(index);
  return item.isNullish() ? std::nullopt : std::optional(item.text);
}
KTRC_FUNCTION std::optional<double> ecmaNumberAt(Binary array, double index);

/// In these two, `single` is an array of one element.
KTRC_FUNCTION Checked<Binary> ecmaArrayWith(Frame &frame, Binary array, double index, Binary single);
KTRC_FUNCTION double ecmaArrayIndexOf(Binary array, Binary single);

KTRC_FUNCTION Binary ecmaArrayConcat(Frame &frame, Binary first, Binary second);
KTRC_FUNCTION Binary ecmaArraySlice(Frame &frame, Binary array, double from, double to);
KTRC_FUNCTION Binary ecmaArrayReverse(Frame &frame, Binary array);
/// As text, with what is undefined last.
KTRC_FUNCTION Binary ecmaArraySort(Frame &frame, Binary array);
KTRC_FUNCTION void ecmaArrayJoin(TextBuilder &out, Binary array, Text separator);

} // namespace fn
} // namespace ktrc::rt
