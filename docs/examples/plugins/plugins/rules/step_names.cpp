#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Rule, "StepNames", "Step names", "", "A step's name must say what it does") StepNames {
  int64_t min_length = 3;

  void check(const ktrc::Element &file, ktrc::Findings &findings) const {
    for (const ktrc::Element &step : file.all("step"))
      if (std::ssize(step["name"].text) < min_length)
        findings.error(step["name"], "the name '" + step["name"].text + "' is too short");
  }
};
