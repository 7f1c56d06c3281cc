#include "frontend/job/callees.h"

#include "frontend/step_observer.h"
#include "runtime/base/missing_input.h"
#include "runtime/job/callee.h"
#include "runtime/job/job.h"

#include <algorithm>
#include <deque>
#include <set>

namespace ktrc::frontend {

using rt::Settings;

static void forEachOp(const std::vector<ir::Op> &ops, const std::function<void(const ir::Op &)> &visit) {
  for (const ir::Op &op : ops) {
    visit(op);
    forEachOp(op.body, visit);
  }
}

bool runsFiles(const ir::Module &module) {
  bool found = module.kind == ir::Module::Job;
  forEachOp(module.ops, [&](const ir::Op &op) { found = found || !op.settings["call"].isMissing(); });
  return found;
}

std::optional<Settings> resultColumnsOf(const ir::Module &module) {
  std::optional<Settings> columns;
  for (const ir::Op &op : module.ops)
    if (op.name == "rows_to_result" && (!columns || columns->isMissing()))
      columns = op.settings["columns"];
  return columns;
}

bool isMissingInput(const ir::Diagnostic &diagnostic, const Compilation &compilation) {
  return std::ranges::any_of(compilation.missingInputs,
                             [&](const std::string &message) { return diagnostic.message.ends_with(message); });
}

namespace {

/// The columns of the result rows, if they are known.
using Columns = std::optional<Settings>;

/// Whether it would still fail if ktrc lacked nothing, and all had come from outside.
bool isAtFault(const Compilation &part) {
  return std::ranges::any_of(part.diagnostics, [&](const ir::Diagnostic &diagnostic) {
    return diagnostic.severity == ir::Diagnostic::Error && diagnostic.code != rt::StepUnavailable &&
           !isMissingInput(diagnostic, part);
  });
}

/// Takes every hop, whatever its condition, so some of the states that it meets will never arise. A call is therefore
/// at fault only if it compiles in none of them.
class Gatherer {
public:
  explicit Gatherer(Compilation &root) : root_(root), embeds_(root.callees == Compilation::Embed) {}

  void run() {
    rt::Inputs inputs = root_.inputs;
    inputs.asked = nullptr;
    follow(root_.module, inputs, nullptr, root_.resultColumns);
    for (auto &[place, site] : sites_)
      if (!site.hasCompiled && site.failure)
        reportAll(*site.failure);
    if (embeds_)
      for (ir::Module &callee : callees_)
        root_.module.parts.push_back(std::move(callee));
  }

private:
  struct Site {
    bool hasCompiled = false;
    std::unique_ptr<Compilation> failure;
  };

  /// Under `ktrc run`, only what will never compile is reported now. The rest may be mended before it is reached.
  void reportAll(Compilation &part) {
    for (ir::Diagnostic &diagnostic : part.diagnostics)
      if (embeds_ || (diagnostic.severity == ir::Diagnostic::Error && diagnostic.code == rt::StepUnavailable))
        root_.report(std::move(diagnostic));
    if (embeds_)
      root_.missingInputs.insert(root_.missingInputs.end(), part.missingInputs.begin(), part.missingInputs.end());
  }

  /// A value that has come from the command line, and shapes a part, shapes the executable.
  void bindInRoot(const std::string &name, const std::optional<std::string> &value) {
    const rt::Variables variables(root_.inputs, nullptr, root_.module.scopes.front()->settings);
    const size_t asked = root_.boundNames.size();
    if (!embeds_ || !value || variables.get(name) != value)
      root_.boundNames.resize(asked);
  }

  bool fits(const ir::Module &module, const rt::Inputs &inputs, const Columns &columns) {
    if (rt::findUnmetBinding(module.bound, module.scopes.front()->settings, inputs))
      return false;
    if (const std::optional<rt::RowShape> shape(columns); !rt::readsShape(module.link, shape ? &*shape : nullptr))
      return false;
    for (const Settings &binding : module.bound.items())
      if (!binding["undefined"].flag())
        bindInRoot(binding["name"].text(), binding["value"].text());
    return true;
  }

  /// Null if it does not compile. `makeCall` may throw.
  const ir::Module *compile(const ir::Position &place, const std::string &caller,
                            const std::function<Settings()> &makeCall, rt::Inputs &inputs, const Columns &columns) {
    Site &site = sites_[{place.file, place.line}];
    std::unique_ptr<Compilation> part =
        root_.beginPart({inputs.parameters, inputs.allProperties(), nullptr, inputs.inheritsParameters});
    part->isOffline = root_.isOffline || !embeds_;
    part->resultColumns = columns;
    try {
      const Settings call = makeCall();
      if (root_.observer && call["entry"].isMissing())
        root_.observer->calls(place.file, caller, call, *part);
      for (const ir::Module &known : callees_)
        if (known.link["call"].print() == call.print() && fits(known, inputs, columns))
          return site.hasCompiled = true, &known;
      part->lowerCall(call);
    } catch (const rt::Error &error) {
      if (dynamic_cast<const rt::MissingInput *>(&error))
        part->missingInputs.emplace_back(error.what());
      part->report({ir::Diagnostic::Error, {}, error.what()});
    }
    // What is only checked is compiled again when it is reached, and hands over its own passwords then.
    if (!embeds_)
      part->isReusable = true, part->secrets.clear();
    root_.endPart(*part);
    for (ir::Diagnostic &diagnostic : part->diagnostics)
      if (diagnostic.position.file.empty()) {
        diagnostic.position = place;
        diagnostic.message = rt::cat(caller, ": ", diagnostic.message);
      }
    if (part->failed()) {
      if (!site.failure || (isAtFault(*site.failure) && !isAtFault(*part)))
        site.failure = std::move(part);
      return nullptr;
    }
    site.hasCompiled = true;
    reportAll(*part);
    fits(part->module, inputs, columns);
    return &callees_.emplace_back(std::move(part->module));
  }

  Columns follow(const ir::Module &module, const rt::Inputs &inputs, rt::Job *job, const Columns &columns) {
    constexpr int deepest = 20;
    if (std::ranges::contains(running_, &module) || running_.size() > deepest)
      return std::nullopt;
    running_.push_back(&module);
    Columns after = module.kind == ir::Module::Job ? followJob(module, inputs, job, columns)
                                                   : followOps(module, inputs, job, columns);
    running_.pop_back();
    return after;
  }

  Columns followOps(const ir::Module &module, const rt::Inputs &inputs, rt::Job *job, Columns columns) {
    std::map<const ir::Scope *, rt::Variables> scopes;
    for (const ir::ScopePtr &scope : module.scopes)
      scopes.try_emplace(scope.get(), inputs, scope->parent ? &scopes.at(scope->parent.get()) : nullptr,
                         scope->settings);
    forEachOp(module.ops, [&](const ir::Op &op) {
      if (op.name == "assign_variables")
        assign(op.settings, *job);
      else if (op.name == "run_file")
        columns = followCall(op, scopes.at(op.origin->scope.get()), job, columns);
      else if (!op.settings["call"].isMissing())
        followCall(op, scopes.at(op.origin->scope.get()), op.settings["is_job"].flag() ? nullptr : job,
                   op.settings["columns"]);
    });
    const Columns made = resultColumnsOf(module);
    return made ? made : columns;
  }

  static void assign(const Settings &settings, rt::Job &job) {
    try {
      rt::assignVariables(settings, job);
    } catch (const rt::Error &) {
      // Its file may be there by the time that the job runs. A call that needs one of its variables will say so.
    }
  }

  Columns followCall(const ir::Op &op, const rt::Variables &variables, rt::Job *job, const Columns &columns) {
    rt::Inputs inputs;
    const auto makeCall = [&] {
      std::vector<std::string> asked;
      const rt::Inputs noting{.caller = &variables, .asked = &asked};
      Settings call = op.settings["call"];
      call.set("name", rt::Variables(noting).expandFully(call["name"].text(), "the file name"));
      for (const std::string &name : asked)
        bindInRoot(name, variables.get(name));
      return call;
    };
    rt::passParameters(op.settings, variables, job, nullptr, inputs);
    const ir::Module *callee = compile({op.origin->file, op.origin->line},
                                       rt::cat(op.name == "run_file" ? "entry " : "step ", rt::quote(op.origin->step)),
                                       makeCall, inputs, columns);
    if (!callee)
      return std::nullopt;
    rt::enterFolderOf(callee->link["file"].text(), callee->kind == ir::Module::Job, inputs);
    return follow(*callee, inputs, job, columns);
  }

  Columns followJob(const ir::Module &module, const rt::Inputs &inputs, rt::Job *parent, const Columns &atStart) {
    // A loop that builds up a variable would give new states without end.
    constexpr size_t mostStates = 16;
    rt::Job job(inputs, module.scopes.front()->settings, parent);
    std::map<size_t, std::set<std::pair<rt::NameValues, std::string>>> seen;
    std::vector<std::pair<size_t, Columns>> pending = {{0, atStart}};
    Columns atEnd = atStart;
    while (!pending.empty()) {
      const auto [index, before] = pending.back();
      pending.pop_back();
      rt::Inputs variables = *job.variables();
      if (seen[index].size() >= mostStates ||
          !seen[index].emplace(variables.properties, before ? before->print() : "").second)
        continue;
      const Settings &link = module.parts[index].link;
      const ir::Module *entry = &module.parts[index];
      if (link["deferred"].flag() || !fits(*entry, variables, std::nullopt))
        entry = compile(
            {link["file"].text(), static_cast<int>(link["line"].integer())}, "entry " + rt::quote(entry->name),
            [&] { return Settings{{"entry", index}, {"name", link["file"]}}; }, variables, std::nullopt);
      const Columns after = entry ? follow(*entry, variables, &job, before) : std::nullopt;
      atEnd = after && (!before || after->print() != before->print()) ? after : atEnd;
      const std::vector<Settings> &hops = link["next"].items();
      for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop)
        pending.emplace_back((*hop)["to"].integer(), (*hop)["on"].text() == "failure" ? before : after);
    }
    return atEnd;
  }

  Compilation &root_;
  const bool embeds_;
  std::deque<ir::Module> callees_;
  std::map<std::pair<std::string, int>, Site> sites_;
  std::vector<const ir::Module *> running_;
};

} // namespace

void gatherCallees(Compilation &compilation) {
  if (runsFiles(compilation.module) && compilation.module.kind != ir::Module::Entry)
    Gatherer(compilation).run();
}

} // namespace ktrc::frontend
