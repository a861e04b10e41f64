// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The per-function macros of karat.h. They reach the IR as annotations, and the
// pass reads them as function attributes.

#ifndef KARAT_LOWER_ANNOTATIONS_H
#define KARAT_LOWER_ANNOTATIONS_H

namespace llvm {
class Module;
} // namespace llvm

namespace karat {

/// "branch-free" or "balanced".
constexpr const char *TimingAttribute = "karat-timing";
/// "speed", "size" or "smallest".
constexpr const char *GoalAttribute = "karat-goal";

/// Turns Karat's annotations into attributes, and keeps those functions from
/// being inlined into callers with other settings. Returns whether any was
/// found.
bool applyAnnotations(llvm::Module &M);

} // namespace karat

#endif // KARAT_LOWER_ANNOTATIONS_H
