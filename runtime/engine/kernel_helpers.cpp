// What generated code calls to touch the engine's structures. Compiled only to bitcode, and always inlined.
#include "runtime/engine/kernel.h"
#include "runtime/engine/loop_memory.h"

using namespace ktrc::rt;

extern "C" {

Value *ktrcReserveRow(Batch &batch) { return batch.reserveRow(); }
void ktrcCommitRow(Batch &batch) { batch.commitRow(); }
void ktrcCountRow(Batch &batch) { ++batch.count; }
TextBuilder *ktrcRendered(Batch &batch) { return &batch.rendered; }
size_t ktrcRowCount(const Batch &batch) { return batch.count; }
size_t ktrcStride(const Batch &batch) { return batch.stride; }
const Value *ktrcValues(const Batch &batch) { return batch.values; }

// Stored records lie anywhere in memory. Asking for a later row's now hides the wait behind the work on this one.
void ktrcPrefetchRecord(const Batch &batch, size_t row, size_t column) {
  constexpr size_t distance = 12, line = 64;
  const auto *record = static_cast<const char *>(batch[std::min(row + distance, batch.size() - 1)][column].address());
  __builtin_prefetch(record);
  __builtin_prefetch(record + line);
}

// The loop works on its own copy, which stays in registers although every store of a character might alias the batch.
void ktrcCopyCells(Cells &copy, const Batch &batch) { copy = batch.cells; }
size_t ktrcCellPosition(const Cells &cells, size_t result) { return cells.positions[result]; }
Outcome ktrcCell(Value &result, const Cells &cells, size_t row, size_t position) {
  result = Text();
  return deliver(result, cells.at(row, position));
}

TextBuilder *ktrcArena(Frame &frame) { return &frame.text; }
TextBuilder *ktrcJoined(Frame &frame) { return &frame.joined; }
void ktrcKeepMessage(Value &result, Frame &frame) { result = frame.text.copy(frame.message); }

void ktrcEnterLoop(Frame &frame) { enterLoop(frame); }
void ktrcSweepLoop(Frame &frame, Value *views, size_t count) { sweepLoop(frame, {views, count}); }
void ktrcLeaveLoop(Frame &frame, Value *view) { leaveLoop(frame, view); }

void ktrcBegin(TextBuilder &text) { text.begin(); }
void ktrcAppend(TextBuilder &text, const char *data, size_t size) { text.append({data, size}); }
// With its size known, a separator or a tag is one or two stores.
void ktrcAppendConstant(TextBuilder &text, const char *data, size_t size) {
  text.advanceTo(static_cast<char *>(std::memcpy(text.reserve(size), data, size)) + size);
}
const char *ktrcCurrentData(const TextBuilder &text) { return text.current().data(); }
size_t ktrcCurrentSize(const TextBuilder &text) { return text.size(); }
void ktrcTruncate(TextBuilder &text, size_t size) { text.truncate(size); }
char *ktrcAllocate(TextBuilder &text, size_t size) {
  text.begin();
  char *bytes = text.reserve(size);
  text.advanceTo(bytes + size);
  return bytes;
}
char *ktrcCopyWithSlack(char *out, const char *data, size_t size) {
  return TextBuilder::copyWithSlack(out, {data, size});
}
}
