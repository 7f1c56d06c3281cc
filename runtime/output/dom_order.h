// How Java's serializer of DOM trees begins a document and orders attributes.
#pragma once

#include "runtime/base/strings.h"
#include "runtime/text/unicode.h"

namespace ktrc::rt {

inline std::string domDeclaration(Text encoding, bool isStandalone) {
  return cat("<?xml version=\"1.0\" encoding=\"", encoding, isStandalone ? "\"?>" : "\" standalone=\"no\"?>");
}

/// By name, with the declarations of namespaces first.
struct DomAttributeOrder {
  bool operator()(Text a, Text b) const {
    const bool aDeclares = a.starts_with("xmlns"), bDeclares = b.starts_with("xmlns");
    return aDeclares != bDeclares ? aDeclares : compareUtf16(a, b) < 0;
  }
};

} // namespace ktrc::rt
