// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of the dialect that works on clang's tokens and declarations. It is
// one file because clang's headers are slow to compile.

#include "CodeGen/Marks.h"
#include "Dialect/Dialect.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace karat;

template <unsigned N>
static void reportError(const Decl &At, const char (&Message)[N]) {
  DiagnosticsEngine &Diags = At.getASTContext().getDiagnostics();
  Diags.Report(At.getLocation(),
               Diags.getCustomDiagID(DiagnosticsEngine::Error, Message));
}

/// The annotation of a typedef or struct that was declared `progmem`.
constexpr llvm::StringLiteral ProgmemType = "karat-progmem";

static void placeInFlash(VarDecl &Variable) {
  ASTContext &Context = Variable.getASTContext();
  if (Variable.hasGlobalStorage() && !Variable.hasAttr<SectionAttr>())
    Variable.addAttr(SectionAttr::CreateImplicit(Context, FlashSection,
                                                 Variable.getLocation()));
}

static bool isProgmemType(QualType T) {
  auto IsMarked = [](const Decl *D) {
    return D && any_of(D->specific_attrs<AnnotateAttr>(), [](const auto *A) {
             return A->getAnnotation() == ProgmemType;
           });
  };
  if (const auto *Name = T->getAs<TypedefType>())
    return IsMarked(Name->getDecl()) || isProgmemType(Name->desugar());
  if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
    return isProgmemType(Array->getElementType());
  return IsMarked(T->getAsTagDecl());
}

namespace {

struct ProgmemAttribute : ParsedAttrInfo {
  ProgmemAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, "progmem"},
                                         {ParsedAttr::AS_CXX11, "gnu::progmem"},
                                         {ParsedAttr::AS_C23, "gnu::progmem"}};
    Spellings = Names;
  }

  /// As under avr-gcc, it means nothing on other declarations.
  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &) const override {
    if (auto *Variable = dyn_cast<VarDecl>(D))
      placeInFlash(*Variable);
    else if (isa<TypeDecl>(D))
      D->addAttr(
          AnnotateAttr::CreateImplicit(S.Context, ProgmemType, nullptr, 0));
    return AttributeApplied;
  }
};

/// These only let avr-gcc save fewer registers.
struct IgnoredAttributes : ParsedAttrInfo {
  IgnoredAttributes() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, "OS_main"},
                                         {ParsedAttr::AS_GNU, "OS_task"},
                                         {ParsedAttr::AS_GNU, "no_gccisr"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *,
                                   const ParsedAttr &) const override {
    return AttributeApplied;
  }
};

class ProgmemTypes : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      visit(*D);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override { visit(*D); }

private:
  static void visit(Decl &D) {
    if (auto *Variable = dyn_cast<VarDecl>(&D);
        Variable && isProgmemType(Variable->getType()))
      placeInFlash(*Variable);
    if (auto *Scope = dyn_cast<DeclContext>(&D))
      for (Decl *Inner : Scope->decls())
        visit(*Inner);
  }
};

/// clang refuses C in a naked function when it has read the body. So this takes
/// the attribute off at the first statement in C, and puts it back before code
/// is generated.
class CInNaked : public ASTConsumer {
public:
  explicit CInNaked(CompilerInstance &CI) : CI(CI) {
    CI.getPreprocessor().setTokenWatcher([this](const Token &T) { watch(T); });
  }

  bool HandleTopLevelDecl(DeclGroupRef) override {
    llvm::erase_if(Hidden, [](const auto &Entry) {
      auto [Function, Naked] = Entry;
      if (!Function->hasBody())
        return false;
      Function->addAttr(Naked);
      for (const ParmVarDecl *Parameter : Function->parameters())
        if (Parameter->isUsed())
          reportError(*Parameter,
                      "a naked function cannot use its parameters in C; move "
                      "that code into an ordinary function");
      return true;
    });
    return true;
  }

private:
  void watch(const Token &T) {
    bool StartsC =
        std::exchange(AtStatement, T.isOneOf(tok::l_brace, tok::semi)) &&
        !T.isOneOf(tok::kw_asm, tok::semi, tok::r_brace);
    FunctionDecl *Function =
        StartsC && CI.hasSema() ? CI.getSema().getCurFunctionDecl() : nullptr;
    if (Function && Function->hasAttr<NakedAttr>()) {
      Hidden.emplace_back(Function, Function->getAttr<NakedAttr>());
      Function->dropAttr<NakedAttr>();
    }
  }

  CompilerInstance &CI;
  bool AtStatement = false;
  std::vector<std::pair<FunctionDecl *, NakedAttr *>> Hidden;
};

class UnsignedBitFields : public ASTConsumer {
  /// Whether \p Written, or the typedef that it names, is an integer with no
  /// `signed` or `unsigned`.
  static bool isPlain(const TypeSourceInfo *Written) {
    if (!Written)
      return false;
    if (const auto *Name = Written->getType()->getAs<TypedefType>())
      return isPlain(Name->getDecl()->getTypeSourceInfo());
    auto Integer =
        Written->getTypeLoc().getUnqualifiedLoc().getAs<BuiltinTypeLoc>();
    return Integer &&
           Integer.getWrittenSignSpec() == TypeSpecifierSign::Unspecified &&
           Integer.getTypePtr()->getKind() != BuiltinType::SChar;
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    ASTContext &Context = Tag->getASTContext();
    for (Decl *Member : Tag->decls())
      if (auto *Field = dyn_cast<FieldDecl>(Member);
          Field && Field->isBitField() &&
          Field->getType()->isSignedIntegerType() &&
          isPlain(Field->getTypeSourceInfo()))
        Field->setType(Context.getQualifiedType(
            Context.getCorrespondingUnsignedType(Field->getType()),
            Field->getType().getQualifiers()));
  }
};

class OddStructs : public ASTConsumer {
  /// In C such a struct has no bytes, and clang crashes on the parameter.
  static bool isEmpty(QualType T) {
    const RecordDecl *Record = T->getAsRecordDecl();
    return Record && !isa<CXXRecordDecl>(Record) &&
           all_of(Record->fields(), [](const FieldDecl *Field) {
             return Field->isZeroLengthBitField() || isEmpty(Field->getType());
           });
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (const auto *F = dyn_cast<FunctionDecl>(D);
          F && F->doesThisDeclarationHaveABody())
        for (const ParmVarDecl *Parameter : F->parameters())
          if (isEmpty(Parameter->getType()))
            reportError(*Parameter, "an empty struct or union cannot be a "
                                    "parameter on AVR; give it a field");
    return true;
  }

  /// Pointers to data members are the only scalars that clang passes without
  /// `noundef`. So if s holds only those, passStructsWhole cannot tell f(s)
  /// from f(s.a, s.b).
  void HandleTranslationUnit(ASTContext &Context) override {
    llvm::SetVector<const RecordDecl *> Records;
    for (const Type *T : Context.getTypes())
      if (const auto *Record = dyn_cast<RecordType>(T))
        Records.insert(Record->getDecl()->getDefinitionOrSelf());
    for (const RecordDecl *Record : Records)
      if (!Record->isUnion() && !Record->isDependentType() &&
          llvm::hasNItemsOrMore(Record->fields(), 2) &&
          all_of(Record->fields(), [](const FieldDecl *Field) {
            return Field->getType()->isMemberDataPointerType();
          }))
        reportError(*Record,
                    "a struct of nothing but pointers to data members is not "
                    "supported; use an array, or add a field of another type");
  }
};

} // namespace

void karat::registerAttributes() {
  static ParsedAttrInfoRegistry::Add<ProgmemAttribute> Progmem("progmem", "");
  static ParsedAttrInfoRegistry::Add<IgnoredAttributes> Ignored("OS_main", "");
}

std::unique_ptr<ASTConsumer> karat::placeProgmemTypes() {
  return std::make_unique<ProgmemTypes>();
}

std::unique_ptr<ASTConsumer> karat::allowCInNaked(CompilerInstance &CI) {
  return std::make_unique<CInNaked>(CI);
}

std::unique_ptr<ASTConsumer> karat::refuseOddStructs() {
  return std::make_unique<OddStructs>();
}

std::unique_ptr<ASTConsumer> karat::makeBitFieldsUnsigned() {
  return std::make_unique<UnsignedBitFields>();
}
