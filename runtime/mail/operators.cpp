// The Mail entry and the Mail step. Both have the settings of a Draft, and `adds_date`, `only_comment` and `zips`.
#include "runtime/base/files.h"
#include "runtime/base/secrets.h"
#include "runtime/engine/log.h"
#include "runtime/job/file_entry.h"
#include "runtime/job/job.h"
#include "runtime/mail/draft.h"
#include "runtime/operators/row_action.h"

namespace ktrc::rt::mail {
namespace {

std::string archiveName(std::string name) { return name.empty() ? "attachments.zip" : std::move(name); }

/// `mail_result`: tells of the job so far. Settings: one for each Item, by its tag; `file_types`, those of the result
/// files to attach; and `zip_name`.
class MailResult final : public Entry {
public:
  using Entry::Entry;

  void run() override {
    Draft draft(settings, site, [&](Item item) {
      return item == Password ? resolveSecret(settings[itemTags[item]], site.variables(), "the mail password")
                              : expanded(itemTags[item]);
    });
    const bool reports = !settings["only_comment"].flag();
    if (reports) {
      draft.breakCommentLines();
      draft.addSection("Job",
                       {"JobName    : " + variable("Internal.Job.Name"),
                        "Directory  : " + variable("Internal.Job.Filename.Directory"), "JobEntry   : " + site.step()});
    }
    if (settings["adds_date"].flag())
      draft.addDate();
    if (reports) {
      draft.addSection("Previous results", outcome());
      draft.addContact();
      draft.addSection("Path to this job entry", path());
    }
    const std::vector<std::string> types = settings["file_types"].texts();
    std::vector<std::string> files;
    for (const auto &[path, file] : previous().files)
      if (std::ranges::contains(types, file.type))
        files.push_back(path);
    draft.attachFiles(std::move(files), settings["zips"].flag() ? archiveName(expanded("zip_name")) : "");
    draft.send();
    result().errors = 0;
  }

private:
  std::string variable(std::string_view name) const { return site.variables().get(name).value_or(""); }

  std::vector<std::string> outcome() const {
    const Result &last = previous();
    return {cat("Job entry Nr   : ", last.entryNumber),   cat("Errors         : ", last.errors),
            cat("Lines read     : ", last.lines.read),    cat("Lines written  : ", last.lines.written),
            cat("Lines input    : ", last.lines.input),   cat("Lines output   : ", last.lines.output),
            cat("Lines updated  : ", last.lines.updated), cat("Lines rejected : ", last.lines.rejected),
            cat("Exit status    : ", last.exitStatus),    cat("Result         : ", last.succeeded ? "true" : "false")};
  }

  std::vector<std::string> path() const {
    std::vector<std::string> lines;
    for (const auto &[entry, succeeded, time] : job().history())
      lines.push_back(cat(localTime("%Y/%m/%d %H:%M:%S", time), " ", entry, succeeded ? ": succeeded" : ": failed"));
    return lines;
  }
};

/// `mail_rows`: a RowAction without results of its own. Its arguments are the Items, and then those of `Attachment`.
/// Settings: `has_content`, `subfolders`, and `zip_above`, in megabytes.
class MailRows final : public RowAction {
public:
  using RowAction::RowAction;

private:
  /// With `has_content` the first two are a file's name and its bytes.
  enum Attachment : uint8_t { Source = std::size(itemTags), Mask, ZipName, Content = Mask };

  void act(const Value *arguments, Value *, TextBuilder &) override {
    const auto text = [&](size_t index) { return std::string(arguments[index].textOrEmpty()); };
    Draft draft(settings, site, [&](Item item) { return item == Password ? password(text(item)) : text(item); });
    if (settings["adds_date"].flag())
      draft.addDate();
    if (!settings["only_comment"].flag())
      draft.addContact();
    if (settings["has_content"].flag()) {
      draft.attachBytes(text(Source), text(Content));
    } else {
      FileList files;
      files.add({.name = text(Source), .mask = text(Mask), .subfolders = settings["subfolders"].flag()});
      if (files.paths().empty() && !text(Source).empty())
        site.warn(cat("the mail goes without an attachment, as no file is found at ", quote(text(Source))));
      draft.attachFiles(files.paths(), zips(files.paths()) ? archiveName(text(ZipName)) : "");
    }
    draft.send();
  }

  /// The field may name a variable.
  std::string password(const std::string &text) const {
    if (text.starts_with("${") && text.find('}') == text.size() - 1)
      return resolveSecret({{"secret", text.substr(2, text.size() - 3)}}, site.variables(), "the mail password");
    return site.variables().expand(text);
  }

  bool zips(const std::vector<std::string> &paths) const {
    const int64_t limit = toInteger(trimmed(site.variables().expand(settings["zip_above"].text()))).value_or(0);
    int64_t size = 0;
    for (const std::string &path : paths)
      size += sizeOf(path);
    return settings["zips"].flag() && (limit <= 0 || (size - 1) >> 20 >= limit);
  }
};

} // namespace
} // namespace ktrc::rt::mail

namespace ktrc::rt {
KTRC_OPERATOR(mail_result, mail::MailResult)
KTRC_OPERATOR(mail_rows, mail::MailRows)
} // namespace ktrc::rt
