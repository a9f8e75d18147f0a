#pragma once

#include <array>
#include <optional>
#include <vector>

#include "diff/diff.hpp"
#include "table/cell.hpp"

namespace weir {

enum Side : std::uint8_t { kOld, kNew };
template <class T>
using Both = std::array<T, 2>;

/// A column that both tables have.
struct ColumnPair {
  /// The new table's.
  std::string name;
  Both<std::size_t> columns{};
  /// As they are read for comparing: where only one is text, that one is read as the other's kind.
  Both<Field> fields;
  /// What both are read as, or text if they differ.
  Type kind = Type::kString;
  /// Whether a text of one side is read as the other side's kind, so that `NA` in it is missing.
  Both<bool> is_borrowed{};
  /// Whether the same bytes mean the same on both sides.
  bool is_spelled_alike = true;
  /// Both leave the decimal mark, or the order of dates, open. Cells are then equal if they are under any one
  /// reading.
  std::optional<Field> assumed;
  std::optional<Tolerance> tolerance;
  /// Its place in each side's packed rows.
  Both<std::size_t> places{};
};

/// Which columns of two tables are compared with which, and how. Shared by all threads.
struct Alignment {
  /// Throws Error for a column that an option misnames.
  Alignment(const Source& old_table, const Source& new_table, const DiffRequest& wanted);

  [[nodiscard]] bool is_multiset() const { return key.empty() && !request->by_position; }

  Both<const Source*> tables;
  const DiffRequest* request;
  std::vector<ColumnPair> key;
  std::vector<ColumnPair> compared;
  std::optional<ColumnPair> group;
  bool is_spelled_alike = true;
  bool has_outputs = false;
  /// A key's normal form would not be recognised, so examples show its cells.
  bool shows_key_cells = false;

  /// A packed row holds these columns: first `extras` that are only shown or written, then the compared ones.
  Both<std::vector<std::size_t>> packed;
  Both<std::size_t> extras{};
  /// For outputs: the place in a packed row of each column of the table.
  Both<std::vector<std::size_t>> places;

  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::vector<Retyped> retyped;
};

/// Gives the cells of a ColumnPair the form in which equal data is equal, for one thread.
class PairReader {
 public:
  PairReader(const ColumnPair& pair, const DiffRequest& request)
      : pair_(&pair),
        readers_{CellReader(pair.fields[kOld]), CellReader(pair.fields[kNew])},
        trims_(request.trims),
        ignores_case_(request.ignores_case),
        tells_empty_(pair.fields[kOld].tells_empty && pair.fields[kNew].tells_empty && !request.trims) {}

  /// An empty string that is not NULL comes as text. Throws Error where the meaning is open on one side only.
  [[nodiscard]] Value normal(Side side, Value cell, Arena& arena) {
    if (cell.tag == Tag::kText)
      return pair_->fields[side].kind == Type::kString && !trims_ && !ignores_case_
                 ? cell
                 : normal_text(side, cell, arena);
    // A column of nothing but `NA` was taken for numbers; against text, it is Namibia.
    if (cell.is_null() && cell.size > 0 && pair_->fields[side].is_blank && pair_->kind == Type::kString)
      return Value::text(cell.as_text());
    if (cell.is_null())
      return tells_empty_ && cell.is_spelled_null() && cell.size == 0 ? Value::text("") : Value{};
    return is_boolean(cell.tag) && is_numeric(pair_->kind) ? Value::integer(cell.is_true() ? 1 : 0) : cell;
  }

  /// Set when normal() had to use the assumed reading, so that the size of a change is not known.
  bool has_assumed = false;

  /// Throws the Error for the last cell that needed it.
  [[noreturn]] void refuse_open_meaning() const;

 private:
  std::string open_meaning_;
  Value normal_text(Side side, Value cell, Arena& arena);

  const ColumnPair* pair_;
  Both<CellReader> readers_;
  bool trims_;
  bool ignores_case_;
  bool tells_empty_;
};

}  // namespace weir
