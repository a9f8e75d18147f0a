#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

// The values of options and of a project's keys. A bad one is an Error.

namespace weir {

[[nodiscard]] std::size_t parse_count(const std::string& text, std::size_t least = 0,
                                      std::size_t most = 1'000'000'000);

/// The position of `text` among `choices`, in any letter case.
[[nodiscard]] std::size_t parse_choice(const std::string& text, std::initializer_list<std::string_view> choices);

}  // namespace weir
