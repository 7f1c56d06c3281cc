// `write_cube`: a sink of its arguments. Settings: `file`; `header`, its bytes as a list; and `opens_at_start`.
#include "runtime/output/buffered_file.h"
#include "runtime/records/cube_file.h"

namespace ktrc::rt {
namespace {

class WriteCube final : public FileWriter {
public:
  explicit WriteCube(const OperatorSetup &setup)
      : FileWriter(setup), header_(setup.settings["header"]), packer_(makeQuickPacker("gzip", "")) {
    if (setup.settings["opens_at_start"].flag())
      file();
  }

  void consume(const Task &task, size_t, const Batch &rows) override {
    const Layout &layout = rows.layout();
    TextBuilder &bytes = task.text();
    bytes.begin();
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t field = 0; field < layout.visible; ++field)
        writeCubeValue(bytes, layout.types[field], rows[row][field]);
      if (layout.visible == 0)
        bytes.append('\1');
    }
    const bool isLarge = bytes.size() >= BufferedFile::largeWrite;
    const PackedPiece piece = isLarge ? packer_->pack(bytes.current(), false) : PackedPiece();
    task.awaitTurn();
    isLarge ? file().writeInTurn(task, piece) : file().write(bytes.current());
  }

private:
  BufferedFile &file() {
    if (!file_) {
      std::string header;
      for (const Settings &byte : header_.items())
        header += static_cast<char>(byte.integer());
      file_.emplace(open(fileName().path()), makeQuickPacker("gzip", "")).write(header);
    }
    return *file_;
  }

  void finishFiles() override {
    if (file_)
      file_->finish();
  }

  const Settings &header_;
  std::unique_ptr<const Packer> packer_;
  std::optional<BufferedFile> file_;
};

} // namespace
KTRC_OPERATOR(write_cube, WriteCube)
} // namespace ktrc::rt
