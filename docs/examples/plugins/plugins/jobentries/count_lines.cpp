#include <fstream>
#include <ktrc/plugin.h>

struct KTRC_PLUGIN(JobEntry, "COUNT_LINES", "Count lines", "Conditions", "Succeeds if a file is long enough") Count {
  std::string filename;
  int64_t least = 1;

  bool run(ktrc::Job &job) {
    std::ifstream file(filename);
    if (!file)
      throw std::runtime_error("cannot read " + filename);
    int64_t lines = 0;
    for (std::string line; std::getline(file, line);)
      ++lines;
    job.setVariable("LINES", std::to_string(lines));
    return lines >= least;
  }
};
