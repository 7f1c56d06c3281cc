#include "runtime/output/buffered_file.h"

namespace ktrc::rt {

void BufferedFile::write(std::string_view bytes) {
  buffer_.append(bytes);
  if (buffer_.size() >= 4 * largeWrite)
    drain();
}

void BufferedFile::writeHeader(std::string_view bytes) {
  write(bytes);
  if (!packer_) {
    drain();
    file_.endHeader();
  }
}

void BufferedFile::writeInTurn(const Task &task, std::string_view bytes) {
  drain();
  file_.writeInTurn(task, bytes);
}

void BufferedFile::writeInTurn(const Task &task, const PackedPiece &piece) {
  drain();
  count(piece);
  file_.writeInTurn(task, piece.bytes);
}

void BufferedFile::count(const PackedPiece &piece) {
  if (file_.size() == 0)
    file_.write(packer_->head());
  packer_->count(piece);
}

void BufferedFile::drain(bool isLast) {
  if (!packer_) {
    file_.write(buffer_);
  } else if (!buffer_.empty() || isLast) {
    const PackedPiece piece = packer_->pack(buffer_, isLast);
    count(piece);
    file_.write(piece.bytes);
  }
  buffer_.clear();
}

void BufferedFile::flush() {
  drain();
  buffer_.shrink_to_fit();
}

void BufferedFile::finish() {
  if (std::exchange(finished_, true))
    return;
  drain(true);
  buffer_.shrink_to_fit();
  if (packer_)
    file_.write(packer_->tail());
}

} // namespace ktrc::rt
