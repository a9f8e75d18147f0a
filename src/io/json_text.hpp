#pragma once

#include <string>
#include <string_view>

#include "table/cell.hpp"

// Cells as JSON, written straight into a buffer: numbers keep all their digits, which a JSON library's would not.

namespace weir {

void append_json_string(std::string& out, std::string_view text);

/// Dates, and numbers that JSON cannot spell, become strings.
void append_json_value(std::string& out, Value value, const Field& field);

}  // namespace weir
