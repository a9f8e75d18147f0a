#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What there is to say about the published versions of rule sets.

namespace weir {

struct Version {
  std::size_t major = 1;
  std::size_t minor = 0;

  [[nodiscard]] std::string text() const { return std::to_string(major) + '.' + std::to_string(minor); }
  auto operator<=>(const Version&) const = default;
};

struct Publication {
  std::string set;
  Version version;
  /// Its place among all the publications of its project, from 1.
  std::size_t serial = 0;
  /// The published name that it was given, or empty. A name stands for the last version that was given it.
  std::string name;
  std::string by;
  /// Such as 2027-01-31T06:00:00Z.
  std::string at;
  std::string note;

  [[nodiscard]] std::string label() const { return set + '@' + version.text(); }
};

/// Something besides the set itself that a version holds.
struct FrozenPart {
  /// "rule set", "function", "lookup" or "table".
  std::string kind;
  std::string name;
  std::optional<std::uint64_t> rows;
};

struct PublishReport {
  Publication publication;
  std::size_t tests = 0;
  std::vector<FrozenPart> parts;
};

struct ChangeReport {
  /// One text is missing if the thing was added or removed.
  struct Change {
    std::string what;
    std::optional<std::string> before;
    std::optional<std::string> after;
  };

  std::string old_name;
  std::string new_name;
  std::vector<Change> changes;
};

}  // namespace weir
