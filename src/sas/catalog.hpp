#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "sas/job.hpp"
#include "sas/steps.hpp"
#include "table/spool.hpp"

namespace weir::sas {

/// The tables of a job: files in its libraries, and those that its steps have made. No file changes before save().
/// Mistakes are thrown as CodeError.
class Catalog {
 public:
  explicit Catalog(const JobRequest& request);

  void assign(const Libname& statement);
  /// Throws unless the table exists.
  void require(const TableName& table);
  [[nodiscard]] const Source& read(const TableName& table);
  /// Gives the name to `rows`, which in a trial run are null. Throws if saving them would replace an input; but a
  /// table that is only `reordered` is then kept for the job alone, and false is returned.
  bool create(const TableName& table, std::unique_ptr<Spool> rows, bool reordered = false);
  void remove(const TableName& table);

  [[nodiscard]] std::vector<std::string> input_files() const;

  /// Writes the tables that were made, and deletes the files of those that were removed.
  RunReport save(const Resources& resources);

 private:
  /// A folder, and a table's name in it.
  using Place = std::pair<std::string, std::string>;

  struct Entry {
    const Source* source = nullptr;
    const Spool* unsaved = nullptr;
    std::string file;
    bool exists = true;
  };

  [[nodiscard]] Place place_of(const TableName& table) const;
  Entry& find(const TableName& table);

  const JobRequest* request_;
  std::map<std::string, std::string> folders_;
  std::map<Place, Entry> entries_;
  std::map<Place, std::string> inputs_;
  std::set<std::string> doomed_files_;
  /// A table's fields may refer to the tables that it came from, so none is let go.
  std::deque<std::unique_ptr<Source>> sources_;
};

/// "WORK.PEOPLE".
[[nodiscard]] std::string full_name(const TableName& table);

}  // namespace weir::sas
