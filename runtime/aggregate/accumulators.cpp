// A function is a struct with a `State`, `add` and `result`. It is given only rows whose last argument is not null, and
// unless it says otherwise its result is null if there were none.
#include "runtime/aggregate/accumulator.h"
#include "runtime/functions/keys.h"
#include "runtime/value/big_number.h"

#include <cmath>

namespace ktrc::rt::aggregate {
namespace {

/// Bytes in the heap that can grow. They are aligned to 8.
struct Bytes {
  void append(Text more, Heap &heap) {
    if (size + more.size() > capacity) {
      const Text old = text();
      capacity = (std::max(size + more.size(), 2 * capacity) + 7) & ~size_t{7};
      data = heap.bytes.allocate(capacity);
      old.copy(data, size);
    }
    size += more.copy(data + size, more.size());
  }
  void assign(Text other, Heap &heap) { size = 0, append(other, heap); }
  Text text() const { return {size ? data : "", size}; }

  char *data;
  size_t size, capacity;
};

/// A copy of a value of any type.
struct Kept {
  void assign(const Value &other, bool isView, Heap &heap) {
    value = other.isNull() ? Value() : other;
    isSet = true;
    if (isView && !other.isNull())
      bytes.assign(other.text(), heap), value = bytes.text();
  }
  Value get() const { return isSet ? value : Value(); }

  Value value;
  Bytes bytes;
  bool isSet;
};

/// 0 if there were no rows.
struct Count {
  using State = int64_t;
  void add(State &count, const Value &, const Value &, Heap &) const { ++count; }
  Value result(State &count, TextBuilder &) const { return count; }
};

/// Of keys. 0 if there were no rows.
struct CountDistinct {
  struct State {
    int64_t count, set;
  };
  void add(State &state, const Value &key, const Value &, Heap &heap) const {
    if (!heap.members)
      heap.members.emplace(heap.budget);
    if (state.count == 0)
      state.set = heap.sets++;
    heap.scratch.clear();
    fn::keyOfInteger(heap.scratch, state.set, /*descending=*/false);
    heap.scratch.append(key.text());
    state.count += heap.members->add(heap.scratch.current());
  }
  Value result(State &state, TextBuilder &) const { return state.count; }
};

/// A sum may leave the range on its way, if it comes back.
struct IntegerSum {
  struct State {
    int64_t sum, wraps, count;
  };
  void add(State &state, const Value &value, const Value &, Heap &) const {
    if (__builtin_add_overflow(state.sum, value.integer(), &state.sum)) [[unlikely]]
      state.wraps += value.integer() < 0 ? -1 : 1;
    ++state.count;
  }
  Value result(State &state, TextBuilder &) const {
    if (state.wraps != 0)
      throw Error("field ", quote(field), ": the sum is beyond the range of an Integer");
    return state.count == 0 ? Value() : Value(averages ? state.sum / state.count : state.sum);
  }

  bool averages;
  Text field;
};

struct NumberSum {
  struct State {
    double sum;
    int64_t count;
  };
  void add(State &state, const Value &value, const Value &, Heap &) const {
    // Adding the first to 0.0 would lose the sign of -0.0.
    state.sum = state.count++ ? state.sum + value.number() : value.number();
  }
  Value result(State &state, TextBuilder &) const {
    return state.count == 0 ? Value() : Value(averages ? state.sum / static_cast<double>(state.count) : state.sum);
  }

  bool averages;
};

struct BigNumberSum {
  struct State {
    Bytes sum;
    int64_t count;
  };
  void add(State &state, const Value &value, const Value &, Heap &heap) const {
    heap.scratch.clear();
    const BigNumber term = value.bigNumber(),
                    sum = state.count++ ? big::add(heap.scratch, {state.sum.text()}, term) : term;
    if (sum.bytes.data() != state.sum.data)
      state.sum.assign(sum.bytes, heap);
  }
  Value result(State &state, TextBuilder &text) const {
    if (state.count == 0)
      return {};
    const BigNumber sum{text.copy(state.sum.text())};
    return averages ? big::divideAsPdi(text, sum, big::fromInteger(text, state.count)) : sum;
  }

  bool averages;
};

/// The minimum or maximum of Numbers, or of Integers or Dates.
template <bool OfNumbers>
struct Extreme {
  static constexpr uint64_t sign = uint64_t{1} << 63;
  struct State {
    uint64_t highestRank;
    bool isSet;
  };
  void add(State &state, const Value &value, const Value &, Heap &) const {
    const uint64_t rank = OfNumbers ? keys::rankOfNumber(value.number()) : value.integer() ^ sign;
    state = {std::max(state.highestRank, rank ^ inversion), true};
  }
  Value result(State &state, TextBuilder &) const {
    const uint64_t rank = state.highestRank ^ inversion;
    return !state.isSet ? Value() : OfNumbers ? keys::numberOfRank(rank) : Value(static_cast<int64_t>(rank ^ sign));
  }

  uint64_t inversion;
};

/// The first argument of the first or last row.
struct Pick {
  using State = Kept;
  void add(State &kept, const Value &value, const Value &, Heap &heap) const {
    if (last || !kept.isSet)
      kept.assign(value, isView, heap);
  }
  Value result(State &kept, TextBuilder &) const { return kept.get(); }

  bool last, isView;
};

/// The first argument of the first row whose second argument, a key, is least.
struct Least {
  struct State {
    Kept kept;
    Bytes key;
  };
  void add(State &state, const Value &value, const Value &key, Heap &heap) const {
    if (state.kept.isSet && key.text() >= state.key.text())
      return;
    state.key.assign(key.text(), heap);
    state.kept.assign(value, isView, heap);
  }
  Value result(State &state, TextBuilder &) const { return state.kept.get(); }

  bool isView;
};

/// Settings: `separator`, which may hold variables, and `skips_leading_empty`.
struct Join {
  struct State {
    Bytes joined;
    bool isSet;
  };
  void add(State &state, const Value &value, const Value &, Heap &heap) const {
    if (skipsLeadingEmpty ? state.joined.size > 0 : state.isSet)
      state.joined.append(separator, heap);
    state.joined.append(value.text(), heap);
    state.isSet = true;
  }
  Value result(State &state, TextBuilder &) const { return state.isSet ? state.joined.text() : Value(); }

  std::string separator;
  bool skipsLeadingEmpty;
};

/// The standard deviation of Numbers, by Welford's method. Settings: `sample`.
struct Deviation {
  struct State {
    double count, mean, squares;
  };
  void add(State &state, const Value &value, const Value &, Heap &) const {
    const double offset = value.number() - state.mean;
    state.mean += offset / ++state.count;
    state.squares += offset * (value.number() - state.mean);
  }
  Value result(State &state, TextBuilder &) const {
    return state.count == 0 ? Value() : std::sqrt(state.squares / (state.count - sample));
  }

  bool sample;
};

/// Of Numbers. Settings: `percent`, a text, and `nearest_rank`. An interpolation between no values is NaN.
struct Percentile {
  using State = Bytes;
  void add(State &numbers, const Value &value, const Value &, Heap &heap) const {
    const uint64_t rank = keys::rankOfNumber(value.number());
    numbers.append({reinterpret_cast<const char *>(&rank), sizeof rank}, heap);
  }
  Value result(State &numbers, TextBuilder &) const {
    const std::span ranks(reinterpret_cast<uint64_t *>(numbers.data), numbers.size / sizeof(uint64_t));
    if (ranks.empty())
      return nearestRank ? Value() : std::nan("");
    const auto count = static_cast<double>(ranks.size());
    const double position = nearestRank ? std::ceil(percent / 100 * count) : percent * (count + 1) / 100;
    const auto lower = ranks.begin() + static_cast<ptrdiff_t>(std::clamp(position, 1.0, count)) - 1;
    std::ranges::nth_element(ranks, lower);
    const double low = keys::numberOfRank(*lower);
    if (nearestRank || position < 1 || position >= count)
      return low;
    const double high = keys::numberOfRank(*std::min_element(lower + 1, ranks.end()));
    return low + (position - std::floor(position)) * (high - low);
  }

  double percent;
  bool nearestRank;
};

/// Where an accumulator finds its arguments in a row, and its state in a group.
struct Places {
  size_t first, last, state;
};

/// The loops around a function, so that a virtual call serves many rows.
template <class Function>
class Loops final : public Accumulator {
public:
  Loops(Function function, Places places) : function_(std::move(function)), places_(places) {}

  size_t stateSize() const override { return sizeof(State); }

  void add(std::span<const Member> members, Heap &heap) const override {
    const Places places = places_;
    for (const Member &member : members)
      addOne(member, places, heap);
  }

  void scan(std::span<const Member> members, Heap &heap, Results results) const override {
    for (const Member &member : members) {
      addOne(member, places_, heap);
      *std::exchange(results.first, results.first + results.stride) =
          function_.result(stateAt(member.states + places_.state), results.text);
    }
  }

  void finish(char *states, size_t stride, size_t count, Results results) const override {
    for (size_t i = 0; i < count; ++i)
      results.first[i * results.stride] = function_.result(stateAt(states + i * stride + places_.state), results.text);
  }

private:
  using State = Function::State;
  static_assert(alignof(State) == 8);
  static State &stateAt(char *bytes) { return *reinterpret_cast<State *>(bytes); }

  void addOne(const Member &member, Places places, Heap &heap) const {
    if (const Value &last = member.row[places.last]; !last.isNull()) [[likely]]
      function_.add(stateAt(member.states + places.state), member.row[places.first], last, heap);
  }

  Function function_;
  Places places_;
};

} // namespace

std::unique_ptr<Accumulator> makeAccumulator(const Settings &settings, const OperatorSetup &setup, size_t offset) {
  const std::vector<Settings> &arguments = settings["arguments"].items();
  const Places places{static_cast<size_t>(arguments.front().integer()), static_cast<size_t>(arguments.back().integer()),
                      offset};
  const auto make = [&]<class Function>(Function function) -> std::unique_ptr<Accumulator> {
    return std::make_unique<Loops<Function>>(std::move(function), places);
  };
  const std::string &name = settings["function"].text();
  const Type type = setup.inputs[0]->types[places.first];
  if (name == "count")
    return make(Count());
  if (name == "count_distinct")
    return make(CountDistinct());
  if (const bool averages = name == "average"; averages || name == "sum")
    return type == Type::Integer  ? make(IntegerSum{averages, settings["field"].text()})
           : type == Type::Number ? make(NumberSum{averages})
                                  : make(BigNumberSum{averages});
  if (const uint64_t inversion = name == "minimum" ? UINT64_MAX : 0; inversion || name == "maximum")
    return type == Type::Number ? make(Extreme<true>{inversion}) : make(Extreme<false>{inversion});
  if (name == "first" || name == "last")
    return make(Pick{name == "last", isView(type)});
  if (name == "least")
    return make(Least{isView(type)});
  if (name == "join")
    return make(
        Join{setup.site.variables().expand(settings["separator"].text()), settings["skips_leading_empty"].flag()});
  if (name == "deviation")
    return make(Deviation{settings["sample"].flag()});
  if (name == "percentile")
    return make(Percentile{readJavaNumber(settings["percent"].text()).value_or(0), settings["nearest_rank"].flag()});
  throw Error("there is no aggregate function ", quote(name));
}

} // namespace ktrc::rt::aggregate
