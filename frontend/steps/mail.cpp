// The Mail step and the Mail entry, which have most tags in common: the step's name fields, and the entry's hold texts.
#include "frontend/db/secrets.h"
#include "frontend/files/encoding.h"
#include "frontend/job/entry.h"
#include "frontend/job/result_files.h"
#include "frontend/lowering.h"
#include "frontend/row_action.h"
#include "frontend/values/convert.h"
#include "runtime/mail/draft.h"

#include <ranges>

namespace ktrc::frontend {

using namespace rt::mail;

static Settings readDraft(const Step &step, bool embedsOnlyShown) {
  Settings images;
  for (const Xml image : step["embeddedimages"].all("embeddedimage"))
    images.push(
        {{"file", image["image_name"].text()}, {"id", image["content_id"].text()}, {"if_shown", embedsOnlyShown}});
  Settings settings{{"logs_in", step["use_auth"].flag()},       {"html", step["use_HTML"].flag()},
                    {"adds_date", step["include_date"].flag()}, {"only_comment", step["only_comment"].flag()},
                    {"zips", step["zip_files"].flag()},         {"images", images}};
  if (step["use_secure_auth"].flag())
    settings.set("security", step["secureconnectiontype"].is("TLS") ? "starttls" : "tls");
  if (step["use_HTML"].flag() && !step["encoding"].text().empty())
    settings.set("encoding", readEncoding(step, step["encoding"]));
  if (step["use_Priority"].flag())
    settings.set("priority", step["priority"].is("low")      ? "5"
                             : step["priority"].is("normal") ? "3"
                                                             : "1")
        .set("importance", step["importance"].text())
        .set("sensitivity", step["sensitivity"].text());
  return settings;
}

static void lowerMailEntry(Step &entry) {
  Settings settings = readDraft(entry, true);
  for (const auto [item, tag] : std::views::enumerate(itemTags))
    if (item != Password)
      settings.set(tag, entry[tag].text());
    else if (entry["use_auth"].flag())
      settings.set(tag, secretSetting(entry.lowering().compilation, "PASSWORD_" + entry.name(), entry[tag].text()));
  Settings types;
  if (entry["include_files"].flag())
    for (const Xml type : entry["filetypes"].all("filetype"))
      types.push(readResultFileType(type));
  markEntry(entry, "keeps_errors");
  perform(entry, "mail_result", settings.set("file_types", types).set("zip_name", entry["zip_name"].text()));
}

static void lowerMailStep(Step &step) {
  Rows rows = step.input();
  const auto required = [&](std::string_view tag) {
    if (step[tag].text().empty())
      step[tag].fail(rt::cat("no field is chosen for ", rt::quote(tag)));
    return valueAs(step, rows[step[tag]], Type::String);
  };
  const auto optional = [&](std::string_view tag) {
    return step[tag].text().empty() ? ir::null(Type::String) : required(tag);
  };
  std::vector<ExprPtr> arguments;
  for (const auto [item, tag] : std::views::enumerate(itemTags))
    if (item == User || item == Password)
      arguments.push_back(step["use_auth"].flag() ? required(tag) : ir::null(Type::String));
    else if (item == Port && !step[tag].text().empty() && rows[step[tag]].type != Type::String)
      arguments.push_back(convert(step, valueAs(step, rows[step[tag]], Type::Integer), {.mask = "0"}, Type::String));
    else
      arguments.push_back(item == Host || item == From || item == To ? required(tag) : optional(tag));

  const bool hasContent = step["attachContentFromField"].flag();
  if (hasContent) {
    arguments.push_back(required("attachContentFileNameField"));
    const Column &content = rows[step["attachContentField"]];
    arguments.push_back(valueAs(step, content, content.type == Type::Binary ? Type::Binary : Type::String));
  } else {
    const bool isNamedByRow = step["isFilenameDynamic"].flag();
    arguments.push_back(isNamedByRow ? required("dynamicFieldname") : step.expand(step["sourcefilefoldername"].text()));
    arguments.push_back(isNamedByRow ? optional("dynamicWildcard") : step.expand(step["sourcewildcard"].text()));
    arguments.push_back(step["zipFilenameDynamic"].flag() ? required("dynamicZipFilename")
                                                          : step.expand(step["zip_name"].text()));
  }
  actOnRows(step, rows, "mail_rows",
            readDraft(step, false)
                .set("has_content", hasContent)
                .set("subfolders", step["include_subfolders"].flag())
                .set("zip_above", step["zip_limit_size"].text()),
            std::move(arguments), {}, {.field = ir::null(Type::String), .code = ir::string("MAIL001")});
  step.output(rows);
}

KTRC_ENTRY("MAIL", lowerMailEntry, ChangesWorld);
KTRC_STEP("Mail", lowerMailStep, ChangesWorld);

} // namespace ktrc::frontend
