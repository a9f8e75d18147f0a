#pragma once

#include <string>

#include "project/project.hpp"
#include "transform/publication.hpp"

// The file of a published version, which is also what is exported. Every later release must open it.
//
// Format 1 is YAML in three parts, with blank lines between them:
//   head      `published_format` on the first line, then `published`: a Publication
//   contents  `functions`, a map of EEL texts; `tables` and `lookups`, as in frozen_table.hpp; and `rulesets`, as
//             in a project
//   last line `checksum`: XXH3 (64 bits) of all before it, without carriage returns

namespace weir {

/// The whole file. Throws Error if it would be too large to read back.
[[nodiscard]] std::string seal(const Publication& publication, const std::string& contents);

/// Whether it starts like one, of any format.
[[nodiscard]] bool is_version_file(const std::string& path);

/// Reads only the head of a file.
[[nodiscard]] Publication read_publication(const std::string& path);

struct VersionFile {
  std::string path;
  Publication publication;
  std::string text;

  /// Throws Error if it is not a published version, is of a later format, or has been changed.
  static VersionFile read(const std::string& path);
};

/// Contents, with or without the other parts, as a project that needs no other file. `origin` names the text.
[[nodiscard]] Project thaw(const std::string& origin, std::string text);

}  // namespace weir
