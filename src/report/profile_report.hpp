#pragma once

#include <optional>
#include <string>

#include "profile/inspect.hpp"
#include "profile/result.hpp"
#include "profile/suggest.hpp"
#include "report/terminal.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const Profile& profile, const Terminal& terminal);
/// Ends with the checks as options for `weir check`, quoted for a shell.
[[nodiscard]] std::string render_terminal(const Advice& advice, const Terminal& terminal);
[[nodiscard]] std::string render_json(const Profile& profile, const std::optional<Advice>& advice);

[[nodiscard]] std::string render_terminal(const Inspection& inspection, const Terminal& terminal);
[[nodiscard]] std::string render_json(const Inspection& inspection);

}  // namespace weir
