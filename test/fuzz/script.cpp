// A script of Modified JavaScript. It is parsed, and compiled if it can be, but never run.
#include "test/fuzz/lowering.h"

void ktrc::fuzz(std::string_view input) {
  lowerStep("<type>ScriptValueMod</type><compatible>N</compatible><jsScripts><jsScript>"
            "<jsScript_type>0</jsScript_type><jsScript_script>",
            input,
            "</jsScript_script></jsScript></jsScripts>"
            "<fields><field><name>r</name><type>String</type></field></fields>");
}
