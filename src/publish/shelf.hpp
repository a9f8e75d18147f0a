#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "transform/publication.hpp"

namespace weir {

struct PublishRequest {
  bool is_major = false;
  /// A published name, or empty.
  std::string name;
  /// Lets `name` leave the version that it stands for.
  bool replaces = false;
  std::string by;
  std::string note;
};

/// The published versions of a project: a read-only file for each, in the folder `published` of its store. Safe
/// among processes. Names match in any letter case.
class Shelf {
 public:
  explicit Shelf(const std::string& project_path);

  /// The oldest first.
  [[nodiscard]] std::vector<Publication> list() const;
  /// `version` is MAJOR.MINOR or `latest`. Throws Error if there is no such one.
  [[nodiscard]] Publication find(const std::string& set, const std::string& version) const;
  /// What a published name stands for.
  [[nodiscard]] std::optional<Publication> find_name(const std::string& name) const;
  [[nodiscard]] std::string path_of(const Publication& publication) const;
  /// Whether a file at `path` would be in its folder.
  [[nodiscard]] bool holds(const std::string& path) const;

  /// Stores `contents`, from freeze(), as the set's next version. That appears whole, with its name, or not at
  /// all.
  [[nodiscard]] Publication add(const std::string& set, const std::string& contents,
                                const PublishRequest& request) const;

 private:
  [[nodiscard]] std::vector<Publication> list_from(const std::string& prefix) const;

  std::filesystem::path folder_;
};

}  // namespace weir
