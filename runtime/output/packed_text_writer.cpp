// `write_packed_text`: `write_text` with the compressors linked in.
#include "runtime/output/text_writer.h"

namespace ktrc::rt {
namespace {

struct PackedTextWriter : TextWriter {
  explicit PackedTextWriter(const OperatorSetup &setup) : TextWriter(setup, makePacker) {}
};

} // namespace
KTRC_OPERATOR(write_packed_text, PackedTextWriter)
} // namespace ktrc::rt
