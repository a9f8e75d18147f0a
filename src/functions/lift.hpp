#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <tuple>
#include <utility>

#include "base/number.hpp"
#include "functions/host.hpp"

// Turns one scalar body into a Function: its signature gives the EEL types, and it is lifted over columns.
//
// A body is a lambda, or a struct built from a CallSite. It may take `Context&` first. A parameter of a plain type
// is never NULL: the call gives NULL without running the body. `std::optional` and `Value` see NULL too. A fault
// in an argument is the call's result, unless the parameter is `Raw` or `Truth`.

namespace weir {

using Text = std::string_view;

/// A value of a known EEL type. As a result, it may also be NULL or a fault.
template <Type kType>
struct Typed : Value {
  Typed(Value value) : Value(value) {}  // NOLINT(google-explicit-constructor): bodies return plain Values.
};
using Number = Typed<Type::kNumber>;
using Date = Typed<Type::kDate>;

/// Any value, faults included.
struct Raw : Value {};

/// A boolean, NULL or fault, as its tag alone, so that loops over it become vector code.
struct Truth {
  Tag tag;
};

/// The remaining arguments, one or more, each of which has been converted for a parameter of type `T`.
template <class T>
struct Rest : std::span<const Value> {};

template <class T>
struct Binding;

template <Type kEelType, bool kNullable = false>
struct BindingTo {
  static constexpr Type kType = kEelType;
  static constexpr Parameter kParameter{kEelType};
  static constexpr bool accepts(Tag tag) {
    if (kNullable && tag == Tag::kNull) return true;
    switch (kEelType) {
      case Type::kBoolean: return is_boolean(tag);
      case Type::kInteger: return tag == Tag::kInteger;
      case Type::kReal:
      case Type::kNumber: return is_number(tag);
      case Type::kDate: return tag == Tag::kDate;
      case Type::kString: return tag == Tag::kText;
      default: return tag != Tag::kNull && !is_fault(tag);
    }
  }
};

template <>
struct Binding<bool> : BindingTo<Type::kBoolean> {
  static bool get(Value value) { return value.is_true(); }
  static Value put(bool truth) { return Value::boolean(truth); }
};

template <>
struct Binding<std::int64_t> : BindingTo<Type::kInteger> {
  static std::int64_t get(Value value) { return value.as_integer(); }
  static Value put(std::int64_t n) { return Value::integer(n); }
};

template <>
struct Binding<double> : BindingTo<Type::kReal> {
  static double get(Value value) { return to_double(value); }
  static Value put(double x) { return Value::real(x); }
};

template <>
struct Binding<Text> : BindingTo<Type::kString> {
  static Text get(Value value) { return value.as_text(); }
  static Value put(Text text) { return Value::text(text); }
};

template <Type kEelType>
struct Binding<Typed<kEelType>> : BindingTo<kEelType> {
  static Typed<kEelType> get(Value value) { return value; }
  static Value put(Value value) { return value; }
};

template <>
struct Binding<Value> : BindingTo<Type::kAny, true> {
  static Value get(Value value) { return value; }
  static Value put(Value value) { return value; }
};

template <>
struct Binding<Raw> : BindingTo<Type::kAny> {
  static constexpr bool accepts(Tag /*tag*/) { return true; }
  static Raw get(Value value) { return {value}; }
};

template <>
struct Binding<Truth> : BindingTo<Type::kBoolean> {
  static constexpr bool accepts(Tag /*tag*/) { return true; }
  static Truth get(Value value) { return {value.tag}; }
  static Value put(Truth truth) { return Value::of(truth.tag); }
};

template <class T>
struct Binding<std::optional<T>> : BindingTo<Binding<T>::kType, true> {
  static std::optional<T> get(Value value) {
    return value.is_null() ? std::nullopt : std::optional(Binding<T>::get(value));
  }
  static Value put(const std::optional<T>& result) { return result ? Binding<T>::put(*result) : Value{}; }
};

/// An object parameter. Its class says what it is, in `kParameter`.
template <class T>
struct Binding<T&> : BindingTo<Type::kObject> {
  static constexpr Parameter kParameter = T::kParameter;
  static T& get(Value value) { return static_cast<T&>(value.as_object<Object>()); }
};

template <class T>
struct Binding<Rest<T>> : Binding<T> {};

namespace lifting {

template <class T>
constexpr bool kIsRest = false;
template <class T>
constexpr bool kIsRest<Rest<T>> = true;

template <class Body, bool kTakesContext, class Result, class... Parameters>
class Lifted final : public Kernel {
  static constexpr std::size_t kArity = sizeof...(Parameters);
  static constexpr bool kVariadic = (kIsRest<Parameters> || ...);
  static constexpr auto kEach = std::index_sequence_for<Parameters...>{};

 public:
  Lifted(Body body, std::size_t count) : body_(std::move(body)), values_(kVariadic ? count : 0) {}

  static void describe(Function& function) {
    function.parameters = {Binding<Parameters>::kParameter...};
    function.is_variadic = kVariadic;
    function.result = Binding<Result>::kType;
  }

  Value call(Context& context, const Value* const* arguments) override {
    if constexpr (kVariadic) {
      for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = *arguments[i];
      return apply_to_values(context, kEach);
    } else {
      return
          [&]<std::size_t... kI>(std::index_sequence<kI...>) { return apply(context, *arguments[kI]...); }(kEach);
    }
  }

  void run(Context& context, std::span<const Operand> arguments, Cells results, std::size_t count) override {
    if constexpr (kVariadic) {
      for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = arguments[i][row];
        put(results, row, apply_to_values(context, kEach));
      }
    } else {
      [&]<std::size_t... kI>(std::index_sequence<kI...>) {
        run_fixed(context, results, count, arguments[kI]...);
      }(kEach);
    }
  }

 private:
  static void put(Cells results, std::size_t row, Value value) {
    if constexpr (Binding<Result>::kType == Type::kBoolean) {
      results.tags[row] = value.tag;
    } else {
      results.set(row, value);
    }
  }

  void run_fixed(Context& context, Cells results, std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) put(results, row, apply(context));
  }

  // The two common shapes get loops without masks: a column against constants, and a column against a column.
  template <class... Operands>
  void run_fixed(Context& context, Cells results, std::size_t count, const Operand first,
                 const Operands... others) {
    if (first.mask != 0 && ((others.mask == 0) && ...)) {
      [&, first, results, count](const auto... constants) {
        for (std::size_t row = 0; row < count; ++row)
          put(results, row, apply(context, first.cells[row], constants...));
      }(others[0]...);
    } else if (kArity == 2 && first.mask != 0) {
      for (std::size_t row = 0; row < count; ++row)
        put(results, row, apply(context, first.cells[row], others.cells[row]...));
    } else {
      for (std::size_t row = 0; row < count; ++row) put(results, row, apply(context, first[row], others[row]...));
    }
  }

  template <class... Values>
  [[gnu::always_inline]] Value apply(Context& context, Values... values) {
    if ((Binding<Parameters>::accepts(values.tag) && ...)) [[likely]] {
      return invoke(context, Binding<Parameters>::get(values)...);
    }
    Value result;
    (void)((is_fault(values.tag) && (result = values, true)) || ...);
    return result;
  }

  template <std::size_t... kI>
  Value apply_to_values(Context& context, std::index_sequence<kI...> /*each*/) {
    const auto accepts = [this]<class P>(std::size_t at) {
      const auto values = std::span(values_).subspan(at, kIsRest<P> ? std::dynamic_extent : 1);
      return std::ranges::all_of(values, [](Value value) { return Binding<P>::accepts(value.tag); });
    };
    const auto get = [this]<class P>(std::size_t at) -> P {
      if constexpr (kIsRest<P>) {
        return {std::span<const Value>(values_).subspan(at)};
      } else {
        return Binding<P>::get(values_[at]);
      }
    };
    if ((accepts.template operator()<Parameters>(kI) && ...))
      return invoke(context, get.template operator()<Parameters>(kI)...);
    const auto fault = std::ranges::find_if(values_, [](Value value) { return is_fault(value.tag); });
    return fault == values_.end() ? Value{} : *fault;
  }

  [[gnu::always_inline]] Value invoke([[maybe_unused]] Context& context, Parameters... arguments) {
    if constexpr (kTakesContext) {
      return Binding<Result>::put(body_(context, arguments...));
    } else {
      return Binding<Result>::put(body_(arguments...));
    }
  }

  Body body_;
  std::vector<Value> values_;
};

template <class Body, class Signature>
struct KernelOf;
template <class Body, class Result, class... Parameters>
struct KernelOf<Body, std::function<Result(Parameters...)>> {
  using Type = Lifted<Body, false, Result, Parameters...>;
};
template <class Body, class Result, class... Parameters>
struct KernelOf<Body, std::function<Result(Context&, Parameters...)>> {
  using Type = Lifted<Body, true, Result, Parameters...>;
};

template <class Method>
struct SignatureOf;
template <class Result, class Class, class... Parameters>
struct SignatureOf<Result (Class::*)(Parameters...)> {
  using Type = std::function<Result(Parameters...)>;
};
template <class Result, class Class, class... Parameters>
struct SignatureOf<Result (Class::*)(Parameters...) const> : SignatureOf<Result (Class::*)(Parameters...)> {};

}  // namespace lifting

/// Adds the functions of one family to the registry.
class Family {
 public:
  Family(std::vector<Function>& functions, std::string_view name) : functions_(&functions), name_(name) {}

  template <class Body>
  void add(FunctionInfo info) {
    using Lifted = lifting::KernelOf<Body, typename lifting::SignatureOf<decltype(&Body::operator())>::Type>::Type;
    Function& function = declare(std::move(info));
    Lifted::describe(function);
    function.make = [](const CallSite& site) -> std::unique_ptr<Kernel> {
      if constexpr (std::default_initializable<Body>) {
        return std::make_unique<Lifted>(Body{}, site.constants.size());
      } else {
        return std::make_unique<Lifted>(Body(site), site.constants.size());
      }
    };
  }

  template <class Body>
  void add(FunctionInfo info, Body /*lambda*/) {
    static_assert(std::is_empty_v<Body>, "a body that needs state is a struct built from a CallSite");
    add<Body>(std::move(info));
  }

  /// For a function that the checker builds itself, so that it is documented and suggested like the rest.
  Function& declare(FunctionInfo info) {
    return functions_->emplace_back(Function{.info = std::move(info), .family = name_});
  }

 private:
  std::vector<Function>* functions_;
  std::string_view name_;
};

}  // namespace weir
