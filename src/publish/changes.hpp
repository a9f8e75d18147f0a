#pragma once

#include <string>
#include <vector>

#include "transform/publication.hpp"

namespace weir {

/// What differs between two contents that freeze() gave, or two files that hold such. Rules are paired by name,
/// and the rows of a table are a multiset. Who published, when and why is no difference.
[[nodiscard]] std::vector<ChangeReport::Change> find_changes(std::string before, std::string after);

}  // namespace weir
