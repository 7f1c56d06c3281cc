// `files_from_result`: a row for each file of the previous result, with its type, name, URL, origins, comment and time.
#include "runtime/base/files.h"
#include "runtime/engine/operator.h"
#include "runtime/job/invocation.h"
#include "runtime/job/result_files.h"

#include <algorithm>

namespace ktrc::rt {
namespace {

class FilesFromResult : public SingleBlockOperator {
public:
  explicit FilesFromResult(const OperatorSetup &setup) : previous_(*setup.site.context().invocation.previous) {}

  void produce(const Task &task) override {
    const auto text = [&](std::string_view bytes) { return bytes.empty() ? Value() : Value(task.text().copy(bytes)); };
    for (const auto &[path, file] : previous_.files) {
      const auto *type = std::ranges::find(resultFileTypes, file.type, &ResultFileType::code);
      task.output().push({text(type->label), text(baseName(path)),
                          text(path.starts_with('/') ? "file://" + path : path), text(file.parentOrigin),
                          text(file.origin), text(file.comment), file.time});
      task.flushIfFull();
    }
  }

private:
  const Result &previous_;
};

} // namespace
KTRC_OPERATOR(files_from_result, FilesFromResult)
} // namespace ktrc::rt
