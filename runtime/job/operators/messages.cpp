// `write_to_log`: logs the setting `message` at the LogLevel `level`, under `subject` if there is one.
#include "runtime/engine/log.h"
#include "runtime/job/entry.h"

namespace ktrc::rt {
namespace {

class WriteToLog : public Entry {
public:
  using Entry::Entry;

  void run() override {
    const std::string subject = expanded("subject"), message = expanded("message");
    if (!message.empty())
      log(site, static_cast<LogLevel>(settings["level"].integer()),
          cat(subject, subject.empty() ? "" : " - ", message));
  }
};

} // namespace
KTRC_OPERATOR(write_to_log, WriteToLog)
} // namespace ktrc::rt
