#include <fmt/format.h>

#include <map>

#include "base/error.hpp"
#include "functions/convert.hpp"
#include "functions/families.hpp"
#include "table/cell.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

using Int = std::int64_t;
using Given = Typed<Type::kObject>;

/// An object that is a copy of some `State`, which a function gives it.
template <class State, const char* kKind>
struct Holder : Object, State {
  static constexpr Parameter kParameter{Type::kObject, Parameter::Form::kObject, kKind};

  void reset() override { static_cast<State&>(*this) = {}; }
  void take(Object& given) override {
    static_cast<State&>(*this) = std::exchange(static_cast<State&>(static_cast<Holder&>(given)), {});
  }

  /// Lives until the assignment that takes it.
  static Value give(State state) {
    thread_local Holder given;
    static_cast<State&>(given) = std::move(state);
    return Value::object(static_cast<Object*>(&given));
  }
};

struct Link {
  std::shared_ptr<Database> database;

  [[nodiscard]] Database& open() const {
    if (!database) throw Error("this is not connected", "assign it from dbconnect() or prepare() first");
    return *database;
  }
};

struct Prepared : Link {
  std::string sql;
  std::map<Int, std::string> literals;

  /// The statement with a literal for each `?` outside quotes and comments.
  [[nodiscard]] std::string filled() const {
    std::string out;
    Int position = 0;
    for (Text rest = sql; !rest.empty();) {
      std::size_t size = 1;
      for (const auto& [start, end] :
           {std::pair<Text, Text>("'", "'"), {"\"", "\""}, {"--", "\n"}, {"/*", "*/"}}) {
        if (rest.starts_with(start))
          size = std::min(rest.find(end, start.size()), rest.size() - end.size()) + end.size();
      }
      if (rest[0] == '?' && !literals.contains(position))
        throw Error(fmt::format("parameter {} has no value", position), "setparameter() counts from 0");
      out += rest[0] == '?' ? " " + literals.at(position++) + " " : std::string(rest.substr(0, size));
      rest.remove_prefix(size);
    }
    return out;
  }
};

/// The rows are fetched at once, so that the connection is free for other statements meanwhile.
struct Rows {
  std::shared_ptr<Source> source;
  std::shared_ptr<Source> table;
  std::shared_ptr<Cursor> cursor;
  const Batch* batch = nullptr;
  std::size_t row = 0;

  static Rows of(std::shared_ptr<Source> source) {
    const ScanRequest all{.columns = source->all_columns(), .stop_at_malformed = true};
    const std::shared_ptr<Source> table = Spool::snapshot(*source, all, {.threads = 1});
    return {std::move(source), table, std::make_shared<Cursor>(*table, all)};
  }

  static Rows of_text(Schema schema, const std::vector<std::vector<std::string>>& rows) {
    auto spool = std::make_shared<Spool>("the list", std::move(schema));
    RowBlock block{.rows = rows.size()};
    for (const auto& row : rows) {
      for (const std::string& cell : row) block.add(cell.empty() ? Value{} : Value::text(cell));
    }
    spool->append(block);
    return of(std::move(spool));
  }

  bool next() {
    if (!cursor) throw Error("this cursor is not open", "assign it from select() first");
    if (batch != nullptr && ++row < batch->size) return true;
    row = 0;
    batch = cursor->next();
    return batch != nullptr;
  }

  [[nodiscard]] const Field& field(Int column) const {
    if (!table || column < 0 || column >= std::ssize(table->column_names()))
      throw Error(fmt::format("the cursor has no column {}", column), "columns count from 0");
    return table->field(static_cast<std::size_t>(column));
  }

  [[nodiscard]] Value value(Int column, Type type, Arena& arena) const {
    const Field& read = field(column);
    if (batch == nullptr)
      throw Error("the cursor is not on a row", "call next() first, and stop when it gives false");
    const Value cell = batch->columns[static_cast<std::size_t>(column)][row];
    if (cell.is_null()) return {};
    const Value converted =
        type == Type::kString ? Value::text(arena.copy(cell_text(cell, read))) : convert(cell, type, arena);
    if (is_fault(converted.tag))
      throw Error(fmt::format("`{}` in column `{}` is not a number", cell_text(cell, read), read.name));
    return converted;
  }
};

constexpr char kConnection[] = "dbconnection";
constexpr char kStatement[] = "dbstatement";
constexpr char kCursor[] = "dbcursor";
using Connection = Holder<Link, kConnection>;
using Statement = Holder<Prepared, kStatement>;
using RowCursor = Holder<Rows, kCursor>;

FunctionInfo on_database(Text name, Text arguments, Text summary, Text gives = {},
                         std::vector<Value> defaults = {}) {
  FunctionInfo info = reaching(Reach::kFiles, name, arguments, summary, {}, std::move(defaults));
  info.gives = gives;
  return info;
}

Value connect(Session& session, Text target, std::optional<Text> share_id) {
  std::string location(target);
  if (equals_ignoring_case(target.substr(0, 4), "dsn=")) {
    const Text name = target.substr(0, target.find(';')).substr(4);
    const auto found = session.settings.find(name_key(name));
    if (found == session.settings.end())
      throw Error(fmt::format("the data source `{}` is not known", name),
                  fmt::format("give its URL or file with --set {}=URL", name));
    location = found->second;
  }
  if (!share_id) return Connection::give({session.connect(location)});
  std::shared_ptr<Database>& shared = session.shared_connections[{location, std::string(*share_id)}];
  if (!shared) shared = session.connect(location);
  return Connection::give({shared});
}

Value select(const Link& link, const std::string& sql) {
  return RowCursor::give(Rows::of(link.open().select(sql, "the query", true)));
}

Value execute(const Context& context, const Link& link, const std::string& sql) {
  if (!context.host->session->may_write_databases)
    throw Error("the program may only read databases", "pass --allow-write to let it change them");
  return Value::integer(link.open().execute(sql));
}

template <class Kind>
void add_release(Family& family, Text name) {
  family.add(on_database(name, "", "Lets it go. The end of the run does so too."), [](Kind& object) {
    object.reset();
    return true;
  });
}

void add_connections(Family& family) {
  family.add(
      on_database(
          "dbconnect", "target [, share_id]",
          "Gives a `dbconnection` to a PostgreSQL URL, a SQLite or DuckDB file, or `DSN=name` for the one that `--set name=…` gave. Equal share IDs share a connection.",
          kConnection, {Value{}}),
      [](Context& context, Text target, std::optional<Text> share_id) -> Given {
        return attempt(context, [&] { return connect(*context.host->session, target, share_id); });
      });
  family.add(on_database("dbdatasources", "", "A cursor over the names that `--set` gave, which `DSN=` can take.",
                         kCursor),
             [](Context& context) -> Given {
               std::vector<std::vector<std::string>> names;
               for (const auto& [name, value] : context.host->session->settings) names.push_back({name});
               return RowCursor::give(Rows::of_text({{.name = "name"}}, names));
             });
  family.add(on_database("dbconnection.select", "sql", "Runs a query, and gives a `dbcursor`.", kCursor),
             [](Context& context, Connection& link, Text sql) -> Given {
               return attempt(context, [&] { return select(link, std::string(sql)); });
             });
  family.add(on_database("dbconnection.execute", "sql",
                         "Runs a statement, and gives the number of rows changed or -1. Needs `--allow-write`."),
             [](Context& context, Connection& link, Text sql) -> Typed<Type::kInteger> {
               return attempt(context, [&] { return execute(context, link, std::string(sql)); });
             });
  family.add(on_database("dbconnection.prepare", "sql", "Gives a `dbstatement`, with `?` for each parameter.",
                         kStatement),
             [](Connection& link, Text sql) -> Given { return Statement::give({link, std::string(sql)}); });
  family.add(
      on_database("dbconnection.tablelist", "", "A cursor over the schema and name of each table.", kCursor),
      [](Context& context, Connection& link) -> Given {
        return attempt(context, [&] {
          std::vector<std::vector<std::string>> rows;
          for (const Database::TableName& table : link.open().tables()) rows.push_back({table.schema, table.name});
          return RowCursor::give(Rows::of_text({{.name = "schema"}, {.name = "name"}}, rows));
        });
      });
  family.add(
      on_database("dbconnection.tableinfo", "table [, schema]",
                  "A cursor over the name and type of each of a table's columns.", kCursor, {Value{}}),
      [](Context& context, Connection& link, Text name, std::optional<Text> schema) -> Given {
        return attempt(context, [&] {
          const auto table = link.open().select(
              fmt::format("select * from {}{}", schema ? enclose(*schema, '"') + "." : "", enclose(name, '"')),
              std::string(name), true);
          std::vector<std::vector<std::string>> rows;
          for (const Field& field : table->fields(table->all_columns()))
            rows.push_back({field.name, std::string(type_name(field.kind))});
          return RowCursor::give(Rows::of_text({{.name = "name"}, {.name = "type"}}, rows));
        });
      });
  add_release<Connection>(family, "dbconnection.release");
}

void add_statements(Family& family) {
  family.add(on_database("dbstatement.setparameter", "position, value",
                         "Sets a parameter, counting from 0. Its value is never read as SQL."),
             [](Context& context, Statement& statement, Int position, Value value) -> Typed<Type::kBoolean> {
               return attempt(context, [&] {
                 statement.literals[position] = statement.open().literal(value);
                 return Value::boolean(true);
               });
             });
  family.add(on_database("dbstatement.setparaminfo", "position, type [, size]",
                         "Does nothing: a parameter has its value's type.", {}, {Value{}}),
             [](Statement& /*statement*/, Value /*position*/, Value /*type*/, Value /*size*/) { return true; });
  family.add(on_database("dbstatement.select", "", "Runs it as a query, and gives a `dbcursor`.", kCursor),
             [](Context& context, Statement& statement) -> Given {
               return attempt(context, [&] { return select(statement, statement.filled()); });
             });
  family.add(on_database("dbstatement.execute", "", "Runs it, as a connection's `execute` does."),
             [](Context& context, Statement& statement) -> Typed<Type::kInteger> {
               return attempt(context, [&] { return execute(context, statement, statement.filled()); });
             });
  add_release<Statement>(family, "dbstatement.release");
}

template <Type kType>
struct CursorValue {
  Typed<kType> operator()(Context& context, RowCursor& rows, Int column) const {
    return attempt(context, [&] { return rows.value(column, kType, *context.arena); });
  }
};

void add_cursors(Family& family) {
  family.add(on_database("dbcursor.next", "", "Moves to the first or the next row; false at the end."),
             [](Context& context, RowCursor& rows) -> Typed<Type::kBoolean> {
               return attempt(context, [&] { return Value::boolean(rows.next()); });
             });
  family.add<CursorValue<Type::kString>>(
      on_database("dbcursor.valuestring", "column", "A cell of the row as text, counting columns from 0."));
  family.add<CursorValue<Type::kInteger>>(
      on_database("dbcursor.valueinteger", "column", "The same as an integer."));
  family.add<CursorValue<Type::kReal>>(on_database("dbcursor.valuereal", "column", "The same as a real."));
  family.add(on_database("dbcursor.columns", "", "The number of columns."),
             [](RowCursor& rows) -> Int { return rows.table ? std::ssize(rows.table->column_names()) : 0; });
  family.add(on_database("dbcursor.columnname", "column", "A column's name."),
             [](Context& context, RowCursor& rows, Int column) -> Typed<Type::kString> {
               return attempt(context, [&] { return Value::text(context.arena->copy(rows.field(column).name)); });
             });
  family.add(
      on_database("dbcursor.columntype", "column", "Its type's name; `any` where the database does not fix one."),
      [](Context& context, RowCursor& rows, Int column) -> Typed<Type::kString> {
        return attempt(context, [&] { return Value::text(type_name(rows.field(column).kind)); });
      });
  family.add(on_database("dbcursor.columnlength", "column", "Always 0: no column has a limit here."),
             [](RowCursor& /*rows*/, Int /*column*/) -> Int { return 0; });
  add_release<RowCursor>(family, "dbcursor.release");
}

}  // namespace

std::unique_ptr<Object> make_database_object(Text kind) {
  if (kind == kConnection) return std::make_unique<Connection>();
  if (kind == kStatement) return std::make_unique<Statement>();
  return kind == kCursor ? std::make_unique<RowCursor>() : nullptr;
}

void add_database_functions(Family family) {
  add_connections(family);
  add_statements(family);
  add_cursors(family);
}

}  // namespace weir
