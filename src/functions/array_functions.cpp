#include <fmt/format.h>

#include <string>

#include "functions/convert.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

using Int = std::int64_t;

class Array : public Object {
 public:
  static constexpr Parameter kParameter{Type::kObject, Parameter::Form::kObject, "array"};
  static constexpr Int kMostElements = 50'000'000;

  Array(Type type, Fitter fit) : type_(type), fit_(std::move(fit)) {}

  void reset() override { size_ = 0; }

  [[nodiscard]] Int size() const { return static_cast<Int>(size_); }

  /// Elements past the size stay allocated, so that an array that is filled afresh for each row allocates nothing.
  void resize(std::size_t size) {
    if (size > elements_.size()) elements_.resize(size);
    for (std::size_t at = size_; at < size; ++at) elements_[at].value = {};
    size_ = size;
  }

  [[nodiscard]] Value get(Int position, Arena& arena) const {
    if (position < 1 || position > size()) {
      return Value::error(arena.copy(
          fmt::format("there is no element {} in an array of {}", position, count_of(size_, "element"))));
    }
    const Element& element = elements_[static_cast<std::size_t>(position - 1)];
    return element.value.tag == Tag::kText ? Value::text(arena.copy(element.text)) : element.value;
  }

  void set(Int position, Value value, Arena& arena) {
    Element& element = elements_[static_cast<std::size_t>(position - 1)];
    value = convert(value, type_, arena);
    element.value = is_fault(value.tag) ? Value{} : fit_(value);
    if (element.value.tag == Tag::kText) element.text = element.value.as_text();
  }

 private:
  struct Element {
    Value value;
    std::string text;
  };

  Type type_;
  Fitter fit_;
  std::vector<Element> elements_;
  std::size_t size_ = 0;
};

FunctionInfo of_elements(FunctionInfo info) {
  info.typing = Typing::kElement;
  return info;
}

}  // namespace

std::unique_ptr<Object> make_array(Type element, Fitter fit) {
  return std::make_unique<Array>(element, std::move(fit));
}

void add_array_functions(Family family) {
  family.add(
      reaching(Reach::kVariables, "array.dim", "[size]",
               "Gives the size, after changing it if asked. An array starts empty, and new elements are NULL.",
               {{"real array a  a.dim(4)", "4"}}, {Value{}}),
      [](Array& array, std::optional<Int> size) -> Typed<Type::kInteger> {
        if (size && (*size < 0 || *size > Array::kMostElements))
          return Value::error("an array has from 0 to 50 million elements");
        if (size) array.resize(static_cast<std::size_t>(*size));
        return Value::integer(array.size());
      });
  family.add(of_elements(reaching(Reach::kVariables, "array.get", "position",
                                  "An element, counting from 1. A position outside the array is an error.",
                                  {{"integer array a a.dim(2) a.set(2, 9)  a.get(2)", "9"}})),
             [](Context& context, Array& array, Int position) { return array.get(position, *context.arena); });
  family.add(of_elements(reaching(Reach::kVariables, "array.set", "position, value",
                                  "Stores an element, and gives the one that it replaces.",
                                  {{"string array a a.dim(1) a.set(1, 'old')  a.set(1, 'new')", "'old'"}})),
             [](Context& context, Array& array, std::optional<Int> position, Value value) {
               if (!position) return Value::error("the position in the array is NULL");
               const Value old = array.get(*position, *context.arena);
               if (!is_fault(old.tag)) array.set(*position, value, *context.arena);
               return old;
             });
  family.add(reaching(Reach::kVariables, "aparse", "text, delimiter, array",
                      "As `parse`, into an array that is resized to fit. NULL text is an error.",
                      {{"string array parts aparse('usr/local', '/', parts)  parts.get(2)", "'local'"}}),
             [](Context& context, std::optional<Text> text, std::optional<Text> delimiter,
                Array& array) -> Typed<Type::kInteger> {
               if (!text) return Value::error("aparse was given NULL; test for a missing value first");
               array.reset();
               return Value::integer(for_each_piece(*text, delimiter.value_or(""), [&](Text piece) {
                 array.resize(static_cast<std::size_t>(array.size()) + 1);
                 array.set(array.size(), Value::text(piece), *context.arena);
               }));
             });
}

}  // namespace weir
