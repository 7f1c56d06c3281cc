// Reading the settings that many entries have in common. See rt::ItemEntry and rt::FileEntry.
#pragma once

#include "frontend/job/entry.h"

namespace ktrc::frontend {

/// For a setting that is missing. Such an entry often lies on a branch that is never taken, so it is no compile error.
void failWhenReached(Step &entry, std::string_view message);

/// The texts of `argument0` and so on.
Settings readArguments(const Step &entry);
/// The setting `items`: the texts of these tags, for each of the entry's fields.
Settings readItems(const Step &entry, std::initializer_list<std::string_view> tags);
/// The setting `items`, for one item.
Settings oneItem(const std::vector<std::string> &texts);
/// Adds `success_if` and `limit`.
Settings withSuccessCondition(const Step &entry, std::string_view limitTag, Settings settings);
/// Whether an answer of no counts as an error, as it did before PDI 4.3.
bool countsFailure(const Step &entry);

/// For rt::meetsThreshold, from the tags that Simple evaluation has.
Settings readThreshold(const Step &entry, Xml test);

/// What PDI adds to make a name unique, with the day before the month and a clock of twelve hours.
inline constexpr const char *uniqueNameMask = "yyyyddMM_hhmmssSSS";
/// The mask of a time in a file's name: the custom one, or `_yyyyMMdd` and `_HHmmssSSS` as the flags say.
std::string stampMask(Xml usesCustom, Xml custom, Xml addsDate, Xml addsTime);
/// For rt::FileEntry::stamped. Missing if the mask is empty.
Settings stampOf(const Step &entry, const std::string &mask, bool beforeExtension);

} // namespace ktrc::frontend
