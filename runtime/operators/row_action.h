#pragma once

#include "runtime/engine/operator.h"

#include <algorithm>

namespace ktrc::rt {

/// The base of an operator that does something outside the process for each row, one row at a time and in order. Its
/// first result is why the row failed, if the setting `rejects` is set; otherwise that fails the run. It carries its
/// input.
class RowAction : public Operator {
public:
  explicit RowAction(const OperatorSetup &setup) : settings(setup.settings), site(setup.site) {}

  void consume(const Task &task, size_t, const Batch &rows) final {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      Value *out = task.output().reserveRow(), *carried = out + task.output().stride - 1;
      std::fill(out, carried, Value());
      *carried = rows.carried(row);
      try {
        act(rows[row], out + 1, task.text());
      } catch (const Error &error) {
        if (!settings["rejects"].flag())
          throw;
        out[0] = task.text().copy(error.what());
      }
      task.output().commitRow();
      task.flush();
    }
  }

protected:
  /// `results` are those after the first, and start as null. Their strings go to `text`.
  virtual void act(const Value *arguments, Value *results, TextBuilder &text) = 0;

  const Settings &settings;
  const Site &site;
};

} // namespace ktrc::rt
