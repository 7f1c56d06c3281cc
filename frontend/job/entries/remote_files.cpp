// Getting and putting files with FTP and SFTP.
#include "frontend/db/secrets.h"
#include "frontend/files/encoding.h"
#include "frontend/job/entry_settings.h"
#include "frontend/lowering.h"

namespace ktrc::frontend {

static Settings readSecret(const Step &entry, std::string_view kind, Xml password) {
  return secretSetting(entry.lowering().compilation, rt::cat(kind, "_", entry.name()), password.text());
}

/// From four tags with a common start.
static Settings readProxy(const Step &entry, const std::string &start) {
  if (entry[start + "host"].text().empty())
    return {};
  return {{"host", entry[start + "host"].text()},
          {"port", entry[start + "port"].text()},
          {"user", entry[start + "username"].text()},
          {"password", readSecret(entry, "PROXY_PASSWORD", entry[start + "password"])}};
}

static Settings readServer(const Step &entry, Xml port, Xml folder) {
  return {{"host", entry["servername"].text()},
          {"port", port.text()},
          {"user", entry["username"].text()},
          {"password", readSecret(entry, "PASSWORD", entry["password"])},
          {"folder", folder.text()},
          {"encoding", "UTF-8"}};
}

static Settings readSftpServer(const Step &entry) {
  Settings server = readServer(entry, entry["serverport"], entry["sftpdirectory"]);
  if (entry["usekeyfilename"].flag())
    server.set("key_file", entry["keyfilename"].text())
        .set("passphrase", readSecret(entry, "PASSPHRASE", entry["keyfilepass"]));
  return server.set("is_sftp", true)
      .set("compresses", entry["compression"].is("zlib"))
      .set("proxy", readProxy(entry, "proxy"))
      .set("proxy_is_http", entry["proxyType"].is("HTTP"));
}

static Settings readFtpServer(const Step &entry, Xml port, Xml folder) {
  Settings server = readServer(entry, port, folder);
  // UTF-8 serves wherever ASCII does.
  if (const Xml encoding = entry["control_encoding"]; !encoding.text().empty() && !encoding.is("US-ASCII"))
    server.set("encoding", readEncoding(entry, encoding));
  return server.set("is_active", entry["active"].flag())
      .set("converts_lines", !entry["binary"].flag())
      .set("timeout", entry["timeout"].integer(10'000))
      .set("proxy", readProxy(entry, "socksproxy_"))
      .set("relay", readProxy(entry, "proxy_"));
}

static void lowerSftpGet(Step &entry) {
  perform(entry, "get_remote_files",
          {{"server", readSftpServer(entry)},
           {"local_folder", entry["targetdirectory"].text()},
           {"creates_folder", entry["createtargetfolder"].flag()},
           {"mask", entry["wildcard"].text()},
           {"from_rows", entry["copyprevious"].flag()},
           {"removes", entry["remove"].flag()},
           {"adds_result", entry["isaddresult"].flag(true)},
           {"success_if", "no_errors"}});
}

static void lowerFtpGet(Step &entry) {
  const std::string mask =
      stampMask(entry["SpecifyFormat"], entry["date_time_format"], entry["adddate"], entry["addtime"]);
  Settings settings{
      {"server", readFtpServer(entry, entry["port"], entry["ftpdirectory"]).set("names_server_in_login", true)},
      {"local_folder", entry["targetdirectory"].text()},
      {"mask", entry["wildcard"].text()},
      {"stamp", stampOf(entry, mask, entry["AddDateBeforeExtension"].flag())},
      {"removes", entry["remove"].flag()},
      {"adds_result", entry["isaddresult"].flag(true)}};
  if (const Xml choice = entry["ifFileExists"]; entry["only_new"].flag())
    settings
        .set("if_exists", choice.is("ifFileExistsCreateUniq") ? "unique_name"
                          : choice.is("ifFileExistsFail")     ? "fail"
                                                              : "skip")
        .set("unique_stamp", stampOf(entry, uniqueNameMask, true));
  if (entry["movefiles"].flag() && entry["movetodirectory"].text().empty())
    return failWhenReached(entry, "no folder is given to move the files to");
  if (entry["movefiles"].flag())
    settings.set("remote_move_folder", entry["movetodirectory"].text())
        .set("creates_remote_folder", entry["createmovefolder"].flag());
  perform(entry, "get_remote_files", withSuccessCondition(entry, "nr_limit", settings));
}

static void lowerSftpPut(Step &entry) {
  const Xml afterwards = entry["aftersftpput"];
  perform(entry, "put_remote_files",
          {{"server", readSftpServer(entry)},
           {"local_folder", entry["localdirectory"].text()},
           {"mask", entry["wildcard"].text()},
           {"from_rows", entry["copyprevious"].flag()},
           {"from_files", entry["copypreviousfiles"].flag()},
           {"needs_file", !entry["successWhenNoFile"].flag()},
           {"creates_remote_folder", entry["createRemoteFolder"].flag()},
           {"afterwards", afterwards.is("move")                               ? "move"
                          : afterwards.is("delete") || entry["remove"].flag() ? "delete"
                                                                              : ""},
           {"move_folder", entry["destinationfolder"].text()},
           {"creates_move_folder", entry["createdestinationfolder"].flag()},
           {"adds_result", entry["addFilenameResut"].flag()},
           {"success_if", "no_errors"}});
}

static void lowerFtpPut(Step &entry) {
  perform(entry, "put_remote_files",
          {{"server", readFtpServer(entry, entry["serverport"], entry["remoteDirectory"])},
           {"local_folder", entry["localDirectory"].text()},
           {"mask", entry["wildcard"].text()},
           {"only_new", entry["only_new"].flag()},
           {"afterwards", entry["remove"].flag() ? "delete" : ""},
           {"success_if", "no_errors"}});
}

KTRC_ENTRY("SFTP", lowerSftpGet, ChangesWorld);
KTRC_ENTRY("FTP", lowerFtpGet, ChangesWorld);
KTRC_ENTRY("SFTPPUT", lowerSftpPut, ChangesWorld);
KTRC_ENTRY("FTP_PUT", lowerFtpPut, ChangesWorld);

} // namespace ktrc::frontend
