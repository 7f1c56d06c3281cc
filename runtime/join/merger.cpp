#include "runtime/join/merger.h"

#include "runtime/memory/key_bytes.h"
#include "runtime/operators/fan_out.h"

namespace ktrc::rt {

constexpr size_t noRow = SIZE_MAX;

Merger::Merger(const MergeInputs &inputs)
    : settings_(inputs.settings), pairs_(settings_["pairs"].flag()),
      lastRequired_(settings_["inputs"].items().back()["required"].flag()) {
  for (const KeyedRows &input : inputs.stored)
    sides_.push_back({input, RowCursor(input.rows), settings_["inputs"].items()[sides_.size()]["required"].flag()});
}

void Merger::seek() {
  if (position.run > 0 && !position.unsortedInput)
    for (size_t i = 0; i < sides_.size(); ++i)
      position.groups[i] = sides_[i].input.find(sides_[i].rows, position.key);
}

/// Makes a row of each side's current row and the handle of the last input's.
inline void Merger::emit(const Task &task, Value last) {
  Value *out = output_->reserveRow();
  for (Side &side : sides_)
    *out++ = side.current == noRow ? Value() : side.rows.keep(task, side.current, 1);
  *out = last;
  output_->commitRow();
  flushIfCrowded(task, *output_);
}

/// Every combination of the groups' rows, with the first input varying fastest.
inline void Merger::emitProduct(const Task &task, Value last) {
  const std::vector<IndexRange> &groups = position.groups;
  for (size_t i = 0; i < sides_.size(); ++i) {
    if (groups[i].size() == 0 && sides_[i].required)
      return;
    sides_[i].current = groups[i].size() > 0 ? groups[i].begin : noRow;
  }
  const auto advance = [&] {
    for (size_t i = 0; i < sides_.size(); ++i) {
      if (groups[i].size() <= 1)
        continue;
      if (++sides_[i].current < groups[i].end)
        return true;
      sides_[i].current = groups[i].begin;
    }
    return false;
  };
  do
    emit(task, last);
  while (advance());
}

inline void Merger::emitPair(const Task &task, Text key, Value last) {
  const IndexRange group = position.groups[0];
  sides_[0].current = position.run < group.size() ? group.begin + position.run : noRow;
  if (sides_[0].current == noRow && position.unsortedInput)
    requireWholeGroups(key);
  emit(task, last);
}

void Merger::emitUnpaired(const Task &task) {
  const IndexRange group = position.groups[0];
  for (sides_[0].current = group.begin + position.run; sides_[0].current < group.end; ++sides_[0].current)
    emit(task, Value());
}

inline void Merger::takeGroups(Text key) {
  for (size_t i = 0; i < sides_.size(); ++i) {
    Side &side = sides_[i];
    IndexRange &group = position.groups[i];
    for (group.begin = group.end; group.end < side.limit && sameKey(side.rows[group.end]->text(), key);)
      ++group.end;
  }
}

/// Sets `lowestKey_` to the lowest that is next in a stored input. False if there is none below the limit.
inline bool Merger::findLowestKey(const Text *limit) {
  std::optional<Text> lowest;
  for (size_t i = 0; i < sides_.size(); ++i) {
    if (position.groups[i].end == sides_[i].limit)
      continue;
    const Text next = sides_[i].rows[position.groups[i].end]->text();
    if (lowest ? next < *lowest : !limit || OrderedKey(next) < OrderedKey(*limit))
      lowest = next;
  }
  if (lowest)
    lowestKey_ = *lowest;
  return lowest.has_value();
}

void Merger::requireWholeGroups(Text key) const {
  for (size_t i = 0; i < sides_.size(); ++i)
    if (position.groups[i].size() < sides_[i].input.count(key))
      throw Error("the rows from step ", quote(settings_["inputs"].items()[*position.unsortedInput]["step"].text()),
                  " are not sorted on ", settings_["inputs"].items()[*position.unsortedInput]["key"].text(),
                  ", so rows with equal keys would not be matched");
}

/// Deals with the stored rows that come before the key, or with all of them if it is null.
inline void Merger::moveTo(const Task &task, const Text *key) {
  if (pairs_)
    emitUnpaired(task);
  while (findLowestKey(key)) {
    takeGroups(lowestKey_);
    if (lastRequired_)
      continue;
    if (position.unsortedInput && sides_.size() > 1)
      requireWholeGroups(lowestKey_);
    emitProduct(task, Value());
  }
}

inline void Merger::startKey(const Task &task, Text key) {
  moveTo(task, &key);
  takeGroups(key);
  position.run = 0;
  if (position.unsortedInput && !pairs_)
    requireWholeGroups(key);
}

// The usual join: two sorted inputs, and no key repeated in the stored one. It goes on from the first row of a key for
// as long as that holds within one chunk, and gives the row, again the first of a key, at which it stopped.
size_t Merger::joinUniqueKeys(const Task &task, const Batch &rows, size_t row) {
  Side &side = sides_[0];
  const size_t first = position.groups[0].end;
  if (first == side.limit)
    return row;
  if (pairs_)
    emitUnpaired(task);
  constexpr size_t stride = 2;
  const Value *const start = side.rows[first], *stored = start;
  const Value *const last = start + (side.rows.endOfChunk() - 1 - first) * stride;
  const bool isSpilled = side.input.rows.hasSpilled();
  const auto put = [&, &output = *output_](const Value *match, Value handle) {
    output.push({!match ? Value() : isSpilled ? task.text().copy(match[1].text()) : match[1], handle});
    flushIfCrowded(task, output);
  };

  OrderedKey head(stored->text()), key(rows[row]->text());
  while (stored < last && row < rows.size()) {
    const Value *match = nullptr;
    if (!(key < head)) {
      const OrderedKey following(stored[stride].text());
      const bool matches = key == head;
      if (matches && following == head)
        break;
      match = std::exchange(stored, stored + stride);
      head = following;
      if (!matches) {
        if (!lastRequired_)
          put(match, Value());
        continue;
      }
    }
    for (const OrderedKey current = key; key == current; key = OrderedKey(rows[row]->text())) {
      if (match || !side.required)
        put(match, rows.carried(row));
      match = pairs_ ? nullptr : match;
      if (++row == rows.size())
        break;
    }
  }
  const size_t next = first + (stored - start) / stride;
  position.groups[0] = {next, next};
  return row;
}

void Merger::join(const Task &task, const Batch &rows) {
  output_ = &task.output();
  for (Side &side : sides_)
    side.limit = side.input.rows.size();
  const bool isUsual = sides_.size() == 1 && !position.unsortedInput;
  for (size_t row = 0; row < rows.size(); ++row, ++position.run) {
    if (position.run == 0 || !sameKey(rows[row]->text(), row == 0 ? position.key : rows[row - 1]->text())) {
      if (isUsual && (row = joinUniqueKeys(task, rows, row)) == rows.size())
        return;
      startKey(task, rows[row]->text());
    }
    pairs_ ? emitPair(task, rows[row]->text(), rows.carried(row)) : emitProduct(task, rows.carried(row));
  }
  position.key = rows[rows.size() - 1]->text();
}

void Merger::finish(const Task &task, size_t mostRows) {
  output_ = &task.output();
  for (size_t i = 0; i < sides_.size(); ++i) {
    const size_t first = position.groups[i].end;
    sides_[i].limit = first + std::min(mostRows, sides_[i].input.rows.size() - first);
  }
  moveTo(task, nullptr);
}

} // namespace ktrc::rt
