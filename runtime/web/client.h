// HTTP and HTTPS, one exchange at a time, over connections that are kept open.
#pragma once

#include "runtime/base/variables.h"

#include <functional>
#include <memory>

namespace ktrc::rt::web {

struct Header {
  std::string name, value;
};

struct Request {
  std::string method, url;
  std::vector<Header> headers;
  std::optional<std::string> body;
  /// If set, it gets the body of a response with status 200 as it comes, of any size, and no body is kept.
  std::function<void(std::string_view)> takeBody;
};

struct Response {
  int64_t status = 0;
  std::vector<Header> headers;
  std::string body;
};

struct Login {
  std::string user, password;
};

struct ClientOptions {
  /// With what KTRC_CA_FILE and KTRC_HTTP_TIMEOUT say.
  static ClientOptions ofRun(const Variables &variables);

  /// For basic authentication. One without a user is not sent.
  Login server, proxy;
  std::string proxyHost;
  int64_t proxyPort = 0;
  /// A PEM file of the authorities to trust, in place of the system's.
  std::string authorities;
  /// In milliseconds, or 0 for no limit. The second limits how long a connection may be silent.
  int64_t connectTimeout = 0, silenceTimeout = 0;
  bool acceptsCompression = false;
};

class Client {
public:
  explicit Client(ClientOptions options);

  /// Follows redirects as PDI does. It is an Error if no whole response comes; its status may be any.
  Response send(Request request);

private:
  struct Transfer;
  using Handle = std::unique_ptr<void, void (*)(void *)>;

  template <class T>
  void set(int option, T value);
  Response exchange(const Request &request, bool logsIn);
  int perform();

  ClientOptions options_;
  Handle pool_, handle_;
};

/// The first header with the name, in any case, or null.
const Header *findHeader(const std::vector<Header> &headers, std::string_view name);
/// A URL for a message: without the login and the query, which may hold secrets.
std::string shownUrl(std::string_view url);

} // namespace ktrc::rt::web
