// A connection to PostgreSQL at the level of libpq.
#pragma once

#include "runtime/db/drivers/driver.h"

#include <postgresql/libpq-fe.h>

namespace ktrc::rt::db::postgres {

struct Libpq : ClientLibrary {
  Libpq() : ClientLibrary("libpq.so.5", "libpq5") {}
  KTRC_IMPORT(PQcancel);
  KTRC_IMPORT(PQclear);
  KTRC_IMPORT(PQcmdStatus);
  KTRC_IMPORT(PQcmdTuples);
  KTRC_IMPORT(PQconnectdbParams);
  KTRC_IMPORT(PQconsumeInput);
  KTRC_IMPORT(PQenterPipelineMode);
  KTRC_IMPORT(PQerrorMessage);
  KTRC_IMPORT(PQexitPipelineMode);
  KTRC_IMPORT(PQfinish);
  KTRC_IMPORT(PQfmod);
  KTRC_IMPORT(PQfname);
  KTRC_IMPORT(PQfreeCancel);
  KTRC_IMPORT(PQfreemem);
  KTRC_IMPORT(PQftablecol);
  KTRC_IMPORT(PQftype);
  KTRC_IMPORT(PQgetCancel);
  KTRC_IMPORT(PQgetCopyData);
  KTRC_IMPORT(PQgetResult);
  KTRC_IMPORT(PQgetisnull);
  KTRC_IMPORT(PQgetlength);
  KTRC_IMPORT(PQgetvalue);
  KTRC_IMPORT(PQisBusy);
  KTRC_IMPORT(PQnfields);
  KTRC_IMPORT(PQntuples);
  KTRC_IMPORT(PQparamtype);
  KTRC_IMPORT(PQpipelineSync);
  KTRC_IMPORT(PQputCopyData);
  KTRC_IMPORT(PQputCopyEnd);
  KTRC_IMPORT(PQresultErrorField);
  KTRC_IMPORT(PQresultStatus);
  KTRC_IMPORT(PQsendDescribePrepared);
  KTRC_IMPORT(PQsendPrepare);
  KTRC_IMPORT(PQsendQuery);
  KTRC_IMPORT(PQsendQueryParams);
  KTRC_IMPORT(PQsendQueryPrepared);
  KTRC_IMPORT(PQserverVersion);
  KTRC_IMPORT(PQsetNoticeProcessor);
  KTRC_IMPORT(PQsetSingleRowMode);
  KTRC_IMPORT(PQsocket);
  KTRC_IMPORT(PQstatus);
  KTRC_IMPORT(PQtransactionStatus);
};

inline const Libpq &pq() {
  static const Libpq library;
  return library;
}

struct ClearReply {
  void operator()(PGresult *result) const { pq().PQclear(result); }
};
using Reply = std::unique_ptr<PGresult, ClearReply>;

/// The types' fixed object ids.
namespace oid {
constexpr Oid unspecified = 0, boolean = 16, bytea = 17, character = 18, name = 19, int8 = 20, int2 = 21, int4 = 23,
              text = 25, id = 26, float4 = 700, float8 = 701, money = 790, bpchar = 1042, varchar = 1043, date = 1082,
              time = 1083, timestamp = 1114, timestamptz = 1184, timetz = 1266, bit = 1560, numeric = 1700;
} // namespace oid

class Postgres final : public Connection {
public:
  Postgres(const Address &address, const Dialect &dialect);
  ~Postgres() override { pq().PQfinish(wire); }

  int64_t execute(const std::string &sql) override;
  std::unique_ptr<Statement> prepare(const std::string &sql, std::span<const Type> parameters) override;
  std::unique_ptr<Loader> load(const std::string &table, const std::vector<std::string> &columns,
                               std::span<const Type> types) override;
  std::unique_ptr<Loader> loadWith(Text verb, const std::string &table, const std::vector<std::string> &columns,
                                   std::span<const Type> types) override;
  bool isolatesKeys(const std::string &table, const Columns &keys, const std::vector<std::string> &updated) override;
  /// A lost connection counts as in one, so that committing fails.
  bool inTransaction() const override { return pq().PQtransactionStatus(wire) != PQTRANS_IDLE; }

  /// The type with which the JDBC driver sends a parameter.
  Oid oidOf(Type type) const;
  Reply next() const;
  /// As PQgetCopyData.
  int nextCopied(char *&row) const;
  /// Takes the status of a call that sends.
  void checkSent(int status) const;
  /// Throws what the reply reports, or if it is null what the connection does.
  [[noreturn]] void raise(const Reply &reply) const;
  /// Reads all that remains of the current command, and gives its first reply unless one reports a failure.
  Reply finish(Reply first = nullptr) const;
  /// Sends a COPY statement, and waits until the copying has begun.
  void startCopy(const std::string &sql) const;

  PGconn *wire = nullptr;
  const TextCodec codec;

private:
  /// Reads from the server until `isReady`, and gives the connection up if it is silent for too long.
  template <class Ready>
  void await(Ready isReady) const;
  /// Whether nothing reacts to a write to the table, and its row `c` of pg_class meets the condition.
  bool isPlain(const std::string &table, const std::string &condition);
  Reply describeColumns(const std::string &table, const std::vector<std::string> &columns) const;

  /// 0 for no limit.
  int64_t timeOutSeconds_;
  bool typesStrings_;
  int statements_ = 0;
};

bool isFailure(const Reply &reply);
int64_t rowsAffected(const Reply &reply);

} // namespace ktrc::rt::db::postgres
