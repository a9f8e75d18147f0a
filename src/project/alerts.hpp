#pragma once

#include "alert/delivery.hpp"
#include "project/project.hpp"

namespace weir {

/// Delivers through one of Project::alerts, filling in its `${NAME}`s. A failure is an Error without secrets.
void send_message(const Channel& channel, const Message& message);

}  // namespace weir
