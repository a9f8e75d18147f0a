#pragma once

#include "eval/interpreter.hpp"

namespace weir {

/// Owns the text or object of one variable, whose value is in a register.
class Interpreter::Slot : public Target {
 public:
  Slot(Interpreter& owner, const Variable& variable, Value& value);

  /// Stores a value that has the variable's type already, or any value for a column that is kept as text.
  void store(Value value);
  /// Stores a value without cutting it.
  void hold(Value value);

  void reset() override;
  bool assign(Value value) override;
  [[nodiscard]] Value text() const override;
  [[nodiscard]] std::size_t limit() const override { return variable_->limit; }

  /// Sets aside what it owns while its function calls itself, and takes that back.
  void push();
  void pop();

 private:
  struct Owned {
    Bytes text;
    std::unique_ptr<Object> object;
  };

  Value fit(Value value);
  Value as_cell_text(Value value);
  Owned& owned() { return owned_[depth_]; }

  Interpreter* owner_;
  const Variable* variable_;
  Value* value_;
  std::vector<Owned> owned_{1};
  std::size_t depth_ = 0;
  std::string scratch_;
};

}  // namespace weir
