#include "runtime/web/file_server.h"

#include "runtime/base/files.h"
#include "runtime/simd/utf8.h"
#include "runtime/web/curl_options.h"

#include <algorithm>

namespace ktrc::rt::web {

/// One use of the connection. Without `take` or `source` it only runs the commands.
struct FileServer::Exchange {
  static size_t onData(char *data, size_t, size_t size, Exchange *self) try {
    if (self->take)
      self->take({data, size});
    return size;
  } catch (...) {
    self->failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }

  static size_t onDemand(char *buffer, size_t, size_t size, Exchange *self) try {
    return self->source->readSome(buffer, size);
  } catch (...) {
    self->failure = std::current_exception();
    return CURL_READFUNC_ABORT;
  }

  std::function<void(std::string_view)> take;
  ByteStream *source = nullptr;
  bool listsNames = false;
  std::vector<std::string> commands;
  std::exception_ptr failure;
};

static int judgeHostKey(CURL *, const curl_khkey *, const curl_khkey *, curl_khmatch match, void *) {
  return match == CURLKHMATCH_MISMATCH ? CURLKHSTAT_REJECT : CURLKHSTAT_FINE;
}

FileServer::FileServer(FileServerOptions options)
    : options_(std::move(options)), handle_(curl_easy_init(), curl_easy_cleanup) {
  static_assert(sizeof detail_ >= CURL_ERROR_SIZE);
  if (!handle_)
    throw Error("cannot start libcurl");
  if (options_.host.empty() || options_.host.find_first_of("/@?#") != std::string::npos)
    throw Error("the name of the server is empty, or is a URL");
  const auto set = [&](CURLoption option, auto value) { setOption(handle_.get(), option, value); };
  set(CURLOPT_PROTOCOLS_STR, "ftp,sftp");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_ERRORBUFFER, &detail_[0]);
  set(CURLOPT_WRITEFUNCTION, Exchange::onData);
  set(CURLOPT_READFUNCTION, Exchange::onDemand);
  set(CURLOPT_PORT, long{options_.port});
  if (!options_.login.user.empty()) {
    set(CURLOPT_USERNAME, options_.login.user.c_str());
    set(CURLOPT_PASSWORD, options_.login.password.c_str());
  }
  useProxy(handle_.get(), options_.proxyHost, options_.proxyPort, options_.proxy);
  set(CURLOPT_PROXYTYPE, long{options_.proxyIsSocks ? CURLPROXY_SOCKS5_HOSTNAME : CURLPROXY_HTTP});
  set(CURLOPT_HTTPPROXYTUNNEL, long{!options_.proxyIsSocks});

  // Without a key file, neither the user's own keys nor an agent is tried.
  const bool hasKey = !options_.keyFile.empty();
  set(CURLOPT_SSH_AUTH_TYPES,
      long{CURLSSH_AUTH_PASSWORD | CURLSSH_AUTH_KEYBOARD | (hasKey ? CURLSSH_AUTH_PUBLICKEY : 0)});
  set(CURLOPT_SSH_PRIVATE_KEYFILE, hasKey ? options_.keyFile.c_str() : nullptr);
  set(CURLOPT_KEYPASSWD, options_.keyPassphrase.c_str());
  set(CURLOPT_SSH_KNOWNHOSTS, options_.knownHosts.empty() ? nullptr : options_.knownHosts.c_str());
  set(CURLOPT_SSH_KEYFUNCTION, judgeHostKey);
  set(CURLOPT_SSH_COMPRESSION, long{options_.compresses});

  set(CURLOPT_FTP_FILEMETHOD, long{CURLFTPMETHOD_SINGLECWD});
  set(CURLOPT_FTPPORT, options_.isActive ? "-" : nullptr);
  set(CURLOPT_TRANSFERTEXT, long{options_.convertsLines});
  if (const long seconds = (options_.timeout + 999) / 1000; seconds > 0) {
    for (const CURLoption option : {CURLOPT_CONNECTTIMEOUT, CURLOPT_SERVER_RESPONSE_TIMEOUT, CURLOPT_LOW_SPEED_TIME})
      set(option, seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  }
}

std::string FileServer::resolve(const std::string &path) const {
  if (path.starts_with('/') || options_.folder.empty())
    return path;
  return cat(options_.folder, options_.folder.ends_with('/') || path.empty() ? "" : "/", path);
}

static std::string asFolder(const std::string &path) { return path.empty() || path.ends_with('/') ? path : path + "/"; }

std::string FileServer::urlOf(const std::string &resolved) const {
  const std::string &host = options_.host;
  std::string url = cat(options_.isSftp ? "sftp://" : "ftp://", !host.contains(':') ? host : cat("[", host, "]"));
  url += !options_.isSftp ? "/" : resolved.starts_with('/') ? "" : "/~/";
  for (const unsigned char byte : options_.names.encode(resolved))
    if (constexpr std::string_view digits = "0123456789ABCDEF"; byte == '/')
      url += '/';
    else
      url += {'%', digits[byte >> 4], digits[byte & 15]};
  return url;
}

/// A resolved path as a part of a command. Commands run in the user's own folder.
std::string FileServer::argument(const std::string &path) const {
  if (path.find_first_of(std::string_view("\r\n\0", 3)) != path.npos)
    throw Error("the name ", quote(path), " has a line break or a NUL");
  if (!options_.isSftp)
    return options_.names.encode(path);
  std::string quoted = "\"";
  for (const char c : path)
    quoted.append(c == '"' || c == '\\', '\\') += c;
  return quoted + '"';
}

int FileServer::perform(const std::string &resolved, Exchange &exchange) {
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> commands(nullptr, curl_slist_free_all);
  for (const std::string &command : exchange.commands)
    commands.reset(curl_slist_append(commands.release(), command.c_str()));
  const auto set = [&](CURLoption option, auto value) { setOption(handle_.get(), option, value); };
  set(CURLOPT_URL, urlOf(resolved).c_str());
  set(CURLOPT_UPLOAD, long{exchange.source != nullptr});
  set(CURLOPT_NOBODY, long{!exchange.source && !exchange.take});
  set(CURLOPT_DIRLISTONLY, long{exchange.listsNames});
  set(options_.isSftp ? CURLOPT_QUOTE : CURLOPT_POSTQUOTE, commands.get());
  set(CURLOPT_WRITEDATA, &exchange);
  set(CURLOPT_READDATA, &exchange);
  const CURLcode code = curl_easy_perform(handle_.get());
  if (exchange.failure)
    std::rethrow_exception(exchange.failure);
  return code;
}

void FileServer::check(int code, std::string_view action, const std::string &resolved) const {
  if (code == CURLE_PEER_FAILED_VERIFICATION)
    throw Error("the key of ", quote(options_.host), " is not the one in ", quote(options_.knownHosts));
  if (code == CURLE_LOGIN_DENIED)
    throw Error("the server ", quote(options_.host), " refuses the login of ", quote(options_.login.user));
  if (code != CURLE_OK)
    throw Error("cannot ", action, " ", quote(resolved.empty() ? "." : resolved), " on ", quote(options_.host), ": ",
                detail_[0] ? detail_ : curl_easy_strerror(static_cast<CURLcode>(code)));
}

std::vector<std::string> FileServer::listing(bool namesOnly) {
  std::string bytes;
  Exchange exchange{.take = [&](std::string_view more) { bytes += more; }, .listsNames = namesOnly};
  const int code = perform(asFolder(options_.folder), exchange);
  long reply = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &reply);
  // Some FTP servers let one enter an empty folder, and then refuse to list it.
  if (options_.isSftp || reply != 550 || code == CURLE_REMOTE_ACCESS_DENIED)
    check(code, "list the folder", options_.folder);
  std::vector<std::string> lines;
  for (std::string_view line : split(bytes, '\n')) {
    line.remove_suffix(line.ends_with('\r'));
    // A name that cannot be read matters only if it is wanted.
    const bool isReadable = !options_.names.isUtf8() || simd::isValidUtf8(line);
    if (!line.empty())
      lines.push_back((isReadable ? options_.names : Charset("ISO-8859-1")).decode(line));
  }
  return lines;
}

std::vector<std::string> FileServer::files() {
  // A long listing has no fixed form, so it only tells which names are worth asking about.
  std::vector<std::string> others = listing(false), names;
  std::erase_if(others,
                [](const std::string &line) { return line[0] != 'd' && line[0] != 'l' && !line.contains("<DIR>"); });
  for (const std::string &line : listing(true)) {
    const std::string name = baseName(line);
    const auto mentions = [&](const std::string &other) { return other.contains(name); };
    if (!name.empty() && name != "." && name != ".." && !(std::ranges::any_of(others, mentions) && hasFolder(name)))
      names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

bool FileServer::hasFolder(const std::string &path) {
  // FTP enters it, and SFTP has to read it.
  Exchange exchange;
  if (options_.isSftp)
    exchange = {.take = [](std::string_view) {}, .listsNames = true};
  const int code = perform(asFolder(resolve(path)), exchange);
  if (code == CURLE_REMOTE_ACCESS_DENIED)
    return options_.isSftp;
  if (code == CURLE_REMOTE_FILE_NOT_FOUND || code == CURLE_SSH)
    return false;
  check(code, "look for the folder", resolve(path));
  return true;
}

void FileServer::createFolder(const std::string &path) {
  const std::string whole = asFolder(resolve(path));
  Exchange exchange;
  // An asterisk lets a command fail, as it does for each folder that is there.
  for (size_t end = 0; (end = whole.find('/', end + 1)) != whole.npos;)
    exchange.commands.push_back(cat(options_.isSftp ? "*mkdir " : "*MKD ", argument(whole.substr(0, end))));
  check(perform("", exchange), "create the folder", whole);
  if (!hasFolder(path))
    throw Error("cannot create the folder ", quote(whole), " on ", quote(options_.host));
}

void FileServer::get(const std::string &name, const std::function<void(std::string_view)> &take) {
  Exchange exchange{.take = take};
  check(perform(resolve(name), exchange), "get", resolve(name));
}

void FileServer::put(const std::string &name, ByteStream &bytes) {
  Exchange exchange{.source = &bytes};
  check(perform(resolve(name), exchange), "put", resolve(name));
}

void FileServer::remove(const std::string &name) {
  Exchange exchange{.commands = {cat(options_.isSftp ? "rm " : "DELE ", argument(resolve(name)))}};
  check(perform("", exchange), "delete", resolve(name));
}

void FileServer::moveTo(const std::string &name, const std::string &folder) {
  const std::string from = argument(resolve(name)), to = argument(asFolder(resolve(folder)) + name);
  Exchange exchange{.commands = options_.isSftp ? std::vector{cat("rename ", from, " ", to)}
                                                : std::vector{"RNFR " + from, "RNTO " + to}};
  check(perform("", exchange), "move", resolve(name));
}

} // namespace ktrc::rt::web
