// Turns parsed JSON into rows. Settings: `fields`, each with a `path`; `leaf_to_null`; `ignores_missing`.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/json/select.h"

#include <span>

namespace ktrc::rt::json {

/// What one path has selected in one document.
struct Tally {
  size_t values = 0;
  bool hasNonNull = false;
};
using Tallies = std::vector<Tally>;

/// Each field gives two results: its text, or else its value if that needs no conversion. One for each thread.
class RowMaker {
public:
  RowMaker(const Settings &settings, const Layout &output);

  /// If every path is PREFIX[*].NAMES, with one prefix of plain names, that prefix.
  const std::optional<std::vector<std::string>> &arrayPrefix() const { return prefix_; }
  /// The array at `arrayPrefix`.
  std::optional<Array> arrayIn(Element root) const;

  /// Begins a document or a block. Its rows end with these values.
  void start(const Task &task, std::span<const Value> rowEnd);
  void addDocument(Element root);
  /// Adds the row of an element of the array at `arrayPrefix`.
  void addElement(Element element);
  void addNulls();
  const Tallies &tallies() const { return tallies_; }
  /// An Error if the paths do not fit the document. A document without values gives a row of nulls.
  void finish(const Tallies &tallies);

private:
  /// The paths after the wildcard, merged so that each object is read once.
  struct Branch {
    std::string name;
    std::vector<size_t> fields;
    std::vector<Branch> children;
    std::optional<Element> value;
  };
  struct Field {
    Path path;
    Type type;
    bool isWanted;
    std::vector<Found> selected;
  };

  void planBranches();
  void descend(Branch &branch, Element value);
  Value *newRow();
  void put(size_t field, Element value);

  const Settings &settings_;
  bool leafToNull_, ignoresMissing_, rowHasValue_ = false;
  std::vector<Field> fields_;
  std::optional<std::vector<std::string>> prefix_;
  Branch branches_;
  Tallies tallies_;
  std::span<const Value> rowEnd_;
  Batch *out_ = nullptr;
  TextBuilder *text_ = nullptr;
  Value *row_ = nullptr;
};

} // namespace ktrc::rt::json
