#include "frontend/files/encoding.h"

#include "runtime/io/charset.h"

namespace ktrc::frontend {

std::string defaultEncoding(const Step &step) {
  const std::string name = step.bindVariable("file.encoding").value_or("");
  return name.empty() ? "UTF-8" : name;
}

std::string readEncoding(const Step &step, Xml name) {
  const std::string given(rt::trimmed(step.bind(name.text())));
  try {
    return rt::Charset(given.empty() ? defaultEncoding(step) : given).name();
  } catch (const rt::Error &error) {
    name.fail(error.what());
  }
}

} // namespace ktrc::frontend
