// The interface of every source, call and sink: a C++ class that takes and makes batches of rows.
//
// A run builds all operators, then visits them in a fixed order. When an operator's turn comes its inputs have ended,
// and it is asked for blocks until it has no more. Each thread takes a block and pushes it through every operator
// downstream. An operator's inputs arrive one after another: all of input 0, then all of input 1. `consume` may make
// rows only for the last input, and not at all if the IR says that the operator blocks.
#pragma once

#include "runtime/engine/batch.h"
#include "runtime/engine/site.h"

#include <memory>

namespace ktrc::rt {

class Worker;

/// One thread's view of one operator while it works on a block.
class Task {
public:
  Task(Worker &worker, size_t node) : worker_(worker), node_(node) {}

  /// From 0 to below Site::threads.
  int thread() const;
  /// Blocks are numbered in input order, across the whole run, whatever the number of threads.
  int64_t block() const;

  Batch &output(size_t index = 0) const;
  /// For strings in output rows. It is cleared before each `consume` or `produce`, and by `flush`.
  TextBuilder &text() const;
  /// Sends the output rows on now. They go anyway when `consume` or `produce` returns.
  void flush() const;
  /// Whether all that lies downstream can take a block in pieces without taking its turn at the first.
  bool canGather() const;
  /// As flush, but text for a file or the log waits for the end of the block. Only if `canGather`.
  void gather() const;
  void flushIfFull(size_t index = 0) const {
    if (output(index).isFull())
      flush();
  }

  /// Waits until every earlier block is done with this operator. Later blocks that call this wait in turn, so what
  /// follows runs alone and in row order.
  void awaitTurn() const;
  /// Lets later blocks have their turn early. In `consume` it has no effect while more of the block may come.
  void endTurn() const;

  /// Makes this block the last, without failing the run. With `drains`, operators that have collected rows still give
  /// them. Only for an operator whose `mayStop` is true.
  void stopRun(bool drains) const;

private:
  Worker &worker_;
  size_t node_;
};

struct OperatorSetup {
  /// These all outlive the operator.
  const Settings &settings;
  const Site &site;
  std::vector<const Layout *> inputs, outputs;
};

/// Any method may throw an Error, which fails the run; output rows committed before it still go on.
class Operator {
public:
  virtual ~Operator() = default;

  /// Called on many threads at once, never with an empty batch, and perhaps several times for one block.
  virtual void consume(const Task &, size_t /*input*/, const Batch &) {}
  /// Called alone, with the thread pool free, after the last batch of each input.
  virtual void endInput(size_t /*input*/) {}

  /// Sets aside the next block for the task's thread, or says that there is none. Calls come one at a time, in order.
  virtual bool claim(const Task &) { return false; }
  /// Makes the rows of the block just claimed. Called on many threads at once.
  virtual void produce(const Task &) {}
  /// Where a row of the batch that `produce` last made comes from, as "FILE:LINE", for an error message.
  virtual std::string locate(const Task &, size_t /*row*/) { return {}; }

  /// If so, a block reaches no operator until the earlier blocks have passed this one.
  virtual bool mayStop() const { return false; }

  /// After its last block has passed through everything downstream. Whatever can fail should be done here.
  virtual void close() {}
  /// The run has succeeded: make the effects visible.
  virtual void commit() {}
  /// The run has failed. Must not throw.
  virtual void abandon() {}
};

/// An operator that has no inputs, or has collected them, and makes its rows in one block.
class SingleBlockOperator : public Operator {
public:
  bool claim(const Task &) final { return !claimed_ && (claimed_ = true); }

private:
  bool claimed_ = false;
};

/// A T for each thread, on cache lines of its own.
template <class T>
class PerThread {
public:
  explicit PerThread(const Site &site) : slots_(site.threads()) {}
  T &operator[](const Task &task) { return slots_[task.thread()].value; }
  T &operator[](size_t thread) { return slots_[thread].value; }
  size_t size() const { return slots_.size(); }

private:
  struct alignas(128) Slot {
    T value{};
  };
  std::vector<Slot> slots_;
};

} // namespace ktrc::rt

/// Makes a class with the constructor Class(const OperatorSetup &) the operator that the IR calls `name`.
#define KTRC_OPERATOR(name, Class)                                                                                     \
  extern "C" ::ktrc::rt::Operator *ktrc_operator_##name(const ::ktrc::rt::OperatorSetup &setup) {                      \
    return new Class(setup);                                                                                           \
  }
