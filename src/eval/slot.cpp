#include "eval/slot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "functions/convert.hpp"
#include "table/cell.hpp"

namespace weir {

Interpreter::Slot::Slot(Interpreter& owner, const Variable& variable, Value& value)
    : owner_(&owner), variable_(&variable), value_(&value) {
  reset();
}

void Interpreter::Slot::reset() {
  *value_ = {};
  if (variable_->object.empty()) return;
  std::unique_ptr<Object>& object = owned().object;
  if (!object)
    object = make_object(variable_->object, variable_->type, [this](Value element) { return fit(element); });
  if (object) object->reset();
  *value_ = Value::object(object.get());
}

void Interpreter::Slot::push() {
  if (++depth_ == owned_.size()) owned_.emplace_back();
}

void Interpreter::Slot::pop() {
  reset();
  --depth_;
}

Value Interpreter::Slot::fit(Value value) {
  const std::size_t limit = variable_->limit;
  if (limit == 0 || value.tag != Tag::kText || value.size <= limit) return value;
  const std::string_view text = value.as_text();
  std::size_t size = variable_->limits_bytes ? limit : first_characters(text, limit).size();
  if (size == text.size()) return value;
  while (is_continuation_byte(text[size])) --size;
  owner_->losses_.add(Loss::Kind::kTruncation, owner_->statement_->span, owner_->row_number_, [&](Loss& loss) {
    loss.message = fmt::format("{} was cut to {}", variable_->name.empty() ? "the result" : variable_->name,
                               count_of(limit, variable_->limits_bytes ? "byte" : "character"));
    loss.first_value = text;
  });
  return Value::text(text.substr(0, size));
}

/// Spells a value as the cells of the column do, so that reading it back gives that value.
Value Interpreter::Slot::as_cell_text(Value value) {
  scratch_.clear();
  append_cell(scratch_, value, *variable_->field);
  if (is_number(value.tag) && variable_->field->decimal_mark == DecimalMark::kComma)
    std::ranges::replace(scratch_, '.', ',');
  return Value::text(scratch_);
}

void Interpreter::Slot::hold(Value value) {
  if (value.has_text()) {
    // Text that is part of the old value fits the buffer, which therefore does not move.
    Bytes& buffer = owned().text;
    buffer.clear();
    char* const start = buffer.room(std::max<std::size_t>(value.size, 1));
    if (value.size > 0) std::memmove(start, value.as_text().data(), value.size);
    value = Value::with_text(value.tag, {start, value.size});
  }
  *value_ = value;
}

void Interpreter::Slot::store(Value value) {
  if (value.is_null()) {
    reset();
  } else if (value.tag == Tag::kObject) {
    owned().object->take(value.as_object<Object>());
  } else {
    hold(fit(value.tag != Tag::kText && variable_->type == Type::kString ? as_cell_text(value) : value));
  }
}

bool Interpreter::Slot::assign(Value value) {
  const bool takes_anything = variable_->field != nullptr && variable_->field->is_kept_as_text();
  const Value converted = takes_anything ? value : convert(value, variable_->type, owner_->text_);
  const bool failed = converted.tag == Tag::kUnreadable;
  if (failed) {
    owner_->losses_.add(
        Loss::Kind::kFailedConversion, owner_->statement_->span, owner_->row_number_, [&](Loss& loss) {
          loss.message = fmt::format("the value for {} is no {}", variable_->name, type_name(variable_->type));
          loss.first_value = cell_text(value, {});
        });
  }
  store(failed ? Value{} : converted);
  return !failed;
}

Value Interpreter::Slot::text() const {
  Arena& arena = owner_->text_;
  const bool is_cell = variable_->field != nullptr;
  if (value_->is_null())
    return is_cell && variable_->field->kind == Type::kString && owner_->code_->program->has_blank_text
               ? Value::text("")
               : Value{};
  if (is_cell && value_->tag != Tag::kText) return Value::text(arena.copy(cell_text(*value_, *variable_->field)));
  return arena.keep(convert(*value_, Type::kString, arena));
}

}  // namespace weir
