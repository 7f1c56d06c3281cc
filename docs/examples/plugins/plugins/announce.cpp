#include <cstdio>
#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Lifecycle, "Announce", "Announce", "", "Logs the start and the end of a run") Announce {
  void start(const ktrc::Run &run) {
    std::fprintf(stderr, "%s starts for %s\n", run.name().c_str(), run.variable("TEAM").value_or("nobody").c_str());
  }
  void end(const ktrc::Run &run, int exitCode) {
    std::fprintf(stderr, "%s ends with code %d\n", run.name().c_str(), exitCode);
  }
};
