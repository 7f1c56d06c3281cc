#pragma once

#include "ir/module.h"

#include <map>

namespace ktrc::ir {

/// Replacements of fields and streams, applied to operators as a pass walks forward over them.
struct Renaming {
  std::map<FieldPtr, ExprPtr> fields;
  std::map<StreamPtr, StreamPtr> streams;

  ExprPtr apply(const ExprPtr &expr) const {
    return rewrite(expr, [&](const ExprPtr &node) {
      const auto found = node->kind == Expr::Ref ? fields.find(node->field) : fields.end();
      return found == fields.end() ? node : found->second;
    });
  }

  void apply(Op &op) const {
    for (Input &input : op.inputs)
      if (const auto found = streams.find(input.stream); found != streams.end())
        input.stream = found->second;
    forEachExpr(op, [&](ExprPtr &expr) { expr = apply(expr); });
  }
};

} // namespace ktrc::ir
