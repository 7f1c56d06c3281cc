// REST client, HTTP client and HTTP post.
#include "frontend/db/secrets.h"
#include "frontend/files/encoding.h"
#include "frontend/lowering.h"
#include "frontend/values/convert.h"
#include "runtime/web/http_request.h"

namespace ktrc::frontend {
namespace {

using rt::web::Place;
using rt::web::Style;

/// Collects the parts of a request, and reads the settings that the three steps share.
class WebCall {
public:
  WebCall(Step &step, Style style) : step_(step), rows_(step.input()) {
    settings.set("style", static_cast<int>(style))
        .set("proxy_host", step["proxyHost"].text())
        .set("proxy_port", step["proxyPort"].text())
        .set("rejects", step.hasErrorHop())
        .set("reads_body", !step["result"]["name"].text().empty());
    if (style != Style::Rest)
      settings.set("connect_timeout", step["connectionTimeout"].text())
          .set("silence_timeout", step["socketTimeout"].text());
    if (const std::string &user = step["httpLogin"].text(); !user.empty())
      settings.set("user", user).set("password", secret("PASSWORD", step["httpPassword"].text()));
    readUrl();
  }

  /// The text of the field that the element names.
  ExprPtr field(Xml name) {
    const Column &column = rows_.columns[rows_.require(step_.bind(name.text()), name)];
    return work_.define(column.name, valueAs(step_, column, Type::String));
  }

  void add(Place place, Xml name, ExprPtr value) {
    places_.push(static_cast<int>(place));
    pairs_.insert(pairs_.end(), {step_.expand(name.text()), std::move(value)});
  }

  void finish(const ExprPtr &method, std::string_view errorCode) {
    step_.applyOrReject(rows_, std::move(work_), errorCode, ir::null(Type::String));
    pairs_.insert(pairs_.begin(), {method, body, url_});
    Call call(step_, "http_request", settings.set("places", places_));
    call.input(rows_, pairs_).output();
    const ExprPtr problem = call.result("problem", Type::String);
    const std::pair<std::string_view, ExprPtr> results[] = {{"name", call.result("body", Type::String)},
                                                            {"code", call.result("status", Type::Integer)},
                                                            {"response_time", call.result("time", Type::Integer)},
                                                            {"response_header", call.result("headers", Type::String)}};
    Rows rows = call.carry(0, rows_);
    call.finish();
    if (step_.hasErrorHop()) {
      const std::vector<Rows> branches = step_.route(rows, {ir::isNull(problem)});
      step_.reject(branches[1], {problem, ir::null(Type::String), ir::string(errorCode)});
      rows = branches[0];
    }
    for (const auto &[tag, value] : results)
      if (std::string name = step_.bind(step_["result"][tag].text()); !name.empty())
        rows.append({std::move(name), value->type, defaultFormat(step_, value->type), value});
    step_.output(rows);
  }

  Settings settings;
  ExprPtr body = ir::string("");

private:
  Settings secret(std::string_view kind, const std::string &text) const {
    return secretSetting(step_.lowering().compilation, rt::cat(kind, "_", step_.name()), text);
  }

  void readUrl() {
    if (step_["urlInField"].flag()) {
      settings.set("url_in_field", true);
      url_ = field(step_["urlField"]);
      return;
    }
    const std::string &url = step_["url"].text();
    if (url.empty())
      step_["url"].fail("no URL is given");
    settings.set("url", urlSetting(step_.lowering().compilation, step_.name(), url));
  }

  Step &step_;
  Rows rows_;
  Assignments work_;
  ExprPtr url_ = ir::null(Type::String);
  Settings places_ = Settings::list();
  std::vector<ExprPtr> pairs_;
};

std::string_view mediaType(std::string_view applicationType) {
  constexpr std::pair<std::string_view, std::string_view> types[] = {
      {"XML", "application/xml"},
      {"JSON", "application/json"},
      {"OCTET STREAM", "application/octet-stream"},
      {"XHTML", "application/xhtml+xml"},
      {"FORM URLENCODED", "application/x-www-form-urlencoded"},
      {"ATOM XML", "application/atom+xml"},
      {"SVG XML", "application/svg+xml"},
      {"TEXT XML", "text/xml"}};
  for (const auto &[name, type] : types)
    if (name == applicationType)
      return type;
  return "text/plain";
}

void lowerRest(Step &step) {
  if (!step.bind(step["trustStoreFile"].text()).empty())
    step.notSupported(step["trustStoreFile"], "a Java trust store (set KTRC_CA_FILE to a PEM file instead)");
  WebCall call(step, Style::Rest);
  call.settings.set("content_type", mediaType(step["applicationType"].text()))
      .set("body_encoding", "UTF-8")
      .set("response_encoding", "UTF-8");
  const std::string &method = step["method"].text();
  const bool isDynamic = step["dynamicMethod"].flag();
  if (!isDynamic && method.empty())
    step["method"].fail("no HTTP method is given");

  // As in PDI, the fixed method decides what is sent, even where a field or a variable gives the real one.
  const bool sendsBody = method == "POST" || method == "PUT" || method == "PATCH";
  if (sendsBody && !step.bind(step["bodyField"].text()).empty())
    call.body = call.field(step["bodyField"]);
  const auto addAll = [&](Place place, const std::string &tag) {
    for (const Xml item : step[tag + "s"].all(tag))
      if (place == Place::Header || sendsBody || method == "DELETE")
        call.add(place, item["name"], call.field(item["field"]));
      else
        step.warn(item, "as in PDI, a parameter is sent only with POST, PUT, PATCH or DELETE; put it in the URL");
  };
  addAll(Place::Header, "header");
  addAll(Place::Query, "parameter");
  addAll(Place::Matrix, "matrixParameter");
  call.finish(isDynamic ? call.field(step["methodFieldName"]) : step.expand(method), "Rest001");
}

void lowerHttp(Step &step) {
  WebCall call(step, Style::Get);
  call.settings.set("body_encoding", "UTF-8");
  if (!step["encoding"].text().empty())
    call.settings.set("response_encoding", readEncoding(step, step["encoding"]));
  for (const Xml argument : step["lookup"].all("arg"))
    call.add(Place::Query, argument["parameter"], call.field(argument["name"]));
  for (const Xml header : step["lookup"].all("header"))
    call.add(Place::Header, header["parameter"], call.field(header["name"]));
  call.finish(ir::string("GET"), "HTTP001");
}

/// The body is the first that there is of: the request entity, the "query" parameters, and the body parameters.
void lowerHttpPost(Step &step) {
  WebCall call(step, Style::Post);
  const std::string encoding = step.bind(step["encoding"].text());
  std::string bodyEncoding = encoding.empty() ? "UTF-8" : readEncoding(step, step["encoding"]);
  const std::vector<Xml> queries = step["lookup"].all("query");
  const bool hasEntity = !step["requestEntity"].text().empty();
  if (hasEntity) {
    call.body = call.field(step["requestEntity"]);
    call.settings.set("body_is_file", step["postafile"].flag());
    bodyEncoding = readEncoding(step, step["encoding"]);
  } else if (!queries.empty()) {
    for (const Xml query : queries)
      call.add(Place::Form, query["parameter"], call.field(query["name"]));
    bodyEncoding = "ISO-8859-1";
  }
  for (const Xml argument : step["lookup"].all("arg"))
    if (argument["header"].flag())
      call.add(Place::Header, argument["parameter"], call.field(argument["name"]));
    else if (!hasEntity && queries.empty())
      call.add(Place::Form, argument["parameter"], ir::coalesce(call.field(argument["name"]), ir::string("")));
  call.settings.set("body_encoding", bodyEncoding)
      .set("content_type", encoding.empty() ? "text/xml" : "text/xml; " + encoding);
  call.finish(ir::string("POST"), "HTTPPOST001");
}

} // namespace

KTRC_STEP("Rest", lowerRest, ChangesWorld);
KTRC_STEP("HTTP", lowerHttp, ChangesWorld);
KTRC_STEP("HTTPPOST", lowerHttpPost, ChangesWorld);

} // namespace ktrc::frontend
