#pragma once

#include <string>
#include <vector>

#include "profile/result.hpp"

namespace weir {

/// A check worth having. It may fail on the table as it is, and then `why` says so.
struct Suggestion {
  /// Lower-case words joined by `_`, different for each suggestion of a table.
  std::string name;
  std::string column;
  /// True for a good row.
  std::string rule;
  std::string dimension;
  std::string why;
};

/// Cells that look like faults.
struct Doubt {
  std::string column;
  std::string message;
};

struct Advice {
  /// In column order. A column that a rule cannot name gets none.
  std::vector<Suggestion> suggestions;
  std::vector<Doubt> doubts;
};

[[nodiscard]] Advice advise(const Profile& profile);

}  // namespace weir
