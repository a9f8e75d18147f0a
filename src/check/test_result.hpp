#pragma once

#include <algorithm>

#include "check/result.hpp"

namespace weir {

/// Something that a test looked at. A missing value is unset.
struct Observation {
  std::string what;
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  bool agrees = false;
};

struct TestResult {
  /// The rule or rule set.
  std::string subject;
  std::string name;
  /// The file and line of the test.
  std::string place;
  /// kPassed, kFailed or kError.
  Status status = Status::kPassed;
  std::vector<Observation> observations;
  /// For kError.
  std::optional<Diagnostic> error;
};

struct TestReport {
  std::vector<TestResult> tests;

  /// The gravest of them all; kPassed if there are none.
  [[nodiscard]] Status status() const {
    return tests.empty() ? Status::kPassed : std::ranges::max(tests, {}, &TestResult::status).status;
  }
};

}  // namespace weir
