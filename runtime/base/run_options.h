// The command-line options that `ktrc` and every executable share.
#pragma once

#include "runtime/base/variables.h"

namespace ktrc::rt {

class Arguments {
public:
  Arguments(int count, char **words) : words_(words + 1, words + count) {}

  size_t left() const { return words_.size() - next_; }
  bool empty() const { return left() == 0; }
  std::string_view peek() const { return words_[next_]; }
  /// `what` names the missing word in the Error if there is none.
  std::string take(std::string_view what);
  bool takeFlag(std::string_view name);
  /// The value of `NAME VALUE` or `NAME=VALUE`, if that is next.
  std::optional<std::string> takeOption(std::string_view name);
  /// Pan's spellings: a dash or a slash, the name, and the value after `=` or `:`, or with a dash as the next word.
  std::optional<std::string> takePanOption(std::string_view name);
  /// One of Pan's switches, which may also be given Y or N.
  std::optional<bool> takePanFlag(std::string_view name);

private:
  std::vector<std::string_view> words_;
  size_t next_ = 0;
};

struct RunOptions {
  Inputs inputs;
  /// Pan's positional arguments.
  std::vector<std::string> arguments;
  /// 0 for every core that the process may use.
  int threads = 0;
  /// Bytes for sorts, tables and buffers; 0 for a share of what the machine allows.
  size_t memory = 0;
  /// Each tapped step with its file.
  NameValues taps;
  /// A folder that takes the place of the root for every file written, and a file for the run's profile.
  std::string scratch, profile;
  std::string logLevel, logFile;
  bool listsParameters = false, showsVersion = false;

  /// Takes the next argument if it is one of these options.
  bool takeFrom(Arguments &arguments);
  /// Takes the next argument unless it looks like an option, or all that follow `--`.
  bool takePositional(Arguments &words);
};

} // namespace ktrc::rt
