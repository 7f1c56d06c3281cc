// A document in any encoding. Its tree is written out.
#include "runtime/simd/target.h"
#include "runtime/xml/tree/tree.h"
#include "test/fuzz/fuzz.h"

using namespace ktrc::rt;

void ktrc::fuzz(std::string_view input) {
  const std::vector<simd::Target> targets = simd::supportedTargets();
  simd::forceTarget(targets[input.size() % targets.size()]);
  xml::Parser parser;
  const xml::Tree::Options options{.ignoresComments = false};
  xml::Tree tree(parser, options, {});
  parser.startDocument();
  const Text document = xml::DocumentDecoder().decode(xml::copyPadded(parser.arena(), input), parser.arena());
  xml::feedChecked(parser, document);
  tree.run();
  std::string markup;
  xml::appendMarkup(markup, *xmlDocGetRootElement(&tree.document()));
}
