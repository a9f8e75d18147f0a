#pragma once

#include <string>
#include <vector>

#include "project/open_tables.hpp"
#include "transform/publication.hpp"

namespace weir {

struct Frozen {
  /// As version_file.hpp describes them.
  std::string contents;
  std::vector<FrozenPart> parts;
};

/// `spec`, then every set that it includes, however indirectly, each once.
[[nodiscard]] std::vector<const RuleSetSpec*> with_includes(const Project& project, const RuleSetSpec& spec);

/// A rule set with all that it and its tests depend on as of now, and nothing else: included sets, user functions,
/// and the columns in use of lookups and tables. Throws Error if one of those cannot be read, or is too large.
[[nodiscard]] Frozen freeze(const Project& project, const RuleSetSpec& spec, OpenTables& tables,
                            const Resources& resources);

}  // namespace weir
