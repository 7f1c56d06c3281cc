#include "runtime/functions/caller.h"

#include "runtime/base/secrets.h"
#include "runtime/engine/site.h"
#include "runtime/job/invocation.h"
#include "runtime/job/journal.h"
#include "runtime/job/result_files.h"

namespace ktrc::rt {

ResultFileList::ResultFileList(const Settings &settings, const Site &site)
    : site(site), type(settings["type"].text()), comment(settings["comment"].text()) {}

static const Invocation &invocationOf(const Caller &caller) { return caller.site.context().invocation; }

static std::optional<int64_t> countOf(const Result &result, Text name) {
  const LineCounts &lines = result.lines;
  const std::pair<Text, int64_t> counts[] = {
      {"exist status", result.exitStatus},  {"entry nr", result.entryNumber},
      {"nr errors", result.errors},         {"nr lines input", lines.input},
      {"nr lines output", lines.output},    {"nr lines read", lines.read},
      {"nr lines updated", lines.updated},  {"nr lines written", lines.written},
      {"nr lines deleted", lines.deleted},  {"nr lines rejected", lines.rejected},
      {"nr lines rejeted", lines.rejected}, {"nr rows", result.rowCount()},
      {"nr files", result.files.size()},    {"nr files retrieved", result.filesRetrieved}};
  for (const auto &[known, count] : counts)
    if (name == known)
      return count;
  return std::nullopt;
}

bool isPreviousCount(std::string_view name) { return countOf({}, name).has_value(); }

std::optional<Text> fn::callerArgument(int64_t position, const Caller &caller) {
  const std::vector<std::string> &arguments = *invocationOf(caller).arguments;
  return position < std::ssize(arguments) ? std::optional<Text>(arguments[position]) : std::nullopt;
}

bool fn::previousSuccess(const Caller &caller) { return invocationOf(caller).previous->succeeded; }

std::optional<Text> fn::previousLogText(const Caller &caller) {
  const std::string &text = invocationOf(caller).previous->logText;
  return text.empty() ? std::nullopt : std::optional<Text>(text);
}

std::optional<int64_t> fn::previousCount(Text name, const Caller &caller) {
  return countOf(*invocationOf(caller).previous, name);
}

std::optional<Date> fn::jobDate(bool isEnd, const Caller &caller) {
  const Job *root = invocationOf(caller).job;
  if (!root)
    return std::nullopt;
  while (root->parent())
    root = root->parent();
  return isEnd ? root->dateRange.end : root->dateRange.start;
}

static Journal::Batch batchOf(const Caller &caller) {
  const Journal *journal = invocationOf(caller).journal;
  return journal ? journal->batch(&caller.site) : Journal::Batch();
}

int64_t fn::batchId(const Caller &caller) { return batchOf(caller).id; }

std::optional<Date> fn::batchDate(bool isEnd, const Caller &caller) {
  return batchOf(caller).range.transform([&](DateRange range) { return isEnd ? range.end : range.start; });
}

int64_t fn::jobBatchId(const Caller &caller) {
  const Journal *journal = invocationOf(caller).journal;
  return journal ? journal->passedBatchId() : 0;
}

Checked<Text> fn::withheldPassword(Frame &frame, Text text, const Caller &caller) {
  if (!text.starts_with("${KTRC_") || !text.ends_with('}'))
    return text;
  try {
    return frame.text.copy(
        resolveSecret({{"secret", text.substr(2, text.size() - 3)}}, caller.site.variables(), "the password"));
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

Checked<bool> fn::addResultFile(Frame &frame, Text name, const ResultFileList &list) {
  try {
    if (!name.empty())
      rt::addResultFile(list.site, name, list.type, list.comment);
    return true;
  } catch (const Error &error) {
    return frame.fail(error.what());
  }
}

} // namespace ktrc::rt
