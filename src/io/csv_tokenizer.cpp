#include "io/csv_tokenizer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace weir {
namespace {

constexpr std::size_t kStride = 64;
constexpr std::size_t kPadding = 2 * kStride;

/// A bit for each delimiter, quote, CR and LF in 64 bytes.
std::uint64_t find_specials(const char* bytes, char delimiter) {
  std::uint64_t found = 0;
#ifdef __SSE2__
  for (std::size_t at = 0; at < kStride; at += 16) {
    const __m128i chunk = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    const auto equal = [chunk](char c) { return _mm_cmpeq_epi8(chunk, _mm_set1_epi8(c)); };
    found |=
        static_cast<std::uint64_t>(_mm_movemask_epi8(equal(delimiter) | equal('"') | equal('\n') | equal('\r')))
        << at;
  }
#else
  for (std::size_t at = 0; at < kStride; ++at) {
    const char c = bytes[at];
    found |= std::uint64_t{c == delimiter || c == '"' || c == '\n' || c == '\r'} << at;
  }
#endif
  return found;
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

}  // namespace

void TextWindow::resize(std::size_t size) {
  size_ = size;
  if (buffer_.size() < size + kPadding) buffer_.resize(size + kPadding);
  std::fill_n(buffer_.data() + size, kPadding, '\n');
}

void TextWindow::read(const File& file, std::uint64_t offset, std::size_t size, std::uint64_t end) {
  resize(std::min<std::uint64_t>(size, end - offset));
  reaches_end_ = offset + size_ == end;
  file.read_at(offset, {buffer_.data(), size_});
}

void TextWindow::assign(std::string_view text) {
  resize(text.size());
  reaches_end_ = true;
  std::ranges::copy(text, buffer_.begin());
}

/// Visits the special bytes in order. The padding ensures that there is one at the end of the text.
struct CsvTokenizer::Specials {
  const char* text;
  char delimiter;
  std::size_t base;
  std::uint64_t pending = find_specials(text + base, delimiter);

  std::size_t next() {
    while (pending == 0) {
      base += kStride;
      pending = find_specials(text + base, delimiter);
    }
    const std::size_t at = base + static_cast<std::size_t>(std::countr_zero(pending));
    pending &= pending - 1;
    return at;
  }
};

struct CsvTokenizer::Quoted {
  /// Of the closing quote; the end of the text if there is none.
  std::size_t closing = 0;
  std::size_t line_breaks = 0;
  bool has_doubled = false;
};

CsvTokenizer::CsvTokenizer(const TextWindow& window, std::size_t start, CsvSyntax syntax)
    : text_(window.text()), reaches_end_(window.reaches_end()), syntax_(syntax), position_(start) {}

bool CsvTokenizer::only_spaces(std::size_t from, std::size_t to) const {
  return std::all_of(text_.data() + from, text_.data() + to, [](char c) { return c == ' '; });
}

inline CsvTokenizer::Quoted CsvTokenizer::read_quoted(Specials& specials) const {
  const char* const text = text_.data();
  Quoted quoted;
  for (std::size_t at = specials.next(); at < text_.size(); at = specials.next()) {
    if (text[at] != '"') {
      if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) ++quoted.line_breaks;
    } else if (text[at + 1] == '"') {
      quoted.has_doubled = true;
      specials.next();
    } else {
      quoted.closing = at;
      return quoted;
    }
  }
  quoted.closing = text_.size();
  return quoted;
}

inline CsvRecord CsvTokenizer::finish(CsvRecord record, std::size_t end) {
  const char* const text = text_.data();
  record.end = end;
  position_ = end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
  // The byte after a CR must be known, in case it is an LF.
  if (position_ > text_.size() && !reaches_end_) record.status = CsvRecord::Status::kCutOff;
  position_ = std::min(position_, text_.size());
  return record;
}

CsvRecord CsvTokenizer::next(std::span<FieldSpan> fields) {
  const char* const text = text_.data();
  const char delimiter = syntax_.delimiter;
  const std::size_t last = fields.size() - 1;
  Specials specials{text, delimiter, position_};
  CsvRecord record{.begin = position_};
  std::size_t count = 0;
  doubled_.clear();
  const auto add = [&](std::size_t from, std::size_t to) {
    fields[std::min(count++, last)] = {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to - from)};
  };
  const auto next_separator = [&] {
    std::size_t at = specials.next();
    while (text[at] == '"') at = specials.next();
    return at;
  };

  for (std::size_t start = position_;;) {
    std::size_t at = specials.next();
    if (syntax_.skips_spaces) [[unlikely]] {
      while (text[start] == ' ' && start < at) ++start;
    }
    if (text[at] == delimiter) [[likely]] {
      add(start, at);
      start = at + 1;
      continue;
    }
    // People type a space after a separator even where they mostly do not.
    if (text[at] == '"' && at != start && start != position_ && only_spaces(start, at)) start = at;
    if (text[at] != '"' || at != start) {
      if (text[at] == '"') at = next_separator();
      add(start, at);
    } else {
      const Quoted quoted = read_quoted(specials);
      const bool closes = quoted.closing < text_.size();
      if (!closes && !reaches_end_ && text_.size() - start < kMostRecordBytes)
        return {.status = CsvRecord::Status::kCutOff};
      if (closes) at = next_separator();
      if (closes && only_spaces(quoted.closing + 1, at)) {
        add(start + 1, quoted.closing);
        if (quoted.has_doubled && count <= last) doubled_.push_back(count - 1);
        record.lines += quoted.line_breaks;
      } else if (closes && quoted.line_breaks == 0) {
        add(start, at);
      } else {
        record.status = CsvRecord::Status::kOpenQuote;
        return finish(
            record, static_cast<std::size_t>(std::find_if(text + start, text + text_.size(), is_line_end) - text));
      }
    }
    if (text[at] != delimiter) {
      record.fields = count;
      return finish(record, at);
    }
    start = at + 1;
  }
}

void undouble_quotes(char* window, FieldSpan& field) {
  char* const text = window + field.begin;
  const char* const end = text + field.size;
  char* out = static_cast<char*>(std::memchr(text, '"', field.size));
  for (const char* in = out; in < end; in += *in == '"' ? 2 : 1) *out++ = *in;
  field.size = static_cast<std::uint32_t>(out - text);
}

}  // namespace weir
