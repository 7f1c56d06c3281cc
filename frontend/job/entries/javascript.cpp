// The JavaScript entry.
#include "frontend/job/entry.h"
#include "frontend/script/locales.h"
#include "frontend/values/locale.h"

namespace ktrc::frontend {

static void lowerJavaScript(Step &entry) {
  const survey::Script script(entry["script"]);
  survey::Names defined;
  script.addDefinitions(defined);
  script.check(defined, true, true);
  markEntry(entry, "keeps_errors");
  perform(entry, "evaluate_script",
          {{"script", script.program()},
           {"reads_rows",
            script.uses("rows") || script.uses("eval") || script.mentions("getRows") || script.mentions("setRows")},
           {"locale", Locale::ofRun(entry).name()},
           {"locales", localesOf(entry, {script})}});
}

KTRC_ENTRY("EVAL", lowerJavaScript);

} // namespace ktrc::frontend
