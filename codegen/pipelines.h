// Divides the IR into the nodes that the engine runs: operators of the runtime, and the kernels between them. A kernel
// is a fused loop that takes a batch of rows through maps and routes, and appends to the batches of other nodes.
#pragma once

#include "ir/module.h"

#include <map>

namespace ktrc::codegen {

struct Edge {
  std::vector<ir::Type> types;
  size_t visible = 0;
  std::vector<size_t> unwanted;
  bool packed = false;
};

/// One thing that a kernel does with the rows of a stream.
struct Consumer {
  /// Null when the rows are handed to another kernel, `next`.
  const ir::Op *op = nullptr;
  size_t input = 0;
  /// Unless the operator is fused: which of the kernel's outputs takes the rows.
  size_t output = 0;
  size_t next = 0;
};

struct Kernel {
  ir::StreamPtr stream;
  /// The call and its output that the rows come from. Null if they come from kernels, as `fields` and a position.
  const ir::Op *call = nullptr;
  const ir::Output *source = nullptr;
  std::vector<ir::FieldPtr> fields;
  std::map<ir::StreamPtr, std::vector<Consumer>> consumers;
  bool ordered = false, numbered = false;
  /// The counts on each of KernelCall::counts' streams, if there are any.
  std::vector<std::pair<ir::StreamPtr, std::vector<const ir::Op *>>> counted;
};

struct Node {
  ir::OriginPtr origin;
  /// The operator's name; empty for a kernel.
  std::string name;
  ir::Settings settings;
  bool blocks = false;
  /// The steps whose work it does, for a profile.
  std::vector<std::string> steps;
  Kernel kernel;
  /// Indices of edges.
  std::vector<size_t> inputs, outputs;

  bool isKernel() const { return name.empty(); }
};

struct Pipelines {
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// The module must have no invoke left, and must outlive the result.
Pipelines splitIntoPipelines(const ir::Module &module);

/// The distinct values that a call's outputs carry from one input.
class CarriedValues {
public:
  CarriedValues(const ir::Op &call, size_t input);
  size_t indexOf(const ir::ExprPtr &value) const;
  std::vector<ir::Type> types() const;

  std::vector<ir::ExprPtr> values;
};

} // namespace ktrc::codegen
