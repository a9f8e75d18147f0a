#pragma once

#include <optional>
#include <vector>

#include "profile/statistics.hpp"

namespace weir {

/// Completes a profile that has its Statistics and `is_estimated`. `values` are the meanings of all its cells or,
/// if estimated, of a sample; in any order, and perhaps repeated. Without `patterns`, those come from `values`
/// too. `distinct` and `is_key` then describe `values`.
void describe_distribution(std::vector<Weighted> values, const std::optional<Counts>& patterns, const Field& field,
                           ColumnProfile& profile);

}  // namespace weir
