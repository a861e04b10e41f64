// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulate/Machine.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MemAlloc.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include <simavr/avr_eeprom.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

using namespace karat;
using namespace llvm;
using support::endian::read16le;
using support::endian::write16le;

namespace {

/// simavr takes `adiw` and `sbiw` of 12 to 15 (modulo 16) for two-word
/// instructions when it skips them. This hides them while a skip executes.
class SkipRepair {
public:
  explicit SkipRepair(avr_t &AVR) {
    uint8_t *At = AVR.flash + AVR.pc;
    uint16_t Next = read16le(At + 2);
    if ((Next & 0xfe0c) != 0x960c)
      return;
    uint16_t Word = read16le(At);
    if ((Word & 0xfc00) != 0x1000 && (Word & 0xfc08) != 0xfc00 &&
        (Word & 0xfd00) != 0x9900)
      return;
    Hidden = At + 2;
    Original = Next;
    write16le(Hidden, 0);
  }
  SkipRepair(const SkipRepair &) = delete;
  SkipRepair &operator=(const SkipRepair &) = delete;
  ~SkipRepair() {
    if (Hidden)
      write16le(Hidden, Original);
  }

private:
  uint8_t *Hidden = nullptr;
  uint16_t Original = 0;
};

} // namespace

/// simavr reports an access out of range and then makes it all the same, so
/// its buffers have to span all that an instruction can address.
static void enlarge(uint8_t *&Buffer, size_t Used, size_t Addressable) {
  auto *Larger = static_cast<uint8_t *>(safe_calloc(Addressable + 256, 1));
  std::memcpy(Larger, Buffer, Used);
  std::free(Buffer);
  Buffer = Larger;
}

/// For some devices simavr prints notes on standard output, where they would
/// pass for what the program wrote.
static void initQuietly(avr_t *AVR) {
  std::fflush(stdout);
  int Saved = dup(STDOUT_FILENO), Nowhere = open("/dev/null", O_WRONLY);
  dup2(Nowhere, STDOUT_FILENO);
  avr_init(AVR);
  std::fflush(stdout);
  dup2(Saved, STDOUT_FILENO);
  close(Saved);
  close(Nowhere);
}

Expected<Machine> Machine::create(StringRef DeviceName) {
  avr_global_logger_set([](avr_t *, int, const char *, va_list) {});
  avr_t *AVR = avr_make_mcu_by_name(DeviceName.str().c_str());
  if (!AVR)
    return createStringError("simavr cannot simulate the device '" +
                             DeviceName + "'; see `simavr --list-cores`");
  initQuietly(AVR);
  enlarge(AVR->data, AVR->ramend + 1, size_t{1} << 16);
  enlarge(AVR->flash, AVR->flashend + 1, size_t{1} << 25);
  AVR->sleep = [](avr_t *, avr_cycle_count_t) {};
  return Machine(AVR);
}

void Machine::Deleter::operator()(avr_t *Core) const {
  avr_terminate(Core);
  std::free(Core);
}

MutableArrayRef<uint8_t> Machine::data() {
  return {AVR->data, size_t{AVR->ramend} + 1};
}

unsigned Machine::ramStart() const { return AVR->ioend + 1; }
unsigned Machine::flashBytes() const { return AVR->flashend + 1; }
unsigned Machine::returnAddressBytes() const { return AVR->address_size; }

Error Machine::loadFlash(ArrayRef<uint8_t> Image) {
  if (Image.size() > flashBytes())
    return createStringError("%zu bytes do not fit the %u bytes of flash",
                             Image.size(), flashBytes());
  copy(Image, AVR->flash);
  return Error::success();
}

void Machine::loadEEPROM(ArrayRef<uint8_t> Image) {
  std::vector<uint8_t> Bytes = Image.take_front(AVR->e2end + 1);
  avr_eeprom_desc_t Contents{Bytes.data(), 0, uint32_t(Bytes.size())};
  if (!Bytes.empty())
    avr_ioctl(AVR.get(), AVR_IOCTL_EEPROM_SET, &Contents);
}

uint16_t Machine::wordAt(uint32_t Address) const {
  return Address < flashBytes() ? read16le(AVR->flash + Address) : 0xffff;
}

uint32_t Machine::pc() const { return AVR->pc; }

void Machine::setPC(uint32_t Address) {
  AVR->pc = Address;
  AVR->state = cpu_Running;
}

uint16_t Machine::sp() const { return read16le(AVR->data + R_SPL); }
void Machine::setSP(uint16_t Address) { write16le(AVR->data + R_SPL, Address); }

uint8_t Machine::flags() const {
  unsigned Flags = 0;
  for (unsigned Bit = 0; Bit < 8; ++Bit)
    Flags |= unsigned(AVR->sreg[Bit] != 0) << Bit;
  return Flags;
}

void Machine::setFlags(uint8_t Flags) {
  for (unsigned Bit = 0; Bit < 8; ++Bit)
    AVR->sreg[Bit] = (Flags >> Bit) & 1;
}

bool Machine::interruptsEnabled() const { return AVR->sreg[S_I] != 0; }
bool Machine::asleep() const { return AVR->state == cpu_Sleeping; }
uint64_t Machine::cycles() const { return AVR->cycle; }

Machine::State Machine::state() const {
  if (AVR->pc > AVR->flashend)
    return State::Crashed;
  if (AVR->state == cpu_Running || AVR->state == cpu_Sleeping)
    return State::Running;
  return AVR->state == cpu_Done ? State::Halted : State::Crashed;
}

Machine::State Machine::step() {
  SkipRepair Repair(*AVR);
  AVR->run_cycle_count = 0;
  AVR->pc = avr_run_one(AVR.get());
  return state();
}

Machine::State Machine::stepWithPeripherals() {
  SkipRepair Repair(*AVR);
  AVR->run_cycle_count = 0;
  avr_run(AVR.get());
  return state();
}

void Machine::connectUART(raw_ostream &OS) {
  for (char Port : {'0', '1', '2', '3'}) {
    avr_irq_t *Output =
        avr_io_getirq(AVR.get(), AVR_IOCTL_UART_GETIRQ(Port), UART_IRQ_OUTPUT);
    if (!Output)
      continue;
    // Neither echo to the console nor sleep in real time.
    uint32_t Flags = 0;
    avr_ioctl(AVR.get(), AVR_IOCTL_UART_SET_FLAGS(Port), &Flags);
    avr_irq_register_notify(
        Output,
        [](avr_irq_t *, uint32_t Byte, void *Stream) {
          *static_cast<raw_ostream *>(Stream) << static_cast<char>(Byte);
        },
        &OS);
  }
}
