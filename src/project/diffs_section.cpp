#include "base/credentials.hpp"
#include "project/sections.hpp"

namespace weir {
namespace {

using form::Text;

Form side_form(const Project& project, TableSpec& table) {
  const Form fields = form::record(source_keys(table));
  const Form in_place{[&table, fields](const Yaml& body) {
                        fields.take(body);
                        Yaml name = body;
                        name.text = "the table";
                        require_source(name, body);
                        const bool is_url = body.find("url") != nullptr || table.location.contains("://");
                        table.name = is_url ? without_credentials(table.location) : table.location;
                      },
                      fields.schema};
  return form::map_or(in_place, form::parsed([&](Text name) { table = project.tables.at(name); }));
}

Form tolerance_form(DiffRequest& request, Text column) {
  return form::parsed(
      [&request, column](Text amount) { request.tolerances.push_back(Tolerance::parse(column, amount)); });
}

Keys diff_keys(const Project& project, DiffSpec& diff) {
  DiffRequest& request = diff.request;
  return {{"old", "The table as it was: its name, or a map with `path` or `url`",
           side_form(project, diff.tables[0]), kRequired},
          {"new", "The table as it is: its name, or a map with `path` or `url`",
           side_form(project, diff.tables[1]), kRequired},
          {"key", "The columns that name a row; without any, whole rows are compared", form::texts(request.key)},
          {"by_position", "Pair the first row with the first, and so on", form::flag(request.by_position)},
          {"tolerance", "A move that still counts as equal, such as 0.01, 1% or 5s: for all columns, or by column",
           form::map_or(form::named([&](const Yaml& column) { return tolerance_form(request, column.text); }),
                        form::list(tolerance_form(request, "")))},
          {"ignore", "Columns to leave out", form::texts(request.ignore)},
          {"only", "Compare only these columns", form::texts(request.only)},
          {"rename", "The new name of each column that has one", form::named([&](const Yaml& old_name) {
             return form::parsed([&](Text new_name) { request.renames.emplace_back(old_name.text, new_name); });
           })},
          {"trim", "Ignore white space around text, in keys too", form::flag(request.trims)},
          {"ignore_case", "Ignore letter case, in keys too", form::flag(request.ignores_case)},
          {"by", "Also count by each value of this column", form::text(request.group_by)},
          {"allow", "Rows that may differ: 10, or 0.5%",
           allowance_form([&](Allowance most) { request.allow = most; })}};
}

}  // namespace

Key diffs_section(Project& project) {
  return {"diffs", "Comparisons that `weir diff NAME` runs",
          form::definitions<DiffSpec>(std::bind_front(diff_keys, std::cref(project)),
                                      [&](const Yaml& name, const Yaml& /*body*/, DiffSpec diff) {
                                        project.diffs.add(name.text, name.span, std::move(diff));
                                      })};
}

}  // namespace weir
