// A compound file is a small FAT file system: sectors, chained by a table, with a directory of streams.
#include "runtime/spreadsheet/biff.h"

#include <algorithm>

namespace ktrc::rt::spreadsheet {
namespace {

using Bytes = std::string_view;

constexpr uint32_t indexSector = -4U, tableSector = -3U, endOfChain = -2U, none = -1U;
constexpr size_t headerSize = 512, entrySize = 128, smallSectorSize = 64, smallestLargeStream = 4096;
/// The header lists the first sectors of the table. Index sectors list the rest.
constexpr size_t indexInHeader = 76, listedInHeader = 109;
enum HeaderField : size_t { SectorShift = 30, TableSize = 44, Directory = 48, SmallTable = 60, FirstIndex = 68 };
enum EntryField : size_t { NameSize = 64, Left = 68, Right = 72, Child = 76, Start = 116, Size = 120 };

Error damaged() { return Error("it is damaged or cut short"); }

struct Sectors {
  /// The last sector of a file may be short.
  Bytes operator[](size_t sector) const {
    if (sector * size >= bytes.size())
      throw damaged();
    return bytes.substr(sector * size, size);
  }

  std::string chain(uint32_t sector, size_t wanted = SIZE_MAX) const {
    std::string joined;
    for (; sector < indexSector && joined.size() < wanted; sector = load<uint32_t>(table, size_t{4} * sector))
      if ((joined += (*this)[sector]).size() > bytes.size())
        throw damaged();
    if (wanted != SIZE_MAX)
      joined.resize(slice(joined, 0, wanted).size());
    return joined;
  }

  Bytes bytes;
  size_t size;
  std::string table;
};

Sectors readSectors(Bytes file) {
  const size_t shift = load<uint16_t>(file, SectorShift);
  if ((shift != 9 && shift != 12) || file.size() >> shift == 0)
    throw damaged();
  Sectors sectors{file.substr(size_t{1} << shift), size_t{1} << shift};
  const size_t count = load<uint32_t>(file, TableSize);
  if (count > file.size() >> shift)
    throw damaged();
  std::string index(file.substr(indexInHeader, 4 * listedInHeader));
  for (auto next = load<uint32_t>(file, FirstIndex); index.size() < 4 * count;) {
    index += slice(sectors[next], 0, sectors.size - 4);
    next = load<uint32_t>(sectors[next], sectors.size - 4);
  }
  for (size_t i = 0; i < count; ++i)
    sectors.table += sectors[load<uint32_t>(index, 4 * i)];
  return sectors;
}

/// Looks only among the root's own streams, since an embedded object may have a workbook too. Empty if there is none.
Bytes findEntry(Bytes directory, Bytes wanted) {
  std::vector<uint32_t> pending{load<uint32_t>(directory, Child)};
  for (size_t next = 0; next < pending.size() && next < directory.size(); ++next) {
    if (pending[next] == none)
      continue;
    const Bytes entry = slice(directory, pending[next] * entrySize, entrySize);
    std::string name;
    for (size_t at = 0; at < NameSize && entry[at]; at += 2)
      name += entry[at];
    if (equalsIgnoringAsciiCase(name, wanted))
      return entry;
    pending.insert(pending.end(), {load<uint32_t>(entry, Left), load<uint32_t>(entry, Right)});
  }
  return {};
}

void storeEntry(std::string &out, Bytes name, uint8_t kind, uint32_t child, uint32_t start, uint64_t size) {
  constexpr uint8_t black = 1;
  const size_t origin = out.size();
  for (const char c : name)
    store(out, c, '\0');
  out.resize(origin + NameSize);
  store(out, static_cast<uint16_t>(name.empty() ? 0 : 2 * name.size() + 2), kind, black, none, none, child);
  out.resize(origin + Start);
  store(out, start, size);
}

} // namespace

Bytes slice(Bytes bytes, size_t offset, size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw damaged();
  return bytes.substr(offset, size);
}

std::string workbookStream(Bytes file) {
  const Sectors sectors = readSectors(file);
  const std::string directory = sectors.chain(load<uint32_t>(file, Directory));
  Bytes entry = findEntry(directory, "Workbook");
  if (entry.empty())
    entry = findEntry(directory, "Book");
  if (entry.empty())
    throw Error(findEntry(directory, "EncryptedPackage").empty() ? "it holds no workbook" : "it is encrypted");
  const auto start = load<uint32_t>(entry, Start), size = load<uint32_t>(entry, Size);
  if (size >= smallestLargeStream)
    return sectors.chain(start, size);
  const std::string small = sectors.chain(load<uint32_t>(directory, Start));
  return Sectors{small, smallSectorSize, sectors.chain(load<uint32_t>(file, SmallTable))}.chain(start, size);
}

Envelope envelopeFor(size_t streamSize) {
  constexpr uint32_t sectorSize = 512, perSector = sectorSize / 4;
  if (streamSize > INT32_MAX)
    throw Error("an xls file cannot hold more than 2 GB");
  const size_t size = std::max(streamSize, smallestLargeStream);
  // The stream, then one sector of directory, the table, and its index.
  const uint32_t directory = (size + sectorSize - 1) / sectorSize, firstTable = directory + 1;
  uint32_t tables = 0, indexes = 0;
  while (tables * perSector < firstTable + tables + indexes)
    indexes += ++tables > listedInHeader + size_t{indexes} * (perSector - 1);
  const uint32_t firstIndex = firstTable + tables;
  const auto listed = [&](uint32_t i) { return i < tables ? firstTable + i : none; };

  std::string head(compoundFileMark), tail(size_t{directory} * sectorSize - streamSize, 0);
  head.resize(24);
  store<uint16_t, uint16_t, uint16_t, uint16_t, uint16_t>(head, 0x3E, 3, 0xFFFE, 9, 6);
  head.resize(TableSize);
  store(head, tables, directory, 0U, uint32_t{smallestLargeStream}, endOfChain, 0U, indexes ? firstIndex : endOfChain,
        indexes);
  uint32_t table = 0;
  while (head.size() < headerSize)
    store(head, listed(table++));

  constexpr uint8_t unused = 0, stream = 2, root = 5;
  storeEntry(tail, "Root Entry", root, 1, endOfChain, 0);
  storeEntry(tail, "Workbook", stream, none, 0, size);
  storeEntry(tail, "", unused, none, 0, 0);
  storeEntry(tail, "", unused, none, 0, 0);
  for (uint32_t next = 1; next <= tables * perSector; ++next)
    store(tail, next < directory               ? next
                : next <= firstTable           ? endOfChain
                : next <= firstIndex           ? tableSector
                : next <= firstIndex + indexes ? indexSector
                                               : none);
  for (uint32_t index = 1; index <= indexes; ++index) {
    for (uint32_t i = 1; i < perSector; ++i)
      store(tail, listed(table++));
    store(tail, index < indexes ? firstIndex + index : endOfChain);
  }
  return {head, tail};
}

} // namespace ktrc::rt::spreadsheet
