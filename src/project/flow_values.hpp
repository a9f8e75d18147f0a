#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lang/diagnostic.hpp"
#include "table/named_value.hpp"
#include "table/source.hpp"

namespace weir {

/// A variable of a flow, a parameter of a custom step, or a result of a step.
struct FlowValue {
  std::string name;
  Type type = Type::kString;
  /// As a cell would hold it. Nothing for NULL.
  std::optional<std::string> text;

  /// A value that the type cannot hold unchanged is an Error.
  void assign(const std::optional<std::string>& given);
};

/// What the expressions and settings of a step can name. Names match in any letter case.
class FlowValues {
 public:
  /// Replaces any of the same name.
  void put(FlowValue value);
  [[nodiscard]] FlowValue* find(std::string_view name);
  /// An unknown name is an Error with a suggestion.
  [[nodiscard]] FlowValue& at(std::string_view name) { return values_[position(name)]; }
  [[nodiscard]] const std::vector<FlowValue>& all() const { return values_; }
  [[nodiscard]] std::vector<NamedValue> shown() const;
  /// One row, with a column for each.
  [[nodiscard]] std::unique_ptr<Source> as_table() const;

  /// Throws unless `code` is one expression over these names.
  [[nodiscard]] Type type_of(const Code& code) const;
  [[nodiscard]] std::optional<std::string> evaluate(const Code& code) const;

  /// Throws unless each `{{name}}` in `text` is one of these. Returns whether it has any.
  bool check_blanks(std::string_view text) const;
  /// Puts the values in, and does not look at them again. A NULL is an Error.
  [[nodiscard]] std::string fill(std::string_view text) const;

 private:
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::size_t position(std::string_view name) const;

  std::vector<FlowValue> values_;
};

}  // namespace weir
