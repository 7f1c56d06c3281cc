// Functions of a text, and of the file that a text names.
#include "frontend/files/encoding.h"
#include "frontend/steps/calculator/calculation.h"
#include "frontend/steps/output/field_text.h"

namespace ktrc::frontend::calculator {
namespace {

using ir::call;
using Line = const Calculation &;

/// Most functions ignore an operand's format.
ExprPtr textOfA(Line line) { return javaText(line.step, line.a().stored); }

auto ofText(std::string_view function) {
  return [=](Line line) { return call(function, {textOfA(line)}); };
}

auto ofTextUnlessEmpty(std::string_view function) {
  return [=](Line line) { return call(function, {call("null_if_empty", {textOfA(line)})}); };
}

auto ofTwoTexts(std::string_view function) {
  return [=](Line line) { return call(function, {textOfA(line), javaText(line.step, line.b().stored)}); };
}

auto without(std::string_view characters) {
  return [=](Line line) { return call("remove_characters", {textOfA(line), ir::string(characters)}); };
}

auto ofFormattedText(std::string_view function) {
  return [=](Line line) {
    return ir::ifElse(isNullValue(line.step, line.a()), ir::null(Type::String),
                      call(function, {line.as(Type::String, line.a())}));
  };
}

ExprPtr required(Line line) { return ir::boolean(line.step["failIfNoFile"].flag()); }
ExprPtr ofFile(Line line, std::string_view function) { return call(function, {textOfA(line), required(line)}); }

auto fileChecksum(std::string_view function) {
  return [=](Line line) { return ir::coalesce(ofFile(line, function), ir::integer(0)); };
}

auto fileDigest(std::string_view function) {
  return [=](Line line) { return call("bytes_in_hex", {ofFile(line, function)}); };
}

ExprPtr fileEncoding(Line line) {
  return call("file_encoding", {textOfA(line), required(line), ir::string(defaultEncoding(line.step))});
}

ExprPtr orFalse(ExprPtr condition) { return ir::coalesce(std::move(condition), ir::boolean(false)); }

ExprPtr isXml(Line line) {
  const bool hasBytes = line.a().type == Type::String || line.a().type == Type::Binary;
  return hasBytes ? orFalse(call("is_well_formed_xml", {line.as(Type::Binary, line.a())})) : ir::boolean(false);
}

} // namespace

std::vector<Function> textFunctions() {
  constexpr Type text = Type::String, integer = Type::Integer;
  return {
      {"UPPER_CASE", text, ofText("upper_case")},
      {"LOWER_CASE", text, ofText("lower_case")},
      {"INIT_CAP", text, ofText("init_cap")},
      {"STRING_LEN", integer,
       [](Line line) { return ir::coalesce(call("text_length", {textOfA(line)}), ir::integer(0)); }},
      {"GET_ONLY_DIGITS", text, ofTextUnlessEmpty("keep_digits")},
      {"REMOVE_DIGITS", text, ofTextUnlessEmpty("remove_digits")},
      {"REMOVE_CR", text, without("\r")},
      {"REMOVE_LF", text, without("\n")},
      {"REMOVE_CRLF", text, without("\r\n")},
      {"REMOVE_TAB", text, without("\t")},
      {"SUBSTITUTE_VARIABLE", text,
       [](Line line) { return call("substitute_variables", {textOfA(line), ir::options({})}); }},

      {"MASK_XML", text, ofText("escape_xml")},
      {"UNESCAPE_XML", text, ofText("unescape_xml")},
      {"ESCAPE_HTML", text, ofText("escape_html")},
      {"UNESCAPE_HTML", text, ofText("unescape_html")},
      {"ESCAPE_SQL", text, ofText("escape_sql")},
      {"USE_CDATA", text, ofText("wrap_in_cdata")},
      {"CHECK_XML_WELL_FORMED", Type::Boolean, isXml},
      {"BYTE_TO_HEX_ENCODE", text, [](Line line) { return call("byte_to_hex", {line.as(text, line.a())}); }},
      {"HEX_TO_BYTE_DECODE", text, ofFormattedText("hex_to_byte")},
      {"CHAR_TO_HEX_ENCODE", text, ofFormattedText("char_to_hex")},
      {"HEX_TO_CHAR_DECODE", text, ofFormattedText("hex_to_char")},

      {"LEVENSHTEIN_DISTANCE", integer, ofTwoTexts("levenshtein_distance")},
      {"DAMERAU_LEVENSHTEIN", integer, ofTwoTexts("damerau_distance")},
      {"NEEDLEMAN_WUNSH", integer, ofTwoTexts("needleman_wunsch_score")},
      {"JARO", Type::Number, ofTwoTexts("jaro_similarity")},
      {"JARO_WINKLER", Type::Number, ofTwoTexts("jaro_winkler_similarity")},
      {"SOUNDEX", text, ofText("soundex")},
      {"REFINED_SOUNDEX", text, ofText("refined_soundex")},
      {"METAPHONE", text, ofText("metaphone")},
      {"DOUBLE_METAPHONE", text, ofText("double_metaphone")},

      {"CRC32", integer, fileChecksum("file_crc32")},
      {"ADLER32", integer, fileChecksum("file_adler32")},
      {"MD5", text, fileDigest("file_md5")},
      {"SHA1", text, fileDigest("file_sha1")},
      {"LOAD_FILE_CONTENT_BINARY", Type::Binary, [](Line line) { return ofFile(line, "file_content"); }},
      {"CHECK_XML_FILE_WELL_FORMED", Type::Boolean,
       [](Line line) { return orFalse(ofFile(line, "file_is_well_formed_xml")); }},
      {"GET_FILE_ENCODING", text, fileEncoding},
  };
}

} // namespace ktrc::frontend::calculator
