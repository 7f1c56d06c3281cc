#include "frontend/steps/input/text_file_format.h"

#include "frontend/files/encoding.h"
#include "frontend/steps/input/text_fields.h"
#include "runtime/io/charset.h"

#include <xercesc/util/Base64.hpp>
#include <xercesc/util/PlatformUtils.hpp>

#include <algorithm>

namespace ktrc::frontend {

static std::string readCompression(const Step &step) {
  const Xml name = step["file"]["compression"];
  if (name.text().empty())
    return step["file"]["zipped"].flag() ? "zip" : "";
  if (name.is("Zip") || name.is("GZip") || name.is("Snappy"))
    return rt::asciiLower(name.text());
  if (!name.is("None"))
    step.notSupported(name, rt::cat("the compression ", rt::quote(name.text())));
  return "";
}

static std::string readFilterText(const Step &step, Xml element) {
  constexpr std::string_view prefix = "Base64: ";
  if (!element.text().starts_with(prefix))
    return element.text();
  const std::string encoded(rt::trimmed(std::string_view(element.text()).substr(prefix.size())));
  if (encoded.empty())
    return "";
  XMLSize_t size = 0;
  XMLByte *bytes = xercesc::Base64::decode(reinterpret_cast<const XMLByte *>(encoded.c_str()), &size);
  if (!bytes)
    element.fail(rt::cat("the filter ", rt::quote(encoded), " is not Base64"));
  const std::string decoded(reinterpret_cast<const char *>(bytes), size);
  xercesc::XMLPlatformUtils::fgMemoryManager->deallocate(bytes);
  return rt::Charset(defaultEncoding(step)).decode(decoded);
}

static Settings readFilters(const Step &step) {
  Settings filters = Settings::list();
  // The oldest files have the tags of their one filter in the step itself.
  for (Xml filter : step["filter"].text().empty() ? step["filters"].all("filter") : std::vector{step.xml()})
    filters.push({{"text", readFilterText(step, filter["filter_string"])},
                  {"position", std::clamp<int64_t>(filter["filter_position"].integer(-1), -1, INT32_MAX)},
                  {"keeps", filter["filter_is_positive"].flag()},
                  {"stops", filter["filter_is_last_line"].flag()}});
  return filters;
}

static void addLayout(const Step &step, Settings &settings) {
  const auto setCount = [&](std::string_view key, std::string_view flag, std::string_view tag, int64_t least) {
    if (step[flag].flag())
      settings.set(key, std::clamp<int64_t>(step[tag].integer(1), least, INT32_MAX));
  };
  setCount("document_header", "layout_paged", "nr_lines_doc_header", 0);
  setCount("rows_per_page", "layout_paged", "nr_lines_per_page", 1);
  setCount("header", "header", "nr_headerlines", 1);
  setCount("footer", "footer", "nr_footerlines", step["layout_paged"].flag());
  setCount("wraps", "line_wrapped", "nr_wraps", 0);
  settings.set("drops_empty_lines", step["noempty"].flag(true)).set("filters", readFilters(step));
}

static void addDialect(const Step &step, Settings &settings) {
  if (step["separator"].text().empty())
    step["separator"].fail("a file of type CSV needs a separator");
  if (const char *lenient = "KETTLE_COMPATIBILITY_TEXT_FILE_INPUT_USE_LENIENT_ENCLOSURE_HANDLING";
      !step["enclosure"].text().empty() && step.bindSwitch(lenient))
    step.notSupported(step["enclosure"], lenient);
  settings.set("separator", step["separator"].text())
      .set("enclosure", step["enclosure"].text())
      .set("escape", step["escapechar"].text())
      .set("folds_enclosed_breaks", true);
}

Settings readTextFileFormat(const Step &step, const std::vector<Column> &columns) {
  Settings settings{{"compression", readCompression(step)},
                    {"encoding", readEncoding(step, step["encoding"])},
                    {"line_ends", step["format"].is("Unix") ? "each" : ""}};
  const bool fixed = !step["file"]["type"].is("CSV");
  if (!fixed)
    addDialect(step, settings);
  else if (const Xml unit = step["length"];
           unit.text().empty() || unit.is("Characters") || step["encoding"].text().empty())
    settings.set("widths", "characters");
  else
    settings.set("widths", "bytes");
  addLayout(step, settings);

  Settings fields = Settings::list();
  for (size_t index = 0; Xml field : step["fields"].all("field")) {
    Settings described = describeTextField(columns[index++]);
    if (fixed)
      for (const std::string_view tag : {"position", "length"}) {
        if (const int64_t value = field[tag].integer(-1); value < 0 || value > INT32_MAX)
          field[tag].fail(rt::cat("a field of a fixed-width file needs a ", tag));
        described.set(tag, field[tag].integer(0));
      }
    fields.push(std::move(described));
  }
  return settings.set("fields", std::move(fields));
}

} // namespace ktrc::frontend
