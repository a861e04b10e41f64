// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The thresholds that decide between speed and flash. None affects a result.
// Figures are those of `karat gen` for an ATmega328P.

#ifndef KARAT_SUPPORT_TUNING_H
#define KARAT_SUPPORT_TUNING_H

namespace karat::tuning {

/// The longest operand for straight-line code. It covers 256 bits with a spare
/// limb, and the halves of 521 bits. The code grows with the square of this.
constexpr unsigned MaxUnrolledBytes = 34;
/// The same for shapes that have no loop, where flash is short.
constexpr unsigned MaxShortBytes = 12;
/// The longest linear operation with no loop at -O2: 521 bits.
constexpr unsigned MaxUnrolledLinearBytes = 66;
/// The longest Montgomery product in one piece. Longer ones keep nothing in
/// registers from the product to the reduction, so two callees do as well.
constexpr unsigned MaxFusedBytes = 28;
/// Below this length of a callee, the sums between calls cost more than a level
/// of Karatsuba saves.
constexpr unsigned MinCalleeBytes = 8;

/// -Os takes a plain loop up to this length, where Karatsuba gains little...
constexpr unsigned MaxPlainLoopBytes = 64;
/// ...and above it this much flash, which is enough for a level or two of it.
constexpr unsigned SizeGoalFlash = 1800;
/// A modular product may take this much at -Os, before the C in karat.h is
/// better.
constexpr unsigned ModularFlash = 3000;
/// A function with this many calls of modular kernels saves registers for them.
constexpr unsigned MinBareCalls = 4;
/// -Os unrolls a short product if it then takes no more flash than a word loop.
constexpr unsigned ShortFlash = 300;

/// One kernel may take half of a device's flash, or a quarter if the device has
/// no more than this. All together may take three quarters.
constexpr unsigned SmallDeviceFlash = 8192;
/// The flash that common callees must save to be worth the cycles of the calls.
constexpr unsigned WorthSharing = 512;

/// The price of a byte of flash among scalar kernels. A cycle costs as much at
/// -O2, and nothing at -Oz.
constexpr unsigned BytePrice = 64;
/// A cycle at -Os, outside a loop and in one. Loops count for little there,
/// because most of a firmware is in its main loop.
constexpr unsigned CyclePricesForSize[] = {16, 24};
/// How often code is guessed to run in no loop, in one, and in several.
constexpr unsigned RunsByLoopDepth[] = {1, 8, 16};
/// In a loop, a shared kernel may take this share of the cycles of the best
/// one.
constexpr unsigned MaxPercentInLoop = 130;
/// The runs are only a guess, so copies of kernels may add no more than this to
/// a function...
constexpr unsigned MaxCopiedBytes = 512;
/// ...unless they are this short, and so pay even outside loops.
constexpr unsigned ShortKernelBytes = 14;
/// A function whose sums have this many products, of shared factors, gets
/// copies of all their kernels if those take no more than 1/32 of the device's
/// flash. That makes a product of five 26-bit limbs 12% faster.
constexpr unsigned MinFieldTerms = 4, FieldShareOfFlash = 32,
                   FlashPerByteProduct = 8;
/// Estimates for a division by a constant as a product: the cycles of its
/// kernel, and the flash of the code around it for each byte of the dividend.
constexpr unsigned CyclesPerByteProduct = 7, DivisionGlueBytes = 5;
/// At -O2 a constant factor or a square gets a float routine of its own if that
/// is this much faster. Together they may take 1/16 of the device's flash.
constexpr unsigned MinFloatGainPercent = 10, FloatShareOfFlash = 16;

/// For calls at -Os, outside a loop and in one. LLVM has 50 with bonuses for
/// both. These take 8% off grbl, and add under 1% to the cycles of Embench.
constexpr unsigned InlineThresholdsForSize[] = {10, 50};

/// A loop that adds or shifts fewer bytes is as fast as a call of a kernel.
constexpr unsigned MinRowBytes = 16;
/// The run-time lengths of one loop nest that may each have a kernel.
constexpr unsigned MaxOwnKernels = 3;
/// The operands for which a kernel for run-time lengths is faster than a loop
/// nest. Beyond them it works a byte at a time.
constexpr unsigned MinRunTimeLoopBytes = 12, MaxRunTimeLoopBytes = 1023;
/// Numbers that have to be packed or copied for a kernel must be this long, and
/// the copies may take an eighth of the device's RAM.
constexpr unsigned MinBufferedBytes = 16, BufferShareOfRAM = 8;
/// Polynomials are halved until one has this many bytes, which then stay in
/// registers; at -Os half as many. Short ones are left alone.
constexpr unsigned PolynomialBlockBytes = 16, MinCoefficients = 16;

} // namespace karat::tuning

#endif // KARAT_SUPPORT_TUNING_H
