#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "project/yaml.hpp"

// A section of a project describes its keys once, and that both reads it and gives its JSON Schema. A form writes
// to the variables that it was made with, which must outlive it.

namespace weir {

/// What a value may look like, and what to do with it.
struct Form {
  /// May throw Error; read() places it.
  std::function<void(const Yaml&)> take;
  std::function<nlohmann::ordered_json()> schema;

  /// Records all the mistakes in `value`, and throws none.
  void read(const Yaml& value) const {
    value.attempt([&] { take(value); });
  }
};

struct Key {
  std::string name;
  std::string help;
  Form form;
  bool is_required = false;
  /// For a section whose definitions refer to one another: called once every file has been read for it.
  std::function<void()> finish;
};

using Keys = std::vector<Key>;
inline constexpr bool kRequired = true;

/// Records the keys of `map` that are unknown, and those that it must have and lacks.
void check_keys(const Yaml& map, const Keys& keys);

/// Records a mistake at `name` unless `map` has just one of the keys. Returns whether it has.
bool require_one_of(const Yaml& name, const Yaml& map, const std::vector<std::string>& keys);

namespace form {

using Text = const std::string&;

[[nodiscard]] Form scalar(std::function<void(const Yaml&)> take);
/// Text that is not empty.
[[nodiscard]] Form parsed(std::function<void(Text)> take);
[[nodiscard]] Form text(std::string& into);
/// A value as a cell would hold it. `null`, `~` and nothing at all give the empty text.
[[nodiscard]] Form cell(std::function<void(Text)> take);
/// One text, or a list.
[[nodiscard]] Form texts(std::vector<std::string>& into);
[[nodiscard]] Form flag(std::function<void(bool)> take);
[[nodiscard]] Form flag(bool& into);
/// From 0 to `most`.
[[nodiscard]] Form number(double most, std::function<void(double)> take);
[[nodiscard]] Form count(std::size_t least, std::function<void(std::size_t)> take);
/// Gives the position of the word among `choices`.
[[nodiscard]] Form choice(std::vector<std::string> choices, std::function<void(std::size_t)> take);
[[nodiscard]] Form code(std::function<void(Code)> take);

/// A list of such items, or one alone.
[[nodiscard]] Form list(Form item);
/// A map with these keys, which are read in this order.
[[nodiscard]] Form record(Keys keys);
/// `map` for a map, and `other` for anything else.
[[nodiscard]] Form map_or(Form map, Form other);

/// A map from names of the user's choice. `form_for` gives the form for each value; for the schema, it is called
/// with a blank name and its form is not used to read.
[[nodiscard]] Form named(std::function<Form(const Yaml& name)> form_for);

/// A map from names to records. Each is read into a new T, which goes to `add` even if it has mistakes, so that
/// what refers to it brings no more.
template <class T>
[[nodiscard]] Form definitions(std::function<Keys(T&)> keys_of,
                               std::function<void(const Yaml& name, const Yaml& body, T)> add) {
  return named([keys_of = std::move(keys_of), add = std::move(add)](const Yaml& name) {
    const auto value = std::make_shared<T>();
    const auto fields = std::make_shared<Form>(record(keys_of(*value)));
    return Form{[value, fields, &add, &name](const Yaml& body) {
                  fields->read(body);
                  name.attempt([&] { add(name, body, std::move(*value)); });
                },
                fields->schema};
  });
}

}  // namespace form

/// The JSON Schema of a file that holds a `root`.
[[nodiscard]] std::string render_schema(const Form& root, const std::string& title);

}  // namespace weir
