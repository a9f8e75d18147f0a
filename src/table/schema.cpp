#include "table/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace weir {

std::string_view type_name(Type type) {
  switch (type) {
    case Type::kNull: return "null";
    case Type::kBoolean: return "boolean";
    case Type::kInteger: return "integer";
    case Type::kReal: return "real";
    case Type::kNumber: return "number";
    case Type::kDate: return "date";
    case Type::kString: return "string";
    case Type::kAny: return "any";
    case Type::kObject: return "object";
  }
  return {};
}

std::string_view Field::kind_name() const {
  if (is_numeric(kind)) return "number";
  return kind == Type::kString ? "text" : type_name(kind);
}

std::vector<std::size_t> find_name(const std::vector<std::string>& names, std::string_view name) {
  const std::string key = name_key(name);
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_ascii(names[i]) ? equals_ignoring_case(trim(names[i]), key) : name_key(names[i]) == key)
      found.push_back(i);
  }
  return found;
}

std::string unused_name(const Schema& taken, const std::string& wanted) {
  std::vector<std::string> names;
  for (const Field& field : taken) names.push_back(field.name);
  std::string name = wanted;
  for (int number = 2; !find_name(names, name).empty(); ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

Schema with_text_columns(Schema schema, std::initializer_list<const char*> names) {
  for (const char* const name : names) schema.push_back({.name = unused_name(schema, name)});
  return schema;
}

}  // namespace weir
