#include "tools/driver/inspect/canvas.h"

#include "frontend/rows.h"
#include "frontend/transformation.h"

#include <algorithm>

namespace ktrc::driver {

using frontend::Xml;

std::string_view kindOf(Xml element) {
  // The first kind with a word that is in the type's id.
  static constexpr std::pair<std::string_view, std::string_view> families[] = {
      {"flow", "filter switch abort block dummy special success detect eval_ simple_eval"},
      {"script", "script janino javaclass formula shell"},
      {"output", "output writer writeto toresult mail"},
      {"input", "input getxml generator datagrid getfile getvariable systeminfo fromresult"},
      {"call", "mapping executor metainject"},
      {"combine", "join merge lookup append group sort unique aggregate normaliser match"},
  };
  const std::string type = rt::asciiLower(element["type"].text());
  if (type == "trans" || type == "job")
    return "call";
  if (!element["connection"].text().empty())
    return "database";
  for (const auto &[kind, words] : families)
    for (std::string_view word : rt::split(words, ' '))
      if (type.contains(word))
        return kind;
  return "transform";
}

/// Spoon's icons and text are smaller than these.
static std::optional<Point> placeOf(Xml element, int offset) {
  constexpr int64_t farthest = 100'000;
  const auto scaled = [&](Xml at) {
    return static_cast<int>(std::clamp(at.integer(0), -farthest, farthest) + offset) * 5 / 4;
  };
  return element["xloc"] ? std::optional(Point{scaled(element["xloc"]), scaled(element["yloc"])}) : std::nullopt;
}

static Diagram::Edge::Style styleOf(Xml hop, Xml root) {
  using enum Diagram::Edge::Style;
  if (!hop["enabled"].flag(true))
    return Disabled;
  if (root.tag() == "job")
    return hop["unconditional"].flag() ? Plain : hop["evaluation"].flag(true) ? Success : Failure;
  for (Xml handling : root["step_error_handling"].all("error"))
    if (handling["is_enabled"].flag() && handling["source_step"].text() == hop["from"].text() &&
        handling["target_step"].text() == hop["to"].text())
      return Failure;
  return Plain;
}

Canvas::Canvas(Xml root) {
  constexpr int halfIcon = 16;
  const bool isJob = root.tag() == "job";
  elements = isJob ? root["entries"].all("entry") : frontend::stepsIn(root);
  for (Xml element : elements)
    diagram.nodes.push_back({.title = element["name"].text(),
                             .subtitle = element["type"].text(),
                             .kind = kindOf(element),
                             .place = placeOf(isJob ? element : element["GUI"], halfIcon)});

  // A job can show one entry several times, and numbers the copies.
  const auto find = [&](Xml name, Xml copy) {
    return std::ranges::find_if(elements,
                                [&](Xml element) {
                                  return frontend::sameName(element["name"].text(), name.text()) &&
                                         element["nr"].integer(0) == copy.integer(0);
                                }) -
           elements.begin();
  };
  for (Xml hop : root[isJob ? "hops" : "order"].all("hop"))
    if (const size_t from = find(hop["from"], hop["from_nr"]), to = find(hop["to"], hop["to_nr"]);
        from < elements.size() && to < elements.size())
      diagram.edges.push_back({from, to, styleOf(hop, root)});

  // A file that was not saved by Spoon may have no places, or the same for all.
  const auto isAtFirst = [&](const Diagram::Node &node) {
    return !node.place || (node.place->x == diagram.nodes[0].place->x && node.place->y == diagram.nodes[0].place->y);
  };
  if (diagram.nodes.size() > 1 && diagram.nodes[0].place && std::ranges::all_of(diagram.nodes, isAtFirst))
    diagram.nodes[0].place.reset();
  if (std::ranges::all_of(diagram.nodes, [](const Diagram::Node &node) { return node.place.has_value(); }))
    for (Xml note : root["notepads"].all("notepad"))
      diagram.notes.push_back({note["note"].text(), placeOf(note, 0).value_or(Point())});
  diagram.layOut();
}

} // namespace ktrc::driver
