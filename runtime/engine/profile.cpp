#include "runtime/engine/profile.h"

#include <ctime>
#include <utility>

namespace ktrc::rt {

Profile::Profile(const Plan &plan, int threads, bool isOn) : plan_(plan) {
  // The slot after `waiting` takes the time between nodes, which is not reported.
  const size_t idle = waiting() + 1;
  if (isOn)
    threads_.assign(threads, {std::vector<Tally>(idle + 1), idle});
}

void Profile::countRows(int thread, size_t node, size_t rows) {
  if (!threads_.empty())
    threads_[thread].nodes[node].rows += static_cast<int64_t>(rows);
}

size_t Profile::switchTo(int number, size_t node) {
  if (threads_.empty())
    return node;
  Thread &thread = threads_[number];
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const int64_t now = clock.tv_sec * 1'000'000'000 + clock.tv_nsec;
  thread.nodes[thread.current].nanoseconds += now - std::exchange(thread.since, now);
  return std::exchange(thread.current, node);
}

Settings Profile::report(const std::deque<Site> &sites) const {
  const std::vector<Settings> &nodes = plan_.description["nodes"].items();
  Settings entries;
  for (size_t node = 0; node <= waiting(); ++node) {
    Tally total;
    for (const Thread &thread : threads_) {
      total.rows += thread.nodes[node].rows;
      total.nanoseconds += thread.nodes[node].nanoseconds;
    }
    const Settings &about = node < waiting() ? nodes[node] : Settings{{"operator", "waiting"}};
    entries.push({{"operator", about["operator"]},
                  {"steps", about["steps"]},
                  {"rows", total.rows},
                  {"nanoseconds", total.nanoseconds}});
  }
  for (const Site &site : sites) {
    Settings entry{{"step", site.path()}};
    for (const auto &[name, counter] : LineCounts::counters)
      if (site.lines().*counter > 0)
        entry.set(name, site.lines().*counter);
    entries.push(std::move(entry));
  }
  return entries;
}

} // namespace ktrc::rt
