#include "runtime/engine/batch.h"

namespace ktrc::rt {

void Batch::grow() {
  capacity_ = capacity_ ? 2 * capacity_ : 16;
  storage_.resize(capacity_ * stride + 1);
  values = storage_.data();
}

void Batch::clear() {
  count = 0;
  values = storage_.data();
  stride = layout_->types.size();
  rendered.clear();
}

} // namespace ktrc::rt
