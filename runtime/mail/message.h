// A mail, and its headers as they go over the wire. Whatever a text holds, it stays inside its own header.
#pragma once

#include "runtime/base/error.h"

namespace ktrc::rt::mail {

struct Mailbox {
  std::string name, address;
};

/// Each is `address` or `name <address>`, with blanks, commas or semicolons between them. A bad address is an Error.
std::vector<Mailbox> parseMailboxes(std::string_view text);

struct Part {
  std::string name;
  /// A local file that has the bytes, if `bytes` does not.
  std::string path, bytes;
  /// For an image that the body shows.
  std::string contentId;
};

struct Message {
  Mailbox from;
  std::vector<Mailbox> replyTo, to, cc, bcc;
  std::string subject, priority, importance, sensitivity;
  /// In UTF-8. It is sent in `charset` if that has all its characters.
  std::string body, charset;
  bool isHtml = false;
  std::vector<Part> images, attachments;
};

/// Each is "Name: value", folded where it is long. Bcc is not among them.
std::vector<std::string> headersOf(const Message &message);
std::vector<std::string> headersOf(const Part &part);

} // namespace ktrc::rt::mail
