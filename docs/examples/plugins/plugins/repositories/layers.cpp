#include <filesystem>
#include <ktrc/plugin.h>

struct KTRC_PLUGIN(Repository, "Layers", "Layers", "", "Takes a file from the first folder that has it") Layers {
  std::vector<std::string> folders;

  std::string find(std::string_view folder, std::string_view name, std::string_view extension) const {
    for (std::string path : folders)
      if (std::filesystem::exists(path.append(folder).append("/").append(name).append(extension)))
        return path;
    return "";
  }
};
