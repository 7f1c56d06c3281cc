#include "frontend/job/job.h"

#include "frontend/db/log_tables.h"
#include "frontend/lowering.h"
#include "frontend/scopes.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

struct Reached {
  Xml xml;
  /// A list of {to, on}, where `on` is "success", "failure", or missing for an unconditional hop.
  Settings next;
};

/// The entries that enabled hops lead to, beginning with the start. An entry may be drawn several times, as numbered
/// copies with hops of their own.
std::vector<Reached> reachedEntries(const Transformation &job) {
  const std::vector<Xml> drawn = job.xml()["entries"].all("entry");
  const auto isAt = [](Xml entry, Xml name, Xml copy) {
    return sameName(entry["name"].text(), name.text()) && entry["nr"].integer(0) == copy.integer(0);
  };
  const auto start =
      std::ranges::find_if(drawn, [](Xml entry) { return entry["type"].is("SPECIAL") && entry["start"].flag(); });
  if (start == drawn.end())
    job.xml()["entries"].fail("the job has no start entry", rt::CannotLoad);

  const std::vector<Xml> hops = job.xml()["hops"].all("hop");
  std::vector<Reached> reached = {{*start}};
  for (size_t from = 0; from < reached.size(); ++from)
    for (Xml hop : hops) {
      if (!hop["enabled"].flag(true) || !isAt(reached[from].xml, hop["from"], hop["from_nr"]))
        continue;
      const auto isTarget = [&](Xml entry) { return isAt(entry, hop["to"], hop["to_nr"]); };
      const auto target = std::ranges::find_if(drawn, isTarget);
      // Spoon can leave behind a hop whose entry was deleted.
      if (target == drawn.end())
        continue;
      const size_t to = std::ranges::find_if(reached, isTarget, &Reached::xml) - reached.begin();
      if (to == reached.size())
        reached.push_back({*target});
      const char *condition = hop["unconditional"].flag() ? "" : hop["evaluation"].flag(true) ? "success" : "failure";
      reached[from].next.push({{"to", to}, {"on", condition}});
    }
  return reached;
}

void lowerAlone(Compilation &compilation, const Transformation &job, Xml entry) {
  compilation.module.kind = ir::Module::Entry;
  compilation.module.name = entry["name"].text();
  Lowering(compilation, job.entry(entry), {}, compilation.module.ops, nullptr).lower();
}

} // namespace

void lowerEntry(Compilation &compilation, const Transformation &job, size_t entry) {
  const std::vector<Reached> entries = reachedEntries(job);
  if (entry >= entries.size())
    throw rt::Error(rt::quote(job.path), " has changed while it runs");
  lowerAlone(compilation, job, entries[entry].xml);
}

void lowerJob(Compilation &compilation, const Transformation &job) {
  ir::Module &module = compilation.module;
  module.kind = ir::Module::Job;
  module.scopes.push_back(std::make_shared<ir::Scope>(job.name, nullptr, topScope(job)));
  const rt::Variables variables(compilation.inputs, nullptr, module.scopes[0]->settings);
  describeLogTables(compilation, job, variables);
  const rt::Inputs atStart{.properties = variables.all()};
  for (const auto &[xml, next] : reachedEntries(job)) {
    const std::unique_ptr<Compilation> part = compilation.beginPart(atStart);
    part->isOffline = true;
    part->lowerWith([&] { lowerAlone(*part, job, xml); });
    compilation.endPart(*part);
    ir::Module &entry = module.parts.emplace_back(std::move(part->module));
    if (part->missingInputs.empty())
      for (ir::Diagnostic &diagnostic : part->diagnostics)
        compilation.report(std::move(diagnostic));
    else
      entry = {ir::Module::Entry, entry.name, entry.link.set("deferred", true), entry.scopes};

    Settings followed;
    for (const Settings &hop : next.items())
      if (hop["on"].isMissing() || !entry.link["unconditional"].flag())
        followed.push(hop);
    entry.link.set("unconditional", false).set("next", followed).set("parallel", xml["parallel"].flag());
    entry.link.set("file", job.path).set("line", xml.position().line);
    if (const int64_t copy = xml["nr"].integer(0))
      entry.link.set("copy", copy);
  }
}

} // namespace ktrc::frontend
