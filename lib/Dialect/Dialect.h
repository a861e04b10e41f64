// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a program written for avr-gcc expects of the language, and clang lacks.
//
// The first part changes how clang reads the source. The second runs on the IR
// exactly as clang wrote it, before any optimization.

#ifndef KARAT_DIALECT_DIALECT_H
#define KARAT_DIALECT_DIALECT_H

#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang
namespace llvm {
class Module;
} // namespace llvm

namespace karat {

/// Source text that declares the __builtin_avr functions.
std::string builtinDeclarations(bool CPlusPlus);
/// Makes clang know `progmem` and avr-gcc's other attributes. Call it once.
void registerAttributes();
/// Puts the variables whose type says `progmem` into flash.
std::unique_ptr<clang::ASTConsumer> placeProgmemTypes();
/// Lets a naked function hold C.
std::unique_ptr<clang::ASTConsumer> allowCInNaked(clang::CompilerInstance &CI);
/// Does what -funsigned-bitfields asks for, which clang ignores.
std::unique_ptr<clang::ASTConsumer> makeBitFieldsUnsigned();
/// Refuses the few structs that cannot be passed by value.
std::unique_ptr<clang::ASTConsumer> refuseOddStructs();

/// Gives the arguments of intrinsics the types that those declare.
void widenIntrinsicArguments(llvm::Module &M);
/// Lets control reach the end of each naked function.
void finishNakedFunctions(llvm::Module &M);
/// Passes structs in the registers that avr-gcc uses for them.
void passStructsWhole(llvm::Module &M);

} // namespace karat

#endif // KARAT_DIALECT_DIALECT_H
