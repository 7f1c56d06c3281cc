// `write_properties`: writes Java properties files. Its arguments are a key, a value and perhaps the file's path. It
// passes on the first row with each key in a file, and drops the others. Settings: `file`, `comment`, and `date`, the
// format of the time in the heading.
#include "runtime/base/files.h"
#include "runtime/base/properties.h"
#include "runtime/io/output_file.h"
#include "runtime/output/java_order.h"
#include "runtime/text/unicode.h"
#include "runtime/time/date_format.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace ktrc::rt {
namespace {

std::string unicodeEscape(char16_t unit) {
  constexpr Text digits = "0123456789ABCDEF";
  return {'\\', 'u', digits[unit >> 12], digits[unit >> 8 & 15], digits[unit >> 4 & 15], digits[unit & 15]};
}

void appendEscaped(std::string &out, Text text, bool isKey) {
  constexpr std::u16string_view named = u"\t\n\r\f\\=:#!", names = u"tnrf\\=:#!";
  const size_t start = out.size();
  forEachUnit(text, [&](char16_t unit) {
    if (unit > '\\' && unit <= '~')
      out += static_cast<char>(unit);
    else if (const size_t index = named.find(unit); index != named.npos)
      out += {'\\', static_cast<char>(names[index])};
    else if (unit < ' ' || unit > '~')
      out += unicodeEscape(unit);
    else
      out.append(unit == ' ' && (isKey || out.size() == start), '\\') += static_cast<char>(unit);
  });
}

std::string commentLines(Text comment) {
  std::string result;
  char16_t previous = '\n';
  forEachUnit(comment, [&](char16_t unit) {
    const char16_t before = std::exchange(previous, unit);
    if (before == '\r' && unit == '\n')
      return;
    if (result.empty() || (result.ends_with('\n') && unit != '#' && unit != '!'))
      result += '#';
    result += unit > 0xFF ? unicodeEscape(unit) : std::string(1, unit == '\r' ? '\n' : static_cast<char>(unit));
  });
  return result.empty() ? "" : result + (result.ends_with('\n') ? "#\n" : "\n");
}

class PropertyFile {
public:
  PropertyFile(OutputFile &file, bool keepsEntries) : file_(file) {
    if (keepsEntries)
      for (auto &[key, value] : parseProperties(readFileIfExists(file.path()).value_or("")))
        entry(key).value = std::move(value);
  }

  /// False if a row has set the key already.
  bool set(Text key, Text value) {
    Entry &found = entry(std::string(key));
    if (std::exchange(found.isFromRow, true))
      return false;
    found.value = value;
    return true;
  }

  void write(std::string text) {
    for (size_t index : hashtableOrder(keys_)) {
      appendEscaped(text, keys_[index], true);
      text += '=';
      appendEscaped(text, entries_[index].value, false);
      text += '\n';
    }
    file_.write(text);
  }

private:
  struct Entry {
    std::string value;
    bool isFromRow = false;
  };

  Entry &entry(const std::string &key) {
    const auto [place, isNew] = indices_.try_emplace(key, keys_.size());
    if (isNew) {
      keys_.push_back(key);
      entries_.emplace_back();
    }
    return entries_[place->second];
  }

  OutputFile &file_;
  std::vector<std::string> keys_;
  std::vector<Entry> entries_;
  boost::unordered_flat_map<std::string, size_t> indices_;
};

class WriteProperties : public FileWriter {
public:
  explicit WriteProperties(const OperatorSetup &setup)
      : FileWriter(setup), takesPaths_(setup.inputs[0]->visible > 2), path_(takesPaths_ ? "" : fileName().path()),
        heading_(cat(commentLines(site().variables().expand(setup.settings["comment"].text())), "#",
                     DateFormat(setup.settings["date"], setup.site).print(currentDate()), "\n")) {}

  void consume(const Task &task, size_t, const Batch &rows) override {
    task.awaitTurn();
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value key = rows[row][0], value = rows[row][1];
      if (key.isNull())
        throw Error("a row has no key");
      if (takesPaths_ && rows[row][2].textOrEmpty().empty())
        throw Error("the row with the key ", quote(key.text()), " has no file name");
      if (fileNamed(takesPaths_ ? rows[row][2].text() : "").set(key.text(), value.textOrEmpty()))
        task.output().push({rows.carried(row)});
    }
  }

private:
  /// Most rows go to the file of the row before.
  PropertyFile &fileNamed(Text name) {
    if (!latest_ || name != latestName_) {
      latest_ = &fileAt(takesPaths_ ? localPath(name) : path_);
      latestName_ = name;
    }
    return *latest_;
  }

  PropertyFile &fileAt(const std::string &path) {
    const std::string absolute = absolutePath(path);
    const auto found = files_.find(absolute);
    return found != files_.end() ? found->second
                                 : files_.try_emplace(absolute, open(path, false), appends()).first->second;
  }

  void finishFiles() override {
    for (auto &[path, file] : files_)
      file.write(heading_);
  }

  bool takesPaths_;
  std::string path_, heading_, latestName_;
  PropertyFile *latest_ = nullptr;
  std::map<std::string, PropertyFile> files_;
};

} // namespace
KTRC_OPERATOR(write_properties, WriteProperties)
} // namespace ktrc::rt
