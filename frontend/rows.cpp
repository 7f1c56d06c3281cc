#include "frontend/rows.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace ktrc::frontend {

static UChar32 takeFolded(std::string_view &text) {
  UChar32 letter = 0;
  size_t length = 0;
  U8_NEXT(text.data(), length, text.size(), letter);
  text.remove_prefix(length);
  return u_foldCase(letter, U_FOLD_CASE_DEFAULT);
}

bool sameName(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty())
    if (takeFolded(a) != takeFolded(b))
      return false;
  return a.empty() && b.empty();
}

std::optional<size_t> Rows::indexOf(std::string_view name) const {
  for (size_t i = 0; i < columns.size(); ++i)
    if (sameName(columns[i].name, name))
      return i;
  return std::nullopt;
}

const Column *Rows::find(std::string_view name) const {
  const std::optional<size_t> index = indexOf(name);
  return index ? &columns[*index] : nullptr;
}

size_t Rows::require(std::string_view name, Xml where) const {
  if (const std::optional<size_t> index = indexOf(name))
    return *index;
  where.fail(rt::cat("there is no field ", rt::quote(name), " in the incoming rows", ir::suggestion(name, names())));
}

void Rows::append(Column column) {
  const std::string wanted = column.name;
  for (int suffix = 1; indexOf(column.name); ++suffix)
    column.name = rt::cat(wanted, "_", suffix);
  columns.push_back(std::move(column));
}

std::vector<std::string> Rows::names() const {
  std::vector<std::string> result;
  for (const Column &column : columns)
    result.push_back(column.name);
  return result;
}

std::vector<ExprPtr> Rows::storedValues() const {
  std::vector<ExprPtr> result;
  for (const Column &column : columns)
    result.push_back(column.stored);
  return result;
}

std::string Rows::layout() const {
  std::vector<std::string> parts;
  for (const Column &column : columns)
    parts.push_back(rt::cat(column.name, " ", typeName(column.type)));
  return rt::cat("(", rt::join(parts, ", "), ")");
}

} // namespace ktrc::frontend
