#include "runtime/io/process.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace ktrc::rt {
namespace {

struct Outcome {
  int status;
  std::string output, errors;
};

Outcome run(const Command &command) {
  Outcome outcome{};
  outcome.status = runProcess(command, [&](Channel channel, std::string_view bytes) {
    (channel == Channel::Output ? outcome.output : outcome.errors) += bytes;
  });
  return outcome;
}

TEST(Process, KeepsEachArgumentWhole) {
  EXPECT_EQ(run({{"printf", "[%s]", "a b", "", "$(echo no); *"}}).output, "[a b][][$(echo no); *]");
}

TEST(Process, ReadsBothChannelsBeyondTheSizeOfAPipe) {
  const Outcome outcome = run({{"sh", "-c", "head -c 200000 /dev/zero >&2; cat; pwd; exit 3"}, "/usr"});
  EXPECT_EQ(outcome.errors.size(), 200'000u);
  EXPECT_EQ(outcome.output, "/usr\n");
  EXPECT_EQ(outcome.status, 3);
}

TEST(Process, ReportsASignalAndAMissingProgram) {
  EXPECT_EQ(run({{"sh", "-c", "kill -TERM $$"}}).status, 143);
  EXPECT_THROW(run({{"no-such-program-here"}}), Error);
}

TEST(Process, WithholdsWhatWasHandedOver) {
  setenv("KTRC_HANDED_OVER", " KTRC_PASSWORD_A", true);
  setenv("KTRC_PASSWORD_A", "secret", true);
  setenv("KTRC_OWN", "own", true);
  EXPECT_EQ(run({{"sh", "-c", "echo $KTRC_PASSWORD_A-$KTRC_OWN"}}).output, "-own\n");
  for (const char *name : {"KTRC_HANDED_OVER", "KTRC_PASSWORD_A", "KTRC_OWN"})
    unsetenv(name);
}

} // namespace
} // namespace ktrc::rt
