#include "tools/driver/guest_request.h"

#include "runtime/base/files.h"

#include <unistd.h>

namespace ktrc::driver {

using rt::Settings;

static rt::NameValues fromPairs(const Settings &list) {
  rt::NameValues values;
  for (size_t at = 0; at + 1 < list.items().size(); at += 2)
    values[list.items()[at].text()] = list.items()[at + 1].text();
  return values;
}

GuestRequest::GuestRequest()
    : settings(Settings::parse(rt::readFile("/proc/self/fd/0"))),
      inputs{fromPairs(settings["parameters"]), fromPairs(settings["properties"]), nullptr,
             settings["inherits"].flag()},
      cache({{"call", settings["call"]}, {"rows", settings["rows"]}}, inputs) {}

int GuestRequest::answer(const std::string &library, const rt::NameValues &secrets) const {
  Settings handed;
  for (const auto &[name, secret] : secrets)
    handed.set(name, secret);
  rt::writeAll(STDOUT_FILENO, Settings{{"library", library}, {"secrets", handed}}.print(), "standard output");
  return rt::Success;
}

} // namespace ktrc::driver
