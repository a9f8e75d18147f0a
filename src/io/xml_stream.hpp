#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/zip_archive.hpp"

// Streams XML out of a zip archive. Names of elements and attributes come without their namespace prefixes.

namespace weir {

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  /// Empty if there is no such attribute.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

/// Told what a document holds, in order. It may throw.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void open(std::string_view element, XmlAttributes attributes) = 0;
  virtual void close(std::string_view /*element*/) {}
  /// One text may come in several pieces.
  virtual void text(std::string_view /*piece*/) {}
  /// Whether the rest of the document can go unread.
  [[nodiscard]] virtual bool has_enough() const { return false; }
};

/// Throws if the member is not well-formed, inflates past `most_bytes`, or has a DTD, which could define entities.
void parse_xml(ZipReader& zip, const std::string& member, std::uint64_t most_bytes, XmlHandler& handler);

}  // namespace weir
