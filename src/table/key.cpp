#include "table/key.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weir {

std::uint64_t hash_key(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

void add_long_number_to_key(Bytes& key, Value number) {
  if (number.tag == Tag::kDecimal) {
    key.add(Value::with_text(Tag::kDecimal, Digits::of(number).text()));
  } else {
    const auto whole = truncate_number(number);
    key.add(whole ? Value::integer(*whole) : number);
  }
}

}  // namespace weir
