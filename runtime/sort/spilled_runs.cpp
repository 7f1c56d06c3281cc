#include "runtime/sort/spilled_runs.h"

namespace ktrc::rt::sort {

static const Record *recordAt(const char *bytes) { return reinterpret_cast<const Record *>(bytes); }

void SpilledRuns::writePage(Text records, size_t run) {
  const SpillFile::Extent extent = file_.append(records);
  const std::lock_guard lock(mutex_);
  pages_.push_back({keys_.copy(recordAt(records.data())->key(true)), extent, run});
}

void SpilledRuns::write(std::span<const Entry> run, size_t bytes) {
  // Reading holds a few pages of every run, and the first key of every page.
  const size_t pageSize = std::clamp<size_t>(bytes / 2048, 4 << 10, 64 << 10), number = runs_++;
  std::string page;
  forEachRecord(run, [&](const Record &record) {
    if (page.size() >= pageSize) {
      writePage(page, number);
      page.clear();
    }
    page += record.bytes();
  });
  if (!page.empty())
    writePage(page, number);
}

void SpilledRuns::endWriting() {
  std::ranges::sort(pages_, {}, &Page::firstKey);
  openPages_.resize(runs_);
}

bool SpilledRuns::nextInterval(Interval &interval) {
  if (nextPage_ == pages_.size())
    return false;
  // A page that spans two intervals is read for both, so each should have several pages of its own for each run.
  const size_t end = std::min(nextPage_ + std::max<size_t>(3 * runs_, 16), pages_.size());
  interval = {pages_[nextPage_].firstKey, end < pages_.size() ? pages_[end].firstKey : Text(), openPages_};
  for (; nextPage_ < end; ++nextPage_) {
    const Page &page = pages_[nextPage_];
    interval.pages.push_back(openPages_[page.run] = page.extent);
  }
  return true;
}

Unsorted SpilledRuns::read(const Interval &interval, Buffer &bytes) const {
  size_t size = 0;
  for (const SpillFile::Extent &page : interval.pages)
    size += page.size;
  if (bytes.size() < size)
    bytes = Buffer(budget_, size + size / 4);

  Unsorted records{.byPosition = true};
  char *out = bytes.data();
  for (const SpillFile::Extent &page : interval.pages) {
    file_.read(page, out);
    const Record *record = recordAt(out), *end = recordAt(out += page.size);
    while (record != end && record->key(true) < interval.low)
      record = record->next();
    Segment &segment = records.segments.emplace_back(record, 0);
    for (; record != end && (interval.high.empty() || record->key(true) < interval.high); record = record->next()) {
      records.variation.add(record->key(true));
      ++segment.count;
    }
  }
  return records;
}

} // namespace ktrc::rt::sort
