#include "runtime/xml/documents/documents.h"

#include "runtime/simd/utf8.h"

#include <libxml/parser.h>

#include <algorithm>
#include <cstdarg>

namespace ktrc::rt::xml {

static Document parse(std::string_view bytes, bool isText, bool allowsDoctype) {
  // A parser is too large to make for each row.
  thread_local Parser parser;
  parser.release();
  parser.startDocument();
  Text text = copyPadded(parser.arena(), bytes);
  try {
    text = isText ? text : DocumentDecoder().decode(text, parser.arena());
    feedChecked(parser, text);
    const Tree::Options options{};
    Tree tree(parser, options, {});
    tree.run();
    if (parser.dtd() && !allowsDoctype)
      throw Error("a DOCTYPE is not allowed");
    return Document(allocated(xmlCopyDoc(&tree.document(), true)));
  } catch (const Malformed &error) {
    throw Error("line ", std::ranges::count(text.substr(0, error.offset), '\n') + 1, ": ", error.what());
  }
}

Document parseText(Text text, bool allowsDoctype) { return parse(text, true, allowsDoctype); }

Document parseFile(Text name, bool allowsDoctype) {
  const std::string bytes = InputFile(name).readAll();
  try {
    return parse(bytes, false, allowsDoctype);
  } catch (const Error &error) {
    throw Error(name, ": ", error.what());
  }
}

std::string &libraryMessages() {
  thread_local std::string messages;
  return messages;
}

void noteLibraryMessage(void *, const char *format, ...) {
  char message[1000];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (std::string &messages = libraryMessages(); messages.size() < sizeof message)
    for (const char byte : Text(message, simd::validUtf8Size(message)))
      messages += byte == '\n' ? ' ' : byte;
}

void beginLibraryMessages() {
  xmlSetGenericErrorFunc(nullptr, noteLibraryMessage);
  libraryMessages().clear();
}

void prepareLibxml() {
  xmlInitParser();
  xmlSetExternalEntityLoader(xmlNoNetExternalEntityLoader);
}

void DocumentProcessor::consume(const Task &task, size_t, const Batch &rows) {
  for (size_t row = 0; row < rows.size(); ++row) {
    Value result, problem;
    beginLibraryMessages();
    try {
      if (const std::optional<std::string> text = process(task, rows[row]))
        result = task.text().copy(*text);
    } catch (const Error &error) {
      problem = task.text().copy(trimmed(error.what()));
    }
    task.output().push({result, problem, rows.carried(row)});
  }
}

} // namespace ktrc::rt::xml
