#include "runtime/web/http_request.h"

#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/engine/operator.h"
#include "runtime/functions/markup.h"
#include "runtime/output/java_order.h"
#include "runtime/text/unicode.h"
#include "runtime/web/client.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ktrc::rt::web {
namespace {

void appendEscaped(std::string &out, unsigned char byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  out += {'%', digits[byte >> 4], digits[byte & 15]};
}

/// As Java's URLEncoder, which writes a space as "+".
std::string percentEncoded(std::string_view bytes, std::string_view space) {
  std::string out;
  for (const char c : bytes)
    if (c == ' ')
      out += space;
    else if ((c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || Text("-_.*").find(c) != Text::npos)
      out += c;
    else
      appendEscaped(out, c);
  return out;
}

std::string withParameters(Text url, Text matrix, Text query) {
  url = url.substr(0, url.find('#'));
  const Text path = url.substr(0, url.find('?')), ownQuery = url.substr(path.size());
  const bool lacksRoot = !matrix.empty() && std::ranges::count(path, '/') < 3;
  std::string out = cat(path, lacksRoot ? "/" : "", matrix);
  for (const char c : ownQuery)
    if (c & 0x80)
      appendEscaped(out, c);
    else
      out += c;
  return query.empty() ? out : cat(out, ownQuery.empty() ? "?" : ownQuery == "?" ? "" : "&", query);
}

/// The charset that the header Content-Type names, or else the fallback.
std::string charsetOf(const std::vector<Header> &headers, std::string fallback) {
  const Header *header = findHeader(headers, "Content-Type");
  const std::string type = header && isAscii(header->value) ? asciiLower(header->value) : "";
  for (const Text part : split(type, ';'))
    if (constexpr Text key = "charset="; trimmed(part).starts_with(key))
      fallback = trimmed(part).substr(key.size());
  std::erase(fallback, '"');
  return fallback;
}

ClientOptions clientOptions(const Settings &settings, const Variables &variables, Style style) {
  const auto text = [&](std::string_view key) { return variables.expand(settings[key].text()); };
  const auto timeout = [](std::string_view milliseconds) {
    return std::max<int64_t>(toInteger(milliseconds).value_or(0), 0);
  };
  ClientOptions options = ClientOptions::ofRun(variables);
  options.proxyHost = trimmed(text("proxy_host"));
  options.proxyPort = toInteger(text("proxy_port")).value_or(8080);
  options.connectTimeout = timeout(text("connect_timeout"));
  options.acceptsCompression = style != Style::Rest;
  if (const int64_t own = timeout(text("silence_timeout")))
    options.silenceTimeout = own;
  if (const std::string user = text("user"); !trimmed(user).empty()) {
    const Login login{user, revealed(resolveSecret(settings["password"], variables, "the HTTP password"), variables)};
    if (!options.proxyHost.empty())
      options.proxy = login;
    if (options.proxyHost.empty() || style != Style::Rest)
      options.server = login;
  }
  return options;
}

class HttpRequest final : public Operator {
public:
  explicit HttpRequest(const OperatorSetup &setup)
      : settings_(setup.settings), variables_(setup.site.variables()),
        style_(static_cast<Style>(settings_["style"].integer())), client_(clientOptions(settings_, variables_, style_)),
        bodyCharset_(settings_["body_encoding"].text()) {}

  void consume(const Task &task, size_t, const Batch &batch) override {
    task.awaitTurn();
    if (!url_ && !settings_["url_in_field"].flag())
      url_ = resolveSecret(settings_["url"], variables_, "the URL");
    for (size_t row = 0; row < batch.size(); ++row) {
      const Value *arguments = batch[row];
      const Text url = url_ ? Text(*url_) : arguments[Url].textOrEmpty();
      try {
        call(task, url, arguments, batch.carried(row));
      } catch (const Error &error) {
        const std::string message = cat("the request to ", quote(shownUrl(url)), " failed: ", error.what());
        if (!settings_["rejects"].flag())
          throw Error(message);
        task.output().push({task.text().copy(message), {}, {}, {}, {}, batch.carried(row)});
      }
      // A failure downstream should stop the requests, and bodies should not pile up.
      task.flush();
    }
  }

private:
  enum Argument : uint8_t { Method, Body, Url, FirstPair };

  void call(const Task &task, Text url, const Value *arguments, Value carried) {
    Request request = makeRequest(url, arguments);
    const auto start = std::chrono::steady_clock::now();
    const Response response = client_.send(std::move(request));
    const int64_t time = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
    if (response.status == 401 && style_ != Style::Rest)
      throw Error("the server wants another login (status 401)");
    const Text body = task.text().copy(settings_["reads_body"].flag() ? decodeBody(response) : "");
    task.text().begin();
    if (response.status != 204 || style_ != Style::Post)
      appendHeaders(task.text(), response.headers);
    task.output().push({{}, body, response.status, time, task.text().current(), carried});
  }

  Request makeRequest(Text url, const Value *arguments) const {
    constexpr Text methods[] = {"GET", "HEAD", "DELETE", "OPTIONS", "POST", "PUT", "PATCH"};
    Request request{.method = std::string(arguments[Method].textOrEmpty())};
    if (!std::ranges::contains(methods, request.method))
      throw Error("the method ", quote(request.method), " is none of GET, HEAD, DELETE, OPTIONS, POST, PUT and PATCH");

    std::string matrix;
    std::vector<std::string> query, form;
    const Value *pair = arguments + FirstPair;
    for (const Settings &place : settings_["places"].items()) {
      const Text name = pair[0].textOrEmpty();
      const Value value = pair[1];
      pair += 2;
      switch (static_cast<Place>(place.integer())) {
      case Place::Header:
        request.headers.push_back({std::string(name), headerBytes(name, value.textOrEmpty())});
        break;
      case Place::Query:
        query.push_back(parameter(name, value, utf8_));
        break;
      case Place::Matrix:
        matrix += ";" + parameter(name, value, utf8_);
        break;
      case Place::Form:
        form.push_back(parameter(name, value, bodyCharset_));
        break;
      }
    }
    request.url = withParameters(url, matrix, join(query, "&"));

    if (request.method == "POST" || request.method == "PUT" || request.method == "PATCH") {
      request.body = form.empty() ? bodyBytes(arguments[Body], request) : join(form, "&");
      if (!findHeader(request.headers, "Content-Type"))
        request.headers.push_back({"Content-Type", settings_["content_type"].text()});
    }
    return request;
  }

  /// The Error does not show the value, which may be a token.
  std::string headerBytes(Text name, Text value) const {
    try {
      return latin1_.encode(value);
    } catch (const Error &) {
      throw Error("the value of header ", quote(name), " has a character outside ISO-8859-1");
    }
  }

  std::string parameter(Text name, Value value, const Charset &charset) const {
    const auto encoded = [&](Text text) {
      return percentEncoded(charset.encode(text), style_ == Style::Rest ? "%20" : "+");
    };
    if (value.isNull() && style_ == Style::Rest)
      throw Error("parameter ", quote(name), " is null");
    return value.isNull() ? encoded(name) : cat(encoded(name), "=", encoded(value.text()));
  }

  std::string bodyBytes(Value body, const Request &request) const {
    if (body.isNull() && style_ == Style::Post)
      throw Error("the request entity is null");
    if (settings_["body_is_file"].flag())
      return readFile(localPath(body.text()));
    const Charset charset = style_ == Style::Rest ? Charset(charsetOf(request.headers, "UTF-8")) : bodyCharset_;
    return body.textOrEmpty().empty() ? "" : cat(charset.mark(), charset.encode(body.text()));
  }

  std::string decodeBody(const Response &response) const {
    if (const std::string name = charsetOf(response.headers, settings_["response_encoding"].text()); !name.empty())
      return Charset(name).decode(response.body);
    const Header *type = findHeader(response.headers, "Content-Type");
    const bool isJson = type && equalsIgnoringAsciiCase(trimmed(Text(type->value).substr(0, type->value.find(';'))),
                                                        "application/json");
    return (isJson ? utf8_ : latin1_).decode(response.body);
  }

  /// A JSON object, with an array for a header that is repeated.
  void appendHeaders(TextBuilder &out, const std::vector<Header> &headers) const {
    std::vector<std::string> names;
    std::vector<std::vector<std::string>> values;
    for (const Header &header : headers) {
      const std::string name = latin1_.decode(header.name);
      const auto isSame = [&](Text other) {
        return style_ == Style::Rest ? equalsIgnoringAsciiCase(other, name) : other == name;
      };
      const size_t index = std::ranges::find_if(names, isSame) - names.begin();
      if (index == names.size()) {
        names.push_back(name);
        values.emplace_back();
      }
      values[index].push_back(latin1_.decode(header.value));
    }
    const auto appendString = [&](Text before, Text text) {
      out.append(before);
      out.append('"');
      appendJson(out, text);
      out.append('"');
    };
    out.append('{');
    Text separator;
    for (const size_t index : hashMapOrder(names)) {
      appendString(std::exchange(separator, ","), names[index]);
      const bool isArray = values[index].size() > 1;
      Text before = isArray ? ":[" : ":";
      for (const std::string &value : values[index])
        appendString(std::exchange(before, ","), value);
      out.append(isArray ? "]" : "");
    }
    out.append('}');
  }

  const Settings &settings_;
  const Variables &variables_;
  Style style_;
  Client client_;
  Charset bodyCharset_, utf8_, latin1_{"ISO-8859-1"};
  /// Unless it is in a field.
  std::optional<std::string> url_;
};

} // namespace

KTRC_OPERATOR(http_request, HttpRequest)

} // namespace ktrc::rt::web
