#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "functions/function.hpp"
#include "table/database.hpp"

// What the functions that are not pure need from the program that calls them.

namespace weir {

/// What a kObject value points to.
class Object {
 public:
  virtual ~Object() = default;
  /// Becomes as it was when declared.
  virtual void reset() = 0;
  /// Becomes what a function gave, which is of its own kind. Objects that no function gives ignore it.
  virtual void take(Object& /*given*/) {}
};

/// A variable or input column, as a function sees it.
class Target : public Object {
 public:
  static constexpr Parameter kParameter{Type::kObject, Parameter::Form::kTarget};

  /// Converts and cuts the value as an assignment does, and returns whether it converted.
  virtual bool assign(Value value) = 0;
  /// Its value as text, valid until the end of the statement.
  [[nodiscard]] virtual Value text() const = 0;
  /// The size that it was declared with, or 0.
  [[nodiscard]] virtual std::size_t limit() const = 0;
};

/// Finds variables and columns while the program runs.
class Symbols {
 public:
  virtual ~Symbols() = default;
  [[nodiscard]] virtual Target* named(std::string_view name) = 0;
  /// `position` must be that of a column.
  [[nodiscard]] virtual Target& column(std::size_t position) = 0;
};

/// The passing of rows through a program.
class RowFlow {
 public:
  virtual ~RowFlow() = default;
  virtual bool push_row(bool again) = 0;
  virtual void end_input(bool keep_pushed) = 0;
  virtual bool read_row() = 0;
};

/// What lasts for a whole run. Only programs that run on one thread change it.
struct Session {
  /// Receives the log as it is written, line ends included.
  std::function<void(std::string_view)> log;
  /// The values of getvar() and setvar(), by name_key().
  std::map<std::string, std::string> settings;
  /// The files that the run reads as tables, which a program may not write over.
  std::vector<std::string> inputs;

  /// Connects to a URL or a file, for writing too if `may_write_databases`.
  std::function<std::shared_ptr<Database>(const std::string&)> connect;
  bool may_write_databases = false;
  /// By location and share ID.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Database>> shared_connections;
};

struct Host {
  Symbols* symbols = nullptr;
  RowFlow* flow = nullptr;
  Session* session = nullptr;
  /// Null if the program has no input.
  const Source* table = nullptr;
};

/// Cuts text to a declared size.
using Fitter = std::function<Value(Value)>;

/// A new object of this kind. An array passes its elements through `fit`.
[[nodiscard]] std::unique_ptr<Object> make_object(std::string_view kind, Type element, Fitter fit);

}  // namespace weir
