#include "tools/plugin/plugin_class.h"

#include "tools/scan/ast.h"

namespace ktrc::scan {
namespace {

using namespace clang;

struct Contract {
  StringRef kind, method, signature;
};
constexpr Contract contracts[] = {
    {"Step", "row", "void row(INPUTS, OUTPUTS &) const"},
    {"Partitioner", "partition", "int64_t partition(int64_t partitions, INPUTS) const"},
    {"JobEntry", "run", "bool run(ktrc::Job &)"},
    {"Database", "url", "std::string url() const"},
    {"Repository", "find",
     "std::string find(std::string_view folder, std::string_view name, std::string_view extension) const"},
    {"Lifecycle", "start", "void start(const ktrc::Run &), or void end(const ktrc::Run &, int exitCode)"},
    {"Rule", "check", "void check(const ktrc::Element &, ktrc::Findings &) const"}};

bool isRequested(const CXXRecordDecl &record, const PluginRequest &request) {
  if (!request.className.empty()) {
    // A Java package stands for a namespace, or for none.
    const std::string dotted = llvm::join(llvm::split(record.getQualifiedNameAsString(), "::"), ".");
    const std::string wanted = llvm::join(llvm::split(request.className, "::"), ".");
    return StringRef("." + wanted).ends_with("." + dotted);
  }
  return llvm::any_of(record.specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr *attribute) {
    const auto [kind, ids] = attribute->getAnnotation().split(':');
    return kind == "ktrc." + request.kind && ids.split(',').first.trim() == request.id;
  });
}

/// The class's own public members, and then those that it inherits.
void forEachPublicMember(const CXXRecordDecl &record, llvm::function_ref<void(const Decl &)> visit) {
  for (const Decl *member : record.decls())
    if (member->getAccess() == AS_public)
      visit(*member);
  for (const CXXBaseSpecifier &base : record.bases())
    if (base.getAccessSpecifier() == AS_public)
      forEachPublicMember(*base.getType()->getAsCXXRecordDecl(), visit);
}

const CXXMethodDecl *findMethod(const CXXRecordDecl &record, StringRef name) {
  const CXXMethodDecl *found = nullptr;
  forEachPublicMember(record, [&](const Decl &member) {
    const auto *method = dyn_cast<CXXMethodDecl>(&member);
    if (!method || method->getNameAsString() != name)
      return;
    if (found && found->getParent() == method->getParent())
      reject(*method, "a plugin's %0 cannot be overloaded") << method;
    found = found ? found : method;
  });
  return found;
}

bool isString(QualType type) {
  return (unwrap(type, "std::basic_string") || unwrap(type, "std::__cxx11::basic_string")) && type->isCharType();
}

std::string settingType(QualType type) {
  for (auto [builtin, name] : {std::pair(BuiltinType::Bool, "bool"), std::pair(BuiltinType::Int, "int"),
                               std::pair(BuiltinType::Long, "int64_t"), std::pair(BuiltinType::Double, "double")})
    if (type->isSpecificBuiltinType(builtin))
      return name;
  const bool isList = unwrap(type, "std::vector");
  return !isString(type) ? "" : isList ? "list" : "string";
}

std::vector<PluginClass::Setting> readSettings(const CXXRecordDecl &record) {
  std::vector<PluginClass::Setting> settings;
  forEachPublicMember(record, [&](const Decl &member) {
    const auto *field = dyn_cast<FieldDecl>(&member);
    if (!field || field->getType().isConstQualified())
      return;
    settings.push_back({field->getNameAsString(), settingType(field->getType())});
    if (settings.back().type.empty())
      reject(*field, "a public member is a setting, which cannot have the type %0; make it private, or a bool, int, "
                     "int64_t, double, std::string or std::vector<std::string>")
          << field->getType();
  });
  return settings;
}

PluginClass::Field readField(const ParmVarDecl &parameter) {
  QualType type = parameter.getType().getNonReferenceType();
  PluginClass::Field field{parameter.getNameAsString()};
  field.isOutput = parameter.getType()->isLValueReferenceType() && !type.isConstQualified();
  field.isOptional = unwrap(type, "std::optional");
  field.type = valueType(type);
  // A view that the plugin gave could outlive what it points to.
  if (field.type == "BigNumber" || (field.isOutput && (field.type == "String" || field.type == "Binary")))
    field.type = "";
  if (field.isOutput && isString(type))
    field.type = "String";
  if (field.type.empty())
    reject(parameter, field.isOutput ? "an output cannot have the type %0; use a reference to bool, int64_t, double, "
                                       "std::string, ktrc::Date or ktrc::Timestamp, or to a std::optional of one"
                                     : "an input cannot have the type %0; use bool, int64_t, double, std::string_view, "
                                       "ktrc::Date, ktrc::Timestamp or ktrc::Binary, or a std::optional of one")
        << parameter.getType();
  else if (field.name.empty())
    reject(parameter, "this parameter needs a name, which is that of its field");
  return field;
}

bool readFields(const CXXMethodDecl &method, StringRef kind, std::vector<PluginClass::Field> &fields) {
  const QualType result = method.getReturnType();
  const bool isStep = kind == "Step";
  if (isStep ? !result->isVoidType() && !result->isBooleanType()
             : !result->isIntegerType() || method.param_empty() || !method.getParamDecl(0)->getType()->isIntegerType())
    return false;
  for (const ParmVarDecl *parameter : method.parameters().drop_front(!isStep))
    fields.push_back(readField(*parameter));
  return isStep || llvm::none_of(fields, [](const PluginClass::Field &field) { return field.isOutput; });
}

PluginClass describe(const CXXRecordDecl &record, StringRef kind) {
  PluginClass plugin;
  llvm::raw_string_ostream name(plugin.name);
  PrintingPolicy policy = record.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  record.printQualifiedName(name, policy);
  if (kind != "Lifecycle")
    plugin.settings = readSettings(record);
  plugin.hasStart = findMethod(record, "start");
  plugin.hasEnd = findMethod(record, "end");

  const Contract &contract = *llvm::find_if(contracts, [&](const Contract &each) { return each.kind == kind; });
  const CXXMethodDecl *method = findMethod(record, kind == "Lifecycle" && !plugin.hasStart ? "end" : contract.method);
  if (!method || ((kind == "Step" || kind == "Partitioner") && !readFields(*method, kind, plugin.fields))) {
    reject(method ? static_cast<const Decl &>(*method) : record, "a %0 plugin needs the public method `%1`")
        << kind << contract.signature;
    return plugin;
  }
  const PresumedLoc place = record.getASTContext().getSourceManager().getPresumedLoc(method->getLocation());
  plugin.file = place.getFilename();
  plugin.line = place.getLine();
  plugin.isConst = method->isConst();
  plugin.canThrow = method->getExceptionSpecType() != EST_BasicNoexcept;
  plugin.returnsFlag = method->getReturnType()->isBooleanType();
  return plugin;
}

std::map<std::string, std::string> filesRead(const SourceManager &sources) {
  std::map<std::string, std::string> files;
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
    const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &content = entry.getFile().getContentCache();
    if (const std::optional<StringRef> bytes = content.getBufferDataIfLoaded(); bytes && content.OrigEntry)
      files[content.OrigEntry->getName().str()] = bytes->str();
  }
  return files;
}

} // namespace

std::optional<PluginClass> readPluginClass(const PluginRequest &request) {
  std::optional<PluginClass> plugin;
  const auto search = [&](ASTContext &context) {
    forEachDeclaration(*context.getTranslationUnitDecl(), [&](const Decl &member) {
      const auto *record = dyn_cast<CXXRecordDecl>(&member);
      if (!plugin && record && record->isThisDeclarationADefinition() && isRequested(*record, request))
        plugin = describe(*record, request.kind);
    });
    if (plugin)
      plugin->files = filesRead(context.getSourceManager());
    else
      llvm::errs() << request.source << ": error: no class at namespace scope "
                   << (request.className.empty() ? "has the id '" + request.id : "is called '" + request.className)
                   << "'\n";
  };
  // Warnings come when it is compiled.
  std::vector<std::string> flags = request.flags;
  flags.emplace_back("-w");
  return withAst(request.source, flags, search) ? plugin : std::nullopt;
}

} // namespace ktrc::scan
