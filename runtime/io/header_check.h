// Whether the top of a table is as its step expects. PDI does not look, and reads titles and headers as rows.
#pragma once

#include "runtime/engine/site.h"

#include <atomic>
#include <span>

namespace ktrc::rt {

/// False if the user wants files read as PDI reads them, whatever their layout.
bool checksLayout(const Site &site);
/// The end of each message about a file's layout.
inline constexpr std::string_view layoutCheckHint = " (KTRC_CHECK_LAYOUT=N reads it all the same)";

class HeaderCheck {
public:
  using Cells = std::span<const std::string>;
  /// How far down a header is looked for.
  static constexpr int64_t mostLines = 30;

  HeaderCheck(const Site &site, std::vector<std::string> fields);

  /// Whether the cells name most of the fields, and at least two.
  bool isHeader(Cells cells) const;
  /// Warns, once for the step, if a field is not read from the column that has its name. `columns` gives the one that
  /// each field is read from, and is empty if that is its position.
  void checkOrder(std::string_view place, Cells header, std::span<const uint32_t> columns = {}) const;

private:
  const Site &site_;
  std::vector<std::string> fields_, keys_;
  mutable std::atomic_flag warned_;
};

} // namespace ktrc::rt
