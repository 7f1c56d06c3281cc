// A record that is kept from one row to the next.
#pragma once

#include "runtime/value/function.h"

namespace ktrc::rt {

/// Settings: `cell`, a name. The calls of one map that give the same name share the cell.
struct MemoryCell {
  MemoryCell(const Settings &, const Site &) {}

  std::string record;
  bool isSet = false;
};

namespace fn {

/// Null until something is remembered.
KTRC_FUNCTION inline std::optional<Binary> recall(Frame &frame, MemoryCell &cell) {
  return cell.isSet ? std::optional(Binary{frame.text.copy(cell.record)}) : std::nullopt;
}

KTRC_FUNCTION inline bool remember(Binary record, MemoryCell &cell) {
  cell.record = record.bytes;
  return cell.isSet = true;
}

} // namespace fn
} // namespace ktrc::rt
