#include "frontend/job/result_files.h"

#include "frontend/lowering.h"
#include "runtime/job/result_files.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

struct Option {
  /// The ids of the steps, and the path to the tag.
  std::string_view steps, path;
  bool ifMissing = false;
};

constexpr Option options[] = {
    {"CsvInput ParallelGzipCsvInput", "add_filename_result"},
    {"CubeInput", "addfilenameresult"},
    {"CubeOutput XMLOutput", "file/add_to_result_filenames"},
    {"ExcelInput ExcelOutput TextFileInput TypeExitExcelWriterStep", "add_to_result_filenames", true},
    {"FileExists FileLocked ProcessFiles ZipFile", "addresultfilenames"},
    {"FixedInput", "add_to_result_filenames"},
    {"GetFileNames", "isaddresult"},
    {"GetFilesRowsCount PropertyInput", "isaddresult", true},
    {"getXMLData JsonInput LoadFileInput XMLInputStream YamlInput", "addresultfile"},
    {"JsonOutput SQLFileOutput", "addtoresult"},
    {"PropertyOutput", "file/addtoresult"},
    {"TextFileOutput TextFileOutputLegacy", "file/add_to_result_filenames", true},
    // These have no such option, and always add their files.
    {"XBaseInput XMLInput", "always", true}};

bool isOneOf(const Step &step, std::string_view ids) {
  return std::ranges::any_of(rt::split(ids, ' '), [&](std::string_view id) { return step["type"].is(id); });
}

/// What Get files from result says of a step's files: that it read or created them, and PDI's word for the step, which
/// is not always the right one.
std::string commentOn(const Step &step) {
  struct Comment {
    std::string_view steps, maker;
  };
  constexpr Comment readers[] = {{"ChangeFileEncoding FileExists FileLocked", "a File exists"},
                                 {"CsvInput ParallelGzipCsvInput", "a Csv input"},
                                 {"CubeInput", "a Cube Input"},
                                 {"ExcelInput", "an Microsoft Excel input"},
                                 {"FixedInput", "a Fixed input"},
                                 {"GetFileNames", "a get file names"},
                                 {"GetFilesRowsCount", "an GetFilesRowsCount"},
                                 {"getXMLData", "a Get XML date"},
                                 {"JsonInput", "a Json Input"},
                                 {"LoadFileInput", "a LoadFileInput"},
                                 {"ProcessFiles", "a Process files"},
                                 {"PropertyInput", "a Property input"},
                                 {"TextFileInput", "an Text File input"},
                                 {"XMLInput", "an XML input"},
                                 {"XMLInputStream", "an XML Input Stream"},
                                 {"YamlInput", "a Yaml Input"},
                                 {"ZipFile", "a zip files"}},
                    writers[] = {{"CubeOutput", "a cube file output"},
                                 {"JsonOutput", "a Json Output"},
                                 {"SQLFileOutput TextFileOutput TextFileOutputLegacy", "a text file output"},
                                 {"XMLOutput", "a xml output"}},
                    spreadsheets[] = {{"ExcelOutput", "an Excel output"},
                                      {"TypeExitExcelWriterStep", "an Excel writer"}};
  for (const auto &[steps, maker] : readers)
    if (isOneOf(step, steps))
      return rt::cat("File was read by ", maker, " step");
  for (const auto &[steps, maker] : writers)
    if (isOneOf(step, steps))
      return rt::cat("This file was created with ", maker, " step");
  for (const auto &[steps, maker] : spreadsheets)
    if (isOneOf(step, steps))
      return rt::cat("This file was created with ", maker, " step by Pentaho Data Integration");
  return isOneOf(step, "XBaseInput") ? "This file was read by an XBase input step" : "";
}

/// That of an inlined template is not, whatever runs the transformation around it.
bool resultIsRead(const Step &step) {
  for (const Lowering::Caller *caller = step.lowering().caller; caller; caller = caller->lowering.caller)
    if (const Transformation &outer = caller->lowering.transformation;
        outer.steps[*outer.find(caller->step)].type == "MetaInject")
      return false;
  const Compilation &compilation = step.lowering().compilation;
  return compilation.depth > 0 || compilation.resultColumns;
}

bool addsFilesToResult(const Step &step) {
  for (const auto &[steps, path, ifMissing] : options)
    if (isOneOf(step, steps)) {
      Xml tag = step.xml();
      for (const std::string_view name : rt::split(path, '/'))
        tag = tag[name];
      return resultIsRead(step) && tag.flag(ifMissing);
    }
  return false;
}

} // namespace

Settings resultSetting(const Step &step, bool always) {
  if (always ? resultIsRead(step) : addsFilesToResult(step))
    return {{"links", "ktrc_add_result_file"}, {"comment", commentOn(step)}};
  return {};
}

void addResultFile(Step &step, Rows &rows, const ExprPtr &name, std::string_view type) {
  if (resultIsRead(step))
    step.compute(rows, "added",
                 ir::call("add_result_file", {name, ir::options({{"type", type}, {"comment", commentOn(step)}})}));
}

void offerResultFile(Step &step, Rows &rows, const ExprPtr &name) {
  if (addsFilesToResult(step))
    addResultFile(step, rows, name);
}

std::string_view readResultFileType(Xml type) {
  for (const auto &[code, label] : rt::resultFileTypes)
    if (type.is(code) || type.is(label))
      return code;
  return "GENERAL";
}

} // namespace ktrc::frontend
