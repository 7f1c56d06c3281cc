#include "frontend/db/connection_settings.h"

#include "frontend/db/secrets.h"
#include "frontend/lowering.h"
#include "frontend/plugins/hooks.h"
#include "runtime/base/files.h"
#include "runtime/base/kettle_home.h"
#include "runtime/base/missing_input.h"
#include "runtime/base/properties.h"
#include "runtime/db/vendors.h"

#include <unistd.h>

namespace ktrc::frontend {
namespace {

using rt::cat;
using rt::db::Vendor;

class ConnectionReader {
public:
  ConnectionReader(const ConnectionScope &scope, std::string name, Xml where)
      : compilation_(scope.compilation), file_(scope.file.xml()), variables_(scope.variables), where_(where),
        name_(std::move(name)) {}

  std::string sharedFile() const {
    const std::string own = variables_.expand(file_["info"]["shared_objects_file"].text());
    const std::string path =
        own.empty() ? property("KETTLE_SHARED_OBJECTS", rt::kettleFolder(compilation_.inputs) + "/shared.xml") : own;
    return path.starts_with("file:") ? rt::localPath(path) : path;
  }

  /// As in PDI, a shared connection wins over the file's copy of it.
  bool find() {
    const std::string path = sharedFile();
    return (access(path.c_str(), F_OK) == 0 && findIn(shared_.emplace(path, compilation_.read(path)).root())) ||
           findIn(file_);
  }

  /// Once it is found.
  Settings read() {
    for (Xml entry : xml_["attributes"].all("attribute"))
      attributes_[entry["code"].text()] = entry["attribute"].text();
    settings_ = {{"name", name_},
                 {"boolean", isOn("SUPPORTS_BOOLEAN_DATA_TYPE")},
                 {"timestamp", isOn("SUPPORTS_TIMESTAMP_DATA_TYPE")},
                 {"quote_all", isOn("QUOTE_ALL_FIELDS")},
                 {"lower", isOn("FORCE_IDENTIFIERS_TO_LOWERCASE")},
                 {"upper", isOn("FORCE_IDENTIFIERS_TO_UPPERCASE")},
                 {"reserved_case", attributes_["PRESERVE_RESERVED_WORD_CASE"] != "N"},
                 {"wide_integers", isOn("STRICT_NUMBER_38_INTERPRETATION")},
                 {"double_dot", isOn("MSSQL_DOUBLE_DECIMAL_SEPARATOR")},
                 {"schema", variables_.expand(attributes_["PREFERRED_SCHEMA_NAME"])},
                 {"on_connect", attributes_["SQL_CONNECT"]}};
    if (isOn("IS_CLUSTERED"))
      notSupported("a clustered connection");
    if (xml_["access"].is("JNDI"))
      readJndi();
    else if (xml_["access"].is("ODBC"))
      readDataSource();
    else if (xml_["access"].is("Native") || xml_["access"].is("OCI") || xml_["access"].text().empty())
      readNative();
    else
      notSupported(cat("a connection through ", xml_["access"].text()));
    return settings_;
  }

private:
  [[noreturn]] void notSupported(std::string_view what) const {
    where_.fail(cat(what, " is not supported"), rt::StepUnavailable);
  }

  bool isOn(const char *code) { return rt::equalsIgnoringAsciiCase(attributes_[code], "Y"); }

  /// Where files are on this machine does not shape the program.
  std::string property(const char *name, const std::string &otherwise) const {
    const auto found = compilation_.inputs.properties.find(name);
    return found == compilation_.inputs.properties.end() ? otherwise : found->second;
  }

  bool findIn(Xml parent) {
    for (Xml connection : parent.all("connection"))
      if (sameName(connection["name"].text(), name_))
        return xml_ = connection, true;
    return false;
  }

  Settings secret(std::string_view kind, const std::string &text) const {
    return secretSetting(compilation_, cat(kind, "_", name_), text);
  }
  /// For a text that may have a password somewhere in it.
  Settings guarded(std::string_view kind, const std::string &text) const {
    return rt::asciiLower(text).find("password") != text.npos ? secret(kind, text) : Settings(text);
  }

  const Vendor &setVendor(const Vendor *vendor, std::string_view shownName) {
    if (!vendor)
      notSupported(cat("a database of type ", rt::quote(shownName)));
    settings_.set("type", vendor->type);
    return *vendor;
  }

  void setUrl(const std::string &url) {
    const Unrecorded unrecorded(compilation_);
    const std::string expanded = url.starts_with("jdbc:") ? url : variables_.expand(url);
    if (!expanded.starts_with("jdbc:"))
      throw rt::MissingInput("connection ", rt::quote(name_), " has no JDBC URL; is a variable not set?");
    compilation_.isReusable &= expanded == url;
    const std::string_view scheme = setVendor(rt::db::vendorOfUrl(expanded), rt::split(expanded, ':')[1]).scheme;
    settings_.set("data_source", scheme == "odbc");
    settings_.set("scheme", scheme).set("url", url.contains('@') ? secret("URL", url) : guarded("URL", url));
  }

  void setLogin(const std::string &user, const std::string &password) {
    settings_.set("user", user).set("password", secret("PASSWORD", password));
  }

  void readNative() {
    const Vendor *vendor = rt::db::findVendor(xml_["type"].text());
    if (xml_["type"].is("GENERIC")) {
      setUrl(attributes_["CUSTOM_URL"]);
    } else if (!vendor) {
      setUrl(plugins::pluginUrl(compilation_, xml_, where_));
    } else {
      setVendor(vendor, xml_["type"].text());
      settings_.set("host", xml_["server"].text())
          .set("port", attributes_.contains("PORT_NUMBER") ? attributes_["PORT_NUMBER"] : xml_["port"].text())
          .set("database", guarded("DATABASE", xml_["database"].text()));
    }
    setLogin(xml_["username"].text(), xml_["password"].text());
    const std::string prefix = cat("EXTRA_OPTION_", xml_["type"].text(), ".");
    Settings options;
    for (const auto &[code, value] : attributes_)
      if (code.starts_with(prefix) && !value.empty() && value != "><EMPTY><") {
        const std::string key = code.substr(prefix.size());
        if (key == "SEQUENCE_FOR_BATCH_ID" || key == "AUTOINCREMENT_SQL_FOR_BATCH_ID")
          settings_.set(key.starts_with('S') ? "batch_sequence" : "batch_sql", value);
        else
          options.set(key, rt::asciiLower(key).find("password") != key.npos ? secret(key, value) : Settings(value));
      }
    if (rt::equalsIgnoringAsciiCase(attributes_["MSSQLUseIntegratedSecurity"], "true"))
      options.set("integratedSecurity", "true");
    settings_.set("options", options);
  }

  void readDataSource() {
    const Vendor *vendor = rt::db::findVendor(xml_["type"].text());
    settings_.set("type", vendor ? vendor->type : "GENERIC")
        .set("data_source", true)
        .set("database", guarded("DATABASE", xml_["database"].text()));
    setLogin(xml_["username"].text(), xml_["password"].text());
  }

  void readJndi() {
    const std::string source = variables_.expand(xml_["database"].text());
    const std::string path =
        property("KETTLE_JNDI_ROOT", property("org.osjava.sj.root", "simple-jndi")) + "/jdbc.properties";
    rt::NameValues entries;
    if (access(path.c_str(), F_OK) == 0)
      for (auto &[key, value] : rt::parseProperties(compilation_.read(path)))
        entries[key] = value;
    if (!entries.contains(source + "/url"))
      throw rt::MissingInput("the JNDI source ", rt::quote(source), " is not in ", path,
                             "; set KETTLE_JNDI_ROOT to the folder of jdbc.properties");
    setUrl(entries[source + "/url"]);
    setLogin(entries[source + "/user"], entries[source + "/password"]);
  }

  Compilation &compilation_;
  Xml file_;
  const rt::Variables &variables_;
  /// Errors point here, as the connection's own line could show its password.
  Xml where_;
  std::string name_;
  std::optional<XmlDocument> shared_;
  Xml xml_;
  rt::NameValues attributes_;
  Settings settings_;
};

} // namespace

Settings connectionSettings(Step &step, Xml name) {
  const Lowering *top = &step.lowering();
  const std::string bound = step.bind(name.text());
  if (bound.empty())
    name.fail("no connection is given");
  ConnectionReader reader({top->compilation, top->transformation, step.variables()}, bound, name);
  if (!reader.find())
    throw rt::MissingInput("there is no connection called ", rt::quote(bound), " in the file or in ",
                           reader.sharedFile());
  while (top->caller)
    top = &top->caller->lowering;
  return reader.read().set("shared", top->transformation.xml()["info"]["unique_connections"].flag());
}

Settings findConnection(const ConnectionScope &scope, const std::string &name, Xml where) {
  ConnectionReader reader(scope, name, where);
  return reader.find() ? reader.read() : Settings();
}

} // namespace ktrc::frontend
