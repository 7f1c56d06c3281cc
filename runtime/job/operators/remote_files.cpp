// The entries that get files from an FTP or SFTP server, and put them there. The setting `server` has the members of
// web::FileServerOptions, and for FTP perhaps a `relay`. `local_folder` is the other end, and `mask` selects files.
#include "runtime/base/secrets.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/disposing_entry.h"
#include "runtime/web/file_server.h"

#include <algorithm>
#include <set>

namespace ktrc::rt {
namespace {

web::FileServerOptions optionsOf(const Settings &server, const Variables &variables) {
  const auto text = [&](const Settings &setting) { return variables.expand(setting.text()); };
  const auto secret = [&](const Settings &setting) {
    return revealed(resolveSecret(setting, variables, "a password for the server"), variables);
  };
  const bool isSftp = server["is_sftp"].flag();
  const Settings &proxy = server["proxy"];
  web::FileServerOptions options{.isSftp = isSftp,
                                 .host =
                                     std::string(trimmed(variables.expandFully(server["host"].text(), "the server"))),
                                 .port = toInteger(text(server["port"])).value_or(isSftp ? 22 : 21),
                                 .login = {text(server["user"]), secret(server["password"])},
                                 .folder = variables.expandFully(server["folder"].text(), "the remote folder"),
                                 .proxyHost = text(proxy["host"]),
                                 .proxyPort = toInteger(text(proxy["port"])).value_or(0),
                                 .proxy = {text(proxy["user"]), secret(proxy["password"])},
                                 .proxyIsSocks = !server["proxy_is_http"].flag(),
                                 .keyPassphrase = secret(server["passphrase"]),
                                 .compresses = server["compresses"].flag(),
                                 .isActive = server["is_active"].flag(),
                                 .convertsLines = server["converts_lines"].flag(),
                                 .timeout = server["timeout"].integer(),
                                 .names = Charset(server["encoding"].text())};
  std::ranges::replace(options.folder, '\\', '/');
  if (!server["key_file"].isMissing())
    requireExisting(options.keyFile = localPath(text(server["key_file"])));
  if (const std::string hosts = variables.get("user.home").value_or("") + "/.ssh/known_hosts"; isSftp && exists(hosts))
    options.knownHosts = hosts;
  // This kind of FTP proxy is a server that reads the real one from the login.
  if (const Settings &relay = server["relay"]; !text(relay["host"]).empty()) {
    const auto addWord = [](std::string &to, const std::string &word) { to += word.empty() ? "" : " " + word; };
    if (server["names_server_in_login"].flag()) {
      addWord(options.login.user += "@" + options.host, text(relay["user"]));
      addWord(options.login.password, secret(relay["password"]));
    }
    options.host = text(relay["host"]);
    options.port = toInteger(text(relay["port"])).value_or(21);
  }
  return options;
}

/// `get_remote_files`. With `from_rows`, the result rows name the files. More settings: `creates_folder`, `stamp`;
/// `if_exists`, which is "skip", "fail", "unique_name" (with `unique_stamp`) or missing to overwrite; and `removes`, or
/// else `remote_move_folder` with `creates_remote_folder`.
class GetRemoteFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    std::set<std::string> named;
    forEachItem(1, [&](const Item &item) { named.insert(item[0]); });
    const bool takesNamed = settings["from_rows"].flag();
    if (takesNamed && named.empty())
      return;
    folder_ = targetOf(expanded("local_folder"));
    requireFolder(folder_, settings["creates_folder"].flag());
    web::FileServer server(optionsOf(settings["server"], site.variables()));
    const std::vector<std::string> names = server.files();
    if (!moveFolder_.empty() && !server.hasFolder(moveFolder_)) {
      if (!settings["creates_remote_folder"].flag())
        throw Error("the server has no folder ", quote(moveFolder_));
      server.createFolder(moveFolder_);
    }
    for (const std::string &name : names)
      if (takesNamed ? named.contains(name) : isWanted(name, expanded("mask")))
        attempt([&] { get(server, name); });
    result().filesRetrieved = done;
    conclude();
  }

private:
  void get(web::FileServer &server, const std::string &name) {
    std::string path = stamped(cat(folder_, "/", name), settings["stamp"]);
    const std::string choice = exists(path) ? settings["if_exists"].text() : "";
    if (choice == "skip")
      return;
    if (choice == "fail")
      throw Error(quote(path), " exists already");
    if (choice == "unique_name")
      path = uniquelyStamped(path, settings["unique_stamp"]);
    const std::string real = followLinks(path);
    StagedFile file(real);
    uint64_t size = 0;
    server.get(name, [&](std::string_view bytes) { file.writeAt(std::exchange(size, size + bytes.size()), bytes); });
    file.renameTo(real);
    noteFile(path);
    ++done;
    if (settings["removes"].flag()) {
      makeDurable(real);
      server.remove(name);
    } else if (!moveFolder_.empty()) {
      server.moveTo(name, moveFolder_);
    }
  }

  const std::string moveFolder_ = expanded("remote_move_folder");
  std::string folder_;
};

/// `put_remote_files`. With `from_rows` or `from_files`, the result rows or files name them. More settings:
/// `needs_file`, `creates_remote_folder`, `only_new`, and those of DisposingEntry.
class PutRemoteFiles : public DisposingEntry {
public:
  using DisposingEntry::DisposingEntry;

  void run() override {
    const bool takesFiles = settings["from_files"].flag(), takesNamed = takesFiles || settings["from_rows"].flag();
    std::vector<std::string> paths;
    forEachItem(1, [&](const Item &item) {
      if (!item[0].empty())
        paths.push_back(pathOf(item[0]));
    });
    for (const auto &[path, file] : previous().files)
      if (takesFiles)
        paths.push_back(path);
    if (takesNamed && paths.empty())
      return conclude();
    if (!takesNamed) {
      const std::string folder = pathOf(expanded("local_folder"));
      requireFolder(folder, false);
      paths = findFiles({folder});
    }
    // As in PDI, this is before the mask, and a named file that is gone is passed over.
    std::erase_if(paths, [&](const std::string &path) {
      return !exists(path) && (site.warn(cat(quote(path), " does not exist")), true);
    });
    if (paths.empty() && settings["needs_file"].flag())
      throw Error("there is no file to put");
    std::erase_if(paths,
                  [&](const std::string &path) { return !takesNamed && !isWanted(baseName(path), expanded("mask")); });
    putAll(paths);
    conclude();
  }

private:
  void putAll(const std::vector<std::string> &paths) {
    prepareDisposal();
    const web::FileServerOptions options = optionsOf(settings["server"], site.variables());
    web::FileServer server(options);
    if (!server.hasFolder("")) {
      if (!settings["creates_remote_folder"].flag())
        throw Error("the server has no folder ", quote(options.folder));
      server.createFolder("");
    }
    const std::vector<std::string> present = settings["only_new"].flag() ? server.files() : std::vector<std::string>();
    std::set<std::string> sent;
    for (const std::string &path : paths)
      if (const std::string name = baseName(path); !std::ranges::binary_search(present, name))
        attempt([&] {
          if (!sent.insert(name).second && disposes())
            throw Error(quote(path), " would replace another file of that name, which has just been put");
          const std::string version = fileVersion(path);
          InputFile file(path);
          server.put(name, file);
          disposes() ? dispose(path, version) : noteFile(path);
        });
  }
};

} // namespace
KTRC_OPERATOR(get_remote_files, GetRemoteFiles)
KTRC_OPERATOR(put_remote_files, PutRemoteFiles)
} // namespace ktrc::rt
