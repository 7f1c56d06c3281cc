#include "frontend/partitioning.h"

#include "frontend/plugins/step_plugins.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

using rt::cat;

Partitioning::Partitioning(Xml transformation, Xml step) : xml_(step["partitioning"]) {
  if (xml_["method"].text().empty() || xml_["method"].is("none"))
    return;
  const Xml name = xml_["schema_name"];
  schema_ = name.text();
  std::vector<std::string> known;
  for (Xml schema : transformation["info"]["partitionschemas"].all("partitionschema")) {
    if (!sameName(known.emplace_back(schema["name"].text()), schema_))
      continue;
    for (Xml partition : schema.all("partition"))
      ids_.push_back(partition["id"].text());
    if (ids_.empty() && schema["dynamic"].flag())
      name.fail("a partition schema that only a cluster fills is not supported", rt::StepUnavailable);
    if (ids_.empty())
      name.fail(cat("the partition schema ", rt::quote(schema_), " has no partitions"));
    return;
  }
  name.fail(cat("there is no partition schema called ", rt::quote(schema_), ir::suggestion(schema_, known)));
}

Settings Partitioning::scope(int copy) const {
  const std::string number = cat(copy < 10 ? "00" : copy < 100 ? "0" : "", copy);
  return {{"inherit", true},
          {"define",
           {{"Internal.Step.Partition.ID", {{"value", ids_[copy]}}},
            {"Internal.Step.Partition.Number", {{"value", number}}}}}};
}

/// An Integer stands for itself. A null has a hash that depends on its type.
static ExprPtr hashOf(const Step &step, const Column &column) {
  const ExprPtr value = valueOrNull(step, column);
  const auto hashed = [&](std::string_view function, int64_t ofNull) {
    return ir::coalesce(ir::call(function, {value}), ir::integer(ofNull));
  };
  switch (column.type) {
  case Type::Boolean:
    return ir::ifElse(ir::isNull(value), ir::integer(1), ir::ifElse(value, ir::integer(1231), ir::integer(1237)));
  case Type::Date:
    return hashed("date_hash", 2);
  case Type::Number:
    return hashed("number_hash", 4);
  case Type::String:
    return hashed("string_hash", 8);
  case Type::Integer:
    return ir::coalesce(value, ir::integer(16));
  case Type::BigNumber:
    return hashed("big_number_hash", 32);
  case Type::Binary:
    return hashed("binary_hash", 64);
  case Type::Timestamp:
    return hashed("timestamp_hash", 128);
  }
  __builtin_unreachable();
}

std::vector<Rows> Partitioning::split(Step &sender, Rows rows) const {
  const Xml method = xml_["method"];
  if (rows.unknownLayout || method.is("Mirror") || method.is("Mirror to all partitions"))
    return std::vector<Rows>(ids_.size(), rows);
  const int64_t count = std::ssize(ids_);
  const ExprPtr partition = sender.compute(
      rows, "partition",
      method.is("ModPartitioner") || method.is("Mod")
          ? ir::call("remainder_partition", {hashOf(sender, rows[xml_["field_name"]]), ir::integer(count)})
          : plugins::pluginPartition(sender, rows, xml_, count));
  std::vector<ExprPtr> conditions;
  for (int64_t lane = 0; lane + 1 < count; ++lane)
    conditions.push_back(ir::call("is_turn", {partition, ir::integer(count), ir::integer(lane)}));
  return conditions.empty() ? std::vector{rows} : sender.route(rows, std::move(conditions));
}

} // namespace ktrc::frontend
