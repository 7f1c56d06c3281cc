#include "runtime/records/record_file.h"

#include "runtime/base/files.h"
#include "runtime/io/archive_url.h"
#include "runtime/job/result_files.h"

namespace ktrc::rt {

bool RecordFile::append(std::string &bytes, size_t count) {
  const size_t before = bytes.size();
  bytes.resize(before + count);
  bytes.resize(before + input_.read(bytes.data() + before, count));
  return bytes.size() == before + count;
}

RecordReader::RecordReader(const OperatorSetup &setup)
    : settings_(setup.settings), site_(setup.site), blocks_(setup.site) {
  if (setup.inputs.empty())
    names_.push_back(setup.site.variables().expandFully(setup.settings["file"].text(), "the file name"));
}

void RecordReader::consume(const Task &task, size_t, const Batch &names) {
  task.awaitTurn();
  for (size_t row = 0; row < names.size(); ++row)
    if (names_.emplace_back(names[row][0].textOrEmpty()).empty())
      throw Error("the field holds no file name");
}

bool RecordReader::claim(const Task &task) {
  Block &block = blocks_[task];
  for (block.bytes.clear(); block.bytes.empty(); file_ = block.bytes.empty() ? nullptr : file_) {
    if (!file_) {
      if (opened_ == names_.size())
        return false;
      const std::string &name = names_[opened_++];
      file_ = open(ArchiveUrl::parse(name) ? name : absolutePath(localPath(name)));
      if (const std::string layout = file_->layout(), compiled = settings_["layout"].text(); layout != compiled)
        throw Error(file_->name(), " has the fields ", layout, ", but the step was compiled for ", compiled);
      offerResultFile(settings_, site_, name);
    }
    file_->readBlock(block.bytes);
  }
  block.file = file_;
  return true;
}

void RecordReader::produce(const Task &task) { blocks_[task].file->decode(blocks_[task].bytes, task); }

} // namespace ktrc::rt
