// Get file names, Get subfolder names, File exists and Check if file is locked.
#include "frontend/files/file_rows.h"
#include "frontend/job/result_files.h"
#include "frontend/values/convert.h"
#include "runtime/io/file_list.h"

namespace ktrc::frontend {
namespace {

void addFact(Step &step, Rows &rows, std::string name, const ExprPtr &value, int length = -1) {
  step.add(rows, {std::move(name), value->type, {.length = length}}, value);
}

void addNames(Step &step, Rows &rows, const ExprPtr &file, const std::string &name) {
  addFact(step, rows, name, pathOf(file), 500);
  addFact(step, rows, "short_" + name, ir::call("described_name", {file}), 500);
  addFact(step, rows, "path", ir::call("described_folder", {file}), 500);
}

void addAttributes(Step &step, Rows &rows, const ExprPtr &file) {
  addFact(step, rows, "ishidden", ir::call("described_hidden", {file}));
  addFact(step, rows, "isreadable", ir::call("path_is_readable", {pathOf(file)}));
  addFact(step, rows, "iswriteable", ir::call("path_is_writable", {pathOf(file)}));
  addFact(step, rows, "lastmodifiedtime", ir::call("described_modified", {file}));
}

void addUris(Step &step, Rows &rows, const ExprPtr &file) {
  addFact(step, rows, "uri", ir::concat({ir::string("file://"), pathOf(file)}));
  addFact(step, rows, "rooturi", ir::string("file:///"));
}

Rows listFromFields(Step &step, const std::vector<Xml> &fields, Settings settings) {
  Rows input = step.input();
  if (input.unknownLayout)
    return input;
  if (fields[0].text().empty())
    fields[0].fail("no field is chosen for the name");
  std::vector<ExprPtr> request;
  request.reserve(fields.size());
  for (Xml field : fields)
    request.push_back(field.text().empty()
                          ? ir::null(Type::String)
                          : valueAs(step, input.columns[input.require(step.bind(field.text()), field)], Type::String));
  return listFiles(step, input, std::move(request), std::move(settings));
}

void lowerGetFileNames(Step &step) {
  const Xml filter = step["filter"]["filterfiletype"];
  const rt::FileKinds kinds = filter.is("only_files")     ? rt::FileKinds::Files
                              : filter.is("only_folders") ? rt::FileKinds::Folders
                                                          : rt::FileKinds::Both;
  Settings settings{{"kinds", static_cast<int>(kinds)},
                    {"subfolders", step["dynamic_include_subfolders"].flag()},
                    {"allows_none", step["doNotFailIfNoFile"].flag()}};
  Rows rows =
      step["filefield"].flag()
          ? listFromFields(step, {step["filename_Field"], step["wildcard_Field"], step["exclude_wildcard_Field"]},
                           settings)
          : listFiles(step, settings.set("files", readFileList(step["file"])));
  if (rows.unknownLayout)
    return step.output(rows);
  const ExprPtr file = takeLast(rows);
  applyRowLimit(step, rows);
  offerResultFile(step, rows, pathOf(file));
  const ExprPtr kind = step.compute(rows, "kind", ir::call("path_kind", {pathOf(file)}));
  addNames(step, rows, file, "filename");
  addFact(step, rows, "type", ir::coalesce(kind, ir::string("imaginary")), 500);
  addFact(step, rows, "exists", ir::logicalNot(ir::isNull(kind)));
  addAttributes(step, rows, file);
  addFact(step, rows, "size",
          ir::ifElse(ir::call("same_text", {kind, ir::string("file")}), ir::call("described_size", {file}),
                     ir::null(Type::Integer)));
  addFact(step, rows, "extension", ir::call("described_extension", {file}));
  addUris(step, rows, file);
  appendRowNumber(step, rows);
  step.output(rows);
}

void lowerGetSubFolders(Step &step) {
  Settings settings{{"kinds", static_cast<int>(rt::FileKinds::Folders)}, {"subfolders", true}},
      folders = Settings::list();
  const Settings lines = readFileList(step["file"]);
  for (Settings line : lines.items())
    folders.push(line.set("subfolders", true));
  Rows rows = step["foldername_dynamic"].flag() ? listFromFields(step, {step["foldername_field"]}, settings)
                                                : listFiles(step, settings.set("files", folders));
  if (rows.unknownLayout)
    return step.output(rows);
  const ExprPtr folder = takeLast(rows);
  // A name that is a file's lists that file.
  const ExprPtr kind = step.compute(rows, "kind", ir::call("path_kind", {pathOf(folder)}));
  rows = step.filter(rows, ir::call("same_text", {kind, ir::string("folder")}));
  applyRowLimit(step, rows);
  addNames(step, rows, folder, "folderName");
  addAttributes(step, rows, folder);
  addUris(step, rows, folder);
  step.add(rows, {"childrens", Type::Integer, {.length = 10, .precision = 0}},
           ir::call("folder_entry_count", {pathOf(folder)}));
  appendRowNumber(step, rows);
  step.output(rows);
}

void lowerFileExists(Step &step) {
  if (step["resultfieldname"].text().empty())
    step["resultfieldname"].fail("the result field has no name");
  Rows rows = step.input();
  const ExprPtr file = ir::call("describe_named_file", {valueAs(step, rows[step["filenamefield"]], Type::String)});
  Assignments work;
  const ExprPtr kind = work.define("kind", ir::call("path_kind", {pathOf(file)}));
  step.applyOrReject(rows, std::move(work), "FileExistsO01", ir::string(step["resultfieldname"].text()));
  offerResultFile(step, rows,
                  ir::ifElse(ir::call("same_text", {kind, ir::string("file")}), pathOf(file), ir::null(Type::String)));
  addFact(step, rows, step.bind(step["resultfieldname"].text()), ir::logicalNot(ir::isNull(kind)));
  if (step["includefiletype"].flag() && !step["filetypefieldname"].text().empty())
    addFact(step, rows, step.bind(step["filetypefieldname"].text()), kind);
  step.output(rows);
}

/// PDI asks whether the file could be renamed, which on Linux no lock prevents.
void lowerFileLocked(Step &step) {
  Rows rows = step.input();
  Assignments work;
  const ExprPtr file =
      work.define("file", ir::call("describe_named_file", {valueAs(step, rows[step["filenamefield"]], Type::String)}));
  step.applyOrReject(rows, std::move(work), "FileLocked001", ir::string(step["resultfieldname"].text()));
  const ExprPtr isMissing = ir::isNull(ir::call("path_kind", {pathOf(file)}));
  offerResultFile(step, rows, ir::ifElse(isMissing, ir::null(Type::String), pathOf(file)));
  if (!step["resultfieldname"].text().empty())
    addFact(step, rows, step["resultfieldname"].text(),
            ir::ifElse(isMissing, ir::boolean(false),
                       ir::logicalNot(ir::call("path_is_writable", {ir::call("described_folder", {file})}))));
  step.output(rows);
}

} // namespace

KTRC_STEP("GetFileNames", lowerGetFileNames, RunsWithoutRows);
KTRC_STEP("GetSubFolders", lowerGetSubFolders, RunsWithoutRows);
KTRC_STEP("FileExists", lowerFileExists);
KTRC_STEP("FileLocked", lowerFileLocked);

} // namespace ktrc::frontend
