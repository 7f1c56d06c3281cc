#include "frontend/steps/flow/flow.h"

namespace ktrc::frontend {

static std::string readOption(const Step &step) {
  const Xml given = step["abort_option"];
  std::string option = given.textOr(step["abort_with_error"].flag(true) ? "ABORT_WITH_ERROR" : "ABORT");
  if (option != "ABORT" && option != "ABORT_WITH_ERROR" && option != "SAFE_STOP")
    given.fail(rt::cat("the option must be ABORT, ABORT_WITH_ERROR or SAFE_STOP, not ", rt::quote(option)));
  return option;
}

static void lowerAbort(Step &step) {
  const std::string option = readOption(step);
  Rows rows = step.input();
  const ExprPtr before = step.number(rows), threshold = integerSetting(step, step["row_threshold"], 0);
  const ExprPtr row = ir::concat({ir::string("row "), shownInteger(step, ir::call("successor", {before})),
                                  ir::string(": "), shownRow(step, rows)});
  const std::string &reason = step["message"].text();
  const ExprPtr message =
      ir::concat({step.expand(reason), ir::string(reason.empty() ? "aborted at " : "; aborted at "), row});

  const std::vector<Rows> branches = step.route(rows, {isBelow(before, threshold)});
  const Rows &tolerated = branches[0];
  Rows excess = branches[1];
  if (step["always_log_rows"].flag())
    Call(step, "log").renderedInput(tolerated, {row, ir::string("\n")}).finish();
  if (option == "ABORT_WITH_ERROR") {
    Assignments work;
    work.check(ir::call("fail", {message}));
    step.apply(excess, std::move(work));
    return step.output(tolerated);
  }
  Call(step, "stop", {{"drains", option == "SAFE_STOP"}}).input(excess, {message}).finish();
  // The row that stops the run still goes on.
  const ExprPtr passes = ir::logicalOr(isBelow(before, ir::integer(1)), ir::logicalNot(isBelow(threshold, before)));
  step.output(option == "SAFE_STOP" ? rows : step.filter(rows, passes));
}

KTRC_STEP("Abort", lowerAbort);

} // namespace ktrc::frontend
