#include "tools/scan/declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>

namespace ktrc::scan {
namespace {

using namespace clang;
using Role = Parameter::Role;

std::string className(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record ? record->getQualifiedNameAsString() : "";
}

/// Replaces `Wrapper<T>` by T.
bool unwrap(QualType &type, const std::string &wrapper) {
  if (className(type) != wrapper || type->isReferenceType())
    return false;
  type = cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())->getTemplateArgs()[0].getAsType();
  return true;
}

std::string valueType(QualType type) {
  for (auto [builtin, name] : {std::pair(BuiltinType::Bool, "Boolean"), std::pair(BuiltinType::Long, "Integer"),
                               std::pair(BuiltinType::Double, "Number")})
    if (type->isSpecificBuiltinType(builtin))
      return name;
  for (std::string name : {"Binary", "BigNumber", "Date", "Timestamp"})
    if (className(type) == "ktrc::rt::" + name)
      return name;
  return className(type) == "std::basic_string_view" ? "String" : "";
}

bool isBuiltFromSettingsAlone(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl()->getDefinition();
  return record && llvm::any_of(record->ctors(), [](const CXXConstructorDecl *constructor) {
           return constructor->getNumParams() == 1 &&
                  className(constructor->getParamDecl(0)->getType()) == "ktrc::rt::Settings";
         });
}

Parameter classify(QualType type) {
  if (!type->isReferenceType()) {
    const bool optional = unwrap(type, "std::optional");
    return {optional ? Role::OptionalValue : Role::Value, valueType(type)};
  }
  const std::string name = className(type);
  const QualType referred = type.getNonReferenceType();
  if (name.empty() || !valueType(referred).empty())
    return {Role::Value, ""};
  if (name == "ktrc::rt::Frame" || name == "ktrc::rt::TextBuilder")
    return {name == "ktrc::rt::Frame" ? Role::Frame : Role::Output, name};
  return {!referred.isConstQualified()         ? Role::State
          : isBuiltFromSettingsAlone(referred) ? Role::Plan
                                               : Role::Object,
          name};
}

class Collector : public ASTConsumer {
public:
  explicit Collector(std::vector<Declaration> &found) : found_(found) {}
  void HandleTranslationUnit(ASTContext &context) override { collect(*context.getTranslationUnitDecl()); }

private:
  void collect(const DeclContext &scope) {
    for (const Decl *member : scope.decls()) {
      if (!member->getASTContext().getSourceManager().isInMainFile(member->getLocation()))
        continue;
      if (const auto *inner = dyn_cast<NamespaceDecl>(member))
        collect(*inner);
      else if (isa<FunctionDecl>(member) && member->hasAttr<AnnotateAttr>())
        found_.push_back(describe(*cast<FunctionDecl>(member)));
    }
  }

  static void reject(const ValueDecl &declaration, QualType type) {
    DiagnosticsEngine &engine = declaration.getASTContext().getDiagnostics();
    engine.Report(declaration.getLocation(),
                  engine.getCustomDiagID(DiagnosticsEngine::Error, "a scalar function cannot have the type %0 here"))
        << type;
  }

  static Declaration describe(const FunctionDecl &function) {
    Declaration result{function.getNameAsString(), function.getQualifiedNameAsString()};
    result.hasEffect = function.getAttr<AnnotateAttr>()->getAnnotation() == "ktrc.effect";
    result.isInline = function.isInlined();
    for (const ParmVarDecl *parameter : function.parameters()) {
      result.parameters.push_back(classify(parameter->getType()));
      result.writes |= result.parameters.back().role == Role::Output;
      if (result.parameters.back().type.empty())
        reject(*parameter, parameter->getType());
    }
    QualType type = function.getReturnType();
    if (result.writes) {
      result.canFail = className(type) == "ktrc::rt::Status";
      result.resultType = result.canFail || type->isVoidType() ? "String" : "";
    } else {
      result.canFail = unwrap(type, "ktrc::rt::Checked");
      result.mayBeNull = unwrap(type, "std::optional");
      result.resultType = valueType(type);
    }
    if (result.resultType.empty())
      reject(function, function.getReturnType());
    return result;
  }

  std::vector<Declaration> &found_;
};

struct CollectorFactory {
  std::unique_ptr<ASTConsumer> newASTConsumer() { return std::make_unique<Collector>(found); }
  std::vector<Declaration> found;
};

} // namespace

std::optional<std::vector<Declaration>> readDeclarations(const std::string &header,
                                                         const std::vector<std::string> &flags) {
  std::vector<std::string> allFlags = {"-xc++-header", "-std=c++20", "-w"};
  allFlags.insert(allFlags.end(), flags.begin(), flags.end());
  const tooling::FixedCompilationDatabase database(".", allFlags);
  CollectorFactory factory;
  if (tooling::ClangTool(database, {header}).run(tooling::newFrontendActionFactory(&factory).get()) != 0)
    return std::nullopt;
  return factory.found;
}

} // namespace ktrc::scan
