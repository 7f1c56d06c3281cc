// String, StringBuilder, Character, Normalizer, URLEncoder and URLDecoder.
#include "frontend/java/method.h"
#include "frontend/steps/strings/text_steps.h"

namespace ktrc::frontend::java {
namespace {

// These take the second argument.
ExprPtr pattern(In in) {
  return ir::options(patternSettings(in.source.where, in.constant(1, "a regular expression"), 0, false));
}
std::string encoding(In in) { return in.values.size() > 1 ? in.constant(1, "an encoding") : "UTF-8"; }
ExprPtr charset(In in) { return ir::options({{"encoding", encoding(in)}}); }
void requireUtf8(In in) {
  if (const std::string name = encoding(in); !sameName(name, "UTF-8") && !sameName(name, "UTF8"))
    in.source.notSupported(rt::cat("a URL in the encoding ", name));
}

constexpr auto joined = [](In in) { return ir::concat({in[0], in.text(1)}); };
constexpr auto inserted = [](In in) {
  return ir::with(in[1], [&](const ExprPtr &at) { return call("builder_replace", {in[0], at, at, in.text(2)}); });
};

/// The receiver, if the locale has no rules of its own for case.
ExprPtr inPlainLocale(In in) {
  const std::string &locale = in.constant(1, "a locale");
  if (locale.starts_with("tr") || locale.starts_with("az") || locale.starts_with("lt"))
    in.source.notSupported(rt::cat("changing case in the locale ", locale));
  return in[0];
}

constexpr auto startsAt = [](In in) {
  return ir::with(in[2], [&](const ExprPtr &at) {
    return ir::logicalAnd(ir::logicalNot(call("is_less", {at})),
                          equals(in.source, Int, call("string_index_of", {in[0], in[1], at}), at));
  });
};

/// The text that a regular expression matches, if it can match only that.
std::optional<std::string> plainText(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const bool escaped = pattern[i] == '\\' && i + 1 < pattern.size();
    const char c = pattern[i += escaped];
    if (escaped ? SourceText::isNamePart(c) : std::string_view("\\.$|()[{^?*+").find(c) != std::string_view::npos)
      return std::nullopt;
    text += c;
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

} // namespace

std::vector<Method> stringMethods() {
  constexpr auto indexOf = [](In in) {
    return call("string_index_of", {in[0], in.values[1].kind == Char ? in.text(1) : in[1], integer(0)});
  };
  constexpr auto encoded = [](In in) { return call("encode_text", {in[0], charset(in)}); };
  constexpr auto decoded = [](In in) { return call("decode_text", {in[0], charset(in)}); };
  constexpr auto urlEncoded = [](In in) {
    requireUtf8(in);
    return call("form_encode", {in[0]});
  };
  constexpr auto urlDecoded = [](In in) {
    requireUtf8(in);
    return call("decode_text", {call("form_decode", {in[0]}), charset(in)});
  };
  return {
      {"length", {String}, Int, "text_length"},
      {"isEmpty", {String}, Boolean, [](In in) { return call("same_text", {in[0], ir::string("")}); }},
      {"trim", {String}, String, "string_trim"},
      {"toUpperCase", {String}, String, "upper_case"},
      {"toLowerCase", {String}, String, "lower_case"},
      {"toUpperCase", {String, Locale}, String, [](In in) { return call("upper_case", {inPlainLocale(in)}); }},
      {"toLowerCase", {String, Locale}, String, [](In in) { return call("lower_case", {inPlainLocale(in)}); }},
      {"charAt", {String, Int}, Char, "string_char_at"},
      {"substring", {String, Int, Int}, String, "string_substring"},
      {"substring",
       {String, Int},
       String,
       [](In in) {
         return ir::with(in[0], [&](const ExprPtr &text) {
           return call("string_substring", {text, in[1], call("text_length", {text})});
         });
       }},
      {"concat", {String, String}, String, [](In in) { return ir::concat(in.arguments); }},
      {"contains", {String, String}, Boolean, "contains"},
      {"startsWith", {String, String}, Boolean, "starts_with"},
      {"startsWith", {String, String, Int}, Boolean, startsAt},
      {"endsWith", {String, String}, Boolean, "ends_with"},
      {"indexOf", {String, String}, Int, indexOf},
      {"indexOf", {String, Char}, Int, indexOf},
      {"indexOf", {String, String, Int}, Int, "string_index_of"},
      {"indexOf", {String, Char, Int}, Int, [](In in) { return call("string_index_of", {in[0], in.text(1), in[2]}); }},
      {"lastIndexOf", {String, String}, Int, "string_last_index_of"},
      {"lastIndexOf", {String, Char}, Int, [](In in) { return call("string_last_index_of", {in[0], in.text(1)}); }},
      {"replace", {String, String, String}, String, "string_replace"},
      {"replace",
       {String, Char, Char},
       String,
       [](In in) { return call("string_replace", {in[0], in.text(1), in.text(2)}); }},
      {"replaceAll",
       {String, String, String},
       String,
       [](In in) {
         return in[1]->isConstant() ? call("regex_replace_groups", {in[0], in[2], pattern(in)})
                                    : call("string_replace_matches", {in[0], in[1], in[2], ir::boolean(false)});
       }},
      {"replaceFirst",
       {String, String, String},
       String,
       [](In in) { return call("string_replace_matches", {in[0], in[1], in[2], ir::boolean(true)}); }},
      {"matches",
       {String, String},
       Boolean,
       [](In in) {
         return in[1]->isConstant() ? call("regex_matches", {in[0], pattern(in)})
                                    : call("regex_matches_dynamic", in.arguments);
       }},
      {"split",
       {String, String},
       Strings,
       [](In in) {
         const std::optional<std::string> delimiter = in[1]->isConstant() ? plainText(in[1]->text) : std::nullopt;
         return delimiter ? call("string_split", {in[0], ir::string(*delimiter)})
                          : call("string_split_at_matches", {in[0], in[1], integer(0)});
       }},
      {"split", {String, String, Int}, Strings, "string_split_at_matches"},
      {"equalsIgnoreCase",
       {String, Object},
       Boolean,
       [](In in) {
         return ir::coalesce(call("is_equal", {call("compare_ignoring_case", in.arguments)}), ir::boolean(false));
       }},
      {"compareTo", {String, String}, Int, compared},
      {"compareToIgnoreCase",
       {String, String},
       Int,
       [](In in) { return call("string_compare", {call("folded_case", {in[0]}), call("folded_case", {in[1]})}); }},
      {"hashCode", {String}, Int, "string_hash"},
      {"String.new", {String}, String, itself},
      {"String.valueOf", {Object}, String, firstAsText},
      {"Normalizer.normalize", {String, NormalizerForm}, String, "string_normalize"},
      {"getBytes", {String}, Bytes, encoded},
      {"getBytes", {String, String}, Bytes, encoded},
      {"String.new", {Bytes}, String, decoded},
      {"String.new", {Bytes, String}, String, decoded},
      {"URLEncoder.encode", {String}, String, urlEncoded},
      {"URLEncoder.encode", {String, String}, String, urlEncoded},
      {"URLDecoder.decode", {String}, String, urlDecoded},
      {"URLDecoder.decode", {String, String}, String, urlDecoded},
  };
}

/// Besides these, a StringBuilder has some of String's.
std::vector<Method> builderMethods() {
  constexpr Kind Builder = StringBuilder;
  return {
      {"StringBuilder.new", {}, Builder, [](In) { return ir::string(""); }},
      {"StringBuilder.new", {Int}, Builder, [](In) { return ir::string(""); }},
      {"StringBuilder.new", {String}, Builder, itself},
      {"append", {Builder, Object}, Builder, joined},
      {"insert", {Builder, Int, Object}, Builder, inserted},
      {"deleteCharAt", {Builder, Int}, Builder, "builder_delete_at"},
      {"delete",
       {Builder, Int, Int},
       Builder,
       [](In in) { return call("builder_replace", {in[0], in[1], in[2], ir::string("")}); }},
      {"replace", {Builder, Int, Int, String}, Builder, "builder_replace"},
      {"reverse", {Builder}, Builder, "builder_reverse"},
  };
}

std::vector<Method> characterMethods() {
  return {
      {"Character.valueOf", {Char}, Char, itself, true},
      {"Character.toString", {Char}, String, firstAsText},
      {"Character.isDigit", {Int}, Boolean, "character_is_digit"},
      {"Character.isLetter", {Int}, Boolean, "character_is_letter"},
      {"Character.isWhitespace", {Int}, Boolean, "character_is_whitespace"},
      {"Character.isLetterOrDigit",
       {Int},
       Boolean,
       [](In in) { return ir::logicalOr(call("character_is_letter", {in[0]}), call("character_is_digit", {in[0]})); }},
      {"Character.toUpperCase", {Char}, Char, "character_to_upper"},
      {"Character.toLowerCase", {Char}, Char, "character_to_lower"},
  };
}

} // namespace ktrc::frontend::java
