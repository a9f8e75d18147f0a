#pragma once

#include <string>
#include <vector>

#include "functions/host.hpp"
#include "lang/binding.hpp"
#include "lang/syntax.hpp"
#include "table/column_choice.hpp"
#include "table/resolver.hpp"
#include "transform/run_report.hpp"

namespace weir {

struct ProgramRequest {
  Code code;
  Library library;
  std::vector<NameBinding> mappings;
  std::vector<std::string> group_by;
  /// Of the input columns and the visible variables.
  ColumnChoice columns;
  Reach reach = Reach::kFiles;
  /// Text is '' where a cell is missing, as in SAS.
  bool has_blank_text = false;
  /// Null if the program can name no other table.
  Resolver* resolver = nullptr;
  /// Not opened if the program has no column to give.
  SinkOpener output;
};

/// Runs an EEL program over `table` or, if that is null, its `main:` once. A mistake in it, or a run-time error,
/// is a CodeError, and then the output is not published.
RunReport run_program(const Source* table, const ProgramRequest& request, Session& session,
                      const Resources& resources);

}  // namespace weir
