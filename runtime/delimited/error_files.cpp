// `error_files`: the files in which Text file input notes what it has ignored, one for each input file, named
// FOLDER/INPUT.TIME.EXTENSION. Settings: `folder`, `extension`, `encoding`, and `files`, a list in which each required
// line that gives no file is noted. Arguments: the path of an input file, the line of a row, and its number of faults.
#include "runtime/base/files.h"
#include "runtime/io/charset.h"
#include "runtime/io/file_list.h"
#include "runtime/io/output_file.h"

#include <ctime>
#include <map>
#include <unistd.h>

namespace ktrc::rt {
namespace {

class ErrorFiles final : public FileWriter {
public:
  explicit ErrorFiles(const OperatorSetup &setup)
      : FileWriter(setup), settings_(setup.settings), charset_(settings_["encoding"].text()) {
    const std::time_t now = std::time(nullptr);
    std::tm local;
    char stamp[32];
    std::strftime(stamp, sizeof stamp, ".%d%m%Y-%H%M%S", localtime_r(&now, &local));
    const std::string &extension = settings_["extension"].text();
    suffix_ = cat(stamp, extension.empty() ? "" : ".", extension);
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    // PDI counts these lines from 0.
    for (size_t row = 0; row < rows.size(); ++row)
      for (int64_t fault = 0; fault < rows[row][2].integer(); ++fault)
        note(rows[row][0].text(), cat(rows[row][1].integer() - 1));
  }

private:
  void finishFiles() override {
    for (const Settings &request : settings_["files"].items())
      if (!FileList(Settings::list().push(request), site()).problems().empty()) {
        const std::string path = localPath(site().variables().expand(request["name"].text()));
        note(path, access(path.c_str(), F_OK) == 0 ? "This file was not accessible" : "This file does not exist");
      }
  }

  void note(std::string_view input, std::string_view line) {
    const std::string name = baseName(input);
    OutputFile *&file = files_[name];
    if (!file) {
      const std::string folder = site().variables().expandFully(settings_["folder"].text(), "the folder for errors");
      file = &open(cat(localPath(folder), "/", name, suffix_));
      file->write(charset_.mark());
    }
    file->write(charset_.encode(cat(line, "\n")));
  }

  const Settings &settings_;
  const Charset charset_;
  std::string suffix_;
  std::map<std::string, OutputFile *> files_;
};

} // namespace
KTRC_OPERATOR(error_files, ErrorFiles)
} // namespace ktrc::rt
