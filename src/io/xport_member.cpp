#include "io/xport_member.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/text.hpp"
#include "table/schema.hpp"

namespace weir {
namespace {

using Extent = XportMember::Extent;

/// A transport file is a run of records of this size. Each table's last one is filled up with blanks.
constexpr std::uint64_t kRecord = 80;
constexpr std::uint64_t kLibraryHeader = 3 * kRecord;
constexpr std::uint64_t kChunk = 2048 * kRecord;

std::string read_bytes(const File& file, std::uint64_t offset, std::uint64_t most) {
  std::string bytes(std::min(most, file.size() - std::min(offset, file.size())), '\0');
  file.read_at(offset, bytes);
  return bytes;
}

/// What a header record announces, such as MEMBER; empty for any other record.
std::string_view header_kind(std::string_view record) {
  const bool is_header = record.starts_with("HEADER RECORD*******") && record.size() == kRecord &&
                         record.substr(28).starts_with("HEADER RECORD!!!!!!!");
  return is_header ? trim(record.substr(20, 8)) : "";
}

void require_transport_file(const File& file, const std::string& name) {
  const std::string first = read_bytes(file, 0, kRecord);
  if (first.starts_with("**COMPRESSED**"))
    throw Error(name + " was written by PROC CPORT, which only SAS can read", "write it with the XPORT engine");
  if (!header_kind(first).starts_with("LIB")) throw Error(name + " is not a SAS transport file");
  if (file.size() % kRecord != 0) throw damaged_sas_file(name, "its size is not a multiple of 80 bytes");
}

std::uint64_t stated_rows(std::string_view record) {
  const std::string_view digits = trim(record.substr(48, 15));
  std::uint64_t rows = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), rows);
  return rows;
}

/// The format has no index and no lengths, so this reads the whole file.
std::vector<Extent> find_members(const File& file) {
  std::vector<Extent> members;
  const std::uint64_t size = file.size();
  for (std::uint64_t offset = 0; offset < size; offset += kChunk) {
    const std::string chunk = read_bytes(file, offset, kChunk);
    for (std::uint64_t at = 0; at < chunk.size(); at += kRecord) {
      const std::string_view record = std::string_view(chunk).substr(at, kRecord);
      const std::string_view kind = header_kind(record);
      if (kind.empty()) continue;
      const std::uint64_t position = offset + at;
      const bool starts_member = kind == "MEMBER" || kind == "MEMBV8";
      if (!members.empty() && (starts_member || kind.starts_with("LIB")))
        members.back().end = std::min(members.back().end, position);
      if (starts_member) {
        const std::string table = read_bytes(file, position + (2 * kRecord) + 8, kind == "MEMBER" ? 8 : 32);
        members.push_back({.table = std::string(trim(printable(table.c_str()))), .start = position, .end = size});
      } else if (kind.starts_with("OBS") && !members.empty() && members.back().first_row == 0) {
        members.back().first_row = position + kRecord;
        if (kind == "OBSV8") members.back().stated_rows = stated_rows(record);
      }
    }
  }
  return members;
}

Extent choose(const std::vector<Extent>& members, const std::string& name, const std::string& table) {
  if (members.empty()) throw damaged_sas_file(name, "it holds no table");
  if (members.size() == 1 && table.empty()) return members.front();
  std::vector<std::string> tables;
  std::ranges::transform(members, std::back_inserter(tables), &Extent::table);
  const std::string help = fmt::format("choose one with --table: {}", fmt::join(tables, ", "));
  if (table.empty()) throw Error(fmt::format("{} holds {}", name, count_of(tables.size(), "table")), help);
  const std::vector<std::size_t> found = find_name(tables, table);
  if (found.size() != 1)
    throw Error(fmt::format("{} has {} table named `{}`", name, found.empty() ? "no" : "more than one", table),
                help);
  return members[found.front()];
}

}  // namespace

XportMember::XportMember(const File& file, std::string name, const std::string& table)
    : file_(&file), name_(std::move(name)) {
  require_transport_file(file, name_);
  extent_ = choose(find_members(file), name_, table);
  if (extent_.first_row == 0 || extent_.first_row > extent_.end)
    throw damaged_sas_file(name_, "it ends before its rows begin");
}

std::uint64_t XportMember::count_rows(std::uint64_t row_size) const {
  const std::uint64_t size = extent_.end - extent_.first_row;
  const std::uint64_t most_filling = std::min(size, kRecord - 1);
  const std::string tail = read_bytes(*file_, extent_.end - most_filling, most_filling);
  const std::uint64_t blanks = tail.size() - (tail.find_last_not_of(' ') + 1);
  const std::uint64_t fewest = (size - blanks + row_size - 1) / row_size;
  const std::uint64_t most = size / row_size;
  if (fewest > most) throw damaged_sas_file(name_, "it ends in the middle of a row");
  if (extent_.stated_rows == 0) return fewest;
  if (extent_.stated_rows < fewest || extent_.stated_rows > most) {
    throw damaged_sas_file(name_,
                           fmt::format("it has {} but states {}", count_of(fewest, "row"), extent_.stated_rows));
  }
  return extent_.stated_rows;
}

std::uint64_t XportMember::size() const { return kLibraryHeader + (extent_.end - extent_.start); }

void XportMember::read(std::uint64_t offset, std::span<char> into) {
  // ReadStat takes the library's header a record at a time, so no read spans the gap.
  if (offset < kLibraryHeader) return file_->read_at(offset, into);
  const std::uint64_t start = extent_.start + (offset - kLibraryHeader);
  if (start < buffer_start_ || start + into.size() > buffer_start_ + buffer_.size()) {
    buffer_.resize(std::min(std::max(kChunk, into.size()), extent_.end - start));
    file_->read_at(start, buffer_);
    buffer_start_ = start;
  }
  copy_bytes(into.data(), std::string_view(buffer_).substr(start - buffer_start_, into.size()));
}

}  // namespace weir
