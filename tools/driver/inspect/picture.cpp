#include "tools/driver/inspect/picture.h"

#include "frontend/step.h"
#include "ir/printer.h"
#include "runtime/base/files.h"
#include "tools/driver/inspect/canvas.h"
#include "tools/driver/inspect/lineage.h"
#include "tools/driver/inspect/survey.h"
#include "tools/driver/inspect/text.h"

#include <algorithm>
#include <climits>

namespace ktrc::driver {
namespace {

using rt::cat;
using rt::Settings;

/// The IR of each global and then of each operator, which the printer starts on a line indented by two.
std::vector<std::string> printEach(const ir::Module &module) {
  const std::string whole = ir::print(module);
  std::vector<std::string> texts;
  for (std::string_view line :
       rt::split(std::string_view(whole).substr(std::min(whole.find("\nstep "), whole.size())), '\n'))
    if (line.starts_with("   "))
      texts.back() += cat("\n", line.substr(2));
    else if (line.starts_with("  "))
      texts.emplace_back(line.substr(2));
  return texts;
}

std::string shortCount(int64_t count) {
  return count >= 10'000'000 ? cat(count / 1'000'000, "M") : count >= 10'000 ? cat(count / 1000, "k") : cat(count);
}

/// What `ktrc bench` measured.
class Measurements {
public:
  explicit Measurements(const Settings &report) : report_(report) {
    for (const Settings &node : report["time"].items())
      total_ += node["ns"].integer();
  }

  Settings rowsOf(const std::string &step) const {
    for (const Settings &counts : report_["steps"].items())
      if (counts["step"].text() == step)
        return counts;
    return {};
  }

  /// Of the time of the operators, or just those with the name, that work for the step. Fused steps share theirs.
  int64_t percentOf(const std::string &step, std::string_view name = "") const {
    int64_t own = 0;
    for (const Settings &node : report_["time"].items())
      if (std::ranges::contains(node["steps"].texts(), step) && (name.empty() || node["operator"].text() == name))
        own += node["ns"].integer();
    return total_ > 0 ? (100 * own + total_ / 2) / total_ : 0;
  }

private:
  const Settings &report_;
  int64_t total_ = 0;
};

/// What the painters of all the files share.
struct Studio {
  /// It knows the errors, and which files are run.
  const Survey &whole;
  Picture &picture;
  /// The files that are being drawn, as one may run itself.
  std::vector<std::string> openFiles;
  Settings steps, layouts, operators, values;
};

/// Draws one file with its mappings. A file that it runs has a painter of its own.
class Painter {
public:
  /// `prefix` is the path of the entry or step that runs the file, with a slash.
  Painter(Studio &studio, const std::string &file, const Survey::Callee &callee, std::string prefix,
          const Settings &bench)
      : studio_(studio), prefix_(std::move(prefix)), measurements_(bench),
        survey_(file, callee, std::bind_front(&Painter::note, this)) {
    if (!survey_.compilation.failed())
      lineage_.emplace(survey_.compilation.module);
  }

  Diagram paint(const std::string &file) {
    const auto place = std::ssize(studio_.picture.dataflows);
    studio_.openFiles.push_back(file);
    Diagram diagram = drawSteps(file, "");
    studio_.openFiles.pop_back();
    if (lineage_) {
      const ir::Module &module = survey_.compilation.module;
      for (const ir::Module &entry : module.parts)
        for (const std::string &text : printEach(entry))
          studio_.operators.push({{"step", drawn_[entry.name].first}, {"text", text}});
      if (module.kind == ir::Module::Transformation)
        studio_.picture.dataflows.insert(studio_.picture.dataflows.begin() + place, drawDataflow(diagram.title));
    }
    describeFields();
    return diagram;
  }

private:
  /// `mappings` is the path of the step that calls the file as a mapping, with a slash.
  Diagram drawSteps(const std::string &file, const std::string &mappings) {
    const frontend::XmlDocument document(file, survey_.compilation.read(file));
    Canvas canvas(document.root());
    canvas.diagram.title = rt::baseName(file);
    for (size_t index = 0; Diagram::Node &node : canvas.diagram.nodes) {
      const std::string path = mappings + node.title;
      const frontend::Xml element = canvas.elements[index++];
      const int nextLine = index < canvas.elements.size() ? canvas.elements[index].position().line : INT_MAX;
      node.id = cat("s", studio_.steps.items().size());
      node.isIdle = !lowered_.contains(path);
      drawn_.try_emplace(path, node.id, node.kind);
      Settings about{{"id", node.id},
                     {"name", node.title},
                     {"type", node.subtitle},
                     {"path", prefix_ + path},
                     {"place", cat(rt::baseName(file), ":", element.position().line)},
                     {"idle", node.isIdle},
                     {"messages", messagesOf(node, element.position(), nextLine)}};
      measure(node, path, about);
      studio_.steps.push(std::move(about));
      if (const auto mapping = mappingFiles_.find(path); mapping != mappingFiles_.end())
        node.inside.push_back(drawSteps(mapping->second, path + "/"));
      else if (const auto run = studio_.whole.callees.find({file, cat(element.tag(), " ", rt::quote(node.title))});
               run != studio_.whole.callees.end())
        drawCallee(node, run->second, path);
      for (const Diagram &inner : node.inside)
        node.hasError |= std::ranges::any_of(inner.nodes, &Diagram::Node::hasError);
    }
    return std::move(canvas.diagram);
  }

  void drawCallee(Diagram::Node &node, const Survey::Callee &callee, const std::string &path) {
    const Settings noReport;
    Painter painter(studio_, "", callee, cat(prefix_, path, "/"), noReport);
    const std::string file = painter.survey_.compilation.module.link["file"].text();
    if (!file.empty() && !std::ranges::contains(studio_.openFiles, file))
      node.inside.push_back(painter.paint(file));
  }

  Diagram drawDataflow(const std::string &title) {
    Diagram diagram{Diagram::Cards, title};
    const ir::Module &module = survey_.compilation.module;
    const std::vector<std::string> texts = printEach(module);
    auto text = texts.begin();
    for (const ir::Global &global : module.globals)
      studio_.operators.push({{"step", drawn_[global.origin->path()].first}, {"text", *text++}});
    std::map<ir::StreamPtr, std::pair<size_t, Diagram::Edge::Style>> writers;
    for (const ir::Op &op : module.ops) {
      const size_t index = diagram.nodes.size();
      const auto &[step, kind] = drawn_[op.origin->path()];
      const bool isCall = op.kind == ir::Op::Call;
      Diagram::Node &node =
          diagram.nodes.emplace_back(cat("o", studio_.operators.items().size()),
                                     isCall ? op.name : std::string(ir::opKeywords[op.kind]), op.origin->path(), kind);
      showShare(node, measurements_.percentOf(op.origin->path(), isCall ? op.name : "generated code"));
      studio_.operators.push({{"id", node.id}, {"step", step}, {"text", *text++}});
      for (const ir::Input &input : op.inputs)
        diagram.edges.push_back({writers[input.stream].first, index, writers[input.stream].second});
      for (const ir::Output &output : op.outputs)
        writers[output.stream] = {index, output.stream->name.ends_with(".errors") ? Diagram::Edge::Failure
                                                                                  : Diagram::Edge::Plain};
    }
    diagram.layOut();
    return diagram;
  }

  void describeFields() {
    const size_t firstValue = studio_.values.items().size();
    for (const auto &[path, columns] : columns_)
      studio_.layouts.push(
          {{"step", drawn_[path].first}, {"fields", fieldsOf(drawn_[path].first, columns, firstValue)}});
    if (!lineage_)
      return;
    for (const Lineage::Value &value : lineage_->values()) {
      const Lineage::Derivation derivation = lineage_->derivationOf(value);
      Settings sources;
      for (size_t source : derivation.sources)
        sources.push(firstValue + source);
      studio_.values.push({{"name", value.name},
                           {"step", value.step},
                           {"constant", value.expr->isConstant()},
                           {"sources", sources},
                           {"operators", std::vector(derivation.operators.begin(), derivation.operators.end())}});
    }
  }

  void note(frontend::Lowering &lowering, size_t step, bool isSound) {
    const ir::OriginPtr origin = lowering.origin(step, 0);
    if (!origin->callers.empty())
      mappingFiles_.emplace(rt::join(origin->callers, "/"), lowering.transformation.path);
    if (!lowered_.insert(origin->path()).second || !isSound || lowering.transformation.isJob())
      return;
    const std::vector<size_t> &sources = lowering.transformation.steps[step].sources;
    const std::vector<frontend::Rows> &rows =
        lowering.sent(step).empty() && !sources.empty() ? lowering.inbox(sources[0], step, 0) : lowering.sent(step);
    if (!rows.empty())
      columns_.emplace_back(origin->path(), rows.front().columns);
  }

  Settings messagesOf(Diagram::Node &node, const ir::Position &start, int nextLine) const {
    Settings messages;
    for (const ir::Diagnostic &diagnostic : studio_.whole.compilation.diagnostics)
      if (const ir::Position &at = diagnostic.position;
          at.file == start.file && at.line >= start.line && at.line <= nextLine &&
          diagnostic.message.find(rt::quote(node.title)) == diagnostic.message.find('\'')) {
        messages.push(withoutStep(diagnostic.message));
        node.hasError |= diagnostic.severity == ir::Diagnostic::Error;
      }
    return messages;
  }

  static void showShare(Diagram::Node &node, int64_t percent) {
    node.heat = static_cast<double>(percent) / 100;
    if (percent > 0)
      node.badge += cat(node.badge.empty() ? "" : " · ", percent, "%");
  }

  void measure(Diagram::Node &node, const std::string &path, Settings &about) const {
    const Settings rows = measurements_.rowsOf(path);
    if (rows.isMissing())
      return;
    node.badge = shortCount(rows["written"].integer(rows["read"].integer())) + " rows";
    showShare(node, measurements_.percentOf(path));
    about.set("measured", Settings(rows).set("percent", measurements_.percentOf(path)));
  }

  Settings fieldsOf(const std::string &step, const std::vector<frontend::Column> &columns, size_t firstValue) {
    Settings fields;
    for (const frontend::Column &column : columns) {
      Settings field{{"name", column.name}, {"type", rt::typeName(column.type)}, {"mask", column.format.mask}};
      if (lineage_)
        field.set("value", firstValue + lineage_->add(step, column.name, column.stored))
            .set("fate", lineage_->fateOf(column.stored));
      fields.push(std::move(field));
    }
    return fields;
  }

  // The survey fills these as it is made. Steps go by their paths.
  std::set<std::string> lowered_;
  std::map<std::string, std::string> mappingFiles_;
  std::vector<std::pair<std::string, std::vector<frontend::Column>>> columns_;

  Studio &studio_;
  std::string prefix_;
  Measurements measurements_;
  Survey survey_;
  std::optional<Lineage> lineage_;
  /// The id and the kind of each step's node.
  std::map<std::string, std::pair<std::string, std::string_view>> drawn_;
};

constexpr std::string_view pageStyles =
#include "tools/driver/inspect/page.css.inc"
    ;
constexpr std::string_view pageScript =
#include "tools/driver/inspect/page.js.inc"
    ;

} // namespace

Picture::Picture(const std::string &file, const rt::Inputs &inputs, const Settings &bench) {
  const Survey whole(file, inputs);
  whole.requireLoaded();
  isJob = whole.compilation.module.kind == ir::Module::Job;
  Studio studio{whole, *this};
  steps = Painter(studio, file, {.inputs = inputs}, "", bench).paint(file);
  details = {{"steps", studio.steps},
             {"layouts", studio.layouts},
             {"operators", studio.operators},
             {"values", studio.values},
             {"bench", bench["ktrc"]}};
  for (const ir::Diagnostic &diagnostic : whole.compilation.diagnostics) {
    diagnostics += diagnostic.render();
    if (diagnostic.severity == ir::Diagnostic::Error && failure == rt::Success)
      failure = diagnostic.code;
  }
}

std::string Picture::page() const {
  // Without a `<` no text can end the element.
  std::string data;
  for (char c : details.json())
    data += c == '<' ? "\\u003c" : std::string(1, c);
  std::string drawings;
  for (const Diagram &dataflow : dataflows)
    drawings += toSvg(dataflow);
  drawings += "<p class=\"hint\">Only a transformation that compiles has one. Steps with errors are marked.</p>";
  const auto pane = [](std::string_view id, std::string_view heading, const std::string &content) {
    return cat("<section id=\"", id, "\"><h2>", heading, "</h2><div class=\"view\">\n", content, "</div></section>\n");
  };
  return cat("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
             escapedMarkup(steps.title), "</title>\n<style>", pageStyles, "</style>\n<header><b>ktrc</b><h1>",
             escapedMarkup(steps.title), "</h1><span id=\"totals\"></span></header>\n",
             pane("steps", "Steps", toSvg(steps)), pane("dataflow", "Optimised dataflow", drawings),
             "<aside id=\"details\" aria-live=\"polite\"></aside>\n<script type=\"application/json\" id=\"data\">",
             data, "</script>\n<script>", pageScript, "</script>\n</html>\n");
}

} // namespace ktrc::driver
