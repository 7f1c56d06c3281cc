// What the Mail entry and the Mail step share. Its settings:
//
//   security    "starttls", "tls", or missing for none
//   logs_in     whether to authenticate
//   html, encoding, priority, importance, sensitivity
//   images      a list of {file, id, if_shown}
#pragma once

#include "runtime/engine/site.h"
#include "runtime/mail/message.h"

#include <functional>

namespace ktrc::rt::mail {

/// What an entry has as settings, and a step as fields.
enum Item : uint8_t {
  Host,
  Port,
  User,
  Password,
  From,
  FromName,
  ReplyTo,
  To,
  Cc,
  Bcc,
  Subject,
  Comment,
  Person,
  Phone
};
/// PDI's tag for each.
inline constexpr std::string_view itemTags[] = {
    "server",      "port",          "auth_user",      "auth_password", "replyto", "replytoname",    "replyToAddresses",
    "destination", "destinationCc", "destinationBCc", "subject",       "comment", "contact_person", "contact_phone"};

class Draft {
public:
  /// The body starts with the comment.
  Draft(const Settings &settings, const Site &site, std::function<std::string(Item)> item);
  Draft(const Draft &) = delete;
  ~Draft();

  /// Adds to the body. In HTML the lines stay text.
  void addLines(const std::vector<std::string> &lines);
  /// As `addLines`, under a heading.
  void addSection(const std::string &heading, std::vector<std::string> lines);
  void addDate();
  void addContact();
  /// In HTML, shows the line ends of the comment.
  void breakCommentLines();

  /// A path that is no file is left out with a warning. With a `zipName`, the others go into one archive.
  void attachFiles(std::vector<std::string> paths, std::string_view zipName);
  void attachBytes(std::string name, std::string bytes);
  void send();

private:
  bool isAttachable(const std::string &path) const;
  void embedImages();

  const Settings &settings_;
  const Site &site_;
  const std::function<std::string(Item)> item_;
  Message message_;
  /// In a folder of its own, which only the owner can read.
  std::string archive_;
};

} // namespace ktrc::rt::mail
