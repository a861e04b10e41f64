// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kinds of place where kernels go; private to this library. The pass
// collects the sites of every kind, selects all their kernels at once, and then
// emits.

#ifndef KARAT_LOWER_SITES_H
#define KARAT_LOWER_SITES_H

#include "Lower/KernelPool.h"
#include "MatchScalar/Formula.h"

#include "llvm/ADT/FunctionExtras.h"

namespace karat {

/// Finds the sites of one kind and requests their kernels. Returns the action
/// that rewrites them, once those are selected.
using Collector = llvm::unique_function<void()>(llvm::Module &,
                                                llvm::FunctionAnalysisManager &,
                                                KernelPool &);
Collector collectLoops, collectRows, collectProducts, collectHeaderCalls;

/// Brings out the products that other operations hide, before any collecting.
void prepareProducts(llvm::Module &M, llvm::FunctionAnalysisManager &FAM,
                     KernelPool &Pool);

/// Redirects the calls of karat.h to opaque declarations, and keeps their
/// fallbacks alive. Returns whether there were any.
bool protectHeaderCalls(llvm::Module &M);
/// \p F is a fallback of karat.h, or serves only those.
bool isHeaderFallback(const llvm::Function &F);
void printHeaderCalls(llvm::raw_ostream &OS, llvm::Function &F);

struct MemoryAccesses;
using DeadValues = llvm::SmallVector<llvm::WeakTrackingVH>;

/// The contract of a product that is too wide for registers.
Contract wideContract(const Formula &F, const MemoryAccesses &Accesses,
                      KernelPool &Pool);
void lowerWide(const Formula &F, const MemoryAccesses &Accesses,
               KernelPool &Pool, DeadValues &Dead);

struct ScalarSite {
  Formula What;
  /// How often it is guessed to run for each call of its function.
  unsigned Frequency = 1;
  /// It is part of a field multiplication that is worth its flash in copies.
  bool InField = false;
};
/// Takes all sites of a module at once, since they share kernels.
void lowerScalars(llvm::ArrayRef<ScalarSite> Sites, KernelPool &Pool,
                  DeadValues &Dead);

void lowerFloats(llvm::ArrayRef<llvm::Function *> Functions,
                 llvm::FunctionAnalysisManager &FAM, KernelPool &Pool);

/// If the function of \p F only returns that formula of its arguments, makes
/// the kernel its body, which saves a call and a return.
bool replaceFunctionByKernel(const Formula &F, KernelPool &Pool);
/// The same for the functions that only pass their pointers on to a kernel. If
/// the kernel has other users, they jump to it instead.
void absorbWrappers(llvm::Module &M, KernelPool &Pool);

} // namespace karat

#endif // KARAT_LOWER_SITES_H
