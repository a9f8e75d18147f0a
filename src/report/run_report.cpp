#include "report/run_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/json_parts.hpp"

namespace weir {
namespace {

Json loss_json(const Loss& loss) {
  static constexpr std::array<std::string_view, 3> kKinds = {"failed_conversion", "truncation", "turned_null"};
  return {{"kind", kKinds.at(static_cast<std::size_t>(loss.kind))},
          {"message", loss.message},
          {"place", loss.place},
          {"line", loss.line},
          {"count", loss.count},
          {"first_row", loss.first_row},
          {"first_value", loss.first_value}};
}

Json run_json(const RunReport& report) {
  Json json = report.title.empty() ? Json::object() : Json{{"step", report.title}};
  json.update({{"tables", json_list(report.tables)},
               {"outputs", json_list(report.outputs)},
               {"losses", json_list(report.losses, loss_json)},
               {"warnings", json_list(report.warnings)},
               {"notes", report.notes}});
  for (const RunReport::Fired& fired : report.fired)
    json["fired"].push_back({{"rule", fired.rule}, {"rows", fired.rows}});
  return json;
}

std::string render_fired(const std::vector<RunReport::Fired>& all, const Terminal& terminal) {
  TextTable table("lrl", {"rule", "rows", ""});
  for (const RunReport::Fired& fired : all)
    table.add({{printable(fired.rule)},
               {with_commas(fired.rows)},
               {fired.rows == 0 ? "never fired" : "", Ink::kYellow}});
  return table.render(terminal, 0);
}

std::string render_loss(const Loss& loss, const Terminal& terminal) {
  const std::string first = loss.first_row == 0 ? ""
                                                : fmt::format("{}on row {}, ", loss.count > 1 ? "first " : "",
                                                              with_commas(loss.first_row));
  return fmt::format("{} {}: {}: {}, {}{} `{}`\n", terminal.paint("warning:", Ink::kYellow), printable(loss.place),
                     printable(loss.message, 200), count_of(loss.count, "time"), first,
                     loss.kind == Loss::Kind::kTurnedNull ? "when it was" : "for",
                     printable(loss.first_value, 60));
}

}  // namespace

std::string render_terminal(const RunReport& report, const Terminal& terminal) {
  std::string out;
  if (!report.title.empty()) {
    std::string done;
    for (const TableSummary& table : report.tables)
      done += fmt::format(", read {} of {}", count_of(table.read.rows, "row"), table.name);
    for (const Written& made : report.outputs)
      done += fmt::format(", made {} with {}", made.what, count_of(made.rows, "row"));
    out = fmt::format("{}{}\n", terminal.paint(printable(report.title), Ink::kBold),
                      printable(done.replace(0, 1, ":")));
  }
  for (const Diagnostic& warning : report.warnings) out += render_diagnostic(warning, terminal, true);
  for (const Loss& loss : report.losses) out += render_loss(loss, terminal);
  for (const TableSummary& table : report.tables) out += render_irregular_lines(table, terminal);
  if (!report.fired.empty()) out += render_fired(report.fired, terminal);
  for (const std::string& note : report.notes) out += (report.title.empty() ? "" : "  ") + printable(note) + '\n';
  return out;
}

std::string render_json(const RunReport& report) {
  Json json = {{"status", "done"}};
  json.update(run_json(report));
  return dump(json);
}

std::string render_json(std::span<const RunReport> steps, bool has_failed) {
  return dump({{"status", has_failed ? "failed" : "done"},
               {"steps", json_list(steps.first(steps.size() - 1), run_json)},
               {"outputs", json_list(steps.back().outputs)},
               {"notes", steps.back().notes}});
}

}  // namespace weir
