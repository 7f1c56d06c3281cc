#include "runtime/web/client.h"

#include "runtime/web/curl_options.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ktrc::rt::web {

ClientOptions ClientOptions::ofRun(const Variables &variables) {
  const std::optional<int64_t> timeout = toInteger(variables.get("KTRC_HTTP_TIMEOUT").value_or(""));
  return {.authorities = variables.get("KTRC_CA_FILE").value_or(""),
          .silenceTimeout = std::max<int64_t>(timeout.value_or(0), 0)};
}

const Header *findHeader(const std::vector<Header> &headers, std::string_view name) {
  const auto found =
      std::ranges::find_if(headers, [&](const Header &header) { return equalsIgnoringAsciiCase(header.name, name); });
  return found == headers.end() ? nullptr : &*found;
}

std::string shownUrl(std::string_view url) {
  const size_t slashes = url.find("://"), host = slashes == url.npos ? 0 : slashes + 3;
  std::string_view rest = url.substr(host);
  if (const size_t at = rest.substr(0, rest.find('/')).rfind('@'); at != rest.npos)
    rest.remove_prefix(at + 1);
  return cat(url.substr(0, host), rest.substr(0, rest.find_first_of("?#")));
}

/// The scheme, host and port.
static std::string originOf(std::string_view url) {
  const std::string shown = asciiLower(shownUrl(url));
  return shown.substr(0, shown.find('/', shown.find("://") + 3));
}

static void checkUrl(std::string_view url) {
  if (const std::string origin = originOf(url); !origin.starts_with("http://") && !origin.starts_with("https://"))
    throw Error("the URL must start with http:// or https://");
  if (std::ranges::any_of(url, [](unsigned char c) { return c <= ' '; }))
    throw Error("the URL has a space or a control character");
}

static std::string headerLine(const Header &header) {
  const auto isToken = [](unsigned char c) {
    return c > ' ' && c < 0x7F &&
           std::string_view("\"(),/:;<=>?@[\\]{}").find(static_cast<char>(c)) == std::string::npos;
  };
  if (header.name.empty() || !std::ranges::all_of(header.name, isToken))
    throw Error(quote(header.name), " cannot be the name of a header");
  if (header.value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
    throw Error("the value of header ", quote(header.name), " has a line break or a NUL");
  // This is how libcurl is told to send an empty header.
  return trimmed(header.value).empty() ? header.name + ";" : cat(header.name, ": ", header.value);
}

/// The state of one exchange, and libcurl's callbacks.
struct Client::Transfer {
  Transfer(const Request &request, void *handle)
      : request(request), handle(handle), mayRepeat(request.method != "POST" && request.method != "PATCH") {
    for (const Header &header : request.headers)
      addLine(headerLine(header));
    for (const char *unasked : {"Accept", "Content-Type", "Expect"})
      if (!findHeader(request.headers, unasked))
        addLine(cat(unasked, ":"));
  }

  void addLine(const std::string &line) { lines.reset(curl_slist_append(lines.release(), line.c_str())); }

  /// If a connection that was reused closes without an answer, libcurl sends again, though the server may have acted.
  static int onSend(Transfer *self, char *, char *, int, int) {
    const bool repeats = std::exchange(self->awaitsAnswer, true);
    return repeats && !self->mayRepeat ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  }

  static size_t onHeader(char *data, size_t, size_t size, Transfer *self) {
    const std::string_view line(data, size);
    std::vector<Header> &headers = self->response.headers;
    self->awaitsAnswer = false;
    if (line.starts_with("HTTP/"))
      headers.clear();
    else if (!headers.empty() && (line.starts_with(' ') || line.starts_with('\t')))
      headers.back().value += cat(" ", trimmed(line));
    else if (const size_t colon = line.find(':'); colon != line.npos)
      headers.push_back({std::string(trimmed(line.substr(0, colon))), std::string(trimmed(line.substr(colon + 1)))});
    return size;
  }

  static size_t onBody(char *data, size_t, size_t size, Transfer *self) {
    if (self->request.takeBody)
      return self->passOn({data, size}) ? size : 0;
    constexpr size_t largest = size_t{1} << 30;
    self->isTooLarge = self->response.body.size() + size > largest;
    if (self->isTooLarge)
      return 0;
    self->response.body.append(data, size);
    return size;
  }

  long status() const {
    long code = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  bool passOn(std::string_view bytes) {
    try {
      if (status() == 200)
        request.takeBody(bytes);
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }

  const Request &request;
  void *handle;
  /// What `takeBody` threw, which cannot pass through the library.
  std::exception_ptr failure;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> lines{nullptr, curl_slist_free_all};
  Response response;
  bool mayRepeat, awaitsAnswer = false, isTooLarge = false;
};

template <class T>
void Client::set(int option, T value) {
  setOption(handle_.get(), static_cast<CURLoption>(option), value);
}

Client::Client(ClientOptions options)
    : options_(std::move(options)), pool_(curl_multi_init(), [](void *pool) { curl_multi_cleanup(pool); }),
      handle_(curl_easy_init(), curl_easy_cleanup) {
  if (!pool_ || !handle_)
    throw Error("cannot start libcurl");
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_USERAGENT, "ktrc");
  set(CURLOPT_CONNECTTIMEOUT_MS, long{options_.connectTimeout});
  set(CURLOPT_PREREQFUNCTION, Transfer::onSend);
  set(CURLOPT_HEADERFUNCTION, Transfer::onHeader);
  set(CURLOPT_WRITEFUNCTION, Transfer::onBody);
  if (options_.acceptsCompression)
    set(CURLOPT_ACCEPT_ENCODING, "gzip,deflate");
  trustOnly(handle_.get(), options_.authorities);
  useProxy(handle_.get(), options_.proxyHost, options_.proxyPort, options_.proxy);
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
}

/// As curl_easy_perform, which can limit only the whole time or the average speed, and not a silence.
int Client::perform() {
  using Clock = std::chrono::steady_clock;
  curl_multi_add_handle(pool_.get(), handle_.get());
  const Handle added(this, [](void *self) {
    const auto *client = static_cast<Client *>(self);
    curl_multi_remove_handle(client->pool_.get(), client->handle_.get());
  });
  const auto check = [](CURLMcode code) {
    if (code != CURLM_OK)
      throw Error(curl_multi_strerror(code));
  };
  for (Clock::time_point lastEvent = Clock::now();;) {
    int count = 0;
    check(curl_multi_perform(pool_.get(), &count));
    if (const CURLMsg *done = curl_multi_info_read(pool_.get(), &count))
      return done->data.result;
    int64_t wait = 1000;
    if (const int64_t limit = options_.silenceTimeout) {
      wait = std::min(wait, limit - (Clock::now() - lastEvent) / std::chrono::milliseconds(1));
      if (wait <= 0)
        throw Error("timed out after ", limit, " ms of silence");
    }
    check(curl_multi_poll(pool_.get(), nullptr, 0, static_cast<int>(wait), &count));
    if (count > 0)
      lastEvent = Clock::now();
  }
}

Response Client::exchange(const Request &request, bool logsIn) {
  checkUrl(request.url);
  Transfer transfer(request, handle_.get());
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_HTTPHEADER, transfer.lines.get());
  for (const CURLoption option : {CURLOPT_PREREQDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA})
    set(option, &transfer);
  set(CURLOPT_USERNAME, logsIn ? options_.server.user.c_str() : nullptr);
  set(CURLOPT_PASSWORD, logsIn ? options_.server.password.c_str() : nullptr);
  set(CURLOPT_HTTPGET, 1L);
  set(CURLOPT_NOBODY, long{request.method == "HEAD"});
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.body) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
    set(CURLOPT_POSTFIELDS, request.body->data());
  }

  const auto code = static_cast<CURLcode>(perform());
  if (transfer.failure)
    std::rethrow_exception(transfer.failure);
  if (transfer.isTooLarge)
    throw Error("the response is larger than 1 GiB");
  if (code == CURLE_ABORTED_BY_CALLBACK)
    throw Error("the server closed the connection without an answer");
  if (code == CURLE_PEER_FAILED_VERIFICATION)
    throw Error("the server's certificate is not trusted, or is for another host; to trust a private authority, set "
                "KTRC_CA_FILE to its PEM file");
  if (code != CURLE_OK)
    throw Error(curl_easy_strerror(code));
  transfer.response.status = transfer.status();
  return std::move(transfer.response);
}

static void removeHeaders(std::vector<Header> &headers, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    std::erase_if(headers, [&](const Header &header) { return equalsIgnoringAsciiCase(header.name, name); });
}

Response Client::send(Request request) {
  constexpr int mostRedirects = 50;
  bool logsIn = !options_.server.user.empty();
  for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
    Response response = exchange(request, logsIn);
    const int64_t status = response.status;
    const bool onlyReads = request.method == "GET" || request.method == "HEAD";
    const bool isRedirected = status == 303 || (onlyReads && (status == 301 || status == 302 || status == 307));
    const char *target = nullptr;
    curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &target);
    if (!isRedirected || !target) {
      if (options_.acceptsCompression && findHeader(response.headers, "Content-Encoding"))
        removeHeaders(response.headers, {"Content-Encoding", "Content-Length", "Content-MD5"});
      return response;
    }
    if (originOf(target) != originOf(request.url)) {
      logsIn = false;
      removeHeaders(request.headers, {"Authorization", "Cookie", "Host"});
    }
    if (!onlyReads) {
      request.method = "GET";
      request.body.reset();
      removeHeaders(request.headers, {"Content-Length"});
    }
    request.url = target;
  }
  throw Error("there are more than ", mostRedirects, " redirects");
}

} // namespace ktrc::rt::web
