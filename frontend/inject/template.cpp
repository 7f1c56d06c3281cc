#include "frontend/inject/template.h"

#include "frontend/called_file.h"
#include "frontend/db/secrets.h"
#include "frontend/inject/values.h"
#include "frontend/job/result_rows.h"
#include "frontend/mapping_call.h"
#include "frontend/scopes.h"

#include <algorithm>
#include <ranges>

namespace ktrc::frontend {
namespace {

using rt::cat;
using rt::quote;

[[noreturn]] void fail(const Settings &inject, const std::string &message, rt::ExitCode code = rt::CannotPrepare) {
  throw ir::CompileError{{ir::Diagnostic::Error,
                          {inject["file"].text(), static_cast<int>(inject["line"].integer())},
                          cat("step ", quote(inject["step"].text()), ": ", message),
                          code}};
}

std::string feedName(const Settings &inject) { return cat("Rows from ", inject["step"].text()); }

/// Adds the step from which the streamed rows come.
void addFeed(Element &root, const Settings &inject, const std::string &type) {
  const std::string &target = inject["feeds"].text();
  if (!root.findStep(target))
    fail(inject, cat("the template has no step ", quote(target), " to stream rows into"));
  for (Element *step : root.all("step"))
    if ((*step)["type"].text == "RowsFromResult")
      fail(inject, "streaming rows into a template that has a Get rows from result step is not supported",
           rt::StepUnavailable);
  root.addStep(feedName(inject), type);
  root.addHop(feedName(inject), target);
}

/// A step that injects gives rows only if it has a hop for them.
void addReader(Element &root, const Transformation &original, const Settings &inject) {
  const std::optional<size_t> read = original.find(inject["reads"].text());
  if (!read || inject["drops_rows"].flag() || original.steps[*read].type != "MetaInject" ||
      !original.steps[*read].targets.empty())
    return;
  const std::string reader = cat("Rows for ", inject["step"].text());
  root.addStep(reader, "Dummy");
  root.addHop(original.steps[*read].name, reader);
}

/// The step whose rows the caller takes, if it takes any.
std::optional<size_t> stepToRead(const Transformation &injected, const Settings &inject) {
  const std::string &name = inject["reads"].text();
  const std::optional<size_t> index = injected.find(name);
  if (!index && !name.empty())
    fail(inject, cat("the template has no running step ", quote(name), " to read from",
                     ir::suggestion(name, injected.stepNames())));
  return inject["drops_rows"].flag() ? std::nullopt : index;
}

void dropResultRows(std::vector<ir::Op> &ops) {
  std::erase_if(ops, [](const ir::Op &op) { return op.name == "rows_to_result"; });
  for (ir::Op &op : ops)
    dropResultRows(op.body);
}

/// The rows that the caller reads leave as result rows. As in PDI, the template's own reach nobody.
void returnRows(Lowering &lowering, const Settings &inject) {
  dropResultRows(lowering.ops);
  const std::optional<size_t> index = stepToRead(lowering.transformation, inject);
  if (!index || lowering.failed(*index))
    return;
  Step step(lowering, *index, 0);
  const Rows rows = step.merge(lowering.sent(*index));
  Call(step, "rows_to_result", {{"columns", shapeOf(rows.columns)}}).input(rows, tableArguments(step, rows)).finish();
}

/// Takes the passwords out of the text that is compiled in. The program puts them back as it writes the file.
class PasswordRemover {
public:
  PasswordRemover(Compilation &compilation, Element &root) : compilation_(compilation) {
    visit(root, "");
    for (Element *parameter : root["info/parameters"].all("parameter"))
      if (std::ranges::contains(compilation.secretVariables, (*parameter)["name"].text))
        withhold((*parameter)["default_value"], (*parameter)["name"].text);
  }

  std::vector<std::string> variables;

private:
  void visit(Element &element, std::string owner) {
    if (const std::vector<Element *> names = element.all("name");
        !names.empty() && (element.tag == "connection" || element.tag == "step" || element.tag == "slaveserver"))
      owner = names.front()->text;
    const std::string text = rt::asciiLower(element.text);
    const bool isHandedOver = std::ranges::contains(compilation_.secrets | std::views::values, element.text);
    if (isHandedOver || rt::asciiLower(element.tag).contains("password") || text.contains("password=") ||
        (text.contains("://") && text.contains('@')))
      withhold(element, owner);
    // A connection's options are pairs of a code and a value.
    if (const std::vector<Element *> codes = element.all("code");
        !codes.empty() && rt::asciiLower(codes.front()->text).contains("password"))
      withhold(element["attribute"], owner);
    for (Element &child : element.children)
      visit(child, owner);
  }

  void withhold(Element &element, const std::string &owner) {
    const std::string name = secretSetting(compilation_, "PASSWORD_" + owner, element.text)["secret"].text();
    if (name.empty() || (soleVariable(element.text) && !name.starts_with(injectedPrefix)))
      return;
    element.text = cat("${", name, "}");
    variables.push_back(name);
  }

  Compilation &compilation_;
};

/// The file is written first, so that it is there to be studied if the template fails.
void writeFirst(Lowering &lowering, Element root, const Settings &inject) {
  const PasswordRemover passwords(lowering.compilation, root);
  const std::string nameMark = cat("${", injectedPrefix, "NAME}");
  root["info/name"].text = nameMark;
  const Settings file{{"name", cat("${", injectedFileVariable, "}")}, {"create_folder", true}, {"early", true}};
  lowering.ops.insert(
      lowering.ops.begin(),
      {.kind = ir::Op::Call,
       .origin = std::make_shared<ir::Origin>(ir::Origin{.step = inject["step"].text(),
                                                         .file = inject["file"].text(),
                                                         .line = static_cast<int>(inject["line"].integer()),
                                                         .scope = lowering.scope}),
       .name = "write_injected",
       .settings = {
           {"file", file}, {"text", root.print()}, {"name_mark", nameMark}, {"secrets", passwords.variables}}});
}

/// Without its values, a template can be blamed only for what is not supported in the steps that get none.
void keepCertainFaults(Compilation &compilation, size_t first, const Settings &inject) {
  const auto mayBeMended = [&](const ir::Diagnostic &diagnostic) {
    return diagnostic.code != rt::StepUnavailable ||
           std::ranges::any_of(inject["mappings"].items(), [&](const Settings &mapping) {
             return rt::asciiLower(diagnostic.message)
                 .starts_with(rt::asciiLower("step " + quote(mapping["step"].text())));
           });
  };
  std::vector<ir::Diagnostic> &all = compilation.diagnostics;
  all.erase(std::remove_if(all.begin() + static_cast<ptrdiff_t>(first), all.end(), mayBeMended), all.end());
}

} // namespace

void lowerTemplate(Compilation &compilation, Transformation &transformation, const Settings &call) {
  const Settings &inject = call["inject"];
  const bool runs = inject["runs"].flag(), isPending = !call["pending"].isMissing();
  Element injected(transformation.xml());
  const bool lacksValues = !injectValues(compilation, injected, call) || isPending;
  Element fed = injected;
  if (!inject["feeds"].isMissing())
    addFeed(fed, inject, "RowsFromResult");
  addReader(fed, transformation, inject);
  transformation = fed.asTransformation(transformation.path);

  compilation.module.name = transformation.name;
  Lowering lowering(compilation, transformation, topScope(transformation), compilation.module.ops, nullptr);
  if (runs) {
    const size_t first = compilation.diagnostics.size();
    lowering.lower();
    if (lacksValues)
      keepCertainFaults(compilation, first, inject);
    returnRows(lowering, inject);
  }
  if (isPending)
    throw rt::MissingInput(call["pending"].text());
  if (inject["writes"].flag())
    writeFirst(lowering, std::move(injected), inject);
}

bool inlineTemplate(Step &step, const Settings &call, const std::optional<Rows> &stream) {
  constexpr size_t deepest = 8;
  constexpr std::string_view needOwnRun[] = {"MappingInput", "RowsFromResult", "RowsToResult", "FilesFromResult",
                                             "FilesToResult"};
  Lowering &outer = step.lowering();
  const Settings &inject = call["inject"];
  const Transformation &original = outer.compilation.load(calledFile(step, "trans_name", ".ktr"));
  if (original.isJob() || step.origin()->callers.size() > deepest ||
      std::ranges::any_of(original.steps,
                          [&](const StepNode &node) { return std::ranges::contains(needOwnRun, node.type); }))
    return false;

  Element root(original.xml());
  if (!injectValues(outer.compilation, root, call))
    throw AlreadyReported();
  for (Element *inner : root.all("step"))
    if (std::string &type = (*inner)["type"].text; type == "MappingOutput")
      type = "Dummy";
  if (stream)
    addFeed(root, inject, "Dummy");
  addReader(root, original, inject);
  const Transformation injected = root.asTransformation(original.path);
  const std::optional<size_t> read = stepToRead(injected, inject);

  rt::NameValues passed;
  for (Xml parameter : outer.transformation.info()["parameters"].all("parameter"))
    passed[parameter["name"].text()] = cat("${", parameter["name"].text(), "}");
  MappingCall unused;
  const Lowering::Caller caller{outer, step.name(), unused, step.origin()->scope,
                                outer.variablesOf(*outer.transformation.find(step.name()), step.origin()->copy)};
  Lowering inner(outer.compilation, injected,
                 calledScope(injected, outer.transformation, passed, false).set("inherit", true), outer.ops, &caller);
  if (stream) {
    Rows rows = *stream;
    rows.position = nullptr;
    inner.inbox(*injected.find(feedName(inject)), *injected.find(inject["feeds"].text()), 0).push_back(std::move(rows));
  }
  if (!inner.lower())
    throw AlreadyReported();
  if (read)
    step.output(step.merge(inner.sent(*read)));
  return true;
}

} // namespace ktrc::frontend
