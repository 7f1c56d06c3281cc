// `closure`: from a parent and a child in each row, every child with itself and each of its ancestors, and the distance
// between them. Rows come in the order of Java's hash tables, as in PDI. Settings: `zero_is_root`.
#include "runtime/engine/operator.h"
#include "runtime/output/java_order.h"

#include <unordered_map>

namespace ktrc::rt {
namespace {

class Closure final : public SingleBlockOperator {
public:
  explicit Closure(const OperatorSetup &setup)
      : type_(setup.inputs[0]->types[0]), zeroIsRoot_(setup.settings["zero_is_root"].flag() && type_ == Type::Integer) {
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value above = rows[row][0];
      const Member *parent = above.isNull() || (zeroIsRoot_ && above.integer() == 0) ? nullptr : &find(above);
      Member &child = find(rows[row][1]);
      if (child.isChild && child.parent != parent)
        throw Error(shown(child), " has two different parents");
      if (!child.isChild)
        children_.push_back(&child);
      child.isChild = true;
      child.parent = parent;
    }
  }

  void produce(const Task &task) override {
    std::vector<const Member *> line;
    for (const size_t child : orderOf(children_)) {
      line.clear();
      for (const Member *member = children_[child]; member; member = member->parent) {
        if (line.size() > children_.size())
          throw Error(shown(*member), " is its own ancestor");
        line.push_back(member);
      }
      for (const size_t distance : orderOf(line)) {
        task.output().push({line[distance]->id, line[0]->id, static_cast<int64_t>(distance)});
        task.flushIfFull();
      }
    }
  }

private:
  struct Member {
    Value id;
    uint32_t hash = 0;
    bool isChild = false;
    const Member *parent = nullptr;
  };

  Member &find(const Value &id) {
    if (id.isNull())
      return unnamed_;
    const Text bytes = isView(type_) ? id.text() : Text(reinterpret_cast<const char *>(&id), sizeof id);
    if (const auto known = members_.find(bytes); known != members_.end())
      return known->second;
    const Text kept = ids_.copy(bytes);
    const auto bits = static_cast<uint64_t>(isView(type_) ? 0 : id.integer());
    return members_[kept] = {isView(type_) ? Value(kept) : id,
                             type_ == Type::String ? hashCode(kept) : static_cast<uint32_t>(bits ^ bits >> 32)};
  }

  std::vector<size_t> orderOf(const std::vector<const Member *> &members) {
    hashes_.clear();
    for (const Member *member : members)
      hashes_.push_back(member->hash);
    return hashMapOrder(hashes_);
  }

  std::string shown(const Member &member) const {
    if (member.id.isNull() || (type_ != Type::String && type_ != Type::Integer))
      return "a child";
    return type_ == Type::String ? quote(member.id.text()) : cat("the id ", member.id.integer());
  }

  const Type type_;
  const bool zeroIsRoot_;
  TextBuilder ids_;
  std::unordered_map<Text, Member> members_;
  Member unnamed_;
  std::vector<const Member *> children_;
  std::vector<uint32_t> hashes_;
};

} // namespace
KTRC_OPERATOR(closure, Closure)
} // namespace ktrc::rt
