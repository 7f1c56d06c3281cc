#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"
#include "runtime/web/http_request.h"

namespace ktrc::frontend {

static void lowerWebServiceAvailable(Step &step) {
  Rows rows = step.input();
  const std::string name = newFieldName(step, step["resultfieldname"]);
  Assignments work;
  const ExprPtr text = ir::call("null_if_empty", {valueAs(step, rows[step["urlField"]], Type::String)});
  const ExprPtr url = work.define("url", failIfNull(text, "the URL is empty"));
  const ExprPtr onlyJavaOpens = ir::call("regex_matches", {url, ir::options({{"pattern", "(?i)(file|ftp|jar):.*"}})});
  work.check(failUnlessNull(ir::ifElse(onlyJavaOpens, url, ir::null(Type::String)), Type::Boolean,
                            "a URL other than http or https is not supported"));
  step.applyOrReject(rows, std::move(work), "WebServiceAvailable001", ir::string(name));

  Call call(step, "http_request",
            {{"style", static_cast<int>(rt::web::Style::Rest)},
             {"url_in_field", true},
             {"rejects", true},
             {"body_encoding", "UTF-8"},
             {"connect_timeout", step["connectTimeOut"].text()},
             {"silence_timeout", step["readTimeOut"].text()}});
  call.input(rows, {ir::string("GET"), ir::string(""), url}).output();
  call.result("problem", Type::String);
  call.result("body", Type::String);
  const ExprPtr status = call.result("status", Type::Integer);
  call.result("time", Type::Integer);
  call.result("headers", Type::String);
  finishCarrying(call, rows);
  step.add(rows, {name, Type::Boolean},
           ir::logicalAnd(ir::logicalNot(ir::isNull(status)), isBelow(status, ir::integer(400))));
  step.output(rows);
}

KTRC_STEP("WebServiceAvailable", lowerWebServiceAvailable, ChangesWorld);

} // namespace ktrc::frontend
