#pragma once

#include "runtime/delimited/text_file.h"

#include <deque>

namespace ktrc::rt {

/// Each row with its number and line, and then the fault if there is one. Blocks are scanned ahead, as threads do.
inline std::string readRows(const TextFormat &format, const std::string &path) {
  std::deque<BlockWork> blocks;
  for (int i = 0; i < 3; ++i)
    blocks.emplace_back(format);
  TextFile file(format, path, blocks[0]);
  file.scan(blocks[0]);
  std::string rows;
  for (size_t claimed = 1, done = 0; done < claimed; ++done) {
    while (claimed - done < blocks.size() && file.claim(blocks[claimed % blocks.size()]))
      file.scan(blocks[claimed++ % blocks.size()]);
    BlockWork &work = blocks[done % blocks.size()];
    file.confirm(work);
    const Cells cells = work.table.cells(work.block, file.columns().positions);
    for (size_t row = 0; row < work.table.size(); ++row) {
      rows += cat(work.rowsBefore + row + 1, "@", work.lineAt(work.table.origin(row)));
      for (size_t field = 0; field < format.fields.size(); ++field) {
        const std::optional<Text> cell = cells.at(row, cells.positions[field]);
        rows += cell ? cat("[", *cell, "]") : "-";
      }
      rows += "\n";
    }
    // The bytes that a message shows after a bad one depend on where the block ends.
    if (const std::optional<TextFault> &fault = work.result.fault)
      return cat(rows, "fault@", work.lineAt(fault->offset), " ", fault->message.substr(0, 13));
  }
  return rows;
}

} // namespace ktrc::rt
