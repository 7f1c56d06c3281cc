#include "runtime/job/library.h"

#include "runtime/base/files.h"

namespace ktrc::rt {

const Settings *findUnmetBinding(const Settings &bound, const Settings &scope, const Inputs &inputs) {
  for (const Settings &binding : bound.items()) {
    const std::string &name = binding["name"].text();
    // A caller's folder has done its work once the files in it are compiled.
    if (name.starts_with("Internal.") && name.ends_with(".Directory"))
      continue;
    const std::optional<std::string> value = Variables(inputs, nullptr, scope).get(name);
    if (binding["undefined"].flag() ? value.has_value() : value != binding["value"].text())
      return &binding;
  }
  return nullptr;
}

bool readsShape(const Settings &link, const RowShape *shape) {
  return !shape || link["rows"].isMissing() || link["rows"].text() == shape->signature;
}

Library::Library(const Plan &root, const Inputs &inputs) : root_(root), compileNow_(&ktrc_compile_now) {
  constexpr std::string_view name = "Internal.Entry.Current.Directory";
  const Settings &scope = root.description["scopes"].items().front();
  folderThen_ = scope["define"][name]["value"].text();
  folderNow_ = Variables(inputs, nullptr, scope).get(name).value_or("");
}

static std::string replaceFolder(std::string_view path, const std::string &from, const std::string &to) {
  return from != to && path.starts_with(from + "/") ? cat(to, path.substr(from.size())) : std::string(path);
}

std::string Library::relocate(std::string_view path) const {
  return folderThen_ == folderNow_ ? std::string(path)
                                   : localPath(replaceFolder(fileUrl(path), folderThen_, folderNow_));
}

std::string Library::findMisfit(const Unit &unit, const Inputs &inputs, const RowShape *shape) const {
  const Settings &description = unit.plan->description;
  if (const Settings *unmet = findUnmetBinding(description["bound"], description["scopes"].items().front(), inputs))
    return cat("the variable ", quote((*unmet)["name"].text()), " shapes it, and was ",
               (*unmet)["undefined"].flag() ? "not defined" : quote((*unmet)["value"].text()), " when it was compiled");
  return readsShape(unit.link(), shape) ? "" : "it was compiled for result rows with other fields";
}

static Settings pairs(const NameValues &values) {
  Settings list;
  for (const auto &[name, value] : values)
    list.push(name).push(value);
  return list;
}

Unit Library::find(Settings call, const Inputs &inputs, const RowShape *shape) {
  std::string misfit = "it was not known when the executable was built";
  const auto fits = [&](const Unit &unit) { return (misfit = findMisfit(unit, inputs, shape)).empty(); };
  const std::string given = call["name"].text();
  if (!compileNow_) {
    // Setting the name moves it to the end, where the calls of the parts have it too.
    const std::string key = call.set("name", replaceFolder(given, folderNow_, folderThen_)).print();
    const std::vector<Settings> &parts = root_.description["parts"].items();
    for (size_t part = 0; part < parts.size(); ++part)
      if (const Settings &link = parts[part]; !link["call"].isMissing() && link["call"].print() == key)
        if (Unit unit{&root_.part(part)}; fits(unit))
          return unit;
    throw Error("cannot run ", quote(given), ": ", misfit,
                "; give its variables to ktrc build with -D or -param, or use ktrc run");
  }

  // Parallel branches that need the same file compile it once.
  const std::lock_guard lock(mutex_);
  const std::string key = call.print();
  for (auto [known, end] = loaded_.equal_range(key); known != end; ++known)
    if (const auto &[unit, version] = known->second; version == fileVersion(unit.link()["file"].text()) && fits(unit))
      return unit;
  Unit unit{};
  compileNow_({{"call", call},
               {"rows", shape ? shape->columns : Settings()},
               {"parameters", pairs(inputs.parameters)},
               {"properties", pairs(inputs.allProperties())},
               {"inherits", inputs.inheritsParameters}},
              unit);
  if (!unit.link()["described"].flag())
    loaded_.emplace(key, Loaded{{unit.plan, unit.secrets}, fileVersion(unit.link()["file"].text())});
  return unit;
}

} // namespace ktrc::rt
