#include "tools/driver/inspect/diagram.h"

#include "runtime/base/strings.h"
#include "tools/driver/inspect/text.h"

#include <algorithm>
#include <climits>

namespace ktrc::driver {
namespace {

using rt::cat;

struct Look {
  std::string_view kind, colour, tint;
  /// A path to be stroked, about 20 units wide around the origin.
  std::string_view glyph;
};
constexpr Look looks[] = {
    {"transform", "#4f46e5", "#eef2ff", "M-9-4H8M4-8l4 4-4 4M9 5H-8M-4 1l-4 4 4 4"},
    {"input", "#0d9488", "#e6f7f4", "M0-9H-8V9H0M-3 0H9M5-4l4 4-4 4"},
    {"output", "#d97706", "#fef4e2", "M0-9H8V9H0M-9 0H3M-1-4l4 4-4 4"},
    {"database", "#0284c7", "#e5f4fd", "M-8-6a8 3 0 1 0 16 0a8 3 0 1 0-16 0V6a8 3 0 0 0 16 0V-6M-8 0a8 3 0 0 0 16 0"},
    {"flow", "#64748b", "#f1f5f9", "M-9-8H9L2 1V9L-2 6V1Z"},
    {"combine", "#c026d3", "#fbeefd", "M-9-7C0-7-3 0 3 0H9M-9 7C0 7-3 0 3 0M5-4l4 4-4 4"},
    {"script", "#be185d", "#fdf0f6", "M-5-6l-5 6 5 6M5-6l5 6-5 6M2-8l-4 16"},
    {"call", "#7c3aed", "#f3eeff", "M-9-9h7v7h-7zM2 2h7v7H2zM-5.5-2V5.5H2"},
};
constexpr std::string_view edgeColours[] = {"#8491a5", "#16a34a", "#dc2626", "#cbd5e1"};

const Look &lookOf(const Diagram::Node &node) {
  const Look *look = std::ranges::find(looks, node.kind, &Look::kind);
  return look == std::end(looks) ? looks[0] : *look;
}

/// Graphviz reads backslashes and HTML entities in a label.
std::string dotText(std::string_view text) {
  std::string result;
  for (char c : printable(text))
    result += c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
  return result;
}

std::string dotStatements(const Diagram &diagram, const std::string &indent) {
  std::string text;
  for (const Diagram::Node &node : diagram.nodes) {
    const Look &look = lookOf(node);
    text += cat(indent, node.id, " [label=\"", dotText(node.title), "\\n", dotText(node.subtitle),
                node.badge.empty() ? "" : "\\n", dotText(node.badge), "\", color=\"",
                node.hasError ? edgeColours[Diagram::Edge::Failure] : look.colour, "\", fillcolor=\"", look.tint, "\"",
                node.isIdle ? ", style=\"rounded,dashed\"" : "", "];\n");
    for (const Diagram &inner : node.inside) {
      text += cat(indent, "subgraph cluster_", node.id, " {\n", indent, "  label=\"", dotText(inner.title), "\";\n",
                  dotStatements(inner, indent + "  "), indent, "}\n");
      if (!inner.nodes.empty())
        text += cat(indent, node.id, " -> ", inner.nodes.front().id, " [lhead=cluster_", node.id,
                    ", style=dotted, arrowhead=none];\n");
    }
  }
  for (const Diagram::Edge &edge : diagram.edges)
    text += cat(indent, diagram.nodes[edge.from].id, " -> ", diagram.nodes[edge.to].id, " [color=\"",
                edgeColours[edge.style], "\"", edge.style >= Diagram::Edge::Failure ? ", style=dashed" : "", "];\n");
  return text;
}

/// At most two lines, broken at a space.
std::vector<std::string> wrapped(std::string_view title) {
  constexpr size_t widest = 20;
  const std::string text = printable(title);
  const size_t space = columnsOf(text) > widest ? text.rfind(' ', widest) : text.npos;
  if (space == text.npos)
    return {printable(text, widest + 4)};
  return {text.substr(0, space), printable(text.substr(space + 1), widest + 2)};
}

std::string textAt(std::string_view role, int x, int y, std::string_view text) {
  return cat("<text class=\"", role, "\" x=\"", x, "\" y=\"", y, "\">", escapedMarkup(text), "</text>");
}

std::string rectangle(std::string_view role, Point corner, Point size, std::string_view more = "") {
  return cat("<rect class=\"", role, "\" x=\"", corner.x, "\" y=\"", corner.y, "\" width=\"", size.x, "\" height=\"",
             size.y, "\" rx=\"9\"", more, "/>");
}

std::string moved(Point by) { return cat(" transform=\"translate(", by.x, " ", by.y, ")\""); }
std::string spelt(Point point) { return cat(point.x, " ", point.y); }

class SvgWriter {
public:
  std::string write(const Diagram &diagram) {
    // A page holds several drawings, and the markers of a hidden one do not show.
    arrow_ = cat("arrow", diagram.nodes.empty() ? "" : diagram.nodes.front().id, "-");
    addCanvas(diagram, "");
    std::string markers;
    for (size_t style = 0; style < std::size(edgeColours); ++style)
      markers += cat("<marker id=\"", arrow_, style,
                     "\" viewBox=\"-5 -5 10 10\" markerWidth=\"7\" markerHeight=\"7\" orient=\"auto\">"
                     "<path d=\"M-4-4L4 0-4 4Z\" fill=\"",
                     edgeColours[style], "\"/></marker>");
    return cat("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", size_.x, "\" height=\"", size_.y,
               "\" viewBox=\"0 0 ", spelt(size_), "\" aria-label=\"", escapedMarkup(diagram.title), "\">\n<style>",
               styles, "</style>\n<defs>", markers, "</defs>\n", rectangle("paper", {}, size_), out_, "</svg>\n");
  }

private:
  static constexpr Point card{176, 44};
  static constexpr int margin = 24, lineHeight = 15;
  static constexpr std::string_view styles =
      "svg text{font:12px system-ui,sans-serif;fill:#1e293b;text-anchor:middle}svg .paper{fill:#fff}"
      "svg .title{font-weight:600}svg .type{font-size:10px;fill:#64748b}svg .idle{opacity:.4}"
      "svg .glyph{fill:none;stroke:#fff;stroke-width:2;stroke-linecap:round;stroke-linejoin:round}"
      "svg .edge{fill:none;stroke-width:1.5}svg .frame{fill:#faf8ff;stroke:#c4b5fd}"
      "svg .note{fill:#fefce8;stroke:#fde68a}svg .remark,svg .caption{text-anchor:start;white-space:pre}"
      "svg .remark{font-size:11px;fill:#713f12}svg .caption{font-weight:600;fill:#7c3aed}"
      "svg .fault{fill:#dc2626;stroke:#fff;stroke-width:2}svg .mark{font-weight:700;fill:#fff}"
      "svg .figure{font-size:10px;fill:#fff}";

  struct Bounds {
    void include(Point from, Point to) {
      least = {std::min(least.x, from.x), std::min(least.y, from.y)};
      most = {std::max(most.x, to.x), std::max(most.y, to.y)};
    }
    Point least{INT_MAX, INT_MAX}, most{INT_MIN, INT_MIN};
  };

  static std::string icon(const Diagram::Node &node) {
    const Look &look = lookOf(node);
    std::string text = cat(rectangle("shape", {-20, -20}, {40, 40}, cat(" fill=\"", look.colour, "\"")),
                           "<path class=\"glyph\" d=\"", look.glyph, "\"/>");
    int y = 22;
    for (const std::string &line : wrapped(node.title))
      text += textAt("title", 0, y += 14, line);
    text += textAt("type", 0, y + 13, printable(node.subtitle, 26));
    return node.hasError
               ? cat(text, "<circle class=\"fault\" cx=\"-19\" cy=\"-19\" r=\"9\"/>", textAt("mark", -19, -15, "!"))
               : text;
  }

  static std::string cardOf(const Diagram::Node &node) {
    const Look &look = lookOf(node);
    return cat(rectangle("shape", {-card.x / 2, -card.y / 2}, card,
                         cat(" fill=\"", look.tint, "\" stroke=\"", look.colour, "\"")),
               textAt("title", 0, -3, printable(node.title, 22)), textAt("type", 0, 12, printable(node.subtitle, 30)));
  }

  static std::string badgeOf(const Diagram::Node &node, bool isCard) {
    if (node.badge.empty())
      return "";
    const int width = static_cast<int>(columnsOf(node.badge)) * 6 + 12;
    const Point centre = isCard ? Point{card.x / 2 - width / 2 - 4, -card.y / 2 - 2} : Point{0, -33};
    return rectangle("badge", {centre.x - width / 2, centre.y - 8}, {width, 16},
                     cat(" fill=\"",
                         node.heat > 0.25  ? "#dc2626"
                         : node.heat > 0.1 ? "#c2660a"
                                           : "#475569",
                         "\"")) +
           textAt("figure", centre.x, centre.y + 4, node.badge);
  }

  std::string edgeOf(const Diagram &diagram, const Diagram::Edge &edge) const {
    const Diagram::Node &from = diagram.nodes[edge.from], &to = diagram.nodes[edge.to];
    std::vector<Point> points = edge.bends;
    Point last = *from.place;
    std::string path;
    if (diagram.shape == Diagram::Cards) {
      last.y += card.y / 2;
      path = "M" + spelt(last);
      points.push_back({to.place->x, to.place->y - card.y / 2 - 4});
      for (Point next : points) {
        const int middle = (last.y + next.y) / 2;
        path += cat("C", spelt({last.x, middle}), " ", spelt({next.x, middle}), " ", spelt(next));
        last = next;
      }
    } else {
      // As in Spoon, a hop runs from centre to centre with its arrow on the way.
      if (points.empty())
        points.push_back({(2 * last.x + 3 * to.place->x) / 5, (2 * last.y + 3 * to.place->y) / 5});
      path = "M" + spelt(last);
      for (Point next : points)
        path += "L" + spelt(next);
      path += "L" + spelt(*to.place);
    }
    return cat("<path class=\"edge\" data-from=\"", from.id, "\" data-to=\"", to.id, "\" d=\"", path, "\" stroke=\"",
               edgeColours[edge.style], "\" marker-", diagram.shape == Diagram::Cards ? "end" : "mid", "=\"url(#",
               arrow_, static_cast<int>(edge.style), ")\"",
               edge.style >= Diagram::Edge::Failure ? " stroke-dasharray=\"5 4\"" : "", "/>\n");
  }

  static std::string noteOf(const Diagram::Note &note, Bounds &bounds) {
    constexpr int padding = 8, letterWidth = 6;
    std::string lines;
    Point size{0, padding / 2};
    for (std::string_view line : rt::split(note.text, '\n')) {
      const std::string shown = printable(line.substr(0, line.find_last_not_of("\r\t ") + 1));
      size = {std::max(size.x, static_cast<int>(columnsOf(shown)) * letterWidth), size.y + lineHeight};
      lines += textAt("remark", padding, size.y, shown);
    }
    size = {size.x + 3 * padding, size.y + padding};
    bounds.include(note.corner, {note.corner.x + size.x, note.corner.y + size.y});
    return cat("<g class=\"item\"", moved(note.corner), ">", rectangle("note", {}, size), lines, "</g>\n");
  }

  void addCanvas(const Diagram &diagram, const std::string &owner) {
    const bool hasCards = diagram.shape == Diagram::Cards;
    const Point before = hasCards ? Point{card.x / 2, card.y / 2} : Point{64, 36},
                after = hasCards ? before : Point{64, 66};
    Bounds bounds;
    std::string content;
    for (const Diagram::Note &note : diagram.notes)
      content += noteOf(note, bounds);
    for (const Diagram::Edge &edge : diagram.edges) {
      content += edgeOf(diagram, edge);
      for (Point bend : edge.bends)
        bounds.include(bend, bend);
    }
    for (const Diagram::Node &node : diagram.nodes) {
      const Point at = *node.place;
      bounds.include({at.x - before.x, at.y - before.y}, {at.x + after.x, at.y + after.y});
      content += cat("<g class=\"item node", node.isIdle ? " idle" : "", "\" id=\"", node.id, "\"", moved(at),
                     "><g class=\"face\"><title>", escapedMarkup(node.title), "</title>",
                     hasCards ? cardOf(node) : icon(node), badgeOf(node, hasCards), "</g></g>\n");
    }
    if (content.empty())
      bounds.include({}, {});

    const int top = owner.empty() ? margin : margin + lineHeight;
    const Point size{bounds.most.x - bounds.least.x + 2 * margin, bounds.most.y - bounds.least.y + top + margin};
    out_ += cat("<g class=\"canvas\" data-owner=\"", owner, "\"", moved({0, size_.y}), ">",
                owner.empty()
                    ? ""
                    : rectangle("frame", {1, 1}, {size.x - 2, size.y - 10}) + textAt("caption", 14, 22, diagram.title),
                "<g class=\"content\"", moved({margin - bounds.least.x, top - bounds.least.y}), ">\n", content,
                "</g></g>\n");
    size_ = {std::max(size_.x, size.x), size_.y + size.y};
    for (const Diagram::Node &node : diagram.nodes)
      for (const Diagram &inner : node.inside)
        addCanvas(inner, node.id);
  }

  std::string arrow_, out_;
  Point size_;
};

} // namespace

std::string toDot(const Diagram &diagram) {
  return cat("digraph {\n  label=\"", dotText(diagram.title),
             "\";\n  graph [rankdir=", diagram.shape == Diagram::Icons ? "LR" : "TB",
             ", labelloc=t, compound=true, style=rounded, color=\"#c4b5fd\", fontname=\"sans-serif\"];\n"
             "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\", fontsize=11];\n",
             dotStatements(diagram, "  "), "}\n");
}

std::string toSvg(const Diagram &diagram) { return SvgWriter().write(diagram); }

} // namespace ktrc::driver
