#include "frontend/files/encoding.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerXmlJoin(Step &step) {
  const Rows target = step.inputFrom(step["targetXMLstep"]), source = step.inputFrom(step["sourceXMLstep"]);
  if (target.unknownLayout)
    return step.output(target);
  const auto textOf = [&](const Rows &rows, Xml field) {
    return rows.unknownLayout ? ir::null(Type::String) : valueAs(step, rows[field], Type::String);
  };
  std::vector<ExprPtr> fragment{textOf(source, step["sourceXMLfield"])};
  if (step["complexJoin"].flag() && !source.unknownLayout)
    fragment.push_back(javaText(step, valueOf(step, source[step["joinCompareField"]])));

  Call join(step, "join_xml",
            {{"path", step["targetXPath"].text()},
             {"complex", step["complexJoin"].flag()},
             {"encoding", step["encoding"].text().empty() ? "UTF-8" : readEncoding(step, step["encoding"])},
             {"omits_declaration", step["omitXMLHeader"].flag()},
             {"omits_empty", step["omitNullValues"].flag()}});
  join.blocks()
      .storedInput(target, {textOf(target, step["targetXMLfield"])})
      .input(source, std::move(fragment))
      .output();
  const std::string &name = step["valueXMLfield"].text();
  const ExprPtr document = join.result(name, Type::String);
  Rows joined = join.carry(0, target);
  join.finish();
  step.add(joined, {name}, document);
  step.output(joined);
}

KTRC_STEP("XMLJoin", lowerXmlJoin);

} // namespace ktrc::frontend
