#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ktrc::frontend {

class Step;

enum StepTrait : unsigned {
  /// Makes rows of its own, or has effects, so it is lowered even when no rows can reach it. Any other step is then
  /// left out, as its fields could not be checked and PDI would do nothing with it.
  RunsWithoutRows = 1,
  /// Treats each row by itself and ignores its copy number, so one copy may stand in for many.
  Stateless = 2,
  /// Changes a database, a service, or files other than through rt::FileWriter, so a run should not be repeated
  /// lightly.
  ChangesWorld = 4,
};

struct StepType {
  std::string_view id;
  void (*lower)(Step &step);
  unsigned traits = 0;
};

bool registerStepType(StepType type);
/// Null if the id is unknown.
const StepType *findStepType(std::string_view id);
std::vector<std::string> stepTypeIds();

} // namespace ktrc::frontend

#define KTRC_JOIN_TOKENS(a, b) a##b
#define KTRC_REGISTRATION(number) KTRC_JOIN_TOKENS(registered, number)
/// KTRC_STEP("PdiStepId", lowerFunction, traits), at namespace scope in the step's file.
#define KTRC_STEP(...)                                                                                                 \
  [[maybe_unused]] static const bool KTRC_REGISTRATION(__COUNTER__) = ::ktrc::frontend::registerStepType({__VA_ARGS__})
