#include "tools/scan/declarations.h"

#include "tools/scan/ast.h"

namespace ktrc::scan {
namespace {

using namespace clang;
using Role = Parameter::Role;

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

Declaration describe(const FunctionDecl &function) {
  constexpr StringRef wrongType = "a scalar function cannot have the type %0 here";
  Declaration result{function.getNameAsString(), function.getQualifiedNameAsString()};
  result.hasEffect = function.getAttr<AnnotateAttr>()->getAnnotation() == "ktrc.effect";
  result.isInline = function.isInlined();
  for (const ParmVarDecl *parameter : function.parameters()) {
    result.parameters.push_back(classify(parameter->getType()));
    result.writes |= result.parameters.back().role == Role::Output;
    if (result.parameters.back().type.empty())
      reject(*parameter, wrongType) << parameter->getType();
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
    reject(function, wrongType) << function.getReturnType();
  return result;
}

} // namespace

std::optional<std::vector<Declaration>> readDeclarations(const std::string &header,
                                                         const std::vector<std::string> &flags) {
  std::vector<std::string> allFlags = {"-xc++-header", "-w"};
  allFlags.insert(allFlags.end(), flags.begin(), flags.end());
  std::vector<Declaration> found;
  const auto collect = [&](ASTContext &context) {
    forEachDeclaration(*context.getTranslationUnitDecl(), [&](const Decl &member) {
      if (isa<FunctionDecl>(member) && member.hasAttr<AnnotateAttr>() &&
          context.getSourceManager().isInMainFile(member.getLocation()))
        found.push_back(describe(cast<FunctionDecl>(member)));
    });
  };
  return withAst(header, allFlags, collect) ? std::optional(found) : std::nullopt;
}

} // namespace ktrc::scan
