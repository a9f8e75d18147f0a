#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "table/batch.hpp"
#include "table/schema.hpp"

namespace weir {

struct Host;

/// What a function may use while it runs.
struct Context {
  /// For the text of results.
  Arena* arena = nullptr;
  /// The running program; null for pure functions.
  Host* host = nullptr;
};

/// What is known about one call before any row is read.
struct CallSite {
  /// For each argument, its value if that is the same on every row.
  std::vector<std::optional<Value>> constants;
  /// The column that the first argument is a cell of, if any.
  const Field* field = nullptr;
  /// A conversion that fails gives NULL here, not kUnreadable.
  bool lenient = false;
};

/// An argument for a run of rows.
struct Operand {
  Cells cells;
  /// All ones, or zero for a constant, whose one value then serves every row.
  std::size_t mask = SIZE_MAX;

  [[nodiscard]] Value operator[](std::size_t row) const { return cells[row & mask]; }
};

/// One call of a function, ready to run on one thread. Both ways of running it give the same values.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual Value call(Context& context, const Value* const* arguments) = 0;
  virtual void run(Context& context, std::span<const Operand> arguments, Cells results, std::size_t count) = 0;
};

/// How far a function reaches beyond its arguments. Each level includes those before it.
enum class Reach : std::uint8_t {
  kPure,
  kVolatile,   ///< The same arguments may give another result.
  kVariables,  ///< The program's variables and objects.
  kLog,        ///< The log, and settings that outlast a row.
  kRun,        ///< The flow of rows.
  kFiles,      ///< Files and databases.
  kProcesses,
};

/// How a call's types follow from its arguments.
enum class Typing : std::uint8_t {
  kDeclared,
  kArithmetic,  ///< Integers give an integer.
  kEquality,    ///< The arguments are brought to one type.
  kOrdering,    ///< The same, preferring numbers and dates to text.
  kChoice,      ///< As kEquality; the result has that type too.
  kExtreme,     ///< As kChoice, on numbers or dates.
  kElement,     ///< The result, and any third argument, have the type of the array's elements.
};

/// Published in the reference, and run as a test.
struct Example {
  std::string_view code;
  std::string_view result;
};

struct FunctionInfo {
  /// An operator goes by its symbol, and a method by "type.name". Names that start with a space are the checker's
  /// own.
  std::string_view name;
  std::string_view arguments;
  /// Empty on every overload but the first.
  std::string_view summary;
  std::vector<Example> examples;
  /// For the last arguments, which are therefore optional.
  std::vector<Value> defaults;
  Reach reach = Reach::kPure;
  Typing typing = Typing::kDeclared;
  /// It asks whether its argument converts, so a cell that does not is no fault.
  bool asks = false;
  /// It finds columns or variables by a name or number given when it runs.
  bool is_reflective = false;
  /// The kind of object that it returns, if it does.
  std::string_view gives;
};

struct Parameter {
  enum class Form : std::uint8_t { kValue, kObject, kTarget };
  /// kAny takes the argument as it is.
  Type type = Type::kAny;
  /// kTarget is a variable to assign to; kObject an array, regex or the like.
  Form form = Form::kValue;
  /// For kObject: what it must be.
  std::string_view object;
};

struct Function {
  FunctionInfo info;
  std::string_view family;
  std::vector<Parameter> parameters;
  /// The last parameter stands for one or more arguments.
  bool is_variadic = false;
  Type result = Type::kAny;
  /// Throws Error if a constant argument is unusable. Empty for a function that the checker builds itself.
  std::function<std::unique_ptr<Kernel>(const CallSite&)> make;
};

}  // namespace weir
