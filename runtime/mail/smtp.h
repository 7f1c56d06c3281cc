// Handing a mail to a server.
#pragma once

#include "runtime/mail/message.h"
#include "runtime/web/client.h"

namespace ktrc::rt::mail {

enum class Security : uint8_t { None, StartTls, Tls };

struct Server {
  std::string host;
  /// 0 for the usual one.
  int64_t port = 0;
  Security security = Security::None;
  std::optional<web::Login> login;
  /// A PEM file of the authorities to trust, in place of the system's.
  std::string authorities;
};

/// Over a connection of its own. It is an Error unless the server takes the mail for every recipient.
void send(const Server &server, const Message &message);

} // namespace ktrc::rt::mail
