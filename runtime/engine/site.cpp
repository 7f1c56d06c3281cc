#include "runtime/engine/site.h"

#include "runtime/engine/log.h"
#include "runtime/engine/thread_pool.h"

#include <atomic>

namespace ktrc::rt {

Site::Site(const Settings &origin, const Variables &transformation, Context &context)
    : origin_(&origin),
      variables_(Variables::ofStep(transformation, step(), copy(), static_cast<int>(origin["copies"].integer(1)))),
      context_(&context) {}

int Site::threads() const { return context_->pool.size(); }

std::string Site::describe(std::string_view severity, std::string_view message) const {
  const Settings &origin = *origin_;
  std::string text = cat(origin["file"].text(), ":", origin["line"].integer(), ": ", severity,
                         origin["entry"].flag() ? ": entry " : ": step ", quote(step()));
  const std::vector<Settings> &callers = origin["callers"].items();
  for (auto caller = callers.rbegin(); caller != callers.rend(); ++caller)
    text += cat(" in ", quote(caller->text()));
  return cat(text, ": ", message);
}

void Site::warn(std::string_view message) const {
  context_->log.write(Log::Diagnostic, LogLevel::Minimal, subject(), describe("warning", message));
}

std::string Site::subject() const { return (*origin_)["entry"].flag() ? step() : cat(step(), ".", copy()); }

std::string Site::path() const {
  std::string text;
  for (const Settings &caller : (*origin_)["callers"].items())
    text += caller.text() + "/";
  return text + step();
}

void Site::count(LineCounts::Counter counter, int64_t rows) const {
  std::atomic_ref(lines_.*counter).fetch_add(rows, std::memory_order_relaxed);
}

} // namespace ktrc::rt
