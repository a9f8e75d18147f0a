#include "table/key_reader.hpp"

namespace weir {

KeyReader::KeyReader(const Source& table, std::vector<std::size_t> columns) : columns_(std::move(columns)) {
  for (const std::size_t column : columns_) readers_.emplace_back(table.field(column));
}

std::span<const std::uint32_t> KeyReader::number_groups(const Batch& batch, KeyIndex& groups) {
  constexpr std::uint32_t kUnseen = UINT32_MAX;
  const auto number = [&](std::size_t row) {
    const std::string_view text = key(batch, row);
    return groups.insert_copy(text, static_cast<std::uint32_t>(hash_key(text))).id;
  };
  numbers_.resize(batch.size);
  const Column* const coded = columns_.size() == 1 ? &batch.columns[columns_[0]] : nullptr;
  if (coded == nullptr || coded->codes == nullptr) {
    for (std::size_t row = 0; row < batch.size; ++row) numbers_[row] = number(row);
    return numbers_;
  }
  if (std::exchange(dictionary_id_, coded->dictionary_id) != coded->dictionary_id)
    by_entry_.assign(coded->dictionary_size, kUnseen);
  for (std::size_t row = 0; row < batch.size; ++row) {
    std::uint32_t& known = by_entry_[coded->codes[row]];
    if (known == kUnseen) known = number(row);
    numbers_[row] = known;
  }
  return numbers_;
}

}  // namespace weir
