#pragma once

#include <functional>
#include <string_view>

#include "alert/news.hpp"
#include "project/project.hpp"

// Telling a project's channels what has changed since each last heard. A failure goes to the store and to `log`,
// and is never thrown; what a channel missed, it hears after the next run.

namespace weir {

/// Gets whole lines. It may be empty.
using Log = std::function<void(std::string_view)>;

/// Delivers through one of Project::alerts, filling in its `${NAME}`s. A failure is an Error without secrets.
void send_message(const Channel& channel, const Message& message);

/// For the checks of a run that has just been recorded, and for the scores.
void alert_on_checks(const Project& project, const CheckReport& report, const Log& log);

void alert_on(const Project& project, const Standing& standing, const Log& log);

}  // namespace weir
