// A row as one line of text, as Text file output and Concat fields both describe it.
#pragma once

#include "frontend/step.h"

namespace ktrc::frontend {

class TextLine {
public:
  /// A line of a file must read back as it was written, so more of its cells are enclosed than those of a field.
  enum Destination : uint8_t { File, Field };

  TextLine(Step &step, const Rows &rows, Destination destination);

  /// The cells and separators, then the line end of a file.
  std::vector<ExprPtr> pieces() const;
  /// The names, as a line.
  std::string header() const;

private:
  struct Cell {
    /// With the name and the format that the step's field list gives it.
    Column column;
    std::string nullText;
    bool isListed = false;
  };

  ExprPtr piece(const Cell &cell) const;
  ExprPtr text(const Cell &cell) const;
  ExprPtr fitted(const Cell &cell) const;
  ExprPtr enclosed(const Cell &cell, ExprPtr text, bool mayNeedIt) const;
  bool mayNeedEnclosure(const Cell &cell) const;

  Step &step_;
  Destination destination_;
  std::string separator_, enclosure_, lineEnd_, encoding_;
  bool forcesEnclosure_, enclosesAsNeeded_, dumps_;
  std::vector<Cell> cells_;
};

} // namespace ktrc::frontend
