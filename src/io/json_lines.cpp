#include "io/json_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "table/schema.hpp"

namespace weir {
namespace {

/// Follows only strings and brackets. Whether a record is sound is for the parser of lines to say.
class Splitter {
 public:
  /// Copies from `offset` to the end of the file or, with `one_value`, of the first value.
  Splitter(const File& file, const std::string& name, std::uint64_t offset, bool one_value) {
    std::vector<char> buffer;
    for (const std::uint64_t size = file.size(); offset < size && !(one_value && values > 0);) {
      buffer.resize(std::min<std::uint64_t>(size - offset, 1 << 18));
      file.read_at(offset, buffer);
      for (std::size_t at = 0; at < buffer.size() && !(one_value && values > 0); ++at)
        take(buffer[at], offset + at);
      offset += buffer.size();
      lines.write(out_);
      out_.clear();
    }
    if (depth_ != 0 || in_string_)
      throw Error(fmt::format("{} ends inside {}", name, in_string_ ? "a string" : "an array or object"),
                  "the file is cut short, or is not JSON");
  }

  File lines = File::temporary();
  std::size_t values = 0;
  /// The members of the first top-level value that are arrays of objects, and where each starts.
  std::vector<std::string> members;
  std::vector<std::uint64_t> offsets;

 private:
  void take(char c, std::uint64_t offset) {
    if (in_string_) {
      in_string_ = is_escaped_ || c != '"';
      is_escaped_ = !is_escaped_ && c == '\\';
      if (in_string_ && depth_ == 1 && key_.size() < 200) key_ += c;
      out_ += c;
      return;
    }
    if (is_ascii_space(c)) {
      if (!is_ascii_space(last_)) out_ += ' ';
      last_ = c;
      return;
    }
    if (c == '{' && depth_ == 2 && opened_ && !in_array_ && values == 0) {
      members.push_back(key_);
      offsets.push_back(*opened_);
    }
    opened_ = c == '[' ? std::optional(offset) : std::nullopt;
    last_ = c;
    in_string_ = c == '"';
    if (in_string_ && depth_ == 1) key_.clear();
    if (depth_ == 0) in_array_ = c == '[';
    const bool opens = c == '[' || c == '{';
    const bool closes = c == ']' || c == '}';
    depth_ += (opens ? 1 : 0) - (closes ? 1 : 0);
    const bool is_frame = in_array_ && ((depth_ == 1 && (opens || c == ',')) || depth_ == 0);
    if (!is_frame) out_ += c;
    if ((is_frame && !opens) || (closes && depth_ == 0)) out_ += '\n';
    if (closes && depth_ == 0) ++values;
  }

  std::string out_;
  std::string key_;
  std::int64_t depth_ = 0;
  std::optional<std::uint64_t> opened_;
  char last_ = ' ';
  bool in_string_ = false;
  bool is_escaped_ = false;
  bool in_array_ = false;
};

}  // namespace

JsonLines to_json_lines(const File& file, const std::string& name, const std::string& member) {
  Splitter whole(file, name, file.start(3) == kUtf8Mark ? 3 : 0, false);
  if (whole.values != 1) whole.members.clear();
  if (member.empty() && whole.members.empty()) return {std::move(whole.lines)};
  const std::vector<std::size_t> found =
      member.empty() ? std::vector<std::size_t>(whole.members.size()) : find_name(whole.members, member);
  if (found.size() != 1) {
    throw Error(member.empty() ? fmt::format("{} holds several arrays of objects", name)
                               : fmt::format("{} has no array of objects named `{}`", name, member),
                whole.members.empty() ? "leave out --table"
                                      : fmt::format("name one with --table: {}", fmt::join(whole.members, ", ")));
  }
  return {Splitter(file, name, whole.offsets[found[0]], true).lines, whole.members[found[0]]};
}

}  // namespace weir
