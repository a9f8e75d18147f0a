#include "io/sas_pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace weir {
namespace {

// Bits of a page's type.
constexpr std::uint64_t kHasDeletedRows = 0x80;
constexpr std::uint64_t kKindBits = 0xF00;
constexpr std::uint64_t kRowsOnly = 0x100;
constexpr std::uint64_t kSubheadersAndRows = 0x200;
constexpr std::uint64_t kBookkeeping = 0x9000;

// How a subheader is stored.
constexpr std::uint64_t kPlain = 0;
constexpr std::uint64_t kIgnored = 1;
constexpr std::uint64_t kCompressed = 4;
constexpr std::uint64_t kDeleted = 5;

}  // namespace

SasPages::SasPages(const File& file, std::string name) : file_(&file), name_(std::move(name)) {
  read_header();
  find_row_counts();
}

void SasPages::read_header() {
  constexpr std::uint64_t kSmallest = 1024;
  constexpr std::uint64_t kLargestPage = std::uint64_t{1} << 24;
  constexpr std::uint64_t kWide = 0x33;
  page_.resize(std::min(file_->size(), kSmallest));
  file_->read_at(0, page_);
  if (page_.find("\xC2\xEA\x81\x60") != 12) throw Error(name_ + " is not a SAS data set");
  word_ = number(32, 1) == kWide ? 8 : 4;
  is_little_endian_ = number(37, 1) == 1;
  const std::uint64_t sizes = number(35, 1) == kWide ? 200 : 196;
  header_size_ = number(sizes, 4);
  page_size_ = number(sizes + 4, 4);
  page_count_ = number(sizes + 8, word_);
  if (header_size_ < kSmallest || page_size_ < kSmallest || page_size_ > kLargestPage)
    throw damaged_sas_file(name_, "its header has impossible sizes");
  const std::uint64_t present = (file_->size() - std::min(file_->size(), header_size_)) / page_size_;
  if (present < page_count_)
    throw damaged_sas_file(name_, fmt::format("it has {} of its {}", present, count_of(page_count_, "page")));
  page_.resize(page_size_);
}

void SasPages::find_row_counts() {
  for (std::uint64_t index = 0; index < page_count_; ++index) {
    file_->read_at(header_size_ + (index * page_size_), page_);
    for (std::uint64_t i = 0; i < subheader_count(); ++i) {
      if (number(pointer(i) + word_, word_) == 0 || number(pointer(i) + (2 * word_), 1) != kPlain) continue;
      const std::uint64_t start = number(pointer(i), word_);
      if (!bytes(start, word_).contains("\xF7\xF7\xF7\xF7")) continue;
      row_size_ = number(start + (5 * word_), word_);
      stored_rows_ = number(start + (6 * word_), word_);
      deleted_rows_ = number(start + (7 * word_), word_);
      if (deleted_rows_ > stored_rows_) throw damaged_sas_file(name_, "it counts more deleted rows than rows");
      return;
    }
  }
  throw damaged_sas_file(name_, "it does not say how many rows it has");
}

void SasPages::read(std::uint64_t offset, std::span<char> into) {
  // ReadStat peeks at a page's type, which needs no mending, or else reads to the page's end.
  const std::uint64_t end = offset + into.size();
  if (offset < header_size_ || (end - header_size_) % page_size_ != 0 || into.size() > page_size_)
    return file_->read_at(offset, into);
  load_page((offset - header_size_) / page_size_);
  copy_bytes(into.data(), bytes(page_size_ - into.size(), into.size()));
}

void SasPages::load_page(std::uint64_t index) {
  file_->read_at(header_size_ + (index * page_size_), page_);
  const std::uint64_t rows = hide_deleted_subheaders() + plain_rows();
  find_deleted_rows();
  if (index != pages_counted_) return;
  ++pages_counted_;
  rows_counted_ += rows;
}

std::uint64_t SasPages::hide_deleted_subheaders() {
  std::uint64_t rows = 0;
  for (std::uint64_t i = 0, count = subheader_count(); i < count; ++i) {
    const std::uint64_t mark = pointer(i) + (2 * word_);
    const std::uint64_t storage = number(mark, 1);
    const bool is_used = number(pointer(i) + word_, word_) > 0;
    if (is_used && (storage == kCompressed || storage == kDeleted)) ++rows;
    if (storage == kDeleted) {
      page_[mark] = kIgnored;
    } else if (storage > kIgnored && storage != kCompressed && is_used) {
      throw Error(name_ + " has compressed rows that were moved by an update in place, or is damaged",
                  kRewriteInSasHelp);
    }
  }
  return rows;
}

void SasPages::find_deleted_rows() {
  is_deleted_.clear();
  next_row_ = 0;
  const std::uint64_t rows = plain_rows();
  if ((page_type() & kHasDeletedRows) == 0 || rows == 0) return;
  const std::uint64_t first_row = (pointer(subheader_count()) + 7) / 8 * 8;
  const std::uint64_t unused = number(3 * word_, word_);
  const std::string_view marks = bytes(first_row + (rows * row_size_) + unused, (rows + 7) / 8);
  for (std::uint64_t row = 0; row < rows; ++row)
    is_deleted_.push_back((marks[row / 8] & (0x80 >> (row % 8))) != 0);
}

bool SasPages::next_row_is_deleted() {
  const std::size_t row = next_row_++;
  return row < is_deleted_.size() && is_deleted_[row];
}

void SasPages::finish() {
  while (pages_counted_ < page_count_) load_page(pages_counted_);
  if (rows_counted_ > stored_rows_)
    throw damaged_sas_file(name_,
                           fmt::format("it has more rows than the {} that it states", with_commas(stored_rows_)));
}

std::uint64_t SasPages::plain_rows() const {
  const std::uint64_t kind = page_type() & kKindBits;
  if (kind != kRowsOnly && kind != kSubheadersAndRows) return 0;
  const std::uint64_t blocks = number((4 * word_) + 2, 2);
  return blocks - std::min(blocks, subheader_count());
}

std::uint64_t SasPages::subheader_count() const {
  const std::uint64_t type = page_type();
  return (type & kKindBits) == kRowsOnly || (type & kBookkeeping) != 0 ? 0 : number((4 * word_) + 4, 2);
}

std::string_view SasPages::bytes(std::uint64_t at, std::uint64_t count) const {
  if (at > page_.size() || count > page_.size() - at) throw damaged_sas_file(name_, "a page ends too soon");
  return {page_.data() + at, count};
}

std::uint64_t SasPages::number(std::uint64_t at, std::uint64_t width) const {
  const std::string_view digits = bytes(at, width);
  std::uint64_t result = 0;
  for (std::uint64_t i = 0; i < width; ++i)
    result = (result << 8) | static_cast<unsigned char>(digits[is_little_endian_ ? width - 1 - i : i]);
  return result;
}

}  // namespace weir
