#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Database, "DEPOT", "Depot", "", "The SQLite file of one depot") Depot {
  std::string database, folder = ".";

  std::string url() const { return "jdbc:sqlite:" + folder + "/depot-" + database + ".db"; }
};
