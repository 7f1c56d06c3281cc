// What a running job asks of `ktrc guest`. runtime/job/compile_now.cpp is the other end.
#pragma once

#include "tools/driver/cache.h"

namespace ktrc::driver {

struct GuestRequest {
  /// Reads standard input from its start, so the launcher and the compiler can both do so.
  GuestRequest();
  GuestRequest(const GuestRequest &) = delete;

  /// Gives the exit code.
  int answer(const std::string &library, const rt::NameValues &secrets) const;

  const rt::Settings settings;
  const rt::Inputs inputs;
  const Cache cache;
};

} // namespace ktrc::driver
