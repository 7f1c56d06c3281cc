// A run's log. With `-level` or `-logfile` it has PDI's form. Otherwise the console is plain: it shows only what the
// file itself logs, and the warnings and errors.
#pragma once

#include "runtime/engine/site.h"
#include "runtime/io/staged_file.h"

#include <mutex>

namespace ktrc::rt {

/// PDI's levels. A log at one of them holds the lines of that level and of those before it.
enum class LogLevel : uint8_t { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

/// As in PDI, an unknown name stands for Basic.
LogLevel parseLogLevel(std::string_view name);
/// The local time, under a format of strftime.
std::string localTime(const char *format, time_t time);

class Log {
public:
  enum Kind : uint8_t {
    /// What a step or an entry was set to say.
    Message,
    /// What starts and what ends.
    Narration,
    /// A warning or an error, which names its own place.
    Diagnostic,
  };

  /// The log of the process.
  explicit Log(const RunOptions &options);
  /// That of one run. Its lines also go to `outer`, whatever that one's level.
  explicit Log(Log *outer) : outer_(outer), level_(outer->level_), narrates_(outer->narrates_) {}

  void setLevel(LogLevel level) { level_ = level; }
  void openFile(const std::string &path, bool appends);
  void leaveConsole() { hasConsole_ = false; }
  /// Keeps the last lines for `text`.
  void keepText() { keepsText_ = narrates_ = true; }
  std::string text() const;

  bool shows(LogLevel level) const { return level != LogLevel::Nothing && level <= level_; }
  /// Whether it is worth composing a Narration.
  bool narrates(LogLevel level) const { return narrates_ && shows(level); }
  /// The subject is a step, an entry, a transformation or a job.
  void write(Kind kind, LogLevel level, std::string_view subject, std::string_view message);

  /// Whether standard error is a terminal, on which one line may be rewritten. Any other line, or "", removes it.
  bool showsProgress() const { return outer_ ? outer_->showsProgress() : isTerminal_; }
  void showProgress(std::string_view line);

private:
  void writeConsole(Kind kind, LogLevel level, std::string_view lines);

  Log *const outer_ = nullptr;
  LogLevel level_;
  bool narrates_, hasConsole_ = false, isPlain_ = false, keepsText_ = false, isTerminal_ = false, hasProgress_ = false;
  OwnedDescriptor file_;
  std::string path_, text_;
  mutable std::mutex mutex_;
};

/// Writes a Message under the name of the step or entry.
void log(const Site &site, LogLevel level, std::string_view message);

} // namespace ktrc::rt
