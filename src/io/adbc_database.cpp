#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/credentials.hpp"
#include "base/text.hpp"
#include "io/adbc.hpp"
#include "io/arrow_scan.hpp"
#include "io/arrow_status.hpp"
#include "io/databases.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

enum class Dialect : std::uint8_t { kPostgres, kDuckDb, kUnknown };

struct Server {
  Dialect dialect;
  std::string name;
  /// Holds the secrets.
  std::string url;
  std::function<AdbcSession()> connect;

  [[nodiscard]] Error explain(const std::string& cause) const {
    std::string reason = scrub(cause, url);
    // The PostgreSQL driver wraps the server's words in its own, and repeats the whole query.
    if (const std::size_t start = reason.find("ERROR:  "); start != std::string::npos)
      reason = reason.substr(0, reason.find('\n', start)).substr(start + 8);
    std::ranges::replace_if(reason, is_ascii_space, ' ');
    return Error(fmt::format("{}: {}", name, trim(reason)));
  }

  template <class Step>
  auto guarded(Step step) const {
    try {
      return step();
    } catch (const ArrowFailure& failure) {
      throw explain(failure.what());
    }
  }
};

std::vector<std::vector<std::string>> text_rows(AdbcSession& session, const Server& server,
                                                const std::string& sql) {
  const auto result =
      stream_source("", session.query(sql), [&](const std::string& cause) { return server.explain(cause); });
  std::vector<std::vector<std::string>> rows;
  Cursor cursor(*result, {.columns = result->all_columns()});
  while (const Batch* const batch = cursor.next()) {
    for (std::size_t row = 0; row < batch->size; ++row) {
      rows.emplace_back();
      for (const Column& column : batch->columns) rows.back().push_back(cell_text(column[row], {}));
    }
  }
  return rows;
}

/// How to select a PostgreSQL column so that the driver gives it faithfully; and what it then is, if not what
/// Arrow says.
std::string select_postgres(const std::string& column, std::string_view type, Field& field) {
  const auto is_any = [type](std::initializer_list<std::string_view> types) {
    return std::ranges::contains(types, type);
  };
  if (is_any({"boolean", "smallint", "integer", "bigint", "real", "double precision", "text", "character varying",
              "bytea"}))
    return column;
  if (is_any({"date", "timestamp without time zone", "timestamp with time zone"})) {
    // The driver turns infinity into a random date.
    return fmt::format(
        "case when isfinite({0}) then {0} when {0} < '2000-01-01' then '0001-01-01' when {0} is not null then '9999-12-31' end",
        column);
  }
  field = {.name = field.name, .tells_empty = true};
  if (is_any({"numeric", "money"})) {
    field.kind = Type::kNumber;
    return column + "::numeric::text";
  }
  if (type.ends_with("[]")) return fmt::format("to_json({})::text", column);
  if (!is_any({"character", "uuid", "json", "jsonb", "name"}))
    field = {.name = field.name, .kind = Type::kAny, .raw = RawText::kPointNumbers, .tells_empty = true};
  return column + "::text";
}

class QuerySource : public Source {
 public:
  QuerySource(std::shared_ptr<const Server> server, AdbcSession session, bool shares_session, std::string_view sql,
              std::string name)
      : Source(std::move(name)), server_(std::move(server)) {
    if (shares_session) session_ = session;
    while ((sql = trim(sql)).ends_with(';')) sql.remove_suffix(1);
    from_ = fmt::format("({}\n) as t", sql);
    Schema schema =
        schema_of(*drained(session.query(fmt::format("select * from {} where 1 = 0", from_)))->schema());
    // Names may repeat, so columns go by position where the database allows it.
    for (const Field& field : schema)
      selected_.push_back(server_->dialect == Dialect::kUnknown ? enclose(field.name, '"')
                                                                : fmt::format("c{}", selected_.size()));
    if (server_->dialect != Dialect::kUnknown && !schema.empty())
      from_ += fmt::format("({})", fmt::join(selected_, ", "));
    if (server_->dialect == Dialect::kPostgres && !schema.empty()) {
      const auto types = text_rows(
          session, *server_,
          fmt::format(
              "select pg_typeof({})::text from (select 1) as one left join (select * from {} limit 0) as t on true",
              fmt::join(selected_, ")::text, pg_typeof("), from_));
      for (std::size_t i = 0; i < schema.size(); ++i)
        selected_[i] = select_postgres(selected_[i], types.at(0)[i], schema[i]);
    }
    set_schema(std::move(schema));
  }

  [[nodiscard]] std::unique_ptr<Scan> scan(const ScanRequest& request, const Resources& resources) const override {
    std::vector<std::string> selected;
    for (const std::size_t column : request.columns) selected.push_back(selected_[column]);
    ArrowRows rows{.positions = std::vector<std::size_t>(selected.size()),
                   .explain = [server = server_](const std::string& cause) { return server->explain(cause); }};
    std::ranges::iota(rows.positions, 0);
    if (selected.empty()) selected.emplace_back("1");
    rows.batches = server_->guarded([&] {
      return (session_ ? AdbcSession(*session_) : server_->connect())
          .query(fmt::format("select {} from {}", fmt::join(selected, ", "), from_));
    });
    return arrow_scan(std::move(rows), column_names().size(), request, resources);
  }

  [[nodiscard]] bool is_repeatable() const override { return false; }

 private:
  static std::shared_ptr<arrow::RecordBatchReader> drained(std::shared_ptr<arrow::RecordBatchReader> batches) {
    while (require(batches->Next())) {
    }
    return batches;
  }

  std::shared_ptr<const Server> server_;
  std::optional<AdbcSession> session_;
  std::string from_;
  std::vector<std::string> selected_;
};

class AdbcDatabase : public Database {
 public:
  explicit AdbcDatabase(Server server)
      : server_(std::make_shared<const Server>(std::move(server))), session_(server_->guarded(server_->connect)) {}

  std::unique_ptr<Source> select(const std::string& sql, std::string name, bool shares_connection) override {
    return server_->guarded(
        [&] { return std::make_unique<QuerySource>(server_, session_, shares_connection, sql, std::move(name)); });
  }

  std::int64_t execute(const std::string& sql) override {
    return server_->guarded([&] { return session_.execute(sql); });
  }

  std::vector<TableName> tables() override {
    if (server_->dialect == Dialect::kUnknown) return {};
    const char* const views =
        server_->dialect == Dialect::kPostgres ? "union select schemaname, matviewname from pg_matviews" : "";
    const std::string sql = fmt::format(
        "select case when s = current_schema() then '' else s::text end, n::text from (select table_schema, table_name from information_schema.tables {}) as t(s, n) "
        "where s not in ('pg_catalog', 'information_schema') order by 1, 2",
        views);
    std::vector<TableName> names;
    for (const auto& row : server_->guarded([&] { return text_rows(session_, *server_, sql); }))
      names.push_back({row[0], row[1]});
    return names;
  }

  [[nodiscard]] std::string literal(Value value) const override {
    if (server_->dialect == Dialect::kUnknown && value.tag == Tag::kText && value.as_text().contains('\\'))
      throw Error("a parameter holds a backslash, which this database may read as an escape");
    return Database::literal(value);
  }

 private:
  std::shared_ptr<const Server> server_;
  AdbcSession session_;
};

}  // namespace

std::shared_ptr<Database> connect_postgres(const std::string& url, bool is_writable) {
  ::setenv("PGCONNECT_TIMEOUT", "15", 0);
  return std::make_shared<AdbcDatabase>(Server{
      Dialect::kPostgres, without_credentials(url), url, [url, is_writable] {
        AdbcSession session({{"driver", "adbc_driver_postgresql"}, {"uri", url}});
        session.execute(fmt::format(
            "select set_config(name, setting, false) from (values ('client_encoding', 'UTF8'), ('standard_conforming_strings', 'on'), ('datestyle', 'ISO'), "
            "('default_transaction_read_only', '{}')) as t(name, setting)",
            is_writable ? "off" : "on"));
        return session;
      }});
}

std::shared_ptr<Database> connect_duckdb(const std::string& path, std::string name, bool is_writable) {
  return std::make_shared<AdbcDatabase>(Server{Dialect::kDuckDb, std::move(name), "", [path, is_writable] {
                                                 return AdbcSession::duckdb({}, path, is_writable);
                                               }});
}

std::shared_ptr<Database> connect_by_driver(const std::string& driver, const std::string& uri) {
  return std::make_shared<AdbcDatabase>(Server{Dialect::kUnknown, without_credentials(uri), uri, [driver, uri] {
                                                 return AdbcSession({{"driver", driver}, {"uri", uri}});
                                               }});
}

}  // namespace weir
