// XSD validator, XSL transformation and EDI to XML, which each take a whole document from a field.
#include "frontend/steps/flow/flow.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {
namespace {

ExprPtr textOf(const Step &step, const Rows &rows, Xml field) {
  return valueAs(step, rows.columns[rows.require(step.bind(field.text()), field)], Type::String);
}

ExprPtr fileName(Step &step, Xml name) {
  if (name.text().empty())
    name.fail("no file is named");
  return step.expand(name.text());
}

/// Calls an rt::xml::DocumentProcessor, and gives its result for the rows on which it does not fail.
ExprPtr process(Step &step, Rows &rows, Call call, std::vector<ExprPtr> arguments, std::string_view errorCode,
                const ExprPtr &errorField) {
  call.input(rows, std::move(arguments)).output();
  const ExprPtr result = call.result("result", Type::String), problem = call.result("problem", Type::String);
  finishCarrying(call, rows);
  Assignments work;
  work.check(ir::call("fail", {problem}));
  step.applyOrReject(rows, std::move(work), errorCode, errorField);
  return result;
}

void lowerXsdValidator(Step &step) {
  const Xml source = step["xsdsource"];
  if (!source.is("filename") && !source.is("fieldname"))
    step.notSupported(source, "a schema that the document itself names");
  Rows rows = step.input();
  const ExprPtr schema =
      source.is("filename") ? fileName(step, step["xdsfilename"]) : textOf(step, rows, step["xsddefinedfield"]);
  const Settings settings{{"names", step["xmlsourcefile"].flag()},
                          {"allows_doctype", step["allowExternalEntities"].flag()}};
  const ExprPtr fault = process(step, rows, {step, "validate_xsd", settings},
                                {textOf(step, rows, step["xmlstream"]), schema}, "XSD001", ir::null(Type::String));
  const auto wording = [&](Xml text) {
    return text.text().empty() ? ir::null(Type::String) : step.expand(text.text());
  };
  ExprPtr verdict = ir::isNull(fault);
  if (step["outputstringfield"].flag())
    verdict = ir::ifElse(verdict, wording(step["ifxmlvalid"]), wording(step["ifxmlunvalid"]));
  step.add(rows, {newFieldName(step, step["resultfieldname"]), verdict->type}, verdict);
  if (step["addvalidationmsg"].flag() && !step["validationmsgfield"].text().empty())
    step.add(rows, {newFieldName(step, step["validationmsgfield"])}, fault);
  step.output(rows);
}

void lowerXslt(Step &step) {
  Rows rows = step.input();
  const bool takesField = step["xslfilefielduse"].flag();
  std::vector<ExprPtr> arguments{textOf(step, rows, step["fieldname"]), takesField
                                                                            ? textOf(step, rows, step["xslfilefield"])
                                                                            : fileName(step, step["xslfilename"])};
  std::vector<std::string> parameters;
  for (Xml parameter : step["parameters"].all("parameter")) {
    const Column &column = rows.columns[rows.require(step.bind(parameter["field"].text()), parameter["field"])];
    parameters.push_back(parameter["name"].text());
    arguments.push_back(compatibleText(step, column));
  }
  Settings output = Settings::list();
  for (Xml property : step["outputproperties"].all("outputproperty"))
    output.push({{"name", property["name"].text()}, {"value", property["value"].text()}});
  const Settings settings{
      {"names", !takesField || step["xslfieldisafile"].flag(true)}, {"parameters", parameters}, {"output", output}};
  const std::string name = newFieldName(step, step["resultfieldname"]);
  const ExprPtr result =
      process(step, rows, {step, "transform_xslt", settings}, std::move(arguments), "XSLT01", ir::string(name));
  step.add(rows, {name}, result);
  step.output(rows);
}

void lowerEdiToXml(Step &step) {
  Rows rows = step.input();
  const Xml field = step["inputfield"];
  const size_t index = rows.require(step.bind(field.text()), field);
  if (rows.columns[index].type != Type::String)
    field.fail("the field is not a String");
  Assignments work;
  const ExprPtr xml =
      work.define("xml", ir::call("edifact_to_xml", {ir::coalesce(textOf(step, rows, field), ir::string(""))}));
  step.applyOrReject(rows, std::move(work), "MALFORMED_EDI", ir::string(step.bind(field.text())));
  if (step["outputfield"].text().empty())
    setValue(rows.columns[index], xml);
  else
    rows.append({.name = newFieldName(step, step["outputfield"]), .stored = xml});
  step.output(rows);
}

} // namespace

KTRC_STEP("XSDValidator", lowerXsdValidator, Stateless);
KTRC_STEP("XSLT", lowerXslt, Stateless);
KTRC_STEP("TypeExitEdi2XmlStep", lowerEdiToXml, Stateless);

} // namespace ktrc::frontend
