#include "functions/families.hpp"

namespace weir {
namespace {

using Int = std::int64_t;

Int column_count(const Context& context) {
  return context.host->table == nullptr ? 0 : std::ssize(context.host->table->column_names());
}

std::optional<std::size_t> column_at(const Context& context, Int position) {
  return position >= 1 && position <= column_count(context) ? std::optional(static_cast<std::size_t>(position - 1))
                                                            : std::nullopt;
}

std::optional<Text> column_type(const Context& context, Int position) {
  return column_at(context, position).transform([&](std::size_t column) {
    const Type kind = context.host->table->field(column).kind;
    return type_name(kind == Type::kNumber ? Type::kReal : kind);
  });
}

}  // namespace

void add_row_functions(Family family) {
  family.add(
      reaching(
          Reach::kRun, "pushrow", "[again]",
          "Adds a copy of the columns and variables to the output, after the current row. With `again`, the copy first passes through `main:`.",
          {}, {Value::boolean(false)}),
      [](Context& context, std::optional<bool> again) { return context.host->flow->push_row(again == true); });
  family.add(
      reaching(
          Reach::kRun, "seteof", "[keep]",
          "Reads no more input. Without `keep`, pushed rows that are still waiting are dropped, as are later ones.",
          {}, {Value::boolean(false)}),
      [](Context& context, std::optional<bool> keep) {
        context.host->flow->end_input(keep == true);
        return true;
      });
  family.add(
      reaching(
          Reach::kRun, "readrow", "",
          "In `main:`, replaces the input columns with the next row of the group or table; false if there is none.",
          {{"readrow()", "false"}}),
      [](Context& context) { return context.host->flow->read_row(); });
  family.add(reaching(Reach::kVariables, "rowestimate", "",
                      "The number of input rows if the format states it, else -1.", {{"rowestimate()", "-1"}}),
             [](Context& context) -> Int {
               const auto rows = context.host->table == nullptr ? std::nullopt : context.host->table->known_rows();
               return rows ? static_cast<Int>(*rows) : -1;
             });
  family.add(
      reaching(Reach::kVariables, "fieldcount", "", "The number of input columns.", {{"fieldcount()", "0"}}),
      [](Context& context) { return column_count(context); });
  family.add(
      reaching(Reach::kVariables, "fieldname", "position",
               "The name of an input column, counting from 1; NULL if there is none.", {{"fieldname(1)", "null"}}),
      [](Context& context, Int position) {
        return column_at(context, position).transform([&](std::size_t column) -> Text {
          return context.host->table->column_names()[column];
        });
      });
  family.add(
      reflective(reaching(Reach::kVariables, "fieldvalue", "position", "The value of an input column, as text.")),
      [](Context& context, Int position) -> Typed<Type::kString> {
        const auto column = column_at(context, position);
        return column ? context.host->symbols->column(*column).text() : Value{};
      });
  family.add(
      reaching(
          Reach::kVariables, "fieldtype", "position [, size]",
          "The type name of an input column. Puts its declared size in the variable `size`, or 0 if it has no limit."),
      [](Context& context, Int position) { return column_type(context, position); });
  family.add(reflective(reaching(Reach::kVariables, "fieldtype", "", "")), [](Context& context, Int position,
                                                                              Target& size) {
    const auto column = column_at(context, position);
    size.assign(column ? Value::integer(static_cast<Int>(context.host->symbols->column(*column).limit()))
                       : Value{});
    return column_type(context, position);
  });
  family.add(reflective(reaching(Reach::kVariables, "setfieldvalue", "position, value",
                                 "Assigns to an input column; false if there is none.",
                                 {{"setfieldvalue(1, 'x')", "false"}})),
             [](Context& context, Int position, Value value) {
               const auto column = column_at(context, position);
               return column && context.host->symbols->column(*column).assign(value);
             });
}

}  // namespace weir
