#include "runtime/job/item_entry.h"

#include "runtime/engine/log.h"
#include "runtime/job/job.h"

namespace ktrc::rt {

ItemEntry::ItemEntry(const OperatorSetup &setup)
    : Entry(setup), condition_(settings["success_if"].text()), limit_(toInteger(expanded("limit")).value_or(10)) {}

void ItemEntry::forEachItem(size_t width, const std::function<void(const Item &)> &action) {
  const auto take = [&](Item item) {
    item.resize(width);
    for (std::string &text : item)
      text = site.variables().expand(text);
    attempt([&] { action(item); });
  };
  if (!settings["from_rows"].flag()) {
    for (const Settings &item : settings["items"].items())
      take(item.texts());
    return;
  }
  forEachRow(previous(), [&](const RowSlice &row) {
    if (const size_t fields = row.table->shape().types.size(); fields < width)
      throw Error("the result rows must have ", width, " fields, but have ", fields);
    Item item;
    for (size_t column = 0; column < width; ++column)
      item.emplace_back(row.table->texts(row.begin)[column].textOrEmpty());
    take(std::move(item));
  });
}

bool ItemEntry::goesOn() const {
  const bool hasGivenUp = errors > 0 && (condition_ == "no_errors" || (condition_ == "few_errors" && errors >= limit_));
  return !hasGivenUp && !job().isStopped();
}

void ItemEntry::attempt(const std::function<void()> &action) {
  try {
    hasSkipped_ = !goesOn();
    if (!hasSkipped_)
      action();
  } catch (const Error &error) {
    ++errors;
    log(site, LogLevel::Error, error.what());
  }
}

void ItemEntry::conclude() const {
  result().errors = errors;
  result().succeeded = condition_ == "enough_done"  ? done >= limit_
                       : condition_ == "few_errors" ? errors <= limit_ && !hasSkipped_
                                                    : errors == 0;
}

void forEachRow(const Result &result, const std::function<void(const RowSlice &)> &action) {
  for (const RowSlice &slice : result.rows)
    for (size_t index = slice.begin; index < slice.end; ++index)
      action(slice.row(index));
}

} // namespace ktrc::rt
