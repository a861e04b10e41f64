// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Markers: the headings and the hints for the prover that strategies put among
// their operations. They are kept out of the allocator's sight. They would
// stretch the distances that it weighs, and a plan would then give other code
// in the compiler than it gave in the search.

#ifndef KARAT_UNROLLED_MARKERS_H
#define KARAT_UNROLLED_MARKERS_H

#include "RegAlloc/Allocator.h"
#include "Unrolled/ExpandPlan.h"

namespace karat {

struct Marker {
  /// The operations that come before it.
  size_t Position;
  ByteOp What;
};

/// Takes the markers out of the program.
std::vector<Marker> takeMarkers(Expansion &E);

/// Puts a marker for each into the \p Code that was made from \p P.
std::vector<PlacedInstr> restoreMarkers(llvm::ArrayRef<PlacedInstr> Code,
                                        const Program &P,
                                        llvm::ArrayRef<Marker> Markers);

/// Sets the code of \p K, and with \p Annotate its hints and phases.
void writeCode(Kernel &K, llvm::ArrayRef<PlacedInstr> Code, const Program &P,
               bool Annotate);

} // namespace karat

#endif // KARAT_UNROLLED_MARKERS_H
