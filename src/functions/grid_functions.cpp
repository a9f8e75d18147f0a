#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <string>

#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "functions/convert.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

namespace json = simdjson::ondemand;
using Int = std::int64_t;

/// A table in a cell: a JSON array of objects, or SAS's `[{"metadata": [...]}, {"data": [...]}]`.
class Grid {
 public:
  struct Cell {
    std::string column;
    /// As JSON.
    std::string key;
    std::string raw;
    Value value;
  };
  using Row = std::vector<Cell>;

  /// The grid that `text` spells, valid until the next call. Rules ask about one cell several times running.
  static const Grid& of(Text text) {
    thread_local Grid last;
    if (text != last.text_ || !last.is_sound_) last.parse(text);
    return last;
  }

  /// A row may leave a column out, but a name that no row has and that is nearly one's is a slip.
  [[nodiscard]] std::vector<Value> column(Text name) const {
    const std::string wanted = name_key(name);
    std::vector<Value> values;
    bool is_known = false;
    for (const Row& row : rows) {
      const auto cell = std::ranges::find(row, wanted, &Cell::column);
      is_known |= cell != row.end();
      values.push_back(cell == row.end() ? Value{} : cell->value);
    }
    if (is_known || rows.empty()) return values;
    std::vector<std::string> names;
    for (const Cell& cell : rows.front()) names.push_back(cell.column);
    if (const std::string near = suggest(name, names); !near.empty())
      throw Error(fmt::format("the grid has no column `{}`; {}", name, near));
    return values;
  }

  std::vector<Row> rows;

 private:
  void parse(Text text) {
    is_sound_ = false;
    text_ = text;
    read(text_);
    if (rows.size() == 2 && rows[0].size() == 1 && rows[0][0].column == "metadata" && rows[1].size() == 1 &&
        rows[1][0].column == "data") {
      const std::string data = rows[1][0].raw;
      read(std::string(rows[0][0].raw));
      Row names;
      for (const Row& described : rows) names.insert(names.end(), described.begin(), described.end());
      read(data, &names);
    }
    is_sound_ = true;
  }

  /// Rows are objects or, with `names`, arrays.
  void read(const std::string& text, const Row* names = nullptr) try {
    rows.clear();
    strings_.clear();
    const simdjson::padded_string padded(text);
    json::document document = parser_.iterate(padded);
    for (json::value element : document.get_array()) {
      Row& row = rows.emplace_back();
      if (names != nullptr) {
        for (json::value value : element.get_array()) row.push_back(cell_of(names->at(row.size()).key, value));
      } else {
        for (json::field member : element.get_object())
          row.push_back(cell_of(member.escaped_key(), member.value()));
      }
    }
    if (!document.at_end()) throw std::out_of_range("text follows");
  } catch (const std::exception&) {
    throw Error(fmt::format("`{}` is not a data grid, which is a JSON array of objects", printable(text, 40)));
  }

  Cell cell_of(Text key, json::value value) {
    Cell cell{name_key(key), std::string(key), std::string(trim(value.raw_json_token()))};
    if (cell.raw.starts_with('"')) {
      const Text text = value.get_string();
      cell.value = text.empty() ? Value{} : Value::text(strings_.copy(text));
    } else if (cell.raw.starts_with('[') || cell.raw.starts_with('{')) {
      cell.raw = Text(value.raw_json());
      cell.value = Value::text(strings_.copy(cell.raw));
    } else if (cell.raw != "null") {
      cell.value = cell.raw == "true" || cell.raw == "false" ? Value::boolean(cell.raw == "true")
                                                             : strings_.keep(parse_number(cell.raw));
      if (cell.value.is_null()) throw std::out_of_range("no value");
    }
    return cell;
  }

  std::string text_;
  bool is_sound_ = false;
  json::parser parser_;
  Arena strings_;
};

Value filter(const Grid& grid, Text column, Text test, Value wanted, Arena& arena) {
  static constexpr auto kByOrderings = std::to_array<Text>({"", "<", "==", "<=", ">", "!=", ">="});
  const auto orderings = std::ranges::find(kByOrderings, test == "=" ? "==" : test) - kByOrderings.begin();
  if (orderings == 0 || orderings == std::ssize(kByOrderings))
    throw Error(fmt::format("`{}` is not one of == != < <= > >=", test));
  const std::vector<Value> values = grid.column(column);
  std::string out = "[";
  for (std::size_t row = 0; row < values.size(); ++row) {
    const auto order = compare_values(values[row], wanted, arena);
    if (!order && !values[row].is_null())
      throw Error(fmt::format("`{}` in row {} of the grid cannot be compared with this value", column, row + 1));
    if (!order || ((orderings >> ((*order >= 0 ? 1 : 0) + (*order > 0 ? 1 : 0))) & 1) == 0) continue;
    out += out.size() > 1 ? ",{" : "{";
    for (const Grid::Cell& cell : grid.rows[row])
      out += fmt::format("{}\"{}\":{}", out.back() == '{' ? "" : ",", cell.key, cell.raw);
    out += '}';
  }
  return Value::text(arena.copy(out + ']'));
}

/// `Reduce` takes the numbers of a column, of which there is at least one.
template <class Reduce>
struct OverColumn {
  Number operator()(Context& context, Text grid, Text column) const {
    return attempt(context, [&] {
      std::vector<Value> numbers = Grid::of(grid).column(column);
      std::erase_if(numbers, [](Value value) { return value.is_null(); });
      for (Value& value : numbers) value = convert(value, Type::kNumber, *context.arena);
      if (!std::ranges::all_of(numbers, [](Value value) { return is_number(value.tag); }))
        throw Error(fmt::format("`{}` in the grid is not all numbers", column));
      return numbers.empty() ? Value{} : context.arena->keep(Reduce{}(numbers, *context.arena));
    });
  }
};

template <bool kIsMean>
struct Total {
  Value operator()(const std::vector<Value>& numbers, Arena& arena) const {
    ExactSum sum;
    for (const Value number : numbers) sum.add(number);
    return kIsMean ? Value::real(sum.mean(numbers.size())) : sum.value(arena);
  }
};

template <class Before>
struct First {
  Value operator()(const std::vector<Value>& numbers, Arena& /*arena*/) const {
    return std::ranges::min(
        numbers, [](Value a, Value b) { return Before{}(compare_numbers(a, b) > 0, compare_numbers(a, b) < 0); });
  }
};

}  // namespace

void add_grid_functions(Family family) {
  family.add({"grid_count",
              "grid",
              "The number of rows in a data grid: a JSON array of objects, or a nested column. NULL gives 0.",
              {{R"(grid_count('[{"n": 1}, {"n": 2}]'))", "2"}}},
             [](Context& context, std::optional<Text> grid) -> Typed<Type::kInteger> {
               return attempt(context,
                              [&] { return Value::integer(grid ? std::ssize(Grid::of(*grid).rows) : 0); });
             });
  family.add({"grid_get",
              "grid, column, row",
              "A cell, counting rows from 1; NULL if there is no such row.",
              {{R"(grid_get('[{"n": 1}, {"n": 2}]', 'N', 2))", "2"}}},
             [](Context& context, Text grid, Text column, Int row) {
               return attempt(context, [&] {
                 const std::vector<Value> values = Grid::of(grid).column(column);
                 return row >= 1 && row <= std::ssize(values)
                            ? context.arena->keep(values[static_cast<std::size_t>(row - 1)])
                            : Value{};
               });
             });
  family.add(
      {"grid_filter",
       "grid, column, test, value",
       "The grid of the rows whose cell passes a test: `'=='`, `'!='`, `'<'`, `'<='`, `'>'` or `'>='`.",
       {{R"(grid_filter('[{"n": 1}, {"n": 2}]', 'n', '>', 1))", R"('[{"n":2}]')"}}},
      [](Context& context, Text grid, Text column, Text test, Typed<Type::kAny> value) -> Typed<Type::kString> {
        return attempt(context, [&] { return filter(Grid::of(grid), column, test, value, *context.arena); });
      });
  family.add<OverColumn<Total<false>>>(
      {"grid_sum",
       "grid, column",
       "The total of a column, skipping missing cells; NULL if there are only those.",
       {{R"(grid_sum('[{"n": 0.1}, {"n": 0.2}]', 'n'))", "0.3"}}});
  family.add<OverColumn<Total<true>>>(
      {"grid_mean",
       "grid, column",
       "Its average.",
       {{R"(grid_mean('[{"metadata": [{"n": "decimal"}]}, {"data": [[1], [2]]}]', 'n'))", "1.5"}}});
  family.add<OverColumn<First<std::less<>>>>({"grid_min",
                                              "grid, column",
                                              "Its smallest number.",
                                              {{R"(grid_min('[{"n": 3}, {"n": 2}, {}]', 'n'))", "2"}}});
  family.add<OverColumn<First<std::greater<>>>>(
      {"grid_max", "grid, column", "Its largest number.", {{R"(grid_max('[{"n": 3}, {"n": 2}]', 'n'))", "3"}}});
}

}  // namespace weir
