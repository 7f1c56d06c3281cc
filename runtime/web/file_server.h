// One folder on an FTP or SFTP server, over a connection that is kept open.
#pragma once

#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/web/client.h"

namespace ktrc::rt::web {

struct FileServerOptions {
  bool isSftp = false;
  std::string host;
  int64_t port = 0;
  Login login;
  /// Relative to the user's own folder, unless it starts with a slash.
  std::string folder;
  /// An HTTP proxy that makes tunnels, or a SOCKS5 one.
  std::string proxyHost;
  int64_t proxyPort = 0;
  Login proxy;
  bool proxyIsSocks = true;

  // For SFTP. A server is refused if `knownHosts` has another key for it.
  std::string keyFile, keyPassphrase, knownHosts;
  bool compresses = false;

  // For FTP. The limit on silence is in milliseconds, or 0 for none.
  bool isActive = false, convertsLines = false;
  int64_t timeout = 0;
  Charset names;
};

/// Names are of files in the folder. Paths are relative to it, unless they start with a slash. A failure is an Error.
class FileServer {
public:
  explicit FileServer(FileServerOptions options);

  /// Sorted, and without subfolders.
  std::vector<std::string> files();
  bool hasFolder(const std::string &path);
  /// With those around it.
  void createFolder(const std::string &path);

  void get(const std::string &name, const std::function<void(std::string_view)> &take);
  void put(const std::string &name, ByteStream &bytes);
  void remove(const std::string &name);
  void moveTo(const std::string &name, const std::string &folder);

private:
  struct Exchange;

  std::string resolve(const std::string &path) const;
  std::string urlOf(const std::string &resolved) const;
  std::string argument(const std::string &path) const;
  /// Gives libcurl's code.
  int perform(const std::string &resolved, Exchange &exchange);
  void check(int code, std::string_view action, const std::string &resolved) const;
  std::vector<std::string> listing(bool namesOnly);

  const FileServerOptions options_;
  std::unique_ptr<void, void (*)(void *)> handle_;
  /// Where libcurl explains a failure.
  char detail_[256] = {};
};

} // namespace ktrc::rt::web
