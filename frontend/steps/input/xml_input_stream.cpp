#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"

namespace ktrc::frontend {

static void lowerXmlInputStream(Step &step) {
  const bool takesXml = step["sourceFromInput"].flag(), hasInput = takesXml || !step.sources().empty();
  const Rows input = hasInput ? step.input() : Rows();
  if (input.unknownLayout)
    return step.output(input);

  Settings settings{{"prefixes", step["enableNamespaces"].flag()},
                    {"trims", step["enableTrim"].flag()},
                    {"has_texts", step["includeXmlDataValueField"].flag()},
                    {"skip", step["nrRowsToSkip"].text()},
                    {"last_row", step["rowLimit"].text()},
                    {"to_result", resultSetting(step)},
                    {"encoding", step["encoding"].text()}};
  const Xml filename = step["filename"];
  const Column *source = takesXml   ? &input[step["sourceFieldName"]]
                         : hasInput ? input.find(step.bind(filename.text()))
                                    : nullptr;
  if (source)
    settings.set("field", source->name).set("names", !takesXml);
  else if (hasInput)
    step.notSupported(filename, "taking rows while the file name is not that of one of their fields");
  else
    settings.set("files", Settings::list().push({{"name", filename.text()}, {"required", true}}))
        .set("needs_file", true);

  Call reader(step, "xml_events", std::move(settings));
  if (takesXml)
    reader.input(input, {valueAs(step, *source, Type::String)});
  else if (source)
    reader.blocks().storedInput(input, {valueAs(step, *source, Type::String)});
  Rows rows = reader.output();
  std::vector<Column> columns;
  const auto result = [&](std::string_view option, const std::string &name, Type type, int64_t length) {
    const ExprPtr value = reader.result(name, type);
    if (step[option].flag())
      columns.push_back({name, type, {.length = static_cast<int>(length)}, value});
  };
  const auto named = [&](std::string_view tag, std::string_view byDefault) {
    return step.bind(step[tag].textOr(byDefault));
  };
  const int64_t length = step["defaultStringLen"].integer(1024);
  result("includeRowNumberField", named("rowNumberField", "xml_row_number"), Type::Integer, 10);
  result("includeDataTypeNumericField", named("dataTypeNumericField", "xml_data_type_numeric"), Type::Integer, 10);
  result("includeDataTypeDescriptionField", named("dataTypeDescriptionField", "xml_data_type_description"),
         Type::String, 25);
  result("includeXmlLocationLineField", named("xmlLocationLineField", "xml_location_line"), Type::Integer, 10);
  result("includeXmlLocationColumnField", named("xmlLocationColumnField", "xml_location_column"), Type::Integer, 10);
  // PDI gives these their standard names, whatever the step says.
  result("includeXmlElementIDField", "xml_element_id", Type::Integer, 10);
  result("includeXmlParentElementIDField", "xml_parent_element_id", Type::Integer, 10);
  result("includeXmlElementLevelField", "xml_element_level", Type::Integer, 10);
  result("includeXmlPathField", "xml_path", Type::String, 1024);
  result("includeXmlParentPathField", "xml_parent_path", Type::String, 1024);
  result("includeXmlDataNameField", "xml_data_name", Type::String, length);
  result("includeXmlDataValueField", "xml_data_value", Type::String, length);
  reader.result("offset", Type::Integer);
  reader.result("file", Type::Binary);
  if (source)
    rows = reader.carry(0, input);
  reader.finish();

  if (step["includeFilenameField"].flag())
    step.add(rows, {named("filenameField", "xml_filename"), Type::String, {.length = 256}},
             takesXml ? ir::null(Type::String)
             : source ? valueAs(step, *rows.find(source->name), Type::String)
                      : step.expand(filename.text()));
  for (Column &column : columns)
    rows.append(std::move(column));
  step.output(rows);
}

KTRC_STEP("XMLInputStream", lowerXmlInputStream, RunsWithoutRows);

} // namespace ktrc::frontend
