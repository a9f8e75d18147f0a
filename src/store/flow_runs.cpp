#include "store/flow_runs.hpp"

#include <algorithm>

#include "store/database.hpp"

namespace weir {

void record_flow_run(const std::filesystem::path& folder, const FlowReport& report) {
  const Sqlite database = create_database(folder);
  Transaction transaction(database, Transaction::Mode::kWrite);
  database
      .prepare("INSERT INTO flow_runs VALUES (NULL, ?, ?, ?, ?)",
               {Value::text(report.name), Value::integer(report.at), Value::integer(report.micros),
                count_value(std::to_underlying(report.status))})
      .step();
  auto insert = database.prepare("INSERT INTO flow_steps SELECT max(id), ?, ?, ?, ?, ?, ?, ?, ? FROM flow_runs");
  std::uint64_t position = 0;
  for (const StepReport& step : report.steps) {
    insert
        .bind({count_value(position++), Value::text(step.id), Value::text(step.lane), Value::text(step.use),
               count_value(std::to_underlying(step.status)), Value::text(step.note), Value::integer(step.micros),
               step.rows ? count_value(*step.rows) : Value()})
        .step();
  }
  transaction.commit();
}

std::vector<FlowReport> read_flow_runs(const std::filesystem::path& folder, const std::string& flow,
                                       std::size_t most_runs) {
  const Sqlite database = open_database(folder);
  auto run = database.prepare(
      "SELECT id, at, micros, status FROM flow_runs WHERE flow = ? ORDER BY at DESC, id DESC LIMIT ?",
      {Value::text(flow), count_value(most_runs)});
  auto step = database.prepare(
      "SELECT step, lane, kind, status, note, micros, row_count FROM flow_steps WHERE run_id = ? ORDER BY position");
  const auto text = [&](std::size_t column) { return std::string(step[column].as_text()); };
  std::vector<FlowReport> runs;
  while (run.step()) {
    runs.push_back({flow, run[1].as_integer(), run[2].as_integer(), static_cast<FlowReport::Status>(run[3].bits)});
    for (step.bind({run[0]}); step.step();) {
      runs.back().steps.push_back({text(0), text(1), text(2), static_cast<StepReport::Status>(step[3].bits),
                                   text(4), step[5].as_integer(),
                                   step[6].is_null() ? std::nullopt : std::optional(step[6].bits)});
    }
  }
  std::ranges::reverse(runs);
  return runs;
}

}  // namespace weir
