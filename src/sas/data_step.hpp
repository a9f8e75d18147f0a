#pragma once

#include "base/arena.hpp"
#include "sas/steps.hpp"

namespace weir::sas {

/// The statements of a DATA step that only reads its own lines. Mistakes are thrown as CodeError.
class DataStepReader {
 public:
  /// Takes the statement if it is INFILE, LENGTH or INPUT.
  bool accept(Statement& statement);
  /// Reads the lines into `step`. `span` is the DATALINES statement.
  void read(const std::vector<Span>& lines, const Span& span, DataStep& step) const;

 private:
  struct Variable {
    Field field{.type = Type::kReal};
    /// For text; 0 if none was declared.
    std::size_t size = 0;
    bool has_separators = false;
    Span span;
  };

  void infile(Statement& statement);
  void length(Statement& statement);
  void input(Statement& statement);
  static void apply_informat(Variable& variable, const Word& informat);
  std::size_t variable_named(const Word& name);
  [[nodiscard]] std::vector<std::string> split_line(const Span& line) const;
  [[nodiscard]] static Value read_cell(const Variable& variable, std::string_view text, const Span& line,
                                       Arena& arena);

  std::vector<Variable> variables_;
  /// Positions in `variables_`, in the order of the values on a line.
  std::vector<std::size_t> inputs_;
  std::string delimiters_;
  bool is_quoted_ = false;
  bool allows_short_lines_ = false;
};

}  // namespace weir::sas
