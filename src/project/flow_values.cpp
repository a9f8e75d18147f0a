#include "project/flow_values.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/date.hpp"
#include "base/text.hpp"
#include "eval/evaluator.hpp"
#include "functions/convert.hpp"
#include "lang/compile.hpp"
#include "table/cell.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

Value value_of(const FlowValue& held, Arena& arena) {
  if (!held.text) return {};
  const Value text = Value::text(*held.text);
  if (held.type == Type::kBoolean) return parse_boolean(*held.text);
  return held.type == Type::kString ? text : convert(text, held.type, arena);
}

std::optional<std::string> text_of(Value value) {
  if (value.is_null()) return std::nullopt;
  std::string text;
  if (value.tag != Tag::kDate) return cell_text(value, {});
  append_iso_date(text, value.as_date());
  return text;
}

[[noreturn]] void fail_unknown(std::string_view name, const std::vector<std::string>& known) {
  const std::string near = suggest(name, known);
  throw Error(fmt::format("there is no variable `{}` here", name),
              near.empty() ? "declare it under `vars`" : near);
}

Program compile_over(const Source& values, const Code& code) {
  std::vector<std::string> unknown;
  Environment environment{.table = &values, .reach = Reach::kPure, .discovered = &unknown};
  Diagnostics diagnostics;
  Program program = compile_value(code, environment, diagnostics);
  if (!unknown.empty()) fail_unknown(unknown.front(), values.column_names());
  diagnostics.throw_if_any();
  const Expr* const expression = program.as_expression();
  const auto needs_rows = [](const Expr& part) {
    return part.kind == Expr::Kind::kAggregate || part.kind == Expr::Kind::kAcrossRows;
  };
  if (expression == nullptr || !Plan::accepts(*expression) || expression->any(needs_rows))
    throw Error("this must be one expression of variables and results");
  return program;
}

std::string replace_blanks(std::string_view text, const std::function<std::string(std::string_view)>& value_for) {
  std::string out;
  for (std::size_t at = text.find("{{"); at != std::string_view::npos; at = text.find("{{")) {
    const std::size_t end = text.find("}}", at);
    if (end == std::string_view::npos) throw Error("this `{{` is not closed", "write {{name}}");
    out.append(text.substr(0, at)).append(value_for(text.substr(at + 2, end - at - 2)));
    text.remove_prefix(end + 2);
  }
  return out.append(text);
}

}  // namespace

void FlowValue::assign(const std::optional<std::string>& given) {
  if (given && find_invalid_utf8(*given)) throw Error(fmt::format("the value of `{}` is not valid UTF-8", name));
  Arena arena;
  const FlowValue wanted{name, type, given};
  const Value value = value_of(wanted, arena);
  const bool is_cut = given && type == Type::kInteger && !is_fault(value.tag) &&
                      compare_values(value, parse_number(*given), arena) != std::weak_ordering::equivalent;
  if (given && (value.is_null() || is_fault(value.tag) || is_cut))
    throw Error(fmt::format("`{}` is of the type {}, so it cannot be `{}`", name, type_name(type), *given));
  text = text_of(value);
}

std::vector<std::string> FlowValues::names() const {
  return values_ | std::views::transform(&FlowValue::name) | std::ranges::to<std::vector>();
}

std::size_t FlowValues::position(std::string_view name) const {
  const std::vector<std::size_t> found = find_name(names(), name);
  if (found.empty()) fail_unknown(name, names());
  return found.front();
}

FlowValue* FlowValues::find(std::string_view name) {
  return find_name(names(), name).empty() ? nullptr : &at(name);
}

void FlowValues::put(FlowValue value) {
  FlowValue* const old = find(value.name);
  (old != nullptr ? *old : values_.emplace_back()) = std::move(value);
}

std::vector<NamedValue> FlowValues::shown() const {
  std::vector<NamedValue> shown;
  for (const FlowValue& value : values_) shown.push_back({value.name, value.text, value.type == Type::kString});
  return shown;
}

std::unique_ptr<Source> FlowValues::as_table() const {
  Schema schema;
  RowBlock row{.rows = 1};
  Arena arena;
  for (const FlowValue& value : values_) {
    schema.push_back({.name = value.name, .type = value.type, .tells_empty = true});
    row.add(value_of(value, arena));
  }
  auto table = std::make_unique<Spool>("vars", std::move(schema));
  if (!values_.empty()) table->append(row);
  return table;
}

Type FlowValues::type_of(const Code& code) const {
  const Type type = compile_over(*as_table(), code).as_expression()->type;
  return type == Type::kNull || type == Type::kAny ? Type::kString : type;
}

std::optional<std::string> FlowValues::evaluate(const Code& code) const {
  const std::unique_ptr<Source> table = as_table();
  const Program program = compile_over(*table, code);
  Plan plan;
  const Plan::NodeId node = plan.add(*program.as_expression());
  Cursor cursor(*table, {.columns = table->all_columns()});
  const Batch bare{.size = 1};
  Evaluator evaluator(plan);
  evaluator.load(values_.empty() ? bare : *cursor.next());
  const Value value = evaluator.evaluate(node)[0];
  if (!is_fault(value.tag)) return text_of(value);
  const Fault fault = evaluator.trace(node, 0);
  throw CodeError(fault.span, fault.message);
}

bool FlowValues::check_blanks(std::string_view text) const {
  return replace_blanks(text, [this](std::string_view name) { return values_[position(name)].name; }) != text;
}

std::string FlowValues::fill(std::string_view text) const {
  return replace_blanks(text, [this](std::string_view name) {
    const FlowValue& value = values_[position(name)];
    if (!value.text) throw Error(fmt::format("the variable `{}` has no value", value.name));
    return *value.text;
  });
}

}  // namespace weir
