#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "functions/convert.hpp"
#include "functions/key_table.hpp"
#include "functions/registry.hpp"
#include "lang/expression_checker.hpp"

// The part of ExpressionChecker for calls that look at a whole table: this one, or another.

namespace weir {
namespace {

void require_count(const syntax::Expr& call, const Function& function, std::size_t least, std::size_t most) {
  if (call.arguments.size() >= least && call.arguments.size() <= most) return;
  throw CodeError(call.head,
                  fmt::format("`{}` does not take {}", call.text, count_of(call.arguments.size(), "argument")),
                  fmt::format("it is {}({})", call.text, function.info.arguments));
}

std::string name_in(const Expr& argument) {
  if (!argument.is_constant() || argument.constant.tag != Tag::kText)
    throw CodeError(argument.span, "this must be a name in quotes");
  return std::string(argument.constant.as_text());
}

/// Runs `step`, and points its Error at `span`.
template <class Step>
auto located(const Span& span, Step step) {
  try {
    return step();
  } catch (const CodeError&) {
    throw;
  } catch (const Error& error) {
    throw CodeError(span, error.what(), error.help());
  }
}

Resolver& resolver_of(const Environment& environment, const syntax::Expr& call) {
  if (environment.resolver == nullptr)
    throw CodeError(call.head, fmt::format("`{}` needs other tables, and there are none here", call.text));
  return *environment.resolver;
}

Value describe_column(const Source& table, std::string_view function, const std::string& name) {
  const bool is_there = !find_name(table.column_names(), name).empty();
  if (function == "has_column") return Value::boolean(is_there);
  if (!is_there) return Value::text("absent");
  const Field& field = table.field(table.column(name, function));
  return field.is_blank ? Value{} : Value::text(field.kind_name());
}

bool is_aggregate(const Expr& part) { return part.kind == Expr::Kind::kAggregate; }

}  // namespace

Expr ExpressionChecker::aggregate(const syntax::Expr& call, const Function& function,
                                  std::vector<Expr> arguments) const {
  if (!at_.is_rule)
    throw CodeError(call.head,
                    fmt::format("`{}` looks at the whole table, so it can be used only in a check", call.text),
                    "in a program, add up in `main:` and use the total in `post:`");
  const std::string& name = call.text;
  const std::size_t most = name == "quantile" ? 2 : (name == "column_count" ? 0 : 1);
  require_count(call, function, name == "count" ? 0 : most, most);
  Expr node{.kind = Expr::Kind::kAggregate,
            .type = name.contains("count") ? Type::kInteger : Type::kNumber,
            .span = call.span,
            .function = &function};
  if (name.contains("column")) {
    const Source* const table = at_.environment->table;
    if (name != "column_count") node.type = name == "has_column" ? Type::kBoolean : Type::kString;
    if (table == nullptr) return node;
    node.constant = most == 0
                        ? Value::integer(std::ssize(table->column_names()))
                        : located(call.span, [&] { return describe_column(*table, name, name_in(arguments[0])); });
    return node;
  }
  if (arguments.empty()) return node;

  Expr& value = arguments[0];
  if (value.any(is_aggregate) != (name == "previous")) {
    throw CodeError(value.span, name == "previous" ? "`previous` takes an aggregate, such as count()"
                                                   : fmt::format("`{}` cannot hold another aggregate", name));
  }
  Type wanted = Type::kNumber;
  if (name == "count_if") wanted = Type::kBoolean;
  if (name == "count" || name == "count_distinct") wanted = Type::kAny;
  if (name == "previous") wanted = node.type = value.type;
  if ((name == "min" || name == "max") && value.meaning() == Type::kDate) wanted = node.type = Type::kDate;
  if (wanted == Type::kNumber && value.meaning() == Type::kDate)
    throw CodeError(value.span, fmt::format("`{}` takes numbers, not dates", name), "subtract a date to get days");
  if (name != "count") value = at_.typer->convert(std::move(value), wanted);
  if (name == "quantile") {
    const Value share = arguments[1].constant;
    if (!arguments[1].is_constant() || !is_number(share.tag) || to_double(share) < 0 || to_double(share) > 1)
      throw CodeError(arguments[1].span, "this must be a number from 0 to 1");
  }
  node.arguments = std::move(arguments);
  return node;
}

Expr ExpressionChecker::of_table(const syntax::Expr& call) {
  const Function& function = find_function("of_table").front();
  require_count(call, function, 2, 2);
  Environment& environment = *at_.environment;
  Expr node{.kind = Expr::Kind::kAggregate, .type = Type::kAny, .span = call.span, .function = &function};
  if (environment.discovered != nullptr) return node;
  if (!environment.measure)
    throw CodeError(call.head, "`of_table` can be used only in a check, and not inside itself");
  const Span& inner = call.arguments[1].span;
  const Source* const table = located(call.arguments[0].span, [&] {
    return &resolver_of(environment, call).table(name_in(resolve(call.arguments[0])));
  });
  const Code code{inner.code->origin, std::string(inner.text()), inner.code->first_line == 0 ? 0 : inner.line()};
  node.constant = located(inner, [&] { return environment.measure(*table, code, at_.program->constants); });
  if (!node.constant.is_null()) node.type = type_of(node.constant);
  return node;
}

Expr ExpressionChecker::search(const syntax::Expr& call, const Function& function,
                               std::vector<Expr> arguments) const {
  const bool is_lookup = call.text != "in_table";
  const bool gives_value = call.text == "lookup";
  require_count(call, function, is_lookup ? 2 : 3, is_lookup ? 2 : 3);
  Environment& environment = *at_.environment;
  if (environment.discovered != nullptr || environment.skips_other_tables)
    return {.type = gives_value ? Type::kAny : Type::kBoolean, .span = call.span};
  Expr& sought = arguments[is_lookup ? 1 : 0];
  const Expr& name = arguments[is_lookup ? 0 : 1];
  if (sought.type == Type::kObject) throw CodeError(sought.span, "this is an object, which is no key");

  Expr node{.kind = Expr::Kind::kCall,
            .type = Type::kBoolean,
            .span = call.span,
            .function = &find_function(gives_value ? " value of key" : " has key").front()};
  const std::shared_ptr<const Object> keys = located(name.span, [&] {
    Resolver& resolver = resolver_of(environment, call);
    const LookupTable found = is_lookup ? resolver.lookup(name_in(name))
                                        : LookupTable{&resolver.table(name_in(name)), name_in(arguments[2])};
    const Source& table = *found.table;
    const std::size_t key = found.key.empty() ? 0 : located(is_lookup ? name.span : arguments[2].span, [&] {
      return table.column(found.key, call.text);
    });
    std::optional<std::size_t> value;
    if (gives_value) {
      value = found.value.empty() ? (key == 0 ? 1 : 0) : table.column(found.value, call.text);
      if (*value >= table.column_names().size())
        throw Error(fmt::format("{} has keys but no values", table.name()), "use in_lookup()");
      node.field = &table.field(*value);
      node.type = node.field->type;
    }
    auto& shared =
        environment.key_tables[fmt::format("{} {} {} {} {}", fmt::ptr(&table), key, value.value_or(SIZE_MAX),
                                           fmt::ptr(sought.field), type_name(sought.type))];
    if (!shared)
      shared = std::make_shared<KeyTable>(table, key, value,
                                          sought.field != nullptr ? *sought.field : Field{.type = sought.type},
                                          environment.resources);
    return shared;
  });
  at_.program->objects.push_back(keys);
  node.arguments.push_back(std::move(sought));
  node.arguments.push_back(
      {.type = Type::kObject, .span = call.span, .constant = Value::object(const_cast<Object*>(keys.get()))});
  return node;
}

}  // namespace weir
