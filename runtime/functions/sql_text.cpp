#include "runtime/functions/sql_text.h"

#include <algorithm>

namespace ktrc::rt {

void fn::sqlLiteral(TextBuilder &out, Text text, const SqlDialect &dialect) {
  if (std::ranges::any_of(text, [](char byte) { return byte == '\'' || byte == '\\' || byte == '\0'; }))
    return out.append(dialect.literal(text));
  out.append('\'');
  out.append(text);
  out.append('\'');
}

} // namespace ktrc::rt
