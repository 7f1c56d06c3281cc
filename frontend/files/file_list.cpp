#include "frontend/files/file_list.h"

namespace ktrc::frontend {

Settings readFileList(Xml file) {
  const std::vector<Xml> masks = file.all("filemask"), exclusions = file.all("exclude_filemask"),
                         required = file.all("file_required"), subfolders = file.all("include_subfolders");
  Settings list = Settings::list();
  for (size_t line = 0; Xml name : file.all("name")) {
    const auto text = [&](const std::vector<Xml> &tags) { return line < tags.size() ? tags[line].text() : ""; };
    const auto flag = [&](const std::vector<Xml> &tags) { return line < tags.size() && tags[line].flag(); };
    list.push({{"name", name.text()},
               {"mask", text(masks)},
               {"exclude", text(exclusions)},
               {"required", flag(required)},
               {"subfolders", flag(subfolders)},
               {"links", text(masks).empty() && text(exclusions).empty() ? "" : "ktrc_match_file_masks"}});
    ++line;
  }
  return list;
}

ExprPtr pathOf(const ExprPtr &file) { return ir::call("described_path", {file}); }

void appendFileFields(Step &step, Rows &rows, const ExprPtr &file) {
  const auto append = [&](std::string_view tag, int length, const ExprPtr &value) {
    if (const std::string &name = step[tag].text(); !name.empty())
      step.add(rows, {step.bind(name), value->type, {.length = length}}, value);
  };
  const auto ifDescribed = [&](ExprPtr text) {
    return ir::ifElse(ir::isNull(file), ir::null(Type::String), std::move(text));
  };
  append("shortFileFieldName", 100, ir::call("described_name", {file}));
  append("extensionFieldName", 100, ir::call("described_extension", {file}));
  append("pathFieldName", 100, ir::call("described_folder", {file}));
  append("sizeFieldName", 9, ir::call("described_size", {file}));
  append("hiddenFieldName", -1, ir::call("described_hidden", {file}));
  append("lastModificationTimeFieldName", -1, ir::call("described_modified", {file}));
  append("uriNameFieldName", 100, ifDescribed(ir::concat({ir::string("file://"), pathOf(file)})));
  append("rootUriNameFieldName", 100, ifDescribed(ir::string("file:///")));
}

} // namespace ktrc::frontend
