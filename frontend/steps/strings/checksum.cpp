#include "frontend/files/encoding.h"
#include "frontend/steps/output/field_text.h"
#include "frontend/steps/strings/text_steps.h"
#include "runtime/io/charset.h"

namespace ktrc::frontend {
namespace {

/// How a value becomes bytes: by its format, or by Java's toString, which under `Bytes` refuses null.
enum class Method : uint8_t { Bytes, PentahoStrings, NativeStrings };

Method readMethod(const Step &step) {
  std::string name = step["evaluationMethod"].text();
  if (name.empty())
    name = step.bindVariable("KETTLE_DEFAULT_CHECKSUM_EVALUATION_METHOD").value_or("");
  name = rt::asciiLower(name);
  return name == "pentaho_strings"  ? Method::PentahoStrings
         : name == "native_strings" ? Method::NativeStrings
                                    : Method::Bytes;
}

ExprPtr bytesOf(const Step &step, const Column &column, Method method) {
  if (column.type == Type::Binary && method != Method::PentahoStrings)
    return valueOf(step, column);
  const bool byFormat = method == Method::PentahoStrings || column.type == Type::String;
  const ExprPtr text = byFormat ? valueAs(step, column, Type::String) : javaText(step, valueOf(step, column));
  if (method != Method::Bytes)
    return ir::coalesce(text, ir::string("null"));
  const std::string message = rt::cat("the field ", rt::quote(column.name),
                                      " is null, and only the evaluation methods that use strings accept a null");
  return ir::coalesce(text, failUnlessNull(ir::boolean(true), Type::String, message));
}

ExprPtr message(const Step &step, const Rows &rows) {
  std::vector<Column> columns;
  for (Xml field : step["fields"].all("field"))
    columns.push_back(rows[field["name"]]);
  const Method method = readMethod(step);
  std::vector<ExprPtr> pieces;
  for (const Column &column : columns.empty() ? rows.columns : columns) {
    if (const std::string &separator = step["fieldSeparatorString"].text(); !pieces.empty() && !separator.empty())
      pieces.push_back(ir::string(separator));
    pieces.push_back(bytesOf(step, column, method));
  }
  return ir::concat(std::move(pieces), Type::Binary);
}

std::string_view digestFunction(Xml algorithm) {
  constexpr std::pair<std::string_view, std::string_view> functions[] = {{"CRC32", "digest_crc32"},
                                                                         {"ADLER32", "digest_adler32"},
                                                                         {"MD5", "digest_md5"},
                                                                         {"SHA-1", "digest_sha1"},
                                                                         {"SHA-256", "digest_sha256"}};
  for (const auto &[name, function] : functions)
    if (algorithm.text() == name)
      return function;
  algorithm.fail(
      rt::cat("the checksum type ", rt::quote(algorithm.text()), " is none of CRC32, ADLER32, MD5, SHA-1 and SHA-256"));
}

ExprPtr presented(const Step &step, const ExprPtr &digest) {
  const bool isCompatible = step["compatibilityMode"].flag(true) || step["compatibilityMode"].is("true");
  if (isCompatible && step["checksumtype"].is("SHA-256"))
    step["compatibilityMode"].fail("SHA-256 cannot be used in compatibility mode");
  if (digest->type == Type::Integer || step["resultType"].is("binary"))
    return digest;
  if (!step["resultType"].is("hexadecimal"))
    return ir::call("bytes_in_decimal", {digest});
  return isCompatible ? ir::call("byte_to_hex", {ir::call("decode_replacing_faults", {digest})})
                      : ir::call("bytes_in_hex", {digest});
}

void lowerCheckSum(Step &step) {
  RowEdits edits(step, step.input());
  const std::string name = step.bind(step["resultfieldName"].text());
  if (name.empty())
    step["resultfieldName"].fail("the result field has no name");
  if (const std::string encoding = defaultEncoding(step); !rt::Charset(encoding).isUtf8())
    step.notSupported(step["checksumtype"], rt::cat("a checksum under the default encoding ", encoding));

  const ExprPtr sum = presented(step, ir::call(digestFunction(step["checksumtype"]), {message(step, edits.input())}));
  edits.append({name, sum->type, defaultFormat(step, sum->type)}, sum);
  edits.finish("CheckSum001", ir::string(name));
}

} // namespace

KTRC_STEP("CheckSum", lowerCheckSum, Stateless);

} // namespace ktrc::frontend
