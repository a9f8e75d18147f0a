#include "report/schedule_report.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/cron.hpp"
#include "base/text.hpp"
#include "report/trend.hpp"

namespace weir {
namespace {

using TextRow = std::vector<TextTable::Cell>;

TextRow run_cells(const ScheduledRun& run, const std::string& zone) {
  constexpr std::array kInks = {Ink::kGreen, Ink::kRed, Ink::kRed, Ink::kFaint, Ink::kBlue, Ink::kYellow};
  return {{show_in_zone(run.at, zone)},
          {std::string(status_name(run.status)), kInks.at(std::to_underlying(run.status))},
          {printable(run.note)}};
}

TextTable::Cell time_cell(std::int64_t time, const std::string& zone, std::int64_t now) {
  if (time <= now) return {show_in_zone(time, zone) + " (overdue)", Ink::kYellow};
  return {show_in_zone(time, zone)};
}

Json run_json(const ScheduledRun& run) {
  return {{"due", iso_time(run.due)},
          {"at", iso_time(run.at)},
          {"status", status_name(run.status)},
          {"note", run.note}};
}

Json schedule_json(const ScheduleOverview& schedule) {
  return {{"name", schedule.name},
          {"cron", schedule.cron},
          {"timezone", schedule.zone},
          {"job", schedule.job},
          {"next", json_list(schedule.next, iso_time)},
          {"runs", json_list(schedule.runs, run_json)}};
}

Json delivery_json(const Delivery& delivery) {
  return {{"at", iso_time(delivery.at)},
          {"channel", delivery.channel},
          {"subject", delivery.subject},
          {"status", delivery.error.empty() ? "sent" : "failed"},
          {"error", delivery.error.empty() ? Json() : Json(delivery.error)}};
}

}  // namespace

std::string render_terminal(const std::vector<ScheduleOverview>& schedules, std::int64_t now,
                            const Terminal& terminal) {
  TextTable table("llllll", {"schedule", "job", "next", "last", "status", ""});
  for (const ScheduleOverview& schedule : schedules) {
    TextRow row = schedule.runs.empty() ? TextRow(3) : run_cells(schedule.runs.back(), schedule.zone);
    row.insert(row.begin(), {{printable(schedule.name)},
                             {printable(schedule.job)},
                             time_cell(schedule.next.front(), schedule.zone, now)});
    table.add(std::move(row));
  }
  return table.render(terminal, 0);
}

std::string render_terminal(const ScheduleOverview& schedule, std::int64_t now, const Terminal& terminal) {
  TextTable runs("lll", {"run", "status", ""});
  for (const ScheduledRun& run : schedule.runs) runs.add(run_cells(run, schedule.zone));
  TextTable times("l", {"next"});
  for (const std::int64_t time : schedule.next) times.add({time_cell(time, schedule.zone, now)});
  return fmt::format("{}: {}, at {} in {}\n\n{}\n{}", terminal.paint(printable(schedule.name), Ink::kBold),
                     printable(schedule.job), printable(schedule.cron), schedule.zone,
                     schedule.runs.empty() ? "It has not run yet.\n" : runs.render(terminal, 0),
                     times.render(terminal, 0));
}

std::string render_json(const std::vector<ScheduleOverview>& schedules) {
  return dump({{"schedules", json_list(schedules, schedule_json)}});
}

std::string render_terminal(const std::vector<Delivery>& deliveries, const Terminal& terminal) {
  if (deliveries.empty()) return "No alert has been raised.\n";
  TextTable table("lllll", {"time (UTC)", "channel", "status", "subject", ""});
  for (const Delivery& delivery : deliveries) {
    table.add(
        {{show_time(delivery.at)},
         {printable(delivery.channel)},
         delivery.error.empty() ? TextTable::Cell{"sent", Ink::kGreen} : TextTable::Cell{"failed", Ink::kRed},
         {printable(delivery.subject)},
         {printable(delivery.error)}});
  }
  return table.render(terminal, 0);
}

std::string render_json(const std::vector<Delivery>& deliveries) {
  return dump({{"deliveries", json_list(deliveries, delivery_json)}});
}

}  // namespace weir
