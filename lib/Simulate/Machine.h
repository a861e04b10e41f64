// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One simulated processor: the only part of Karat that sees simavr.

#ifndef KARAT_SIMULATE_MACHINE_H
#define KARAT_SIMULATE_MACHINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

struct avr_t; // NOLINT(readability-identifier-naming)

namespace karat {

class Machine {
public:
  static llvm::Expected<Machine> create(llvm::StringRef DeviceName);

  /// The data space: the registers from address 0, then I/O, then RAM.
  llvm::MutableArrayRef<uint8_t> data();
  unsigned ramStart() const;
  unsigned flashBytes() const;
  unsigned returnAddressBytes() const;

  llvm::Error loadFlash(llvm::ArrayRef<uint8_t> Image);
  /// What does not fit is left out.
  void loadEEPROM(llvm::ArrayRef<uint8_t> Image);
  /// The instruction word at a byte address.
  uint16_t wordAt(uint32_t Address) const;
  /// \p Word is `out SPL, r` or `out SPH, r`.
  static bool writesStackPointer(uint16_t Word) {
    return (Word & 0xfe0f) == 0xbe0d || (Word & 0xfe0f) == 0xbe0e;
  }

  /// The program counter, in bytes. Setting it revives a halted processor.
  uint32_t pc() const;
  void setPC(uint32_t Address);
  uint16_t sp() const;
  void setSP(uint16_t Address);
  /// SREG, with the carry in bit 0.
  uint8_t flags() const;
  void setFlags(uint8_t Flags);
  bool interruptsEnabled() const;
  bool asleep() const;
  uint64_t cycles() const;

  enum class State : uint8_t { Running, Halted, Crashed };

  /// Executes one instruction, with peripherals and interrupts at rest.
  State step();
  /// Executes one instruction or a spell of sleep, then serves peripherals.
  State stepWithPeripherals();

  /// Sends what the program writes to its UARTs to \p OS, which must outlive
  /// the machine.
  void connectUART(llvm::raw_ostream &OS);

private:
  struct Deleter {
    void operator()(avr_t *Core) const;
  };
  explicit Machine(avr_t *Core) : AVR(Core) {}
  State state() const;

  std::unique_ptr<avr_t, Deleter> AVR;
};

} // namespace karat

#endif // KARAT_SIMULATE_MACHINE_H
