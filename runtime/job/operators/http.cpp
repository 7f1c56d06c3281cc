// The entries that use HTTP.
#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/file_entry.h"
#include "runtime/web/client.h"

namespace ktrc::rt {
namespace {

web::Response send(web::Client &client, const web::Request &request) {
  try {
    return client.send(request);
  } catch (const Error &error) {
    throw Error("the request to ", quote(web::shownUrl(request.url)), " failed: ", error.what());
  }
}

Error refusal(const web::Request &request, const web::Response &response) {
  return Error("the server answers the request to ", quote(web::shownUrl(request.url)), " with status ",
               response.status);
}

std::string hostOf(std::string_view url) {
  const std::string shown = web::shownUrl(url);
  const size_t start = !shown.contains("://") ? 0 : shown.find("://") + 3;
  return shown.substr(start, shown.find_first_of(":/", start) - start);
}

/// `http_to_file`: gets `url`, or posts the file `upload` to it, and saves the answer as `target`. With `fields`, those
/// three come from each result row. Other settings: `headers`, `user`, `password`, `proxy_host`, `proxy_port`,
/// `direct_hosts`, `stamp`, `extension` and `appends`.
class HttpToFile : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    const Settings &fields = settings["fields"];
    if (fields.isMissing())
      return fetch(resolveSecret(settings["url"], site.variables(), "the URL"), expanded("upload"), expanded("target"));
    result().succeeded = previous().rowCount() > 0;
    forEachRow(previous(), [&](const RowSlice &row) {
      const auto text = [&](std::string_view key) {
        return site.variables().expand(row.text(fields[key].text()).value_or(""));
      };
      fetch(text("url"), row.table->shape().find(fields["upload"].text()) ? text("upload") : "", text("target"));
    });
  }

private:
  void fetch(const std::string &url, const std::string &upload, const std::string &name) const {
    std::string path = stamped(targetOf(name), settings["stamp"]);
    if (const std::string extension = expanded("extension"); !extension.empty())
      path += "." + extension;
    const OwnedDescriptor inPlace = openInPlace(path);
    std::optional<StagedFile> staged;
    if (!inPlace)
      staged.emplace(followLinks(path));
    uint64_t size = 0;
    web::Request request = makeRequest(url, upload);
    request.takeBody = [&](std::string_view bytes) {
      staged ? staged->writeAt(size, bytes) : writeAll(inPlace.get(), bytes, path);
      size += bytes.size();
    };
    web::Client client(clientOptions(url));
    if (const web::Response response = send(client, request); response.status != 200)
      throw refusal(request, response);
    if (staged)
      settings["appends"].flag() ? staged->appendToTarget(0, size) : staged->renameTo(followLinks(path));
    noteFile(path);
  }

  web::Request makeRequest(const std::string &url, const std::string &upload) const {
    web::Request request{.method = upload.empty() ? "GET" : "POST", .url = url};
    for (const Settings &header : settings["headers"].items())
      request.headers.push_back({site.variables().expand(header["name"].text()),
                                 header["secret"].isMissing()
                                     ? site.variables().expand(header["value"].text())
                                     : resolveSecret(header["secret"], site.variables(), "a header")});
    if (!upload.empty()) {
      request.body = readFile(pathOf(upload));
      if (!web::findHeader(request.headers, "Content-Type"))
        request.headers.push_back({"Content-Type", "application/x-www-form-urlencoded"});
    }
    return request;
  }

  web::ClientOptions clientOptions(const std::string &url) const {
    const Variables &variables = site.variables();
    web::ClientOptions options = web::ClientOptions::ofRun(variables);
    options.acceptsCompression = true;
    if (const std::string user = expanded("user"); !user.empty())
      options.server = {user, revealed(resolveSecret(settings["password"], variables, "the HTTP password"), variables)};
    if (isWanted(hostOf(url), "", expanded("direct_hosts"))) {
      options.proxyHost = trimmed(expanded("proxy_host"));
      options.proxyPort = toInteger(expanded("proxy_port")).value_or(8080);
      options.proxy = options.server;
    }
    return options;
  }
};

/// `probe_url`: fails unless `url` can be read. Settings: `connect_timeout` and `silence_timeout`.
class ProbeUrl : public Entry {
public:
  using Entry::Entry;

  void run() override {
    const auto timeout = [&](std::string_view key) {
      return std::max<int64_t>(toInteger(expanded(key)).value_or(0), 0);
    };
    web::ClientOptions options = web::ClientOptions::ofRun(site.variables());
    options.connectTimeout = timeout("connect_timeout");
    if (const int64_t own = timeout("silence_timeout"))
      options.silenceTimeout = own;
    web::Client client(options);
    const web::Request request{.method = "GET",
                               .url = resolveSecret(settings["url"], site.variables(), "the URL"),
                               .takeBody = [](std::string_view) {}};
    if (const web::Response response = send(client, request); response.status >= 400)
      throw refusal(request, response);
  }
};

} // namespace
KTRC_OPERATOR(http_to_file, HttpToFile)
KTRC_OPERATOR(probe_url, ProbeUrl)
} // namespace ktrc::rt
