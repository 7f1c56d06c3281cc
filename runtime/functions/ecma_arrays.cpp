#include "runtime/functions/ecma_arrays.h"

#include "runtime/base/error.h"
#include "runtime/functions/ecmascript.h"

#include <cmath>

namespace ktrc::rt {
namespace {

using Item = EcmaArray::Item;
using Items = std::vector<Item>;

Items &appended(Items &items, Binary array, size_t begin = 0, size_t end = SIZE_MAX) {
  const EcmaArray source(array);
  for (size_t i = begin; i < std::min(end, source.size()); ++i)
    items.push_back(source[i]);
  return items;
}

Items &itemsOf(Binary array) { return appended(EcmaArray::draft(), array); }

Binary arrayOf(Frame &frame, Item item) {
  Items &items = EcmaArray::draft();
  items.push_back(item);
  return EcmaArray::pack(frame, items);
}

} // namespace

Items &EcmaArray::draft() {
  thread_local Items items;
  items.clear();
  return items;
}

Binary EcmaArray::pack(Frame &frame, const Items &items) {
  TextBuilder &out = frame.text;
  out.begin();
  for (const Item &item : items)
    out.append(item.text);
  if (out.size() > UINT32_MAX >> tagBits)
    throw Error("an array of 1 GB or more is not supported in a script");
  char *place = out.reserve((items.size() + 1) * sizeof(uint32_t));
  const auto write = [&](uint32_t word) { std::memcpy(place, &word, sizeof word), place += sizeof word; };
  for (uint32_t end = 0; const Item &item : items)
    end += item.text.size(), write(end << tagBits | item.tag);
  write(items.size());
  out.advanceTo(place);
  return {out.current()};
}

Binary fn::ecmaEmptyArray(Frame &frame) { return EcmaArray::pack(frame, {}); }

Binary fn::ecmaArrayOfText(Frame &frame, std::optional<Text> text, bool undefined) {
  return arrayOf(frame, text        ? Item{*text}
                        : undefined ? Item{{}, EcmaArray::Undefined}
                                    : Item{"null", EcmaArray::Null});
}

Binary fn::ecmaArrayOfNumber(Frame &frame, std::optional<double> number, bool undefined) {
  if (!number)
    return ecmaArrayOfText(frame, std::nullopt, undefined);
  frame.text.begin();
  ecmaToString(frame.text, *number);
  const bool isNegativeZero = *number == 0 && std::signbit(*number);
  return arrayOf(frame, {frame.text.current(), isNegativeZero ? EcmaArray::NegativeZero : EcmaArray::Present});
}

std::optional<double> fn::ecmaNumberAt(Binary array, double index) {
  const Item item = EcmaArray(array).at(index);
  if (item.isNullish())
    return std::nullopt;
  return item.tag == EcmaArray::NegativeZero ? -0.0 : ecmaToNumber(item.text);
}

Checked<Binary> fn::ecmaArrayWith(Frame &frame, Binary array, double index, Binary single) {
  constexpr int64_t limit = 1 << 24;
  if (!(index >= 0 && index < limit && index == std::floor(index)))
    return frame.fail("an array index that is not a whole number from 0 to ", limit - 1, " is not supported");
  const auto position = static_cast<size_t>(index);
  Items &items = itemsOf(array);
  items.resize(std::max(items.size(), position + 1), {{}, EcmaArray::Undefined});
  items[position] = EcmaArray(single)[0];
  return EcmaArray::pack(frame, items);
}

double fn::ecmaArrayIndexOf(Binary array, Binary single) {
  const EcmaArray items(array);
  const Item sought = EcmaArray(single)[0];
  for (size_t i = 0; i < items.size(); ++i)
    if (const Item item = items[i]; item.text == sought.text && item.isNullish() == sought.isNullish())
      return static_cast<double>(i);
  return -1;
}

Binary fn::ecmaArrayConcat(Frame &frame, Binary first, Binary second) {
  return EcmaArray::pack(frame, appended(itemsOf(first), second));
}

Binary fn::ecmaArraySlice(Frame &frame, Binary array, double from, double to) {
  const auto size = static_cast<int64_t>(EcmaArray(array).size());
  return EcmaArray::pack(
      frame, appended(EcmaArray::draft(), array, ecma::fromEitherEnd(from, size), ecma::fromEitherEnd(to, size)));
}

Binary fn::ecmaArrayReverse(Frame &frame, Binary array) {
  Items &items = itemsOf(array);
  std::ranges::reverse(items);
  return EcmaArray::pack(frame, items);
}

Binary fn::ecmaArraySort(Frame &frame, Binary array) {
  Items &items = itemsOf(array);
  std::ranges::sort(items, [](const Item &a, const Item &b) {
    if (a.tag == EcmaArray::Undefined || b.tag == EcmaArray::Undefined)
      return a.tag < b.tag;
    // Equal elements keep their order, which is that of their addresses.
    return a.text == b.text ? a.text.data() < b.text.data() : ecmaStringLess(a.text, b.text, false);
  });
  return EcmaArray::pack(frame, items);
}

void fn::ecmaArrayJoin(TextBuilder &out, Binary array, Text separator) {
  const EcmaArray items(array);
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0)
      out.append(separator);
    if (const Item item = items[i]; !item.isNullish())
      out.append(item.text);
  }
}

} // namespace ktrc::rt
