#include "frontend/db/log_tables.h"

#include "frontend/db/connection_settings.h"
#include "frontend/scopes.h"
#include "frontend/values/dates.h"
#include "runtime/job/job.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace ktrc::frontend {
namespace {

using rt::cat;

struct TableKind {
  std::string_view tag, title, connectionVariable, schemaVariable, tableVariable;
  /// PDI's ids, in its order. Those after the bar are off unless the file turns them on.
  std::string_view fields;
};

#define KTRC_LINES "LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED ERRORS "
#define KTRC_RUN                                                                                                       \
  "STATUS " KTRC_LINES "STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE LOG_FIELD | EXECUTING_SERVER EXECUTING_USER "
constexpr TableKind transformationTable{"trans-log-table",        "transformation",
                                        "KETTLE_TRANS_LOG_DB",    "KETTLE_TRANS_LOG_SCHEMA",
                                        "KETTLE_TRANS_LOG_TABLE", "ID_BATCH CHANNEL_ID TRANSNAME " KTRC_RUN "CLIENT"},
    jobTable{"job-log-table",        "job",
             "KETTLE_JOB_LOG_DB",    "KETTLE_JOB_LOG_SCHEMA",
             "KETTLE_JOB_LOG_TABLE", "ID_JOB CHANNEL_ID JOBNAME " KTRC_RUN "START_JOB_ENTRY CLIENT"},
    stepTable{
        "step-log-table",        "step",
        "KETTLE_STEP_LOG_DB",    "KETTLE_STEP_LOG_SCHEMA",
        "KETTLE_STEP_LOG_TABLE", "ID_BATCH CHANNEL_ID LOG_DATE TRANSNAME STEPNAME STEP_COPY " KTRC_LINES "| LOG_FIELD"},
    entryTable{"jobentry-log-table",
               "job entry",
               "KETTLE_JOBENTRY_LOG_DB",
               "KETTLE_JOBENTRY_LOG_SCHEMA",
               "KETTLE_JOBENTRY_LOG_TABLE",
               "ID_BATCH CHANNEL_ID LOG_DATE JOBNAME JOBENTRYNAME " KTRC_LINES
               "RESULT NR_RESULT_ROWS NR_RESULT_FILES | LOG_FIELD COPY_NR"},
    channelTable{
        "channel-log-table",
        "channel",
        "KETTLE_CHANNEL_LOG_DB",
        "KETTLE_CHANNEL_LOG_SCHEMA",
        "KETTLE_CHANNEL_LOG_TABLE",
        "ID_BATCH CHANNEL_ID LOG_DATE LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY REPOSITORY_DIRECTORY FILENAME "
        "OBJECT_ID OBJECT_REVISION PARENT_CHANNEL_ID ROOT_CHANNEL_ID"},
    performanceTable{"perf-log-table", "performance", "KETTLE_TRANS_PERFORMANCE_LOG_DB", "",
                     "KETTLE_TRANS_PERFORMANCE_LOG_TABLE"};
#undef KTRC_RUN
#undef KTRC_LINES

struct Field {
  std::string id, column;
  bool isEnabled;
  std::string subject;
};

/// Where a table is configured. In the flat form of PDI 3 that is among other things.
struct Configuration {
  const TableKind &kind;
  Xml xml, connection = xml["connection"], table = xml["table"];
  bool isFlat = false;

  std::vector<Field> fields() const {
    std::vector<Field> all;
    bool isEnabled = true;
    for (const std::string_view id : rt::split(kind.fields, ' ')) {
      const std::string_view column = &kind != &entryTable   ? id
                                      : id == "JOBNAME"      ? "TRANSNAME"
                                      : id == "JOBENTRYNAME" ? "STEPNAME"
                                                             : id;
      if (id == "|")
        isEnabled = false;
      else
        all.emplace_back(std::string(id), std::string(column), isEnabled);
    }
    isFlat ? readFlat(all) : readFields(all);
    return all;
  }

  void readFields(std::vector<Field> &all) const {
    for (const auto &[position, field] : std::views::enumerate(xml.all("field"))) {
      auto known = std::ranges::find(all, field["id"].text(), &Field::id);
      if (known == all.end() && position < std::ssize(all))
        known = all.begin() + position;
      if (known != all.end())
        *known = {known->id, field["name"].text(), field["enabled"].flag(), field["subject"].text()};
    }
  }

  void readFlat(std::vector<Field> &all) const {
    constexpr std::pair<std::string_view, std::string_view> subjects[] = {
        {"LINES_READ", "read"},     {"LINES_WRITTEN", "write"},  {"LINES_INPUT", "input"},
        {"LINES_OUTPUT", "output"}, {"LINES_UPDATED", "update"}, {"LINES_REJECTED", "rejected"}};
    const auto field = [&](std::string_view id) -> Field & { return *std::ranges::find(all, id, &Field::id); };
    all.front().isEnabled = xml["use_batchid"].flag();
    field("LOG_FIELD").isEnabled = xml["use_logfield"].flag();
    field("CHANNEL_ID").isEnabled = field("LINES_REJECTED").isEnabled = false;
    for (const auto &[id, tag] : subjects)
      field(id).subject = xml[tag].text();
  }
};

/// The tables differ in their ids for the same fact.
std::string_view factOf(std::string_view id) {
  return id == "ID_JOB"                         ? "ID_BATCH"
         : id == "LOGDATE"                      ? "LOG_DATE"
         : id == "TRANSNAME" || id == "JOBNAME" ? "NAME"
                                                : id;
}

int64_t milliseconds(Xml seconds) { return std::llround(std::strtod(seconds.text().c_str(), nullptr) * 1000); }

class TableReader {
public:
  TableReader(Compilation &compilation, const Transformation &file, const rt::Variables &variables)
      : scope_{compilation, file, variables}, parent_(file.isJob() ? file.xml() : file.info()["log"]) {}

  Configuration configuration(const TableKind &kind) const { return {kind, parent_[kind.tag]}; }

  Configuration ofRuns() const {
    const bool isJob = scope_.file.isJob();
    const TableKind &kind = isJob ? jobTable : transformationTable;
    if (parent_[kind.tag] || !parent_)
      return configuration(kind);
    return {kind, parent_, parent_[isJob ? "logconnection" : "connection"], parent_[isJob ? "logtable" : "table"],
            true};
  }

  /// Missing if there is none.
  Settings table(const Configuration &given) const {
    const TableKind &kind = given.kind;
    const std::string name = orVariable(scope_.variables.expand(given.connection.text()), kind.connectionVariable);
    const std::string table = name.empty() ? "" : orVariable(given.table.text(), kind.tableVariable);
    if (table.empty())
      return {};
    const Settings connection = connect(name, given.connection, cat("the ", kind.title, " log table is not written"));
    if (connection.isMissing())
      return {};
    if (kind.fields.empty())
      given.table.fail(cat("the ", kind.title, " log table is not supported; turn off step performance monitoring"),
                       rt::StepUnavailable);
    Settings fields;
    for (const Field &field : given.fields())
      if (field.isEnabled && !field.column.empty())
        fields.set(factOf(field.id), field.column);
    if (fields.keys().empty())
      return {};
    return {{"connection", connection},
            {"schema", orVariable(given.xml["schema"].text(), kind.schemaVariable)},
            {"table", table},
            {"fields", fields},
            {"days", given.xml["timeout_days"].text()},
            {"interval", given.xml["interval"].text()},
            {"lines", given.xml["size_limit_lines"].text()}};
  }

  /// Those of the runs, of their steps or entries, and of the channels.
  std::array<Settings, 3> tables() const {
    return {table(ofRuns()), table(configuration(scope_.file.isJob() ? entryTable : stepTable)),
            table(configuration(channelTable))};
  }

  Settings subjects(const std::string &path) const {
    Settings steps;
    for (const Field &field : ofRuns().fields())
      if (const std::optional<size_t> step = scope_.file.find(field.subject); step && field.id.starts_with("LINES_"))
        steps.set(rt::asciiLower(field.id.substr(field.id.find('_') + 1)), path + scope_.file.steps[*step].name);
    return steps;
  }

  void addDateSources(Settings &record) const {
    const Xml info = scope_.file.info(), latest = info["maxdate"];
    if (!latest["connection"].text().empty() && !latest["table"].text().empty() && !latest["field"].text().empty())
      if (Settings source = dateSource(latest); !source["connection"].isMissing())
        record.set("latest", source.set("offset", milliseconds(latest["offset"])));
    Settings dependencies;
    for (const Xml dependency : info["dependencies"].all("dependency"))
      if (dependencies.push(dateSource(dependency)).items().back()["connection"].isMissing())
        dependency.fail("the dependency has no connection");
    record.set("dependencies", dependencies).set("longest_range", milliseconds(latest["maxdiff"]));
  }

private:
  std::string orVariable(const std::string &text, std::string_view variable) const {
    return text.empty() ? scope_.variables.get(variable).value_or("") : text;
  }

  /// PDI goes on in silence without the connection.
  Settings connect(const std::string &name, Xml where, std::string_view consequence) const {
    Settings connection = findConnection(scope_, name, where);
    if (connection.isMissing())
      scope_.compilation.report({ir::Diagnostic::Warning, where.position(),
                                 cat(consequence, ", as there is no connection called ", rt::quote(name))});
    return connection;
  }

  Settings dateSource(Xml xml) const {
    return {{"connection", connect(scope_.variables.expand(xml["connection"].text()), xml["connection"],
                                   cat("the dates in ", rt::quote(xml["table"].text()), " are not read"))},
            {"table", xml["table"].text()},
            {"field", xml["field"].text()}};
  }

  ConnectionScope scope_;
  Xml parent_;
};

} // namespace

ExprPtr dateRangeBound(Step &step, bool isEnd) {
  return ir::coalesce(step.once("batch_date", ir::call("batch_date", {ir::boolean(isEnd), ir::options({})})),
                      isEnd ? startOfRun(step) : ir::constant(Type::Date, rt::DateRange().start));
}

bool hasLogTables(Compilation &compilation, const Transformation &file) {
  const Settings scope = topScope(file);
  const rt::Variables variables(compilation.inputs, nullptr, scope);
  return std::ranges::any_of(TableReader(compilation, file, variables).tables(),
                             [](const Settings &table) { return !table.isMissing(); });
}

void describeLogTables(Compilation &compilation, const Transformation &file, const rt::Variables &variables,
                       const std::vector<std::string> &callers) {
  Settings &link = compilation.module.link;
  const TableReader reader(compilation, file, variables);
  const std::string path = callers.empty() ? "" : rt::join(callers, "/") + "/";
  // Each copy of a mapping step comes here.
  if (std::ranges::any_of(link["logging"].items(), [&](const Settings &it) { return it["path"].text() == path; }))
    return;
  const Settings subjects = reader.subjects(path);
  if (callers.empty() && !subjects.isMissing())
    link.set("subjects", subjects);
  if (file.isJob() && file.xml()["pass_batchid"].flag())
    link.set("passes_batch", true);
  // PDI writes that table only then, and the table of metrics only under -metrics.
  if (file.info()["capture_step_performance"].flag())
    reader.table(reader.configuration(performanceTable));

  const auto [runs, parts, channels] = reader.tables();
  if (runs.isMissing() && parts.isMissing() && channels.isMissing())
    return;
  // A preview must not pass for a run, which would move the date range on. Only Get system info needs to know that.
  const bool isInspected = compilation.observer != nullptr;
  if (isInspected && !std::ranges::contains(file.steps, "SystemInfo", &StepNode::type))
    return;
  Settings entries;
  for (const Xml entry : file.xml()["entries"].all("entry"))
    entries.push({{"name", entry["name"].text()}, {"copy", entry["nr"].integer(0)}});
  Settings record{{"name", file.name},
                  {"file", file.path},
                  {"callers", callers},
                  {"path", path},
                  {"runs", runs},
                  {"parts", parts},
                  {"channels", channels},
                  {"entries", entries},
                  {"subjects", subjects},
                  {"keeps_log", !runs["fields"]["LOG_FIELD"].isMissing() || !parts["fields"]["LOG_FIELD"].isMissing()},
                  {"only_reads", isInspected}};
  if (!runs.isMissing())
    reader.addDateSources(record);
  link.set("logging", Settings(link["logging"]).push(std::move(record)));
  if (!isInspected)
    compilation.changingSteps.push_back(path + "(logging tables)");
}

} // namespace ktrc::frontend
