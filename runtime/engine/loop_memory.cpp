#include "runtime/engine/loop_memory.h"

#include <vector>

namespace ktrc::rt {
namespace {

/// Moving an arena exchanges the two, in a third of the work of std::swap.
void exchange(TextBuilder &a, TextBuilder &b) { a = std::move(b); }

struct Level {
  TextBuilder text, joined, survivors;

  void exchangeWith(Frame &frame) { exchange(text, frame.text), exchange(joined, frame.joined); }
};

/// One level for each depth of nesting, kept for reuse.
thread_local std::vector<Level> levels;
thread_local size_t depth = 0;

void moveTo(TextBuilder &arena, Value &view) {
  if (!view.isNull())
    view = arena.copy(view.text());
}

} // namespace

void enterLoop(Frame &frame) {
  if (depth == levels.size())
    levels.emplace_back();
  levels[depth++].exchangeWith(frame);
}

void sweepLoop(Frame &frame, std::span<Value> views) {
  TextBuilder &survivors = levels[depth - 1].survivors;
  for (Value &view : views)
    moveTo(survivors, view);
  frame.text.clear();
  frame.joined.clear();
  exchange(survivors, frame.text);
}

void leaveLoop(Frame &frame, Value *view) {
  Level &level = levels[--depth];
  level.exchangeWith(frame);
  if (view)
    moveTo(frame.text, *view);
  level.text.clear();
  level.joined.clear();
}

} // namespace ktrc::rt
