#include "runtime/mail/smtp.h"

#include "runtime/io/charset.h"
#include "runtime/web/curl_options.h"

#include <algorithm>

namespace ktrc::rt::mail {
namespace {

using List = std::unique_ptr<curl_slist, decltype([](curl_slist *list) { curl_slist_free_all(list); })>;
using Mime = std::unique_ptr<curl_mime, decltype([](curl_mime *mime) { curl_mime_free(mime); })>;

void check(CURLcode code) {
  if (code != CURLE_OK)
    throw Error("cannot compose the mail: ", curl_easy_strerror(code));
}

List listOf(const std::vector<std::string> &lines) {
  List list;
  for (const std::string &line : lines)
    list.reset(curl_slist_append(list.release(), line.c_str()));
  return list;
}

void addBody(curl_mime *mime, const Message &message) {
  std::string text, charset = "UTF-8";
  for (const char c : message.body)
    text.append(c == '\n' && !text.ends_with('\r'), '\r') += c;
  if (!message.charset.empty()) {
    const Charset wanted(message.charset);
    try {
      if (wanted.extendsAscii())
        text = wanted.encode(text), charset = wanted.name();
    } catch (const Error &) {
      // It lacks a character, which UTF-8 keeps.
    }
  }
  curl_mimepart *part = curl_mime_addpart(mime);
  check(curl_mime_data(part, text.data(), text.size()));
  // libcurl leaves out a type that it is given as text/plain, but not such a header.
  const std::string type = cat("Content-Type: text/", message.isHtml ? "html" : "plain", "; charset=", charset);
  check(curl_mime_headers(part, listOf({type}).release(), true));
  check(curl_mime_encoder(part, "quoted-printable"));
}

void addPart(curl_mime *mime, const Part &given) {
  curl_mimepart *part = curl_mime_addpart(mime);
  if (given.path.empty())
    check(curl_mime_data(part, given.bytes.data(), given.bytes.size()));
  else if (curl_mime_filedata(part, given.path.c_str()) != CURLE_OK)
    throw systemError("attach", given.path);
  // From this libcurl chooses the type.
  check(curl_mime_filename(part, given.name.c_str()));
  check(curl_mime_headers(part, listOf(headersOf(given)).release(), true));
  check(curl_mime_encoder(part, "base64"));
}

Mime compose(CURL *handle, const Message &message) {
  Mime whole(curl_mime_init(handle));
  if (message.images.empty()) {
    addBody(whole.get(), message);
  } else {
    Mime related(curl_mime_init(handle));
    addBody(related.get(), message);
    for (const Part &image : message.images)
      addPart(related.get(), image);
    curl_mimepart *part = curl_mime_addpart(whole.get());
    check(curl_mime_subparts(part, related.release()));
    check(curl_mime_type(part, "multipart/related"));
  }
  for (const Part &attachment : message.attachments)
    addPart(whole.get(), attachment);
  return whole;
}

std::string placeOf(const Server &server) {
  const auto isAllowed = [](unsigned char c) { return c >= 0x80 || std::isalnum(c) || Text(".-_:").contains(c); };
  if (server.host.empty() || !std::ranges::all_of(server.host, isAllowed))
    throw Error(quote(server.host), " is not the name of a mail server");
  const int64_t port = server.port ? server.port : server.security == Security::Tls ? 465 : 25;
  return server.host.contains(':') ? cat("[", server.host, "]:", port) : cat(server.host, ":", port);
}

/// Keeps the first reply that is a refusal.
size_t onReply(char *line, size_t, size_t size, std::string *refusal) {
  if (refusal->empty() && size > 0 && (*line == '4' || *line == '5'))
    *refusal = trimmed({line, size});
  return size;
}

} // namespace

void send(const Server &server, const Message &message) {
  const std::string place = placeOf(server);
  std::vector<std::string> addresses;
  for (const auto *mailboxes : {&message.to, &message.cc, &message.bcc})
    for (const Mailbox &mailbox : *mailboxes)
      addresses.push_back(mailbox.address);
  if (addresses.empty())
    throw Error("the mail has no recipient");
  const List recipients = listOf(addresses), headers = listOf(headersOf(message));

  std::string refusal;
  char detail[CURL_ERROR_SIZE] = {};
  const std::unique_ptr<CURL, void (*)(CURL *)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle)
    throw Error("cannot start libcurl");
  const Mime content = compose(handle.get(), message);
  const auto set = [&](CURLoption option, auto value) { web::setOption(handle.get(), option, value); };
  set(CURLOPT_URL, cat(server.security == Security::Tls ? "smtps://" : "smtp://", place).c_str());
  set(CURLOPT_USE_SSL, long{server.security == Security::None ? CURLUSESSL_NONE : CURLUSESSL_ALL});
  set(CURLOPT_NOSIGNAL, 1L);
  web::useProxy(handle.get(), "", 0, {});
  web::trustOnly(handle.get(), server.authorities);
  if (server.login) {
    set(CURLOPT_USERNAME, server.login->user.c_str());
    set(CURLOPT_PASSWORD, server.login->password.c_str());
    // Left to itself, libcurl prefers Kerberos and NTLM, which servers offer to users who do not have them.
    set(CURLOPT_LOGIN_OPTIONS, "AUTH=LOGIN;AUTH=PLAIN;AUTH=CRAM-MD5;AUTH=DIGEST-MD5");
  }
  set(CURLOPT_MAIL_FROM, message.from.address.c_str());
  set(CURLOPT_MAIL_RCPT, recipients.get());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_MIMEPOST, content.get());
  set(CURLOPT_ERRORBUFFER, detail);
  set(CURLOPT_HEADERFUNCTION, onReply);
  set(CURLOPT_HEADERDATA, &refusal);
  if (const CURLcode code = curl_easy_perform(handle.get()))
    throw Error("cannot send the mail to ", quote(join(addresses, " ")), " through ", place, ": ",
                !refusal.empty() ? "the server says " + quote(refusal)
                : *detail        ? detail
                                 : curl_easy_strerror(code),
                code == CURLE_PEER_FAILED_VERIFICATION ? "; to trust another authority, set KTRC_CA_FILE" : "");
}

} // namespace ktrc::rt::mail
