#pragma once

#include "project/form.hpp"
#include "project/project.hpp"

// The top-level keys of a project, each in a file of its own. load.cpp lists them in the order of reading, so a
// section finds in the Project all that the sections before it define, in whichever file.

namespace weir {

[[nodiscard]] Key tables_section(Project& project);
[[nodiscard]] Key lookups_section(Project& project);
[[nodiscard]] Key rules_section(Project& project);
[[nodiscard]] Key rulesets_section(Project& project);
[[nodiscard]] Key checks_section(Project& project);
[[nodiscard]] Key diffs_section(Project& project);
[[nodiscard]] Key scorecards_section(Project& project);
[[nodiscard]] Key alerts_section(Project& project);
[[nodiscard]] Key steps_section(Project& project);
[[nodiscard]] Key flows_section(Project& project);
[[nodiscard]] Key schedules_section(Project& project);
[[nodiscard]] Key history_section(Project& project);

// Parts that several sections have.

/// `path`, `url` and the reading options, then `more`.
[[nodiscard]] Keys source_keys(TableSpec& table, Keys more = {});
/// Records a mistake at `name` unless `body` says where the table is.
void require_source(const Yaml& name, const Yaml& body);

/// The rule's text, `on_missing` and the labels, then `more`.
[[nodiscard]] Keys rule_keys(RuleSpec& rule, Keys more = {});

/// `tests`. `verdicts` gives the words that a scenario may expect; none if it expects outputs.
[[nodiscard]] Key tests_key(const Project& project, std::vector<RuleTest>& tests,
                            std::function<std::vector<std::string>()> verdicts);

[[nodiscard]] Form allowance_form(std::function<void(Allowance)> take);

}  // namespace weir
