// Microsoft Excel output, which writes xls, and Microsoft Excel writer, which writes xls or xlsx.
#include "frontend/files/output_file.h"
#include "frontend/values/convert.h"
#include "runtime/spreadsheet/workbook.h"

namespace ktrc::frontend {
namespace {

/// A setting's keyword, and its number in an xls file.
struct Choice {
  std::string_view keyword;
  int number;
};

constexpr Choice underlines[] = {
    {"single", 1}, {"double", 2}, {"single_accounting", 0x21}, {"double_accounting", 0x22}};
constexpr Choice rotations[] = {{"plus_45", 45},   {"plus_90", 90},  {"minus_45", 135},
                                {"minus_90", 180}, {"stacked", 255}, {"vertical", 255}};
constexpr Choice alignments[] = {{"general", 0}, {"center", 2}, {"right", 3}, {"fill", 4}, {"justify", 5}};
constexpr Choice colours[] = {{"black", 8},
                              {"white", 9},
                              {"red", 10},
                              {"bright_green", 11},
                              {"blue", 12},
                              {"yellow", 13},
                              {"pink", 14},
                              {"turquoise", 15},
                              {"turqoise", 15},
                              {"dark_red", 16},
                              {"green", 17},
                              {"dark_blue", 18},
                              {"dark_yellow", 19},
                              {"violet", 20},
                              {"teal", 21},
                              {"grey_25pct", 22},
                              {"grey_50pct", 23},
                              {"periwinklepct", 24},
                              {"plum", 25},
                              {"ivory", 26},
                              {"light_turquoise", 27},
                              {"dark_purple", 28},
                              {"coral", 29},
                              {"ocean_blue", 30},
                              {"ice_blue", 31},
                              {"sky_blue", 40},
                              {"light_green", 42},
                              {"very_light_yellow", 43},
                              {"pale_blue", 44},
                              {"rose", 45},
                              {"lavender", 46},
                              {"tan", 47},
                              {"light_blue", 48},
                              {"aqua", 49},
                              {"lime", 50},
                              {"gold", 51},
                              {"light_orange", 52},
                              {"orange", 53},
                              {"blue_grey", 54},
                              {"grey_40pct", 55},
                              {"dark_teal", 56},
                              {"sea_green", 57},
                              {"dark_green", 58},
                              {"olive_green", 59},
                              {"brown", 60},
                              {"grey_80pct", 63}};

Settings choose(Xml setting, std::span<const Choice> choices, Settings otherwise = {}) {
  for (const Choice &choice : choices)
    if (setting.is(choice.keyword))
      return choice.number;
  return otherwise;
}

/// `prefix` is "header" or "row".
Settings readLook(const Step &step, std::string_view prefix) {
  const auto tag = [&](std::string_view name) { return step["custom"][rt::cat(prefix, "_", name)]; };
  const Xml font = tag("font_name");
  return {{"font", font.is("courier")  ? "Courier New"
                   : font.is("tahoma") ? "Tahoma"
                   : font.is("times")  ? "Times New Roman"
                                       : "Arial"},
          {"size", rt::toInteger(step.bind(tag("font_size").text())).value_or(10)},
          {"bold", tag("font_bold").flag()},
          {"italic", tag("font_italic").flag()},
          {"underline", choose(tag("font_underline"), underlines)},
          {"rotation", choose(tag("font_orientation"), rotations)},
          {"alignment", choose(tag("alignment"), alignments, prefix == "header" ? 1 : 0)},
          {"colour", choose(tag("font_color"), colours)},
          {"fill", choose(tag("background_color"), colours)}};
}

/// Excel's spelling of a Java mask.
std::string excelFormat(std::string_view mask, bool isDate) {
  std::string format;
  bool isQuoted = false;
  for (size_t at = 0; at < mask.size(); ++at) {
    const char c = mask[at];
    isQuoted ^= c == '\'';
    if (c == '\'')
      format += '"';
    else if (!isQuoted && isDate && (c == 'S' || c == 'a'))
      format += c == 'S' ? "0" : "AM/PM";
    else if (!isQuoted && !isDate && mask.substr(at).starts_with("E0"))
      format += "E+";
    else
      format += c;
  }
  return format;
}

class SheetOutput {
public:
  /// A field of the sheet. Its element is absent if the step lists none, and so writes all.
  struct Field {
    Xml xml;
    Column column;
  };

  SheetOutput(Step &step, bool isXlsx) : step_(step), rows_(step.input()), isXlsx_(isXlsx) {
    const Xml file = step["file"];
    if (step["template"]["enabled"].flag() || step["template"]["sheet_enabled"].flag())
      step.notSupported(step["template"], "a template");
    // PDI does not protect the sheets of an xlsx file.
    if (file["protect_sheet"].flag() && !isXlsx)
      step.notSupported(file["protect_sheet"], "protecting a sheet");
    for (Xml field : step["fields"].all("field"))
      fields.push_back({field, rows_.unknownLayout
                                   ? Column{.name = field["name"].text(), .stored = ir::null(Type::String)}
                                   : rows_[field["name"]]});
    if (fields.empty())
      for (const Column &column : rows_.columns)
        fields.push_back({step["fields"]["field"], column});
  }

  void add(const Field &field, Type type, const std::string &title, const std::string &format) {
    values_.push_back(valueAs(step_, field.column, type == Type::BigNumber ? Type::Number : type));
    described_.push({{"title", title}, {"format", format}});
  }

  void write(Settings settings) {
    const Xml file = step_["file"];
    const int64_t mostColumns = isXlsx_ ? rt::spreadsheet::mostColumns : 256;
    if (settings["column"].integer() + std::ssize(fields) > mostColumns)
      step_["fields"].fail(rt::cat("a sheet of this format holds at most ", mostColumns, " columns"));
    settings.set("file", readOutputFile(step_, file))
        .set("xlsx", isXlsx_)
        .set("sheet", file["sheetname"].text())
        .set("fields", described_)
        .set("numbered", file["splitevery"].integer(0) > 0)
        .set("split", step_["appendLines"].flag() ? 0 : file["splitevery"].integer(0))
        .set("footer", step_["footer"].flag())
        .set("lazy", file["do_not_open_newfile_init"].flag())
        .set("fits_widths", file["autosizecolums"].flag());
    Call writer(step_, "write_sheet", std::move(settings));
    writer.input(rows_, values_);
    step_.output(finishWriting(step_, writer, rows_));
  }

  std::vector<Field> fields;

private:
  Step &step_;
  const Rows rows_;
  const bool isXlsx_;
  std::vector<ExprPtr> values_;
  Settings described_ = Settings::list();
};

void lowerExcelOutput(Step &step) {
  if (step["append"].flag())
    step.notSupported(step["append"], "appending to a workbook");
  if (const Xml image = step["custom"]["header_image"]; !image.text().empty())
    step.notSupported(image, "a header image");
  if (!step["header"].flag())
    step.warn(step["header"], "as in PDI, a new sheet gets a header although none is asked for");
  SheetOutput output(step, false);
  for (const SheetOutput::Field &field : output.fields) {
    const bool isDate = field.column.type == Type::Date, isText = !isDate && !isNumeric(field.column.type);
    const std::string mask = field.xml["format"].textOr(isDate ? "m/d/yy h:mm" : "#,##0.00");
    output.add(field, isText ? Type::String : field.column.type, field.xml["name"].textOr(field.column.name),
               isText ? "" : excelFormat(mask, isDate));
  }
  constexpr int64_t defaultHeight = 255;
  const int64_t height = rt::toInteger(step.bind(step["custom"]["header_row_height"].text())).value_or(0);
  output.write({{"header", true},
                {"header_needs_rows", true},
                {"mends_name", true},
                {"null_is_text", !step["file"]["nullisblank"].flag()},
                {"first_height", height == defaultHeight ? 0 : height},
                {"title_look", readLook(step, "header")},
                {"row_look", readLook(step, "row")}});
}

void lowerExcelWriter(Step &step) {
  const Xml file = step["file"];
  if (file["if_file_exists"].text() != "new")
    step.notSupported(file["if_file_exists"], "writing into an existing workbook");
  const auto start = rt::spreadsheet::readCellPlace(step.bind(step["startingCell"].textOr("A1")));
  if (!start)
    step["startingCell"].fail("the starting cell must be a place such as B3");
  SheetOutput output(step, file["extention"].is("xlsx"));
  for (const auto &field : output.fields) {
    if (field.xml["formula"].flag())
      step.notSupported(field.xml["formula"], "writing a field as a formula");
    for (const char *tag : {"hyperlinkField", "commentField", "styleCell", "titleStyleCell"})
      if (!field.xml[tag].text().empty())
        step.notSupported(field.xml[tag], rt::cat("<", tag, ">"));
    const Type type = field.column.type;
    const std::string &format = field.xml["format"].text();
    output.add(field, type == Type::Timestamp || type == Type::Binary ? Type::String : type,
               field.xml["title"].textOr(field.xml["name"].textOr(field.column.name)),
               format.starts_with("Image") ? "" : format);
  }
  output.write(
      {{"header", step["header"].flag()}, {"counts_titles", true}, {"row", start->row}, {"column", start->column}});
}

} // namespace

KTRC_STEP("ExcelOutput", lowerExcelOutput, RunsWithoutRows);
KTRC_STEP("TypeExitExcelWriterStep", lowerExcelWriter, RunsWithoutRows);

} // namespace ktrc::frontend
