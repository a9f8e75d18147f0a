#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/program.hpp"
#include "table/source.hpp"

// Text to typed tree. Mistakes go to `diagnostics`; a Program that had any must not be run.

namespace weir {

/// Gives a name in a rule to a column with another name.
struct Mapping {
  std::string name;
  std::size_t column = 0;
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
};

/// A rule gives a boolean. One written as statements gives `otherwise` if it ends without a `return`.
[[nodiscard]] Program compile_rule(Code code, bool otherwise, Environment& environment, Diagnostics& diagnostics);

[[nodiscard]] Program compile_program(Code code, Environment& environment, Diagnostics& diagnostics);

}  // namespace weir
