#pragma once

#include <string>
#include <vector>

#include "profile/result.hpp"

namespace weir {

/// Describes every column in one scan: over the whole table, and in each group of rows that agree in the columns
/// `by`. More than 1,000 groups are an Error, and so is a cell whose meaning the table leaves open.
[[nodiscard]] Profile profile_table(const Source& table, const std::vector<std::string>& by,
                                    const Resources& resources);

}  // namespace weir
