#include "runtime/functions/file_facts.h"

namespace ktrc::rt::fn {

Text describedName(Binary file) {
  const Text path = describedPath(file);
  return path.substr(path.rfind('/') + 1);
}

Text describedFolder(Binary file) {
  const Text path = describedPath(file);
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

Text describedExtension(Binary file) {
  const Text name = describedName(file);
  const size_t dot = name.rfind('.');
  return name.substr(dot == Text::npos || dot == 0 ? name.size() : dot + 1);
}

bool describedHidden(Binary file) { return describedName(file).starts_with('.'); }

} // namespace ktrc::rt::fn
