#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/binding.hpp"
#include "lang/program.hpp"
#include "table/resolver.hpp"
#include "table/source.hpp"

// Text to typed tree. Mistakes go to `diagnostics`; a Program that had any must not be run.

namespace weir {

/// A NameBinding with its column found.
struct Mapping : NameBinding {
  std::size_t position = 0;
  bool is_used = false;
};

/// What the code of one run can see. It is updated as code is compiled.
struct Environment {
  /// Its columns are names; no row is read. Null if there is no table. It must outlive the programs.
  const Source* table = nullptr;
  std::vector<Mapping> mappings;
  const Library* library = nullptr;
  /// How far a program may reach. Rules stop at the log, whatever this says.
  Reach reach = Reach::kFiles;
  bool has_blank_text = false;
  /// If set, unknown names are no mistake: they are gathered here, each once.
  std::vector<std::string>* discovered = nullptr;
  /// What `today()` and the like gave the first rule that asked, so that all rules agree.
  std::map<const Function*, Value> moment;
  Arena moment_text;

  /// Null if no other table can be named.
  Resolver* resolver = nullptr;
  Resources resources;
  /// Computes an expression of aggregates over a table, for `of_table`. Its text must live in the arena.
  std::function<Value(const Source&, Code, Arena&)> measure;
  /// So that rules share them.
  std::map<std::string, std::shared_ptr<const Object>> key_tables;

  /// Replaces `mappings`. Throws Error for a column that the table lacks; `role` says who asks.
  void bind(const std::vector<NameBinding>& bindings, std::string_view role);
};

/// A rule gives a boolean. One written as statements gives `otherwise` if it ends without a `return`. One with a
/// `post:` or `postgroup:` section is a *metric*, whose verdict is what that gives.
[[nodiscard]] Program compile_rule(Code code, bool otherwise, Environment& environment, Diagnostics& diagnostics);

/// As a rule that is one expression, of any type.
[[nodiscard]] Program compile_value(Code code, Environment& environment, Diagnostics& diagnostics);

[[nodiscard]] Program compile_program(Code code, Environment& environment, Diagnostics& diagnostics);

}  // namespace weir
