// What a transformation learns from the job, the executor or the command line that runs it, and what it tells them.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// It has no settings.
struct Caller {
  Caller(const Settings &, const Site &site) : site(site) {}

  const Site &site;
};

/// Settings: `type`, that of the files.
struct ResultFileList {
  ResultFileList(const Settings &settings, const Site &site);

  const Site &site;
  std::string type, comment;
};

namespace fn {

/// The position counts from 0.
KTRC_EFFECT std::optional<Text> callerArgument(int64_t position, const Caller &caller);

KTRC_EFFECT bool previousSuccess(const Caller &caller);
KTRC_EFFECT std::optional<Text> previousLogText(const Caller &caller);
/// `name` is as in Get system info, such as "nr lines read". Null for an unknown one.
KTRC_EFFECT std::optional<int64_t> previousCount(Text name, const Caller &caller);

/// The start or the end of the root job's date range. Null without a job.
KTRC_EFFECT std::optional<Date> jobDate(bool isEnd, const Caller &caller);

/// From the transformation's logging table. Without one the id is 0, and the date null.
KTRC_EFFECT int64_t batchId(const Caller &caller);
KTRC_EFFECT std::optional<Date> batchDate(bool isEnd, const Caller &caller);
/// 0 unless a job passes its batch id.
KTRC_EFFECT int64_t jobBatchId(const Caller &caller);

/// The password that `${KTRC_NAME}` stands for. Any other text is itself.
KTRC_EFFECT Checked<Text> withheldPassword(Frame &frame, Text text, const Caller &caller);

KTRC_EFFECT Checked<bool> addResultFile(Frame &frame, Text name, const ResultFileList &list);

} // namespace fn

/// The names that `previousCount` knows.
bool isPreviousCount(std::string_view name);

} // namespace ktrc::rt
