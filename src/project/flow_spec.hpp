#pragma once

#include <memory>
#include <string>

namespace weir {

struct StepGroup;

/// A flow, or a custom step.
struct FlowSpec {
  std::string name;
  /// Defined in steps.hpp, which few files need.
  std::shared_ptr<const StepGroup> body;
};

}  // namespace weir
