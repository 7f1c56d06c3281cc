// `download`: the document at a URL, which is its argument or else the setting `url`. Results: the document's text, and
// its description as a file. Settings: `is_xml`, `encoding` and `skips_empty`.
#include "runtime/base/secrets.h"
#include "runtime/engine/operator.h"
#include "runtime/functions/file_facts.h"
#include "runtime/io/input_file.h"
#include "runtime/web/client.h"
#include "runtime/xml/parser/input.h"

namespace ktrc::rt::web {
namespace {

ClientOptions optionsFor(const Variables &variables) {
  ClientOptions options = ClientOptions::ofRun(variables);
  options.acceptsCompression = true;
  return options;
}

class Download final : public Operator {
public:
  explicit Download(const OperatorSetup &setup)
      : settings_(setup.settings), variables_(setup.site.variables()), client_(optionsFor(variables_)),
        encoding_(variables_.expand(settings_["encoding"].text())) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::string url = settings_["url"].isMissing() ? variables_.expand(rows[row][0].textOrEmpty())
                                                           : resolveSecret(settings_["url"], variables_, "the URL");
      if (url.empty())
        throw Error("the source field holds no URL");
      try {
        give(task, url, rows.carried(row));
      } catch (const Error &error) {
        throw Error("cannot read ", quote(shownUrl(url)), ": ", error.what());
      }
      // Documents should not pile up.
      task.flush();
    }
  }

private:
  void give(const Task &task, const std::string &url, Value carried) {
    const std::string bytes = fetch(url);
    if (bytes.empty() && settings_["skips_empty"].flag())
      return;
    if (bytes.empty())
      throw Error("the document is empty");
    const Text text = decode(bytes, task.text());
    const FileFacts facts{.size = static_cast<int64_t>(bytes.size())};
    const std::string file = cat(Text(reinterpret_cast<const char *>(&facts), sizeof facts), shownUrl(url));
    task.output().push({text, Binary{task.text().copy(file)}, carried});
  }

  std::string fetch(const std::string &url) {
    const std::string scheme = asciiLower(Text(url).substr(0, url.find(':')));
    if (scheme == "file" || scheme == "zip" || scheme == "gz")
      return InputFile(url).readAll();
    Response response = client_.send({.method = "GET", .url = url, .headers = {{"Accept", "*/*"}}});
    if (response.status / 100 != 2)
      throw Error("the server answers with status ", response.status);
    return std::move(response.body);
  }

  /// As a file would be: the header Content-Type does not count.
  Text decode(Text bytes, TextBuilder &arena) {
    if (settings_["is_xml"].flag())
      bytes = decoder_.decode(xml::copyPadded(arena, bytes), arena, encoding_);
    const std::optional<ByteOrderMark> mark = findByteOrderMark(bytes);
    return arena.copy(Charset(mark ? mark->charset : "UTF-8").decode(bytes.substr(mark ? mark->bytes.size() : 0)));
  }

  const Settings &settings_;
  const Variables &variables_;
  Client client_;
  const std::string encoding_;
  xml::DocumentDecoder decoder_;
};

} // namespace

KTRC_OPERATOR(download, Download)

} // namespace ktrc::rt::web
