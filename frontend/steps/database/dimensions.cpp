// Dimension lookup/update and Combination lookup/update.
#include "frontend/db/log_tables.h"
#include "frontend/steps/database/row_sql.h"
#include "frontend/values/convert.h"
#include "frontend/values/dates.h"

namespace ktrc::frontend {
namespace {

/// What both steps do with a table whose rows have technical keys.
class Dimension : public RowCall {
public:
  Dimension(Step &step, Rows input, std::string errorCode)
      : RowCall(step, std::move(input), std::move(errorCode)), fields(step["fields"]),
        table(database.table(step["schema"], step["table"])), key(column(fields["return"]["name"])),
        isGenerated(fields["return"]["creation_method"].text() == "autoinc") {
    if (fields.all("key").empty())
      fields.fail("the step has no key by which to find rows in the table");
    if (step["update"].flag(true))
      awaitOtherWriters();
  }

  /// An argument that the operator knows by name, and may change.
  Argument slot(std::string_view name, ExprPtr value) {
    const Argument place = argument(std::move(value));
    slots_.set(name, place.index);
    return place;
  }

  /// The statements that add a row, which has these columns besides its key.
  void allowInsert(ColumnValues values) {
    const rt::db::Dialect &dialect = database.dialect();
    const Argument newKey = slot("key", ir::null(Type::Integer));
    if (!isGenerated)
      values.add(key, newKey);
    const auto [suffix, keyQuery] = isGenerated ? dialect.generatedKey(key) : rt::db::Dialect::GeneratedKey();
    settings.set("insert", (values.insertInto(table) + suffix).settings());
    if (!keyQuery.empty())
      settings.set("last_key", Sql(keyQuery).settings());
    if (isGenerated)
      return;
    const bool hasSequences = dialect.hasSequences();
    const bool usesSequence = hasSequences && fields["return"]["creation_method"].text() == "sequence";
    if (usesSequence || (hasSequences && !step["sequence"].text().empty())) {
      const std::string next = dialect.nextValue(database.table(step["schema"], step["sequence"]));
      settings.set("next_key", Sql(next).settings());
    }
    if (!usesSequence)
      settings.set("highest_key", Sql("SELECT MAX(" + key + ") FROM " + table).settings());
  }

  /// Emits the operator, and gives each row's key.
  ExprPtr finish(std::string name) {
    settings.set("slots", slots_).set("commit", rt::cat(step["commit"].integer(0)));
    const ExprPtr result = run(std::move(name), {Type::Integer})[0];
    reject();
    return result;
  }

  Column keyField(std::string name, int length, ExprPtr value) const {
    Column field{std::move(name), Type::Integer, defaultFormat(step, Type::Integer), std::move(value)};
    field.format.length = length;
    field.format.precision = 0;
    return field;
  }

  const Xml fields;
  const std::string table, key;
  /// Whether the database makes the keys.
  const bool isGenerated;

private:
  Settings slots_;
};

void lowerCombinationLookup(Step &step) {
  Dimension dimension(step, step.input(), "CBL001");
  const Argument hash = dimension.slot("hash", ir::null(Type::Integer));
  const Argument now = dimension.slot("now", ir::null(Type::Date));
  const bool isHashed = step["crc"].flag();
  ColumnValues values;
  Sql condition;
  Settings hashed = Settings::list();
  if (isHashed) {
    values.add(dimension.column(step["crcfield"]), hash);
    condition = Sql(dimension.column(step["crcfield"])) + " = " + hash;
  }
  if (!step["last_update_field"].text().empty())
    values.add(dimension.column(step["last_update_field"]), now);
  for (const Xml key : dimension.fields.all("key")) {
    const Column &field = dimension.rows[key["name"]];
    values.add(dimension.column(key["lookup"]), dimension.parameter(field));
    condition.add(dimension.equalOrBothNull(dimension.column(key["lookup"]), field), " AND ");
    if (const ExprPtr value = valueOrNull(step, field); isHashed)
      hashed.push(dimension.argument(field.type == Type::String ? trimmed(value, field.format.trim) : value).index);
  }
  const Sql lookup =
      "SELECT " + dimension.key + " FROM " + dimension.table + " WHERE " + condition + dimension.limit(1);
  dimension.settings.set("lookup", lookup.settings()).set("hashed", hashed);
  dimension.settings.set("caches", step["cache_size"].integer(0) >= 0);
  dimension.allowInsert(values);

  const ExprPtr key = dimension.finish("combine");
  Rows &rows = dimension.rows;
  rows.append(dimension.keyField(dimension.fields["return"]["name"].text(), 10, key));
  if (step["replace"].flag())
    for (const Xml replaced : dimension.fields.all("key"))
      if (const std::optional<size_t> index = rows.indexOf(replaced["name"].text()))
        rows.columns.erase(rows.columns.begin() + static_cast<ptrdiff_t>(*index));
  dimension.outputAfterWriting();
}

/// How a column of a slowly changing dimension is kept. The first three take a field's value.
enum class Keeping : uint8_t { Versioned, Overwritten, Punched, DateWritten, DateInserted, DateUpdated, LastVersion };

/// Files have a code, or in old versions the dialog's text.
Keeping readKeeping(Xml kind) {
  struct Spelling {
    std::string_view code, label;
    Keeping keeping;
  };
  constexpr Spelling spellings[] = {{"Update", "Update", Keeping::Overwritten},
                                    {"Punch through", "Y", Keeping::Punched},
                                    {"DateInsertedOrUpdated", "Date of last insert or update", Keeping::DateWritten},
                                    {"DateInserted", "Date of last insert", Keeping::DateInserted},
                                    {"DateUpdated", "Date of last update", Keeping::DateUpdated},
                                    {"LastVersion", "Last version", Keeping::LastVersion}};
  const std::string_view label = std::string_view(kind.text()).substr(0, kind.text().find(" (without"));
  for (const Spelling &spelling : spellings)
    if (kind.is(spelling.code) || rt::equalsIgnoringAsciiCase(label, spelling.label))
      return spelling.keeping;
  return Keeping::Versioned;
}

class VersionedDimension : public Dimension {
public:
  VersionedDimension(Step &step, Rows input)
      : Dimension(step, std::move(input), "DIM001"), from_(column(fields["date"]["from"])),
        to_(column(fields["date"]["to"])), preloads_(!step["update"].flag() && step["preload_cache"].flag()),
        unknownKey_(isGenerated && database.dialect().has(rt::db::UnknownKeyIsOne)) {
    date_ = dateOfRow();
    dateArgument_ = argument(date_);
    for (const Xml natural : fields.all("key"))
      sameMember_.add(Sql(column(natural["lookup"])) + " = " + parameter(naturalKey(natural)), " AND ");
  }

  void lookUp() {
    Sql columns = key;
    for (const Xml attribute : fields.all("field"))
      columns.add(column(attribute["lookup"]));
    const Sql query = validVersion(columns).sql();
    settings.set("caches", preloads_ || step["cache_size"].integer(-1) >= 0);
    setQuery = forSet(validVersion(columns));
    ExprPtr found;
    std::vector<Column> returned = runQuery(*this, "look_up_row", query, describe(query, step["table"]), found);
    reject();
    const ExprPtr value = ir::ifElse(found, valueAs(step, returned[0], Type::Integer), ir::integer(unknownKey_));
    step.add(rows, keyField(keyName(), 9, nullptr), value);
    Column *field = &returned[0];
    for (const Xml attribute : fields.all("field")) {
      ++field;
      field->name = attribute["name"].textOr(field->name);
      rows.append(*field);
    }
    step.output(rows);
  }

  void update() {
    const std::string version = column(fields["return"]["version"]);
    now_ = slot("now", ir::null(Type::Date));
    isLast_ = slot("is_last", flag(true));
    isNotLast_ = slot("is_not_last", flag(false));
    selected_ = key + ", " + version + ", " + to_;
    inserted_.add(version, slot("version", ir::null(Type::Integer)));
    planDates();
    for (const Xml natural : fields.all("key"))
      inserted_.add(column(natural["lookup"]), parameter(rows[natural["name"]]));
    for (const Xml attribute : fields.all("field"))
      planColumn(attribute);

    const Sql matched = Sql(key) + " = " + slot("matched_key", ir::null(Type::Integer));
    const Sql later =
        "SELECT COUNT(*) FROM " + table + " WHERE " + sameMember_ + " AND " + from_ + " > " + dateArgument_;
    const std::string unknown = rt::cat(unknownKey_);
    allowInsert(inserted_);
    settings.set("lookup", validVersion(selected_).sql().settings())
        .set("later_versions", later.settings())
        .set("close", closed_.update(table, matched).settings())
        .set("update", overwritten_.update(table, matched).settings())
        .set("punch", punched_.update(table, sameMember_).settings())
        .set("attributes", attributes_)
        .set("empty_is_null", emptyIsNull(step));
    if (step.origin()->copy == 0)
      settings.set("find_unknown", rt::cat("SELECT 1 FROM ", table, " WHERE ", key, " = ", unknown))
          .set("add_unknown",
               isGenerated && database.dialect().has(rt::db::RefusesGivenKeys)
                   ? rt::cat("INSERT INTO ", table, " (", version, ") VALUES (1)")
                   : rt::cat("INSERT INTO ", table, " (", key, ", ", version, ") VALUES (", unknown, ", 1)"));
    const ExprPtr value = finish("keep_versions");
    rows.append(keyField(keyName(), 9, value));
    outputAfterWriting();
  }

private:
  std::string keyName() const { return fields["return"]["rename"].textOr(fields["return"]["name"].text()); }
  ExprPtr flag(bool value) const { return database.parameter({.type = Type::Boolean, .stored = ir::boolean(value)}); }
  bool startsAt(std::string_view code, std::string_view label) const {
    const Xml choice = step["start_date_alternative"];
    return step["use_start_date_alternative"].flag() && (choice.is(code) || choice.is(label));
  }
  bool startsAtField() const { return startsAt("column_value", "A column value"); }
  bool startsAtNull() const { return startsAt("null", "Empty (null) value"); }

  /// PDI takes the start of the run unless the named field exists.
  ExprPtr dateOfRow() {
    const Column *field = fields["date"]["name"].text().empty() ? nullptr : rows.find(fields["date"]["name"].text());
    if (!field)
      return startOfRun(step);
    return step.compute(rows, "date", required(valueAs(step, *field, Type::Date), "date", *field));
  }

  /// For a preloaded cache, it takes the type of its column.
  Column naturalKey(Xml natural) const {
    const Column &field = rows[natural["name"]];
    if (!preloads_)
      return field;
    const Type type = describe("SELECT " + column(natural["lookup"]) + " FROM " + table, natural["lookup"])[0].type;
    return {field.name, type, field.format, valueAs(step, field, type)};
  }

  Lookup validVersion(const Sql &columns) const {
    Sql hasStarted = Sql(from_) + " <= " + dateArgument_, hasNotEnded = Sql(to_) + " > " + dateArgument_;
    if (preloads_ || startsAtNull() || startsAtField())
      hasStarted = "(" + hasStarted + " OR " + from_ + " IS NULL)";
    if (preloads_)
      hasNotEnded = "(" + hasNotEnded + " OR " + to_ + " IS NULL)";
    return {columns, table, sameMember_ + " AND " + hasStarted + " AND " + hasNotEnded, limit(1)};
  }

  ExprPtr dayOfYear(const char *tag, int64_t otherwise, std::string_view rest) {
    const Format format{.mask = "y/MM/dd HH:mm:ss.SSS", .lenientDate = true, .locale = "en"};
    const std::string text = rt::cat("00", step[tag].integer(otherwise), rest);
    return step.once(tag, parseDate(step, ir::string(text), Type::Date, format));
  }

  /// When a member's first version starts, when a later one does, and when the one before that ends.
  void planDates() {
    ExprPtr first = dayOfYear("min_year", 1900, "/01/01 00:00:00.000"), next = date_;
    std::optional<Argument> previousEnd;
    if (startsAt("sysdate", "System date")) {
      first = date_;
      previousEnd = now_;
    } else if (startsAt("trans_start", "Start date of transformation")) {
      first = next = dateRangeBound(step, false);
      previousEnd = argument(startOfRun(step));
    } else if (startsAtNull()) {
      first = next = ir::null(Type::Date);
    } else if (startsAtField()) {
      first = next = valueAs(step, rows[step["start_date_field_name"]], Type::Date);
    }
    slot("first_start", first);
    const Argument nextStart = slot("next_start", next);
    inserted_.add(from_, slot("start", ir::null(Type::Date)));
    inserted_.add(to_, slot("end", dayOfYear("max_year", 2199, "/12/31 23:59:59.999")));
    closed_.add(to_, previousEnd.value_or(nextStart));
  }

  void planColumn(Xml attribute) {
    const std::string name = column(attribute["lookup"]);
    const Keeping keeping = readKeeping(attribute["update"]);
    if (keeping == Keeping::LastVersion) {
      inserted_.add(name, isLast_);
      closed_.add(name, isNotLast_);
    }
    if (keeping == Keeping::DateWritten || keeping == Keeping::DateInserted)
      inserted_.add(name, now_);
    if (keeping == Keeping::DateWritten || keeping == Keeping::DateUpdated) {
      closed_.add(name, now_);
      overwritten_.add(name, dateArgument_);
      punched_.add(name, now_);
    }
    if (keeping > Keeping::Punched)
      return;
    const Column &field = rows[attribute["name"]];
    const Argument value = parameter(field);
    selected_.add(name);
    inserted_.add(name, value);
    overwritten_.add(name, value);
    if (keeping == Keeping::Punched)
      punched_.add(name, value);
    attributes_.push({{"argument", argument(valueOf(step, field)).index},
                      {"name", field.name},
                      {"versioned", keeping == Keeping::Versioned},
                      {"punches", keeping == Keeping::Punched}});
  }

  const std::string from_, to_;
  const bool preloads_;
  const int64_t unknownKey_;
  ExprPtr date_;
  Argument dateArgument_{}, now_{}, isLast_{}, isNotLast_{};
  Sql sameMember_, selected_;
  ColumnValues inserted_, closed_, overwritten_, punched_;
  Settings attributes_ = Settings::list();
};

void lowerDimensionLookup(Step &step) {
  Rows rows = step.input();
  for (size_t at = 0; at < rows.columns.size(); ++at) {
    if (rows.columns[at].lazy) {
      const ExprPtr value = step.compute(rows, rows.columns[at].name, valueOf(step, rows.columns[at]));
      setValue(rows.columns[at], value);
    }
    rows.columns[at].format.trim = Trim::None;
  }
  VersionedDimension dimension(step, rows);
  if (step["update"].flag())
    dimension.update();
  else
    dimension.lookUp();
}

} // namespace

KTRC_STEP("CombinationLookup", lowerCombinationLookup, Stateless | ChangesWorld);
KTRC_STEP("DimensionLookup", lowerDimensionLookup, Stateless | ChangesWorld);

} // namespace ktrc::frontend
