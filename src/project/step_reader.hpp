#pragma once

#include "project/form.hpp"
#include "project/project.hpp"
#include "project/steps.hpp"

namespace weir {

/// A flow or a custom step while it is read.
struct GroupDraft {
  StepGroup group;
  bool is_custom = false;
  /// The lane that steps now join.
  std::string lane;
  Names ids{"step"};
  /// What its parameters and steps so far have made, by name_key().
  std::vector<std::string> tables;
};

/// A list of steps, each of which can name the variables and tables that come before it. Both arguments must
/// outlive the form.
[[nodiscard]] Form steps_form(const Project& project, GroupDraft& draft);

/// Throws unless `code` is true or false, given these values.
void check_trigger(const Code& code, const FlowValues& values);

/// Throws unless `name` is letters, digits and `_`, and so fit for expressions and the environment.
void check_plain_name(const std::string& name);

}  // namespace weir
