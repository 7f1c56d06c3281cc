// What the scans of the runtime's functions and of users' plugins share. Clang's headers are slow to compile, so few
// files should include this.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>

namespace ktrc::scan {

/// Parses the file and, if it has no errors, calls `visit`. False if Clang or `visit` reported one.
inline bool withAst(const std::string &file, const std::vector<std::string> &flags,
                    llvm::function_ref<void(clang::ASTContext &)> visit) {
  using Visit = decltype(visit);
  struct Consumer : clang::ASTConsumer {
    explicit Consumer(Visit visit) : visit(visit) {}
    void HandleTranslationUnit(clang::ASTContext &context) override {
      if (!context.getDiagnostics().hasErrorOccurred())
        visit(context);
    }
    std::unique_ptr<clang::ASTConsumer> newASTConsumer() { return std::make_unique<Consumer>(visit); }
    Visit visit;
  } factory(visit);
  const clang::tooling::FixedCompilationDatabase database(".", flags);
  clang::tooling::ClangTool tool(database, {file});
  tool.setPrintErrorMessage(false);
  return tool.run(clang::tooling::newFrontendActionFactory(&factory).get()) == 0;
}

/// Visits each declaration at namespace scope that is not in a system header.
inline void forEachDeclaration(const clang::DeclContext &scope, llvm::function_ref<void(const clang::Decl &)> visit) {
  for (const clang::Decl *member : scope.decls()) {
    if (member->getASTContext().getSourceManager().isInSystemHeader(member->getLocation()))
      continue;
    if (const auto *inner = llvm::dyn_cast<clang::NamespaceDecl>(member))
      forEachDeclaration(*inner, visit);
    else
      visit(*member);
  }
}

/// An error at the declaration. Stream into it what `%0` and the rest stand for.
inline clang::DiagnosticBuilder reject(const clang::Decl &declaration, llvm::StringRef format) {
  clang::DiagnosticsEngine &engine = declaration.getASTContext().getDiagnostics();
  return engine.Report(declaration.getLocation(),
                       engine.getDiagnosticIDs()->getCustomDiagID(clang::DiagnosticIDs::Error, format));
}

inline std::string className(clang::QualType type) {
  const clang::CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record ? record->getQualifiedNameAsString() : "";
}

/// Replaces `Wrapper<T>` by T.
inline bool unwrap(clang::QualType &type, const std::string &wrapper) {
  if (className(type) != wrapper || type->isReferenceType())
    return false;
  type = cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())->getTemplateArgs()[0].getAsType();
  return true;
}

/// The name of the rt::Type that the C++ type holds, or "".
inline std::string valueType(clang::QualType type) {
  using clang::BuiltinType;
  for (auto [builtin, name] : {std::pair(BuiltinType::Bool, "Boolean"), std::pair(BuiltinType::Long, "Integer"),
                               std::pair(BuiltinType::Double, "Number")})
    if (type->isSpecificBuiltinType(builtin))
      return name;
  for (std::string name : {"Binary", "BigNumber", "Date", "Timestamp"})
    if (className(type) == "ktrc::rt::" + name)
      return name;
  return className(type) == "std::basic_string_view" ? "String" : "";
}

} // namespace ktrc::scan
