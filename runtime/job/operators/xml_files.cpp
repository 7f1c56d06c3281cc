// The entries that check and transform XML files.
#include "runtime/base/files.h"
#include "runtime/functions/xml_check.h"
#include "runtime/io/staged_file.h"
#include "runtime/job/file_entry.h"
#include "runtime/xml/documents/documents.h"

namespace ktrc::rt {
namespace {

/// `check_xml_files`: each item is a file, or a folder and a mask. Settings: `subfolders`, and `adds_good` and
/// `adds_bad` to say which files join the result. Under "few_errors", fewer than `limit` files may be malformed.
class CheckXmlFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    forEachItem(2, [&](const Item &item) {
      const std::string root = pathOf(item[0]);
      for (const std::string &path : findFiles({.name = root, .subfolders = settings["subfolders"].flag()}))
        if (path == root || isWanted(fileUrl(path), item[1]))
          attempt([&] { check(path); });
    });
    conclude();
    if (settings["success_if"].text() == "few_errors")
      result().succeeded = malformed_ < toInteger(expanded("limit")).value_or(10);
    result().errors = result().succeeded ? 0 : errors;
    result().lines.written = done;
    result().lines.rejected = malformed_;
  }

private:
  void check(const std::string &path) {
    const bool isGood = fn::isWellFormedXml(Binary{readFile(path)});
    if (settings[isGood ? "adds_good" : "adds_bad"].flag())
      noteFile(path);
    ++(isGood ? done : malformed_);
    if (!isGood)
      throw Error(quote(path), " is not well-formed XML, or has a DOCTYPE");
  }

  int64_t malformed_ = 0;
};

/// `transform_xml_files`: each item is a document, a stylesheet and the output. Settings: those of xml::transformFile,
/// and `if_exists`, which is "unique_name" (with `unique_stamp`), "keep", "fail" or missing to overwrite.
class TransformXmlFiles : public FileEntry {
public:
  using FileEntry::FileEntry;

  void run() override {
    forEachItem(3, [&](const Item &item) {
      std::string target = targetOf(item[2]);
      const std::string choice = exists(target) ? settings["if_exists"].text() : "";
      if (choice == "fail")
        throw Error(quote(target), " exists already");
      if (choice == "unique_name")
        target = uniquelyStamped(target, settings["unique_stamp"]);
      if (choice != "keep") {
        const std::string real = followLinks(target);
        StagedFile file(real);
        file.writeAt(0, xml::transformFile(pathOf(item[0]), pathOf(item[1]), settings, site.variables()));
        file.renameTo(real);
        noteFile(target);
      }
      ++done;
    });
    result().lines.written = done;
    conclude();
  }
};

} // namespace
KTRC_OPERATOR(check_xml_files, CheckXmlFiles)
KTRC_OPERATOR(transform_xml_files, TransformXmlFiles)
} // namespace ktrc::rt
