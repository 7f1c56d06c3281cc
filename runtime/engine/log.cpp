#include "runtime/engine/log.h"

#include "runtime/base/files.h"
#include "runtime/base/version.h"

#include <algorithm>
#include <fcntl.h>
#include <unistd.h>

namespace ktrc::rt {

LogLevel parseLogLevel(std::string_view name) {
  constexpr std::string_view names[] = {"Nothing", "Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"};
  for (size_t level = 0; level < std::size(names); ++level)
    if (equalsIgnoringAsciiCase(name, names[level]))
      return static_cast<LogLevel>(level);
  return LogLevel::Basic;
}

std::string localTime(const char *format, time_t time) {
  tm fields{};
  char text[64];
  return {text, strftime(text, sizeof text, format, localtime_r(&time, &fields))};
}

Log::Log(const RunOptions &options)
    : level_(parseLogLevel(options.logLevel)), narrates_(!options.logLevel.empty() || !options.logFile.empty()),
      hasConsole_(true), isPlain_(!narrates_), isTerminal_(isatty(STDERR_FILENO) && level_ >= LogLevel::Minimal) {
  if (!options.logFile.empty())
    openFile(localPath(options.logFile), true);
}

void Log::openFile(const std::string &path, bool appends) {
  file_ =
      OwnedDescriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (appends ? 0 : O_TRUNC), 0666));
  if (!file_)
    throw systemError("open the log file", path);
  path_ = path;
  narrates_ = true;
}

std::string Log::text() const {
  const std::lock_guard lock(mutex_);
  return text_;
}

static std::string prefixed(std::string_view message, std::string_view prefix, std::string_view firstOnly) {
  if (message.ends_with('\n'))
    message.remove_suffix(1);
  std::string lines;
  lines.reserve((std::ranges::count(message, '\n') + 1) * prefix.size() + firstOnly.size() + message.size() + 1);
  for (size_t start = 0, end = 0; start <= message.size(); start = end + 1) {
    end = std::min(message.find('\n', start), message.size());
    lines.append(prefix).append(std::exchange(firstOnly, "")).append(message, start, end - start).push_back('\n');
  }
  return lines;
}

void Log::write(Kind kind, LogLevel level, std::string_view subject, std::string_view message) {
  if (kind == Narration ? !narrates(level) : !shows(level))
    return;
  const std::string lines =
      !narrates_ ? ""
                 : prefixed(message, cat(localTime("%Y/%m/%d %H:%M:%S", time(nullptr)), " - ", subject, " - "),
                            level == LogLevel::Error ? cat("ERROR (version ", version, ", build ktrc) : ") : "");
  for (Log *log = this; log; log = log->outer_) {
    const std::lock_guard lock(log->mutex_);
    if (log->file_)
      writeAll(log->file_.get(), lines, log->path_);
    if (constexpr size_t mostKept = size_t{1} << 20; log->keepsText_ && (log->text_ += lines).size() > 2 * mostKept)
      log->text_.erase(0, log->text_.find('\n', log->text_.size() - mostKept) + 1);
    if (!log->hasConsole_)
      continue;
    if (!log->isPlain_)
      log->writeConsole(Message, level, lines);
    else if (kind != Narration)
      log->writeConsole(kind, level, prefixed(message, kind == Message ? cat(subject, " - ") : "", ""));
  }
}

static constexpr std::string_view clearLine = "\r\033[K";

void Log::writeConsole(Kind kind, LogLevel level, std::string_view lines) {
  if (std::exchange(hasProgress_, false))
    std::fputs(clearLine.data(), stderr);
  // If standard error is closed, there is nowhere left to say so.
  if (kind == Diagnostic || level == LogLevel::Error)
    std::fwrite(lines.data(), 1, lines.size(), stderr);
  else
    writeAll(STDOUT_FILENO, lines, "/dev/stdout");
}

void Log::showProgress(std::string_view line) {
  if (outer_)
    return outer_->showProgress(line);
  const std::lock_guard lock(mutex_);
  // Without wrapping, a line that is too long for the terminal can still be replaced.
  if (std::exchange(hasProgress_, !line.empty()) || !line.empty())
    std::fputs(cat(clearLine, "\033[?7l", line, "\033[?7h").c_str(), stderr);
}

void log(const Site &site, LogLevel level, std::string_view message) {
  site.context().log.write(Log::Message, level, site.subject(), message);
}

} // namespace ktrc::rt
