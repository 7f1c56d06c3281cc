// YAML 1.1 documents, parsed by libyaml, with their scalars resolved to types.
#pragma once

#include "runtime/value/text_builder.h"

#include <functional>
#include <string>
#include <vector>

namespace ktrc::rt::yaml {

struct Node {
  enum Kind : uint8_t { Null, String, Boolean, Integer, Float, Time, List, Map } kind = Null;
  /// A Boolean, Integer or Float as Java writes it; any other scalar as it was written.
  std::string text;
  Date time{};
  /// A Map's keys and values alternate.
  std::vector<const Node *> items;
  /// With aliases expanded, how deep it nests and about how many bytes it holds.
  size_t depth = 1, weight = 1;
  size_t line = 0;

  /// A Map's value, or null.
  const Node *find(Text key) const;
};

/// What a plain scalar stands for.
Node resolve(Text plain);

/// Calls `use` with each document in turn. An Error names the line.
void forEachDocument(std::string_view bytes, const std::function<void(const Node &)> &use);

/// As YAML, in the style of PDI: a collection of scalars on one line.
std::string dump(const Node &node);

} // namespace ktrc::rt::yaml
