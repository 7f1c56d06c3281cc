// The English names that Java 8 gives to time zones. The zone files have only numbers for many of them.
#pragma once

#include "runtime/value/value.h"

#include <span>
#include <string>

namespace ktrc::rt {

struct ZoneNames {
  /// For standard time, then for daylight saving time.
  Text abbreviations[2], fullNames[2];
  /// Separated by spaces. The first is an id, and is the zone that a name in a text means. The others are ids without
  /// their folders, except where that would be ambiguous.
  Text zones;

  Text principalZone() const { return zones.substr(0, zones.find(' ')); }
};

/// In the order in which Java tries them on a text.
std::span<const ZoneNames> allZoneNames();
/// Null if the zone is known by its offset alone.
const ZoneNames *findZoneNames(Text id);
/// Such as "GMT+05:30".
std::string offsetZoneId(int32_t milliseconds);

} // namespace ktrc::rt
