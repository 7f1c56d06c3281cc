#include "runtime/functions/xml_check.h"

#include "runtime/xml/parser/input.h"
#include "runtime/xml/parser/parser_loop.h"

namespace ktrc::rt::fn {

bool isWellFormedXml(Binary bytes) {
  // A parser is too large to make for each row.
  thread_local xml::Parser parser;
  parser.release();
  xml::Handler ignoreAll;
  try {
    parser.startDocument();
    feedChecked(parser, xml::DocumentDecoder().decode(xml::copyPadded(parser.arena(), bytes.bytes), parser.arena()));
    parser.run(ignoreAll);
    return !parser.dtd();
  } catch (const Error &) {
    return false;
  }
}

} // namespace ktrc::rt::fn
