#include "runtime/mail/message.h"

#include "runtime/engine/log.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace ktrc::rt::mail {
namespace {

using Text = std::string_view;

bool isControl(unsigned char c) { return c < ' ' || c == 0x7F; }
bool isPrintableAscii(unsigned char c) { return c >= ' ' && c < 0x7F; }
bool isSpecial(char c) { return Text("()<>[]:;\\,\"").contains(c); }

std::string replaced(Text text, bool (*isReplaced)(unsigned char)) {
  std::string result(text);
  std::ranges::replace_if(result, isReplaced, ' ');
  return result;
}

std::string checkedAddress(Text address) {
  constexpr size_t longest = 254;
  if (address.empty() || address.size() > longest || address.starts_with('@') || address.ends_with('@') ||
      std::ranges::count(address, '@') > 1 ||
      std::ranges::any_of(address, [](char c) { return c == ' ' || isControl(c) || isSpecial(c); }))
    throw Error(quote(address), " is not an e-mail address");
  return std::string(address);
}

/// All but letters, digits and a few signs become the mark and two hexadecimal digits.
void appendEscaped(std::string &out, unsigned char c, char mark) {
  constexpr Text digits = "0123456789ABCDEF";
  if ((c < 0x80 && std::isalnum(c)) || c == '-' || c == '+')
    out += static_cast<char>(c);
  else
    out += {mark, digits[c >> 4], digits[c & 15]};
}

/// RFC 2047. A word has whole characters, and fits a line of 76.
std::string encodedWords(Text text) {
  std::vector<std::string> words(1);
  for (const unsigned char c : text) {
    if (words.back().size() > 38 && (c & 0xC0) != 0x80)
      words.emplace_back();
    appendEscaped(words.back(), c, '=');
  }
  return cat("=?UTF-8?Q?", join(words, "?=\r\n =?UTF-8?Q?"), "?=");
}

bool needsEncoding(Text text) {
  constexpr size_t longest = 900; // A line may have 998.
  return text.size() > longest || text.contains("=?") || !std::ranges::all_of(text, isPrintableAscii);
}

std::string quoted(Text text) {
  std::string result = "\"";
  for (const char c : text)
    result.append(c == '"' || c == '\\', '\\') += c;
  return result + '"';
}

std::string listOf(const std::vector<Mailbox> &mailboxes) {
  std::vector<std::string> items;
  for (const auto &[given, address] : mailboxes) {
    const std::string name = replaced(given, isControl);
    items.push_back(name.empty() ? address
                                 : cat(needsEncoding(name) ? encodedWords(name) : quoted(name), " <", address, ">"));
  }
  return join(items, ",\r\n ");
}

} // namespace

std::vector<Mailbox> parseMailboxes(Text text) {
  std::vector<Mailbox> mailboxes;
  std::string list = replaced(text, isControl);
  std::ranges::replace(list, ';', ',');
  for (Text rest : split(list, ','))
    while (!rest.empty()) {
      const size_t open = rest.find('<'), close = rest.find('>', open);
      const bool isNamed = close != rest.npos;
      std::vector<std::string> name;
      for (const Text word : split(rest.substr(0, isNamed ? open : rest.npos), ' '))
        if (!word.empty() && isNamed && !word.contains('@'))
          name.emplace_back(word);
        else if (!word.empty())
          mailboxes.push_back({.address = checkedAddress(word)});
      if (!isNamed)
        break;
      mailboxes.push_back({join(name, " "), checkedAddress(trimmed(rest.substr(open + 1, close - open - 1)))});
      std::erase(mailboxes.back().name, '"');
      rest.remove_prefix(close + 1);
    }
  return mailboxes;
}

std::vector<std::string> headersOf(const Message &message) {
  const time_t now = time(nullptr);
  const Text sender = message.from.address;
  std::vector<std::string> headers = {
      "Date: " + localTime("%a, %d %b %Y %H:%M:%S %z", now),
      cat("Message-ID: <", now, ".", arc4random(), ".", arc4random(), "@", sender.substr(sender.find('@') + 1), ">"),
      "From: " + listOf({message.from})};
  const auto add = [&](Text name, const std::string &value) {
    if (!value.empty())
      headers.push_back(cat(name, ": ", value));
  };
  const auto addText = [&](Text name, Text given) {
    const std::string text = replaced(given, isControl);
    add(name, needsEncoding(text) ? encodedWords(text) : text);
  };
  add("Reply-To", listOf(message.replyTo));
  add("To", listOf(message.to));
  add("Cc", listOf(message.cc));
  addText("Subject", message.subject);
  addText("X-Priority", message.priority);
  addText("Importance", message.importance);
  addText("Sensitivity", message.sensitivity);
  return headers;
}

std::vector<std::string> headersOf(const Part &part) {
  const std::string name = replaced(part.name, isControl);
  std::string parameter = "=" + quoted(name);
  if (needsEncoding(name)) {
    parameter = "*=UTF-8''"; // RFC 2231
    for (const char c : name)
      appendEscaped(parameter, c, '%');
  }
  if (part.contentId.empty())
    return {"Content-Disposition: attachment; filename" + parameter};
  if (part.contentId.find_first_of("<>") != Text::npos || std::ranges::any_of(part.contentId, isControl))
    throw Error(quote(part.contentId), " cannot be the content id of an image");
  return {"Content-Disposition: inline; filename" + parameter, cat("Content-ID: <", part.contentId, ">")};
}

} // namespace ktrc::rt::mail
