// Moves each filter towards the scan, ahead of the work that only its surviving rows need. What can fail, or has an
// effect, stays ahead of it, because PDI would have done that for the dropped rows too.
#include "ir/passes/passes.h"
#include "ir/passes/uses.h"

#include <algorithm>
#include <set>

namespace ktrc::ir {
namespace {

class Pusher {
public:
  void push(std::vector<Op> &ops) {
    readers_ = countReaders(ops);
    std::set<StreamPtr> workedOn;
    for (const Op &op : ops)
      for (const Input &input : op.inputs)
        if (!isCount(op))
          workedOn.insert(input.stream);
    for (Op &op : ops) {
      Pusher().push(op.body);
      const auto isRead = [&](const Output &output) { return workedOn.contains(output.stream); };
      std::vector<Op> deferred;
      if (op.kind == Op::Route && std::ranges::count_if(op.outputs, isRead) == 1)
        deferred = takeWorkBefore(op);
      // The last deferred map takes over the name that later operators read.
      StreamPtr *end = deferred.empty() ? nullptr : &std::ranges::find_if(op.outputs, isRead)->stream;
      const StreamPtr filtered = end ? *end : nullptr;
      for (Op &map : deferred) {
        map.outputs = {{*end}};
        *end = newStream((*end)->name);
        map.inputs = {{*end}};
        readers_[*end] = 1;
      }
      // Counts stay with the filter, so that the next one can move too.
      if (end)
        for (Op &later : ops)
          if (isCount(later) && later.inputs[0].stream == filtered) {
            later.inputs[0].stream = *end;
            --readers_[filtered];
            ++readers_[*end];
          }
      append(std::move(op));
      std::for_each(deferred.rbegin(), deferred.rend(), [&](Op &map) { append(std::move(map)); });
    }
    std::erase_if(done_, [](const Op &op) { return op.kind != Op::Call && op.inputs.empty() && op.outputs.empty(); });
    ops = std::move(done_);
  }

private:
  void append(Op op) {
    if (isPlainMap(op))
      mapMaking_[op.outputs[0].stream] = done_.size();
    done_.push_back(std::move(op));
  }

  /// Takes what can wait out of the maps that lead only to the filter. Gives it as maps, the last first.
  std::vector<Op> takeWorkBefore(Op &filter) {
    std::set<FieldPtr> needed;
    const auto need = [&](const ExprPtr &expr) {
      forEachUse(*expr, [&](const FieldPtr &field) { needed.insert(field); });
    };
    std::ranges::for_each(filter.conditions, need);

    std::vector<Op> deferred;
    for (StreamPtr *stream = &filter.inputs[0].stream; readers_[*stream] == 1 && mapMaking_.contains(*stream);) {
      Op &map = done_[mapMaking_[*stream]];
      Op later{.kind = Op::Map, .origin = map.origin};
      for (size_t i = map.assignments.size(); i-- > 0;) {
        const Assignment assignment = map.assignments[i];
        if (needed.contains(assignment.field) || !assignment.value->isPure()) {
          need(assignment.value);
          continue;
        }
        later.assignments.insert(later.assignments.begin(), assignment);
        map.assignments.erase(map.assignments.begin() + i);
      }
      if (!later.assignments.empty())
        deferred.push_back(std::move(later));
      if (map.assignments.empty()) {
        *stream = map.inputs[0].stream;
        map = {};
      } else {
        stream = &map.inputs[0].stream;
      }
    }
    return deferred;
  }

  std::vector<Op> done_;
  std::map<StreamPtr, int> readers_;
  std::map<StreamPtr, size_t> mapMaking_;
};

} // namespace

void pushFilters(Module &module) { Pusher().push(module.ops); }

} // namespace ktrc::ir
