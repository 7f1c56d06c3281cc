// Where the values of fields come from, and what the passes do with them.
#pragma once

#include "ir/module.h"

#include <map>
#include <set>

namespace ktrc::driver {

class Lineage {
public:
  /// One value, however often it is renamed, carried through an operator or passed to a mapping.
  struct Value {
    /// Of the first field that held it.
    std::string name, step;
    ir::ExprPtr expr;
  };
  struct Derivation {
    /// The nearest values from which it is made.
    std::set<size_t> sources;
    /// The operators of the runtime that have a part in it.
    std::set<std::string> operators;
  };

  /// Runs the passes on the module, to see what becomes of each field.
  explicit Lineage(ir::Module &module);

  /// The number of the value that a step's field holds. Give the steps in the order in which rows reach them.
  size_t add(const std::string &step, const std::string &name, const ir::ExprPtr &stored);
  const std::vector<Value> &values() const { return values_; }
  /// Once all have been added.
  Derivation derivationOf(const Value &value) const;
  /// "kept", "constant", "folded", "checked" or "pruned".
  std::string_view fateOf(ir::ExprPtr stored) const;

private:
  struct Definition {
    std::vector<ir::ExprPtr> operands;
    std::string operatorName;
    /// A copy has one operand. A carried one has a life of its own in the optimised program.
    enum : uint8_t { Made, Copied, Carried } how = Made;
  };

  void define(const ir::Assignment &assignment, bool isCarried = false);
  void define(const std::vector<ir::Op> &ops, const ir::Op *caller);
  void defineResults(const ir::Op &op, const ir::Output &output);
  ir::ExprPtr original(ir::ExprPtr value, bool crossesOperators = true) const;
  const void *identityOf(const ir::ExprPtr &value) const;
  void derive(const ir::FieldPtr &field, std::set<ir::FieldPtr> &seen, Derivation &derivation) const;

  std::map<ir::FieldPtr, Definition> definitions_;
  std::set<ir::FieldPtr> afterFolding_, afterAll_;
  std::vector<Value> values_;
  std::map<const void *, size_t> numbers_;
};

} // namespace ktrc::driver
