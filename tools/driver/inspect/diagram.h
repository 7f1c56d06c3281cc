// Boxes and arrows, and their forms as DOT and SVG.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ktrc::driver {

struct Point {
  int x = 0, y = 0;
};

struct Diagram {
  /// An icon has its title below it, as in Spoon. A card holds its title and subtitle.
  enum Shape : uint8_t { Icons, Cards };

  struct Node {
    /// Unique in the whole picture, and made of letters and digits.
    std::string id;
    std::string title, subtitle;
    /// Chooses the colour and the glyph.
    std::string_view kind;
    /// Of its centre.
    std::optional<Point> place;
    /// A measurement, and from 0 to 1 how much it stands out.
    std::string badge;
    double heat = 0;
    bool isIdle = false, hasError = false;
    /// What it calls: none or one.
    std::vector<Diagram> inside;
  };
  struct Edge {
    enum Style : uint8_t { Plain, Success, Failure, Disabled };
    size_t from, to;
    Style style = Plain;
    std::vector<Point> bends;
  };
  struct Note {
    std::string text;
    Point corner;
  };

  /// Unless every node has a place, puts them all in layers: icons from left to right, and cards from the top down.
  void layOut();

  Shape shape = Icons;
  std::string title;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Note> notes;
};

/// What a node calls is a cluster.
std::string toDot(const Diagram &diagram);
/// One <svg> element. What a node calls is drawn below, in a frame. Every diagram must have been laid out.
std::string toSvg(const Diagram &diagram);

} // namespace ktrc::driver
