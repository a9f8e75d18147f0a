#include "functions/families.hpp"
#include "functions/key_table.hpp"

namespace weir {
namespace {

/// Takes a value and a KeyTable. It is a Kernel of its own so that it can look for many keys at once.
template <bool kGivesValue>
class Search final : public Kernel {
 public:
  explicit Search(const CallSite& site)
      : table_(&static_cast<const KeyTable&>(site.constants[1].value_or(Value{}).as_object<Object>())),
        reader_(table_->probe_field) {}

  Value call(Context& context, const Value* const* arguments) override {
    keys_.clear();
    add(*arguments[0], context);
    return answer(*arguments[0], 0, context);
  }

  void run(Context& context, std::span<const Operand> arguments, Cells results, std::size_t count) override {
    if (table_->integers) return run_on_integers(*table_->integers, context, arguments[0], results, count);
    constexpr std::size_t kAtOnce = 128;
    constexpr std::size_t kCachedKeys = 20'000;
    for (std::size_t start = 0; start < count; start += kAtOnce) {
      const std::size_t size = std::min(kAtOnce, count - start);
      keys_.clear();
      for (std::size_t i = 0; i < size; ++i) add(arguments[0][start + i], context);
      if (table_->keys.size() > kCachedKeys) {
        for (std::size_t i = 0; i < size; ++i) table_->keys.prefetch_entry(keys_.hash(i));
        for (std::size_t i = 0; i < size; ++i) table_->keys.prefetch_key(keys_.hash(i));
      }
      for (std::size_t i = 0; i < size; ++i) {
        const Value found = answer(arguments[0][start + i], i, context);
        if constexpr (kGivesValue) {
          results.set(start + i, found);
        } else {
          results.tags[start + i] = found.tag;
        }
      }
    }
  }

 private:
  void run_on_integers(const DenseIntegers& integers, Context& context, const Operand& values, Cells results,
                       std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) {
      const Value value = values[row];
      const Value* const argument = &value;
      const Value meant = reader_.meaning(value, *context.arena);
      results.tags[row] = meant.tag == Tag::kInteger ? Value::boolean(integers.contains(meant.as_integer())).tag
                                                     : call(context, &argument).tag;
    }
  }

  void add(Value value, Context& context) { keys_.add(key_part(reader_, value, *context.arena), table_->keys); }

  [[nodiscard]] Value answer(Value value, std::size_t at, Context& context) {
    if (value.is_null() || is_fault(value.tag)) return value.is_null() ? Value{} : value;
    const auto id = table_->keys.find(keys_.key(at), keys_.hash(at));
    if (!id) {
      if (!table_->doubt.empty()) return Value::error(table_->doubt);
      if (const Value meant = reader_.meaning(value, *context.arena); meant.tag == Tag::kError) return meant;
    }
    if constexpr (kGivesValue) return id ? table_->values[*id] : Value{};
    return Value::boolean(id.has_value());
  }

  const KeyTable* table_;
  CellReader reader_;
  KeyBatch keys_;
};

template <bool kGivesValue>
void add_search(Family& family, Text name) {
  Function& function = family.declare({name});
  function.result = kGivesValue ? Type::kAny : Type::kBoolean;
  function.make = [](const CallSite& site) { return std::make_unique<Search<kGivesValue>>(site); };
}

}  // namespace

void add_table_functions(Family family) {
  family.declare(
      {"unique", "a, ...",
       "In a rule: true if no other row has the same values; every row of a repeated value gives false. NULL if all the values are missing."});
  family.declare(
      {"determines", "a, ..., b",
       "In a rule: true if all rows with this `a` have the same `b`; otherwise each of them gives false. NULL if `a` or `b` is missing."});
  family.declare({"in_table", "value, 'table', 'column'", "True if that column of another table has the value."});
  family.declare({"in_lookup", "'name', key", "True if the lookup has the key."});
  family.declare({"lookup", "'name', key", "The lookup's value for the key; NULL if it has none."});
  add_search<false>(family, " has key");
  add_search<true>(family, " value of key");
}

void add_aggregate_functions(Family family) {
  family.declare({"count", "[value]", "The number of rows, or of those in which the value is not missing."});
  family.declare({"count_if", "condition", "The number of rows for which the condition is true."});
  family.declare({"count_distinct", "value", "The number of different values, missing ones aside."});
  family.declare(
      {"sum", "number",
       "The total, in exact decimals; NULL if there are no numbers. Like the next four, and `min` and `max` of one argument, it skips missing values."});
  family.declare({"mean", "number", "The average."});
  family.declare({"stddev", "number", "The standard deviation of a sample; NULL for fewer than two numbers."});
  family.declare({"median", "number", "The middle number, or the mean of the middle two."});
  family.declare({"quantile", "number, share",
                  "The number below which that share, from 0 to 1, lies; interpolated between neighbours."});
  family.declare({"of_table", "'table', aggregate",
                  "An aggregate over all of another table, as in `count() == of_table('orders', count())`."});
  family.declare({"previous", "aggregate",
                  "In a project: what the aggregate was when this check last ran; NULL the first time."});
  family.declare({"has_column", "'name'", "Whether the table has such a column."});
  family.declare(
      {"column_kind", "'name'",
       "`number`, `date`, `boolean` or `text`; `absent` if there is no such column, and NULL if it has no values to tell by."});
  family.declare({"column_count", "", "The number of columns."});
}

}  // namespace weir
