#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace weir {

/// What a value is. The truth values are tags of their own, so a column of verdicts is one byte per row.
enum class Tag : std::uint8_t {
  kFalse,
  kTrue,
  kNull,
  kUnreadable,  ///< A cell was read as something that it is not.
  kError,       ///< Evaluation could not go on; the text says why.
  kInteger,
  kReal,     ///< Stands for the shortest decimal that reads back as this double. Never NaN.
  kDecimal,  ///< The text of a number that neither kInteger nor kReal can hold exactly.
  kDate,     ///< Microseconds since 1970, in UTC if the source gave an offset.
  kText,     ///< Valid UTF-8.
  kObject,
};

constexpr bool is_boolean(Tag tag) { return tag <= Tag::kTrue; }
constexpr bool is_fault(Tag tag) { return tag == Tag::kUnreadable || tag == Tag::kError; }
constexpr bool is_number(Tag tag) { return tag >= Tag::kInteger && tag <= Tag::kDecimal; }

/// One cell or result, in two machine words. It does not own its text.
struct Value {
  std::uint64_t bits = 0;
  std::uint32_t size = 0;
  // With padding here, GCC returns a Value through memory, and stalls on reading it back.
  Tag tag : 8 = Tag::kNull;
  std::uint32_t unused : 24 = 0;

  static constexpr Value of(Tag tag) { return {.tag = tag}; }
  static constexpr Value boolean(bool truth) { return {.tag = static_cast<Tag>(truth)}; }
  static constexpr Value integer(std::int64_t n) { return {static_cast<std::uint64_t>(n), 0, Tag::kInteger}; }
  static constexpr Value real(double x) { return {std::bit_cast<std::uint64_t>(x), 0, Tag::kReal}; }
  static constexpr Value date(std::int64_t micros) { return {static_cast<std::uint64_t>(micros), 0, Tag::kDate}; }
  static Value text(std::string_view text) { return with_text(Tag::kText, text); }
  static Value error(std::string_view message) { return with_text(Tag::kError, message); }
  static Value object(void* object) { return {std::bit_cast<std::uint64_t>(object), 0, Tag::kObject}; }
  /// A NULL that remembers how it was written (`NA`, `NaN`, an empty string), so that output can keep it.
  static Value missing(std::string_view spelling) { return with_text(Tag::kNull, spelling); }
  static Value with_text(Tag tag, std::string_view text) {
    return {std::bit_cast<std::uint64_t>(text.data()), static_cast<std::uint32_t>(text.size()), tag};
  }

  [[nodiscard]] constexpr bool is_null() const { return tag == Tag::kNull; }
  [[nodiscard]] constexpr bool is_true() const { return tag == Tag::kTrue; }
  [[nodiscard]] constexpr bool is_spelled_null() const { return is_null() && bits != 0; }
  /// Whether as_text() points at memory that someone must keep alive.
  [[nodiscard]] constexpr bool has_text() const {
    return tag == Tag::kText || tag == Tag::kDecimal || is_spelled_null();
  }

  [[nodiscard]] constexpr std::int64_t as_integer() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] constexpr std::int64_t as_date() const { return as_integer(); }
  [[nodiscard]] constexpr double as_real() const { return std::bit_cast<double>(bits); }
  [[nodiscard]] std::string_view as_text() const { return {std::bit_cast<const char*>(bits), size}; }
  template <class T>
  [[nodiscard]] T& as_object() const {
    return *std::bit_cast<T*>(bits);
  }
};

}  // namespace weir
