#include "runtime/mail/draft.h"

#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/engine/log.h"
#include "runtime/functions/escapes.h"
#include "runtime/io/archive_url.h"
#include "runtime/io/zip_writer.h"
#include "runtime/mail/smtp.h"

#include <ctime>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::rt::mail {

static Part partOf(const std::string &path) {
  if (ArchiveUrl::parse(path))
    return {.name = baseName(path), .bytes = InputFile(path).readAll()};
  return {.name = baseName(path), .path = path};
}

static std::string withBreaks(std::string_view text) {
  std::string result;
  for (const char c : text)
    result.append(c == '\n' ? "<br>" : "") += c;
  return result;
}

Draft::Draft(const Settings &settings, const Site &site, std::function<std::string(Item)> item)
    : settings_(settings), site_(site), item_(std::move(item)) {
  const std::vector<Mailbox> senders = parseMailboxes(item_(From));
  if (senders.size() != 1)
    throw Error("the mail needs one sender's address, and has ", senders.size());
  message_ = {.from = senders.front(),
              .replyTo = parseMailboxes(item_(ReplyTo)),
              .to = parseMailboxes(item_(To)),
              .cc = parseMailboxes(item_(Cc)),
              .bcc = parseMailboxes(item_(Bcc)),
              .subject = item_(Subject),
              .priority = settings["priority"].text(),
              .importance = settings["importance"].text(),
              .sensitivity = settings["sensitivity"].text(),
              .body = item_(Comment),
              .charset = settings["encoding"].text(),
              .isHtml = settings["html"].flag()};
  if (std::string name = item_(FromName); !name.empty())
    message_.from.name = std::move(name);
  if (!message_.body.empty())
    message_.body += "\n\n";
}

Draft::~Draft() {
  if (!archive_.empty()) {
    unlink(archive_.c_str());
    rmdir(parentFolder(archive_).c_str());
  }
}

void Draft::addLines(const std::vector<std::string> &lines) {
  std::string text = join(lines, "\n") + "\n\n";
  if (message_.isHtml) {
    TextBuilder escaped;
    escaped.begin();
    fn::escapeHtml(escaped, text);
    text = withBreaks(escaped.current());
  }
  message_.body += text;
}

void Draft::addSection(const std::string &heading, std::vector<std::string> lines) {
  lines.insert(lines.begin(), {heading + ":", std::string(heading.size() + 1, '-')});
  addLines(lines);
}

void Draft::addDate() { addLines({"Message date: " + localTime("%Y/%m/%d %H:%M:%S", time(nullptr))}); }

void Draft::addContact() {
  if (const std::string person = item_(Person), phone = item_(Phone); !person.empty() || !phone.empty())
    addSection("Contact information", {"Person to contact : " + person, "Telephone number  : " + phone});
}

void Draft::breakCommentLines() {
  if (message_.isHtml)
    message_.body = withBreaks(message_.body);
}

bool Draft::isAttachable(const std::string &path) const {
  struct stat status{};
  if (ArchiveUrl::parse(path) || (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)))
    return true;
  site_.warn(cat("the mail goes without ", quote(path), status.st_mode ? ", which is no file" : ", which is missing"));
  return false;
}

void Draft::attachFiles(std::vector<std::string> paths, std::string_view zipName) {
  std::erase_if(paths, [&](const std::string &path) { return !isAttachable(path); });
  if (zipName.empty() || paths.empty()) {
    for (const std::string &path : paths)
      message_.attachments.push_back(partOf(path));
    return;
  }
  std::string folder = absolutePath(site_.variables().get("java.io.tmpdir").value_or("/tmp") + "/ktrc-mail-XXXXXX");
  if (!mkdtemp(folder.data()))
    throw systemError("create a folder in", parentFolder(folder));
  archive_ = folder + "/attachment.zip";
  constexpr int usualLevel = 6;
  ZipWriter writer(archive_, usualLevel);
  std::set<std::string> names;
  for (const std::string &path : paths)
    writer.addFile(names.insert(baseName(path)).second ? baseName(path) : path.substr(path.find('/') + 1), path);
  writer.publish();
  message_.attachments.push_back({.name = baseName(zipName), .path = archive_});
}

void Draft::attachBytes(std::string name, std::string bytes) {
  message_.attachments.push_back({.name = std::move(name), .bytes = std::move(bytes)});
}

void Draft::embedImages() {
  for (const Settings &image : settings_["images"].items()) {
    const std::string id = site_.variables().expand(image["id"].text());
    if (image["if_shown"].flag() && !message_.body.contains("cid:" + id))
      continue;
    const std::string name = site_.variables().expand(image["file"].text());
    if (const std::string path = ArchiveUrl::parse(name) ? name : localPath(name); isAttachable(path))
      message_.images.emplace_back(partOf(path)).contentId = id;
  }
}

void Draft::send() {
  embedImages();
  const std::string &security = settings_["security"].text();
  Server server{.host = std::string(trimmed(item_(Host))),
                .security = security == "tls"        ? Security::Tls
                            : security == "starttls" ? Security::StartTls
                                                     : Security::None,
                .authorities = web::ClientOptions::ofRun(site_.variables()).authorities};
  if (const std::string port(trimmed(item_(Port))); !port.empty()) {
    server.port = toInteger(port).value_or(0);
    if (server.port < 1 || server.port > UINT16_MAX)
      throw Error(quote(port), " is not the number of a port");
  }
  if (settings_["logs_in"].flag())
    server.login = {item_(User), revealed(item_(Password), site_.variables())};
  mail::send(server, message_);
}

} // namespace ktrc::rt::mail
