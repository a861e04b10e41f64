// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AVR/Device.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

using namespace karat;
using namespace llvm;

constexpr unsigned ReachOfRcall = 8192, ReachOfZ = 65536;

static const Target *findTarget(const Triple &AVR) {
  std::string Unused;
  if (const Target *Registered = TargetRegistry::lookupTarget(AVR, Unused))
    return Registered;
  LLVMInitializeAVRTargetInfo();
  LLVMInitializeAVRTargetMC();
  return TargetRegistry::lookupTarget(AVR, Unused);
}

static std::unique_ptr<MCSubtargetInfo> subtarget(StringRef Name) {
  static const Triple AVR("avr");
  static const Target *const Backend = findTarget(AVR);
  return std::unique_ptr<MCSubtargetInfo>(
      Backend->createMCSubtargetInfo(AVR, Name, ""));
}

static Error unknownDevice(StringRef Name, const MCSubtargetInfo &Info) {
  std::string Lower = Name.lower(), Advice = "name one as -mmcu does";
  unsigned Nearest = 3;
  for (const SubtargetSubTypeKV &Known : Info.getAllProcessorDescriptions()) {
    unsigned Distance = StringRef(Known.Key).edit_distance(Lower, true, 3);
    if (Distance < Nearest) {
      Nearest = Distance;
      Advice = (Twine("did you mean '") + Known.Key + "'?").str();
    }
  }
  return createStringError("unknown device '" + Name + "'; " + Advice);
}

/// LLVM files the AVR Dx and Ex series, named like avr128da28, under XMEGA.
static bool isModernSeries(StringRef Name) {
  unsigned Kilobytes = 0;
  return Name.consume_front("avr") && !Name.consumeInteger(10, Kilobytes) &&
         !Name.empty();
}

/// An XMEGA's boot section comes on top of the size in its name.
static bool isLargeXMega(StringRef Name) {
  unsigned Kilobytes = 0;
  if (Name == "avrxmega6" || Name == "avrxmega7")
    return true;
  return Name.consume_front("atxmega") && !Name.consumeInteger(10, Kilobytes) &&
         Kilobytes >= 128;
}

/// The flash in the name of an AVRxt device, such as attiny1614 or avr64dd28.
static unsigned kilobytesInName(StringRef Name) {
  bool HasModel = Name.consume_front("attiny") || Name.consume_front("atmega");
  unsigned Number = 0;
  if ((!HasModel && !Name.consume_front("avr")) ||
      Name.consumeInteger(10, Number))
    return 0;
  return HasModel ? Number / 100 : Number;
}

static void findMemories(StringRef Name, Device &D) {
  static constexpr struct {
    unsigned Kilobytes, RAMBytes;
    StringLiteral Names;
  } Known[] = {
#define KARAT_MEMORIES(Flash, RAM, Names) {Flash, RAM, Names},
#include "AVR/Memories.def"
  };
  for (const auto &Row : Known)
    if (is_contained(split(Row.Names, ' '), Name)) {
      D.FlashBytes = 1024 * Row.Kilobytes;
      D.RAMBytes = Row.RAMBytes;
      return;
    }
  if (D.Processor.Family == CoreFamily::XT) {
    // None of these has more RAM than an eighth of its flash.
    D.FlashBytes = 1024 * kilobytesInName(Name);
    D.RAMBytes = D.FlashBytes / 8;
  } else if (!D.Processor.HasCall) {
    D.FlashBytes = ReachOfRcall;
  }
}

Expected<Device> Device::find(StringRef Name) {
  std::unique_ptr<MCSubtargetInfo> Info = subtarget("avr2");
  if (!Info->isCPUStringValid(Name))
    return unknownDevice(Name, *Info);
  Info = subtarget(Name);

  Device D;
  D.HasMultiplier = Info->checkFeatures("+mul,+movw");
  D.Processor.HasCall = Info->checkFeatures("+jmpcall");
  D.Processor.LongPC = Info->checkFeatures("+avr6") || isLargeXMega(Name);
  if (Info->checkFeatures("+xmega3") || isModernSeries(Name))
    D.Processor.Family = CoreFamily::XT;
  else if (Info->checkFeatures("+xmega"))
    D.Processor.Family = CoreFamily::XMega;
  if (!Info->checkFeatures("+memmappedregs"))
    D.PortsAddress = 0;
  findMemories(Name, D);
  // LLVM gives each family the instructions of its largest member.
  if (D.FlashBytes && D.FlashBytes <= ReachOfRcall)
    D.Processor.HasCall = false;
  D.HasFarFlash = Info->checkFeatures("+elpm") &&
                  (!D.FlashBytes || D.FlashBytes > ReachOfZ);
  D.HasFarRAM = is_contained(
      split("avrxmega5 avrxmega7 atxmega64a1 atxmega64a1u atxmega128a1 "
            "atxmega128a1u atxmega128a4u",
            ' '),
      Name);
  return D;
}
