// A transformation or a job.
#include "test/fuzz/lowering.h"

#include <random>

void ktrc::fuzz(std::string_view input) { lowerAndOptimise(input); }

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

/// Most changes to XML only make it malformed, so this mostly changes or drops one element without children.
extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t capacity, unsigned seed) {
  struct Leaf {
    size_t start, text, close, end;
  };
  std::string source(data, size);
  std::vector<Leaf> leaves;
  for (size_t close = 0; (close = source.find("</", close + 1)) != source.npos;) {
    const size_t start = source.rfind('<', close - 1), text = source.rfind('>', close), end = source.find('>', close);
    if (start < text && text < close && end != source.npos && source[start + 1] != '/' && source[text - 1] != '/')
      leaves.push_back({start, text + 1, close, end + 1});
  }
  std::minstd_rand random(seed);
  if (leaves.empty() || random() % 16 == 0)
    return LLVMFuzzerMutate(data, size, capacity);

  static const std::vector<std::string_view> values = ktrc::rt::split(
      ",Y,N,0,1,-1,-2,2147483647,-2147483648,9223372036854775807,1e999,${x},String,Integer,Number,BigNumber,Date,"
      "Timestamp,Boolean,Binary,None",
      ',');
  const Leaf &leaf = leaves[random() % leaves.size()], &other = leaves[random() % leaves.size()];
  std::string text = source.substr(leaf.text, leaf.close - leaf.text);
  switch (random() % 5) {
  case 0:
    return source.erase(leaf.start, leaf.end - leaf.start).copy(data, capacity);
  case 1:
    text = source.substr(other.text, other.close - other.text);
    break;
  case 2:
    text.resize_and_overwrite(text.size() + 16, [length = text.size()](char *bytes, size_t room) {
      return LLVMFuzzerMutate(bytes, length, room);
    });
    break;
  default:
    text = values[random() % values.size()];
  }
  return source.replace(leaf.text, leaf.close - leaf.text, text).copy(data, capacity);
}
