#pragma once

#include "runtime/delimited/text_file.h"
#include "runtime/io/header_check.h"

namespace ktrc::rt {

/// Finds where a delimited file is laid out otherwise than its step says. Any thread may use it.
class LayoutCheck {
public:
  LayoutCheck(const TextFormat &format, const Site &site);

  /// Before the first block is scanned. Another separator, or a header below the lines that are skipped, is an Error.
  void checkTop(const TextFile &file, const BlockWork &first) const;
  /// Once a block is confirmed. Warns, once for the step, of a blank line that has become a row.
  void checkRows(const TextFile &file, BlockWork &work) const;

private:
  const TextFormat &format_;
  const Site &site_;
  const bool isOn_;
  HeaderCheck header_;
  mutable std::atomic_flag warned_;
};

} // namespace ktrc::rt
