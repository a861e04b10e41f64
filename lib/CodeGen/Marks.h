// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What earlier stages leave in the IR for the passes in the back end. It has to
// be in the IR, since under -flto those passes run in the linker.

#ifndef KARAT_CODEGEN_MARKS_H
#define KARAT_CODEGEN_MARKS_H

namespace karat {

/// The first line of inline assembly that Karat has made. Its instructions are
/// open to the optimizer on bytes, unlike those of a program's own assembly.
constexpr const char *OwnAssemblyMark = "; karat\n";

/// A function attribute: the function is naked, and control leaves it at its
/// end wherever the IR returns.
constexpr const char *FallsThroughAttribute = "karat-falls-through";

/// A function attribute, from KARAT_LEAVE_ALONE: it gets only the repairs.
constexpr const char *LeaveAloneAttribute = "karat-leave-alone";

/// A module flag: the program links with avr-libc and libgcc.
constexpr const char *AVRLibcFlag = "karat-avr-libc";

/// A module flag: `double` is the same type as `float`.
constexpr const char *ShortDoubleFlag = "karat-short-double";

/// Where PROGMEM and `__flash` data go.
constexpr const char *FlashSection = ".progmem.data";
constexpr unsigned FlashAddressSpace = 1;

} // namespace karat

#endif // KARAT_CODEGEN_MARKS_H
