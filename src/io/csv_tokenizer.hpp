#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/file.hpp"

// Arrow's CSV parser is not used: it cannot tell on which line a record is, and it joins rows without a word when
// a quote is left open.

namespace weir {

/// The longest record.
inline constexpr std::size_t kMostRecordBytes = std::size_t{64} << 20;

struct CsvSyntax {
  char delimiter = ',';
  /// Spaces after a delimiter are not part of the field.
  bool skips_spaces = false;
};

/// A range of a file's bytes, followed by line feeds so that a tokenizer can overrun it.
class TextWindow {
 public:
  /// Reads up to `size` bytes from `offset`, stopping at `end`, where the text ends.
  void read(const File& file, std::uint64_t offset, std::size_t size, std::uint64_t end);
  void assign(std::string_view text);

  [[nodiscard]] char* data() { return buffer_.data(); }
  [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }
  [[nodiscard]] bool reaches_end() const { return reaches_end_; }

 private:
  void resize(std::size_t size);

  std::vector<char> buffer_;
  std::size_t size_ = 0;
  bool reaches_end_ = false;
};

/// Where a field's text is in a window, without its quotes.
struct FieldSpan {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

struct CsvRecord {
  enum class Status : std::uint8_t {
    kComplete,
    kCutOff,     ///< The window ends inside it, so the tokenizer is of no further use.
    kOpenQuote,  ///< A quote never closes. The record is taken to end with the line that it opens on.
  };

  Status status = Status::kComplete;
  /// Its bytes, without the line end.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t fields = 0;
  std::size_t lines = 1;
};

/// Splits a window into records. Lines end in LF, CRLF or CR. A quote is special only at the start of a field,
/// spaces aside; if text follows its closing quote on the same line, as in `"5" pipe`, the field is taken as it
/// stands.
class CsvTokenizer {
 public:
  /// `start` must be the start of a record.
  CsvTokenizer(const TextWindow& window, std::size_t start, CsvSyntax syntax);

  /// Where the next record starts.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] bool at_end() const { return position_ >= text_.size(); }

  /// Fills `fields` from the front. Those that do not fit all land in its last place.
  CsvRecord next(std::span<FieldSpan> fields);

  /// Which fields of the last record hold doubled quotes. They stay doubled until undouble_quotes() is called.
  [[nodiscard]] const std::vector<std::size_t>& doubled() const { return doubled_; }

 private:
  struct Specials;
  struct Quoted;

  [[nodiscard]] Quoted read_quoted(Specials& specials) const;
  [[nodiscard]] bool only_spaces(std::size_t from, std::size_t to) const;
  CsvRecord finish(CsvRecord record, std::size_t end);

  std::string_view text_;
  bool reaches_end_;
  CsvSyntax syntax_;
  std::size_t position_;
  std::vector<std::size_t> doubled_;
};

/// Turns each `""` of a field into `"`, in place.
void undouble_quotes(char* window, FieldSpan& field);

}  // namespace weir
