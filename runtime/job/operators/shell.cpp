// `shell`: runs the `script`, or the one in `file`, in `folder`. It gets the `arguments`, or with `row_arguments` the
// fields of the result rows, and with `per_row` runs once for each row. What it writes is logged, and also goes to
// `log`, if that is set: {name, stamp, extension, appends, level}.
#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/engine/log.h"
#include "runtime/io/input_file.h"
#include "runtime/io/process.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/file_entry.h"
#include "runtime/job/job.h"
#include "runtime/job/script_text.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace ktrc::rt {
namespace {

/// Only its owner can read it, as variables may have put passwords into it.
class TemporaryScript {
public:
  TemporaryScript(const std::string &folder, std::string_view text)
      : path(absolutePath(folder + "/ktrc-shell-XXXXXX")) {
    const OwnedDescriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file)
      throw systemError("create a file in", folder);
    try {
      writeAll(file.get(), text, path);
    } catch (const Error &) {
      unlink(path.c_str());
      throw;
    }
  }
  TemporaryScript(const TemporaryScript &) = delete;
  ~TemporaryScript() { unlink(path.c_str()); }

  std::string path;
};

/// What the kernel would run a script with. Naming it spares the script the need to be executable.
std::vector<std::string> interpreterOf(std::string_view script) {
  if (!script.starts_with("#!"))
    return {"/bin/sh"};
  const std::string_view line = trimmed(script.substr(0, script.find('\n')).substr(2));
  const size_t space = line.find_first_of(" \t");
  if (space == line.npos)
    return {std::string(line)};
  return {std::string(line.substr(0, space)), std::string(trimmed(line.substr(space)))};
}

class Shell : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    Command command{.words = prepareScript(), .environment = environment()};
    if (const std::string folder = expanded("folder"); !trimmed(folder).empty())
      command.folder = pathOf(folder);
    openLog();
    const bool takesRows = settings["row_arguments"].flag();
    if (!takesRows)
      for (const std::string &argument : settings["arguments"].texts())
        command.words.push_back(expandWithSecrets(argument));
    const auto addFields = [&](Command &to, const RowSlice &row) {
      for (size_t column = 0; takesRows && column < row.table->shape().types.size(); ++column)
        to.words.emplace_back(row.table->texts(row.begin)[column].textOrEmpty());
    };
    if (!settings["per_row"].flag()) {
      forEachRow(previous(), [&](const RowSlice &row) { addFields(command, row); });
      return execute(command);
    }
    forEachRow(previous(), [&](const RowSlice &row) {
      Command one = command;
      addFields(one, row);
      if (!job().isStopped())
        execute(one);
    });
  }

private:
  /// A stored password's variable holds only the name under which it was handed over.
  std::string expandWithSecrets(std::string_view text) const {
    std::string result = site.variables().expand(text);
    for (size_t at = 0; (at = result.find("${KTRC_PASSWORD_", at)) != result.npos;) {
      const std::string name = result.substr(at + 2, result.find('}', at) - at - 2);
      const std::string secret = resolveSecret({{"secret", name}}, site.variables(), "a password in the script");
      result.replace(at, name.size() + 3, secret);
      at += secret.size();
    }
    return result;
  }

  /// The words that run it.
  std::vector<std::string> prepareScript() {
    std::string path, text;
    if (settings["file"].isMissing()) {
      text = expandWithSecrets(settings["script"].text());
    } else {
      path = pathOf(expanded("file"));
      InputFile file(path);
      text.resize(4);
      text.resize(file.read(text.data(), text.size()));
      if (text == "\177ELF")
        return {path};
      text += file.readAll();
    }
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    const std::string clean = withUnixLines(std::string_view(text).substr(text.starts_with(mark) ? mark.size() : 0));
    if (clean.starts_with("\xFF\xFE") || clean.starts_with("\xFE\xFF"))
      throw Error("the script ", quote(path), " is saved as UTF-16, which no shell reads");
    if (path.empty() || clean != text)
      path = copy_.emplace(site.variables().get("java.io.tmpdir").value_or("/tmp"), clean).path;
    std::vector<std::string> words = interpreterOf(clean);
    words.push_back(path);
    return words;
  }

  NameValues environment() const {
    // The kernel refuses to start a program that is given a longer one.
    constexpr size_t longest = (128 << 10) - 2;
    NameValues values = inheritedEnvironment();
    const std::string ignored =
        cat(",", site.variables().get("SHELL_STEP_ENVIRONMENT_VARIABLES_TO_IGNORE").value_or(""), ",");
    for (const auto &[name, value] : site.variables().all()) {
      const bool isSecret = name.starts_with("KTRC_") || value.contains("${KTRC_");
      const bool fits = !name.contains('=') && name.size() + value.size() <= longest;
      if (!isSecret && fits && !ignored.contains(cat(",", name, ",")))
        values[name] = value;
    }
    return values;
  }

  void openLog() {
    const Settings &file = settings["log"];
    if (file.isMissing())
      return;
    logPath_ = stamped(targetOf(site.variables().expand(file["name"].text())), file["stamp"]);
    if (const std::string extension = site.variables().expand(file["extension"].text()); !extension.empty())
      logPath_ += "." + extension;
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (file["appends"].flag() ? 0 : O_TRUNC);
    if (!(log_ = OwnedDescriptor(open(logPath_.c_str(), flags, 0666))))
      throw systemError("write", logPath_);
    noteFile(logPath_, "LOG");
  }

  void logLine(Channel channel, std::string_view line) const {
    const LogLevel level = channel == Channel::Output ? LogLevel::Basic : LogLevel::Error;
    const std::string message = cat(channel == Channel::Output ? "(stdout) " : "(stderr) ", line);
    log(site, level, message);
    if (log_ && static_cast<int64_t>(level) <= settings["log"]["level"].integer())
      writeAll(log_.get(), cat(site.step(), " - ", message, "\n"), logPath_);
  }

  void execute(const Command &command) {
    constexpr size_t longestLine = 1 << 20;
    std::map<Channel, std::string> unfinished;
    const int status = runProcess(command, [&](Channel channel, std::string_view bytes) {
      std::string &line = unfinished[channel];
      for (const char byte : bytes) {
        if (byte == '\n' || line.size() == longestLine)
          logLine(channel, std::exchange(line, ""));
        if (byte != '\n')
          line += byte;
      }
    });
    for (const auto &[channel, line] : unfinished)
      if (!line.empty())
        logLine(channel, line);
    result().exitStatus = status;
    if (status != 0)
      throw Error("the script ends with status ", status);
  }

  std::optional<TemporaryScript> copy_;
  std::string logPath_;
  OwnedDescriptor log_;
};

} // namespace
KTRC_OPERATOR(shell, Shell)
} // namespace ktrc::rt
