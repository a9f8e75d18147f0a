#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "transform/publication.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const PublishReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const PublishReport& report);

[[nodiscard]] std::string render_terminal(const std::vector<Publication>& versions, const Terminal& terminal);
[[nodiscard]] std::string render_json(const std::vector<Publication>& versions);

[[nodiscard]] std::string render_terminal(const ChangeReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const ChangeReport& report);

[[nodiscard]] std::string render_export_json(const Publication& publication, const std::string& path);

}  // namespace weir
