#pragma once

#include <span>

#include "check/test_result.hpp"
#include "project/project.hpp"
#include "table/resolver.hpp"

// Running the tests of a rule set or a rule. One that cannot run has the status kError, and stops no other.

namespace weir {

/// What the rules under test can see.
struct TestSetting {
  Library library;
  /// Gives the tables of table tests, and whatever the rules name. Not null.
  Resolver* resolver = nullptr;
  Session session;
  Resources resources;
};

[[nodiscard]] TestReport run_tests(const RuleSet& set, std::span<const RuleTest> tests,
                                   const TestSetting& setting);
[[nodiscard]] TestReport run_tests(const RuleSpec& rule, const TestSetting& setting);

}  // namespace weir
