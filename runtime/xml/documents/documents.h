// What the operators that validate and transform whole documents share.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/xml/tree/tree.h"

namespace ktrc::rt::xml {

using Document = Owned<xmlDoc, xmlFreeDoc>;

/// These go through our own parser, with its limits, so nothing outside the document is read. An Error names the line.
Document parseText(Text text, bool allowsDoctype = true);
Document parseFile(Text name, bool allowsDoctype = true);

/// The bytes that a stylesheet makes of a file. The settings are those of `transform_xslt`, with the parameters'
/// `values`.
std::string transformFile(Text document, Text stylesheet, const Settings &settings, const Variables &variables);

void prepareLibxml();

/// Gives each row two Strings: what `process` returns, or else the message of the Error that it throws. It carries its
/// input.
class DocumentProcessor : public Operator {
public:
  DocumentProcessor() { prepareLibxml(); }
  void consume(const Task &task, size_t input, const Batch &rows) final;

protected:
  virtual std::optional<std::string> process(const Task &task, const Value *arguments) = 0;
};

/// What libxml2 and libxslt have reported on this thread while it processes the current row.
std::string &libraryMessages();
void beginLibraryMessages();
/// A handler for those libraries.
[[gnu::format(printf, 2, 3)]] void noteLibraryMessage(void *, const char *format, ...);

/// Keeps what is compiled from the latest few texts.
template <class T>
class CompiledCache {
public:
  template <class Compile>
  T &get(Text key, Compile compile) {
    if (const auto known = entries_.find(key); known != entries_.end())
      return known->second;
    if (constexpr size_t most = 64; entries_.size() == most)
      entries_.clear();
    return entries_.emplace(key, compile()).first->second;
  }

private:
  std::map<std::string, T, std::less<>> entries_;
};

} // namespace ktrc::rt::xml
