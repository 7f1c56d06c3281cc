#include "runtime/xml/stream/locator.h"

#include "runtime/text/unicode.h"

namespace ktrc::rt::xml {

void Locator::advanceTo(int64_t offset) {
  for (; offset_ < offset; ++offset_, unread_.remove_prefix(1)) {
    if (unread_.empty()) {
      buffer_.resize(std::min<int64_t>(file_->size() - offset_, 1 << 16));
      file_->read(offset_, buffer_);
      unread_ = buffer_;
    }
    const char byte = unread_.front();
    if (byte == '\r' || byte == '\n') {
      line_ += byte == '\r' || previous_ != '\r';
      column_ = 1;
    } else if (!isContinuationByte(byte) && (offset_ > 0 || isAsciiByte(byte))) {
      // Only a byte order mark can start a document with a byte beyond ASCII.
      column_ += static_cast<uint8_t>(byte) >= 0xF0 ? 2 : 1;
    }
    previous_ = byte;
  }
}

} // namespace ktrc::rt::xml
