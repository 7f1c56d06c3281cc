#include "runtime/base/variables.h"

#include "runtime/base/files.h"
#include "runtime/base/missing_input.h"
#include "runtime/base/properties.h"

#include <charconv>
#include <cstdlib>
#include <utility>

namespace ktrc::rt {

static std::string environment(const char *name, const std::string &fallback) {
  const char *value = std::getenv(name);
  return value && *value ? value : fallback;
}

static std::optional<std::string> lookUp(const Inputs &inputs, const NameValues &values, std::string_view name) {
  if (inputs.asked)
    inputs.asked->emplace_back(name);
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Inputs::parameter(std::string_view name) const {
  const std::optional<std::string> given = lookUp(*this, parameters, name);
  return given || !inheritsParameters ? given : property(name);
}

std::optional<std::string> Inputs::property(std::string_view name) const {
  const std::optional<std::string> given = lookUp(*this, properties, name);
  return given || !caller ? given : caller->get(name);
}

NameValues Inputs::allProperties() const {
  NameValues values = properties;
  if (caller)
    values.merge(caller->all());
  return values;
}

void Inputs::loadDefaults() {
  properties.insert({{"file.separator", "/"},
                     {"path.separator", ":"},
                     {"line.separator", "\n"},
                     {"Internal.Job.Name", "Parent Job Name"},
                     {"Internal.Job.Filename.Name", "Parent Job Filename"},
                     {"Internal.Job.Repository.Directory", "Parent Job Repository Directory"},
                     {"Internal.Kettle.Version", "9.3.0.0"},
                     {"Internal.Kettle.Build.Version", "9.3.0.0"},
                     {"Internal.Cluster.Size", "1"},
                     {"Internal.Slave.Transformation.Number", "0"},
                     {"Internal.Slave.Server.Name", "slave-trans-name"},
                     {"Internal.Step.Partition.ID", "partition-id"},
                     {"Internal.Step.Partition.Number", "0"},
                     {"os.name", "Linux"},
                     {"os.arch", "amd64"},
                     {"java.io.tmpdir", environment("TMPDIR", "/tmp")},
                     {"user.dir", absolutePath(".")},
                     {"user.home", environment("HOME", "/")},
                     {"user.name", environment("LOGNAME", environment("USER", ""))}});
  if (const std::string home = environment("KETTLE_HOME", ""); !home.empty())
    properties.emplace("KETTLE_HOME", home);
  const std::string path = property("KETTLE_HOME").value_or(properties["user.home"]) + "/.kettle/kettle.properties";
  const std::string bytes = readFileIfExists(path).value_or("");
  try {
    const auto entries = parseProperties(bytes);
    properties.insert(entries.rbegin(), entries.rend());
  } catch (const Error &error) {
    throw Error(path, ": ", error.what());
  }
}

Variables::Variables(const Inputs &inputs, const Variables *parent, const Settings &scope)
    : inputs_(&inputs), parent_(parent), scope_(&scope) {}

static const Settings &inheritingScope() {
  static const Settings scope{{"inherit", true}};
  return scope;
}

Variables::Variables(const Inputs &inputs) : Variables(inputs, nullptr, inheritingScope()) {}

Variables Variables::ofStep(const Variables &transformation, std::string_view step, int copy, int copies) {
  Variables variables(*transformation.inputs_, &transformation, inheritingScope());
  variables.step_ = step;
  variables.copy_ = copy;
  variables.copies_ = copies;
  return variables;
}

NameValues Variables::all() const {
  NameValues values = parent_ && (*scope_)["inherit"].flag() ? parent_->all() : inputs_->allProperties();
  const size_t askedBefore = inputs_->asked ? inputs_->asked->size() : 0;
  for (const std::string &name : (*scope_)["define"].keys())
    values[name] = get(name).value_or("");
  if (inputs_->asked)
    inputs_->asked->resize(askedBefore);
  return values;
}

std::optional<std::string> Variables::get(std::string_view name) const {
  if (constexpr std::string_view prefix = "Internal.Step."; copies_ > 0 && name.starts_with(prefix)) {
    const std::string_view fact = name.substr(prefix.size());
    if (fact == "Name")
      return std::string(step_);
    if (fact == "CopyNr" || fact == "Unique.Number" || fact == "Unique.Count")
      return cat(fact == "Unique.Count" ? copies_ : copy_);
  }
  const Settings &definition = (*scope_)["define"][name];
  if (definition.isMissing()) {
    std::optional<std::string> value =
        parent_ && (*scope_)["inherit"].flag() ? parent_->get(name) : inputs_->property(name);
    // What PDI gives outside a job. As a standard property, it would override a job's own folder.
    if (!value && name == "Internal.Job.Filename.Directory")
      value = "Parent Job File Directory";
    return value;
  }
  if (parent_)
    if (std::string passed = parent_->expand(definition["passed"].text()); !trimmed(passed).empty())
      return passed;
  const std::string &from = definition["from"].text();
  const std::optional<std::string> given = from == "parameter"           ? inputs_->parameter(name)
                                           : from == "property"          ? inputs_->property(name)
                                           : from == "parent" && parent_ ? parent_->get(name)
                                                                         : std::nullopt;
  return given && !given->empty() ? *given : definition["value"].text();
}

/// Rewrites each stretch from `open` to `close` for which `replacement` gives a text.
template <class Replacement>
static std::string replaceBracketed(std::string_view text, std::string_view open, std::string_view close,
                                    Replacement replacement) {
  std::string result;
  for (size_t begin, end;
       (begin = text.find(open)) != text.npos && (end = text.find(close, begin + open.size())) != text.npos;) {
    const size_t inside = begin + open.size(), after = end + close.size();
    const std::optional<std::string> value = replacement(text.substr(inside, end - inside));
    result.append(text.substr(0, value ? begin : after)).append(value.value_or(""));
    text.remove_prefix(after);
  }
  return result.append(text);
}

std::string Variables::substitute(std::string_view text, std::string_view open, std::string_view close,
                                  int depth) const {
  constexpr int deepestChain = 50;
  constexpr size_t longestValue = 1 << 26;
  return replaceBracketed(text, open, close, [&](std::string_view name) -> std::optional<std::string> {
    const std::optional<std::string> value = get(name);
    if (!value || *value == text)
      return std::nullopt;
    if (depth > deepestChain)
      throw Error("the variable ", quote(name), " holds itself, in an endless loop");
    std::string result = substitute(*value, open, close, depth + 1);
    if (result.size() > longestValue)
      throw Error("the variable ", quote(name), " expands to more than 64 MiB");
    return result;
  });
}

static std::optional<std::string> decodeHexList(std::string_view list) {
  std::string bytes;
  for (std::string_view digits : split(list, ',')) {
    unsigned char byte = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, 16);
    if (error != std::errc() || end != digits.end())
      return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string Variables::expand(std::string_view text) const {
  return replaceBracketed(substitute(substitute(text, "%%", "%%", 0), "${", "}", 0), "$[", "]", decodeHexList);
}

std::string Variables::expandFully(std::string_view text, std::string_view what) const {
  const std::string named = substitute(substitute(text, "%%", "%%", 0), "${", "}", 0);
  for (auto [open, close] : {std::pair("${", "}"), std::pair("%%", "%%")})
    replaceBracketed(named, open, close, [&](std::string_view name) -> std::optional<std::string> {
      throw MissingInput("the variable ", quote(name), " in ", what, " ", quote(text),
                         " is not defined; set it with -D", name, "=VALUE");
    });
  return replaceBracketed(named, "$[", "]", decodeHexList);
}

bool mentionsVariable(std::string_view text) {
  return text.contains("${") || text.contains("%%") || text.contains("$[");
}

} // namespace ktrc::rt
