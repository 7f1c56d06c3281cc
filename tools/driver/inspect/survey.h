// A compilation that reaches no database, and looks past its errors.
#pragma once

#include "frontend/lowering.h"
#include "frontend/step_observer.h"

namespace ktrc::driver {

/// The compiler skips a step after one that has failed, as its fields are not known. A survey lowers it all the same,
/// on fields guessed from its own settings, and reports what is wrong whatever the fields are.
class Survey : frontend::StepObserver {
public:
  /// `isSound` says that the step was lowered on its real fields, and without an error.
  using Visitor = std::function<void(frontend::Lowering &lowering, size_t step, bool isSound)>;

  /// A file that an entry or an executor runs, as it would be compiled the first time.
  struct Callee {
    rt::Settings call;
    rt::Inputs inputs;
    std::optional<rt::Settings> resultColumns;
  };

  /// Of a file with all that it calls.
  Survey(const std::string &file, const rt::Inputs &inputs, Visitor visit = {});
  /// Of one file with its mappings. Without a `call` in `callee`, that is `file`.
  Survey(const std::string &file, const Callee &callee, Visitor visit);

  /// Throws the CompileError of a file that could not even be read.
  void requireLoaded() const;

  frontend::Compilation compilation;
  /// By the calling file, and the caller there, such as "entry 'Load'".
  std::map<std::pair<std::string, std::string>, Callee> callees;

private:
  void lowered(frontend::Lowering &lowering, size_t step) override;
  void calls(const std::string &file, const std::string &caller, const rt::Settings &call,
             const frontend::Compilation &part) override;
  void lowerOnGuesses(frontend::Lowering &lowering, size_t step);

  Visitor visit_;
  int guessing_ = 0;
};

/// A diagnostic's message without the step that it starts with.
std::string withoutStep(const std::string &message);
/// Calls `visit` with each element in `root` that has text, and its parent.
void forEachText(frontend::Xml root, const std::function<void(frontend::Xml element, frontend::Xml parent)> &visit);

} // namespace ktrc::driver
