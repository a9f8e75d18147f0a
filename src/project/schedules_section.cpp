#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/setting.hpp"
#include "base/text.hpp"
#include "project/run.hpp"
#include "project/sections.hpp"

namespace weir {
namespace {

using form::Text;
using Job = ScheduleSpec::Job;

constexpr std::array kJobKeys = {"check", "diff", "profile", "flow"};

std::int64_t parse_minutes(Text text) {
  static const std::map<std::string_view, std::int64_t> kUnits = {{"m", 1}, {"h", 60}, {"d", 24 * 60}};
  if (text == "0") return 0;
  const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const auto unit = kUnits.find(trim(std::string_view(text).substr(digits)));
  if (digits == 0 || unit == kUnits.end())
    throw Error(fmt::format("`{}` is not an interval", text), "write whole minutes, hours or days: 30m, 12h, 7d");
  return static_cast<std::int64_t>(parse_count(text.substr(0, digits))) * unit->second;
}

template <class T>
Form target_form(ScheduleSpec& schedule, Job job, const Named<T>& defined) {
  return form::parsed([&schedule, job, &defined](Text name) {
    (void)defined.at(name);
    schedule.job = job;
    schedule.targets = {defined.names()[find_name(defined.names(), name).front()]};
  });
}

Keys schedule_keys(const Project& project, ScheduleSpec& schedule) {
  return {
      {"cron", R"(Minute, hour, day of the month, month and day of the week, in quotes: "30 6 * * mon-fri")",
       form::parsed([&](Text text) { schedule.cron.emplace(text); }), kRequired},
      {"timezone", "Whose clocks `cron` reads, such as Europe/Paris (default: UTC)", form::parsed([&](Text zone) {
         check_time_zone(zone);
         schedule.zone = zone;
       })},
      {"check", "Run these checks, or those of these tables and scorecards; [] for all",
       form::list(form::parsed([&](Text name) {
         (void)choose_checks(project, {name});
         schedule.targets.push_back(name);
       }))},
      {"diff", "Run this diff", target_form(schedule, Job::kDiff, project.diffs)},
      {"profile", "Profile this table", target_form(schedule, Job::kProfile, project.tables)},
      {"flow", "Run this flow", target_form(schedule, Job::kFlow, project.flows)},
      {"min_interval", "Skip a run if its work was done less than this long before, such as 30m, 12h or 7d",
       form::parsed([&](Text text) { schedule.min_interval = parse_minutes(text); })},
      {"report", "The file that gets each run's result as JSON",
       form::scalar([&](const Yaml& path) { schedule.report = path.folder() / path.text; })}};
}

}  // namespace

std::string ScheduleSpec::describe_job() const {
  if (targets.empty()) return "all checks";
  return fmt::format("{} {}", kJobKeys.at(std::to_underlying(job)), fmt::join(targets, ", "));
}

Key schedules_section(Project& project) {
  return {"schedules", "What `weir schedule` runs, and when",
          form::definitions<ScheduleSpec>(std::bind_front(schedule_keys, std::cref(project)),
                                          [&](const Yaml& name, const Yaml& body, ScheduleSpec schedule) {
                                            require_one_of(name, body, {kJobKeys.begin(), kJobKeys.end()});
                                            schedule.name = name.text;
                                            project.schedules.add(name.text, name.span, std::move(schedule));
                                          })};
}

}  // namespace weir
