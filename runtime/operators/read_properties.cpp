// `read_properties`: the key, value, section and number (from 0) of each entry in the file that its argument describes.
// Settings: `ini`, with `encoding` and `section`; `expands`. It carries its input.
#include "runtime/base/properties.h"
#include "runtime/engine/operator.h"
#include "runtime/functions/file_facts.h"
#include "runtime/io/charset.h"
#include "runtime/io/input_file.h"
#include "runtime/output/java_order.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <atomic>

namespace ktrc::rt {
namespace {

/// A repeated key keeps its first place and its last value.
struct Section {
  void set(const std::string &key, std::optional<Text> value) {
    if (values.insert_or_assign(key, std::optional<std::string>(value)).second)
      keys.push_back(key);
  }

  std::string name;
  std::vector<std::string> keys;
  boost::unordered_flat_map<std::string, std::optional<std::string>> values;
};

std::vector<Section> parseIni(Text text) {
  std::vector<Section> sections;
  Section *section = nullptr;
  for (size_t number = 1; !text.empty(); ++number) {
    const Text raw = text.substr(0, text.find_first_of("\r\n")), line = trimmed(raw);
    text.remove_prefix(raw.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
    if (line.empty() || line[0] == ';' || line[0] == '#')
      continue;
    const bool isHeading = line[0] == '[';
    if (isHeading && !line.ends_with(']'))
      throw Error("the heading ", quote(line), " on line ", number, " does not end with ']'");
    if (isHeading || !section) {
      const std::string name(isHeading ? trimmed(line.substr(1, line.size() - 2)) : "?");
      const auto known = std::ranges::find(sections, name, &Section::name);
      section = known != sections.end() ? &*known : &sections.emplace_back(Section{name});
    }
    if (const size_t sign = line.find_first_of("=:"); !isHeading)
      section->set(std::string(trimmed(line.substr(0, sign))),
                   sign == Text::npos ? std::nullopt : std::optional(trimmed(line.substr(sign + 1))));
  }
  return sections;
}

Section parseJavaProperties(Text bytes, bool isUtf8) {
  Section section;
  for (const auto &[key, value] : parseProperties(bytes, isUtf8))
    section.set(key, value);
  const std::vector<std::string> keys = std::exchange(section.keys, {});
  for (const size_t index : hashtableOrder(keys))
    section.keys.push_back(keys[index]);
  return section;
}

class ReadProperties final : public Operator {
public:
  explicit ReadProperties(const OperatorSetup &setup)
      : settings_(setup.settings), site_(setup.site), variables_(setup.site.variables()) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size(); ++row) {
      if (rows[row][0].isNull())
        throw Error("the field holds no file name");
      int64_t number = 0;
      for (const Section &section : read(fn::describedPath(rows[row][0].binary())))
        for (const std::string &key : section.keys) {
          Value value;
          if (const std::optional<std::string> &text = section.values.at(key))
            value = task.text().copy(settings_["expands"].flag() ? variables_.expand(*text) : *text);
          task.output().push({task.text().copy(key), value, task.text().copy(variables_.expand(section.name)), number++,
                              rows.carried(row)});
          task.flushIfFull();
        }
    }
  }

private:
  std::vector<Section> read(Text path) const {
    const std::string bytes = InputFile(path).readAll();
    try {
      std::vector<Section> sections = parse(bytes);
      if (!settings_["ini"].flag())
        for (const std::string &key : sections[0].keys)
          if (const auto warning = warningOfMisreadUtf8(key, *sections[0].values.at(key));
              warning && !warned_.test_and_set())
            site_.warn(cat(path, ": ", *warning));
      return sections;
    } catch (const Error &error) {
      throw Error(path, ": ", error.what());
    }
  }

  /// A byte order mark says more about the encoding than the settings do.
  std::vector<Section> parse(Text bytes) const {
    const auto mark = findByteOrderMark(bytes);
    const bool isIni = settings_["ini"].flag(), isDecoded = mark || isIni;
    const std::string text = isDecoded ? Charset(mark ? mark->charset : settings_["encoding"].text())
                                             .decode(bytes.substr(mark ? mark->bytes.size() : 0))
                                       : std::string(bytes);
    if (text.contains('\0'))
      throw Error("there is a zero byte, as in UTF-16 without a byte order mark");
    if (!isIni)
      return {parseJavaProperties(text, isDecoded)};
    std::vector<Section> sections = parseIni(text);
    const std::string wanted = variables_.expand(settings_["section"].text());
    if (wanted.empty())
      return sections;
    std::erase_if(sections, [&](const Section &section) { return section.name != wanted; });
    if (sections.empty())
      throw Error("there is no section ", quote(wanted));
    return sections;
  }

  const Settings &settings_;
  const Site &site_;
  const Variables &variables_;
  mutable std::atomic_flag warned_;
};

} // namespace

KTRC_OPERATOR(read_properties, ReadProperties)

} // namespace ktrc::rt
