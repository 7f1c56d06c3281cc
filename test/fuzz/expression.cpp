// "Formula" or "Janino" on the first line, then a formula or a Java expression.
#include "test/fuzz/lowering.h"

void ktrc::fuzz(std::string_view input) {
  const char *language = takeLine(input) == "Janino" ? "Janino" : "Formula";
  lowerStep(rt::cat("<type>", language, "</type><formula><field_name>r</field_name><value_type>String</value_type>",
                    "<formula_string>"),
            input, "</formula_string></formula>");
}
