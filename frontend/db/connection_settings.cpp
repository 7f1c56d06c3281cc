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
  ConnectionReader(Step &step, Xml name)
      : step_(step), compilation_(step.lowering().compilation), where_(name), name_(step.bind(name.text())) {}

  Settings read() {
    find();
    for (Xml entry : xml_["attributes"].all("attribute"))
      attributes_[entry["code"].text()] = entry["attribute"].text();
    const Lowering *top = &step_.lowering();
    while (top->caller)
      top = &top->caller->lowering;
    settings_ = {{"name", name_},
                 {"boolean", isOn("SUPPORTS_BOOLEAN_DATA_TYPE")},
                 {"timestamp", isOn("SUPPORTS_TIMESTAMP_DATA_TYPE")},
                 {"quote_all", isOn("QUOTE_ALL_FIELDS")},
                 {"lower", isOn("FORCE_IDENTIFIERS_TO_LOWERCASE")},
                 {"upper", isOn("FORCE_IDENTIFIERS_TO_UPPERCASE")},
                 {"reserved_case", attributes_["PRESERVE_RESERVED_WORD_CASE"] != "N"},
                 {"wide_integers", isOn("STRICT_NUMBER_38_INTERPRETATION")},
                 {"double_dot", isOn("MSSQL_DOUBLE_DECIMAL_SEPARATOR")},
                 {"schema", step_.bind(attributes_["PREFERRED_SCHEMA_NAME"])},
                 {"on_connect", attributes_["SQL_CONNECT"]},
                 {"shared", top->transformation.xml()["info"]["unique_connections"].flag()}};
    if (isOn("IS_CLUSTERED"))
      step_.notSupported(where_, "a clustered connection");
    if (xml_["access"].is("JNDI"))
      readJndi();
    else if (xml_["access"].is("ODBC"))
      readDataSource();
    else if (xml_["access"].is("Native") || xml_["access"].is("OCI") || xml_["access"].text().empty())
      readNative();
    else
      step_.notSupported(where_, cat("a connection through ", xml_["access"].text()));
    return settings_;
  }

private:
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

  /// As in PDI, a shared connection wins over the file's copy of it.
  void find() {
    const Xml file = step_.lowering().transformation.xml();
    if (name_.empty())
      where_.fail("no connection is given");
    const std::string own = step_.bind(file["info"]["shared_objects_file"].text());
    const std::string path =
        own.empty() ? property("KETTLE_SHARED_OBJECTS", rt::kettleFolder(compilation_.inputs) + "/shared.xml") : own;
    const std::string local = path.starts_with("file:") ? rt::localPath(path) : path;
    if (access(local.c_str(), F_OK) == 0 && findIn(shared_.emplace(local, compilation_.read(local)).root()))
      return;
    if (!findIn(file))
      throw rt::MissingInput("there is no connection called ", rt::quote(name_), " in the file or in ", local);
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
      step_.notSupported(where_, cat("a database of type ", rt::quote(shownName)));
    settings_.set("type", vendor->type);
    return *vendor;
  }

  void setUrl(const std::string &url) {
    const Unrecorded unrecorded(compilation_);
    const std::string expanded = url.starts_with("jdbc:") ? url : step_.variables().expand(url);
    if (!expanded.starts_with("jdbc:"))
      throw rt::MissingInput("connection ", rt::quote(name_), " has no JDBC URL; is a variable not set?");
    compilation_.isReusable &= expanded == url;
    const std::string_view scheme = setVendor(rt::db::vendorOfUrl(expanded), rt::split(expanded, ':')[1]).scheme;
    settings_.set("data_source", scheme == "odbc");
    settings_.set("scheme", scheme).set("url", url.find('@') != url.npos ? secret("URL", url) : guarded("URL", url));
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
    const std::string source = step_.bind(xml_["database"].text());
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

  Step &step_;
  Compilation &compilation_;
  /// Errors point here, as the connection's own line could show its password.
  Xml where_;
  std::string name_;
  std::optional<XmlDocument> shared_;
  Xml xml_;
  rt::NameValues attributes_;
  Settings settings_;
};

} // namespace

Settings connectionSettings(Step &step, Xml name) { return ConnectionReader(step, name).read(); }

} // namespace ktrc::frontend
