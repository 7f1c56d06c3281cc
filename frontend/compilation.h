// The frontend's entry: one file, and all that it calls, to an IR module.
#pragma once

#include "frontend/transformation.h"
#include "ir/module.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

class StepObserver;

class Compilation {
public:
  /// `taps` names the steps whose rows the program can write out.
  Compilation(rt::Inputs inputs, std::vector<std::string> taps);
  Compilation(const Compilation &) = delete;

  /// Goes on after an error where it can, so as to report them all. False if there was one.
  bool lower(const std::string &path);

  /// As `lower`, where `action` fills the module.
  bool lowerWith(const std::function<void()> &action);
  /// Lowers what a call names, once its name is expanded: a file, or an entry of a job. See rt::Library::find.
  bool lowerCall(const rt::Settings &call);

  /// A compilation of an entry or of a called file, under the same rules.
  std::unique_ptr<Compilation> beginPart(rt::Inputs given) const;
  /// Takes over all that the part depends on. Its diagnostics and its module are left to the caller.
  void endPart(const Compilation &part);

  /// Each file is read once. A missing one is an rt::Error. `-` is standard input.
  const std::string &read(const std::string &path);
  const Transformation &load(const std::string &path);
  void report(ir::Diagnostic diagnostic);
  bool failed() const;

  rt::Inputs inputs;
  std::vector<std::string> taps;
  /// What becomes of the files that a job or an executor runs. They become parts of the module; or they are left until
  /// they are reached, but what they use must be supported; or they are not looked at.
  enum Callees : uint8_t { Embed, Check, Ignore } callees = Embed;
  /// The columns of the result rows that the file is given, if they are known: an rt::RowShape, or missing for no rows.
  std::optional<rt::Settings> resultColumns;
  /// How many compilations are waiting for this one.
  int depth = 0;
  /// Whether a profile is to show the rows that each step reads, writes and rejects.
  bool countsRows = false;
  /// No database or service may be asked anything. What only they could tell is an rt::MissingInput.
  bool isOffline = false;
  /// The message of each rt::MissingInput among the errors.
  std::vector<std::string> missingInputs;
  StepObserver *observer = nullptr;
  /// Whether to ask the databases even where a snapshot has the answer, and their answers, by the snapshot's path.
  bool ignoresSnapshots = false;
  std::map<std::string, rt::Settings> described;
  /// The passwords in the files, by the environment variables that hand them to the program.
  rt::NameValues secrets;
  /// The variables from which steps take passwords.
  std::vector<std::string> secretVariables;
  /// Whether `files` and `boundNames` are all that the program depends on, and it can run without the compiler's help.
  bool isReusable = true;
  ir::Module module;
  /// The steps that have the trait ChangesWorld.
  std::vector<std::string> changingSteps;
  std::vector<ir::Diagnostic> diagnostics;
  /// What the program depends on: the files read, with their bytes, and the inputs asked for.
  std::map<std::string, std::string> files;
  std::vector<std::string> boundNames;

private:
  void lowerFile(const std::string &path);
  void recordBoundValues();

  std::map<std::string, Transformation> transformations_;
};

} // namespace ktrc::frontend
