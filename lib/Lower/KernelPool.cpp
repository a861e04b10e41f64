// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/KernelPool.h"
#include "CodeGen/Marks.h"
#include "Kernel/KernelFile.h"
#include "Lower/Annotations.h"
#include "Select/RAMCheck.h"
#include "Support/Tuning.h"
#include "Verify/Prover.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/Support/xxhash.h"

using namespace karat;
using namespace llvm;

DEBUG_COUNTER(ProofCounter, "karat-proof", "Controls which proofs may succeed");

StringRef KernelPool::deviceName(const Function &F) const {
  StringRef Own = F.getFnAttribute("target-cpu").getValueAsString();
  return Own.empty() ? StringRef(Options.DefaultDevice) : Own;
}

Expected<Device> KernelPool::deviceOf(const Function &F) {
  if (F.hasFnAttribute(LeaveAloneAttribute))
    return createStringError("its function is marked KARAT_LEAVE_ALONE");
  StringRef Name = deviceName(F);
  if (Name.empty())
    return createStringError("its function has no target-cpu; see -karat-mcu");
  if (!Devices.contains(Name)) {
    Expected<Device> Found = Device::find(Name);
    if (!Found)
      return Found;
    Devices[Name] = *Found;
  }
  if (!Devices[Name].HasMultiplier)
    return createStringError(Name + " has no multiplier");
  return Devices[Name];
}

Goal KernelPool::aimOf(const Function &F) const {
  return StringSwitch<Goal>(F.getFnAttribute(GoalAttribute).getValueAsString())
      .Case("speed", Goal::Speed)
      .Case("size", Goal::Size)
      .Case("smallest", Goal::Smallest)
      .Default(F.hasMinSize()   ? Goal::Smallest
               : F.hasOptSize() ? Goal::Size
                                : Options.DefaultAim);
}

Timing KernelPool::timingOf(const Function &F) const {
  return StringSwitch<Timing>(
             F.getFnAttribute(TimingAttribute).getValueAsString())
      .Case("branch-free", Timing::BranchFree)
      .Case("balanced", Timing::Balanced)
      .Default(Options.Time);
}

bool KernelPool::mayUnroll(const Contract &Spec, const Function &F) {
  unsigned Flash =
      expectedToOptional(deviceOf(F)).value_or(Device()).FlashBytes;
  bool Roomy = aimOf(F) == Goal::Speed && !Options.FlashBudget &&
               Options.Forced == Algorithm::Auto &&
               (!Flash || Flash > tuning::SmallDeviceFlash);
  unsigned Side = Roomy ? tuning::MaxUnrolledBytes : tuning::MaxShortBytes;
  const Term &T = Spec.Terms.front();
  return T.A.bytes() * T.B.value_or(T.A).bytes() <= Side * Side;
}

void KernelPool::warn(const Twine &Message) {
  M.getContext().diagnose(
      DiagnosticInfoGeneric("karat: " + Message, DS_Warning));
}

/// The linker keeps one function of each name, so the name covers the body.
static std::string symbolFor(const Kernel &K) {
  std::vector<std::string> Callees;
  Callees.reserve(K.Callees.size());
  for (const auto &Callee : K.Callees)
    Callees.push_back(symbolFor(*Callee));
  std::string Text = K.Spec.str() + "\n";
  raw_string_ostream OS(Text);
  writeKernelBody(OS, K, Callees);

  std::string Name = "__karat_";
  const auto *First = find_if(K.Spec.Terms, [](const Term &T) { return T.B; });
  if (First != K.Spec.Terms.end())
    Name += utostr(First->A.Bits) + "x" + utostr(First->B->Bits) + "_";
  return Name + utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, 16);
}

std::optional<unsigned> KernelPool::flashLeft() const {
  if (!Options.FlashBudget)
    return std::nullopt;
  return *Options.FlashBudget - std::min(Spent, *Options.FlashBudget);
}

void KernelPool::charge(const Kernel &K) {
  if (!Charged.insert(symbolFor(K)).second)
    return;
  for (const Instr &I : K.Code)
    Spent += sizeInBytes(I);
  for (const auto &Callee : K.Callees)
    charge(*Callee);
}

KernelPool::Outcome KernelPool::proveKernel(const Kernel &K,
                                            StringRef DeviceName) {
  Expected<Proof> P = DebugCounter::shouldExecute(ProofCounter)
                          ? proveForUse(K)
                          : createStringError("a debug counter forbids it");
  if (!P) {
    warn("the kernel for '" + K.Spec.str() +
         "' is not used, because its proof failed: " + toString(P.takeError()));
    return {std::nullopt, "its kernel could not be proved"};
  }
  ProvedKernel Proved{K, P->Clobbers};
  Proved.Price = P->Price;
  if (Error E = checkRAM(Proved, Devices[DeviceName], DeviceName))
    warn(toString(std::move(E)));
  return {std::move(Proved), ""};
}

static bool hasResultInMemory(const Request &R) {
  return R.Spec.Result.Where == Operand::Kind::Memory;
}

void KernelPool::select(const Batch &Wanted, StringRef DeviceName,
                        Algorithm Forced) {
  Preferences Prefs;
  Prefs.UserPlans = UserPlans;
  Prefs.Forced = Forced;
  Prefs.DeviceFlash = Devices[DeviceName].FlashBytes;
  if (all_of(Wanted.Requests, hasResultInMemory))
    Prefs.FlashBudget = flashLeft();
  Selection Chosen = selectKernels(Wanted.Requests, Prefs);
  // Kernels that each suit the device may still fill it together.
  if (unsigned Room = Prefs.DeviceFlash / 4 * 3;
      Room && !Options.FlashBudget && Chosen.Bytes > Room) {
    Prefs.FlashBudget = Room;
    Chosen = selectKernels(Wanted.Requests, Prefs);
  }

  unsigned SpentBefore = Spent;
  Batch Unsuited;
  for (auto [R, Made, K, Failure] : zip_equal(
           Wanted.Requests, Wanted.Outcomes, Chosen.Kernels, Chosen.Failures)) {
    *Made = K ? proveKernel(*K, DeviceName) : Outcome{std::nullopt, Failure};
    if (Made->Proved && Prefs.FlashBudget)
      charge(*K);
    if (!K && Forced != Algorithm::Auto) {
      Unsuited.Requests.push_back(R);
      Unsuited.Outcomes.push_back(Made);
    }
  }
  if (Options.FlashBudget &&
      Spent > std::max(SpentBefore, *Options.FlashBudget))
    warn("no kernels fit -karat-flash-budget=" + Twine(*Options.FlashBudget) +
         "; the smallest are used, which take " + Twine(Spent) + " bytes");
  // Another algorithm is better than code that is neither fast nor proved.
  if (!Unsuited.Requests.empty())
    select(Unsuited, DeviceName, Algorithm::Auto);
}

void KernelPool::selectRequested() {
  for (const auto &[DeviceName, Wanted] : Pending.takeVector())
    select(Wanted, DeviceName, Options.Forced);
}

Expected<KernelPool::Outcome &> KernelPool::enqueue(Contract Spec,
                                                    const Function &Caller) {
  Expected<Device> Target = deviceOf(Caller);
  if (!Target)
    return Target.takeError();
  if (Error E = Spec.validate())
    return E;
  Spec.Target = Target->Processor;
  Spec.Time = timingOf(Caller);
  Request R{std::move(Spec), aimOf(Caller)};
  // A budget takes the place of the goals.
  if (Options.FlashBudget && hasResultInMemory(R))
    R.Aim = Goal::Speed;
  auto [Entry, IsNew] =
      Outcomes.try_emplace((R.Spec.str() + ";" + deviceName(Caller) + ";" +
                            Twine(int(R.Aim)) + ";" + Twine(int(R.Spec.Time)))
                               .str());
  if (IsNew) {
    Batch &Open = Pending[deviceName(Caller)];
    Open.Requests.push_back(std::move(R));
    Open.Outcomes.push_back(&Entry->second);
  }
  return Entry->second;
}

void KernelPool::request(Contract Spec, const Function &Caller) {
  // get() will give the reason.
  consumeError(enqueue(std::move(Spec), Caller).takeError());
}

Expected<const ProvedKernel &> KernelPool::get(Contract Spec,
                                               const Function &Caller) {
  assert(Pending.empty() && "sites are still being collected");
  Expected<Outcome &> Made = enqueue(std::move(Spec), Caller);
  if (!Made)
    return Made.takeError();
  selectRequested();
  if (!Made->Proved)
    return createStringError(Twine(Made->Failure));
  return *Made->Proved;
}

const ProvedKernel &KernelPool::withoutSaves(const ProvedKernel &K) {
  auto [Entry, IsNew] = Unsaved.try_emplace(&K, K);
  if (Kernel Bare = K; IsNew && dropSaves(Bare, ~regMask(RegY, 2)))
    if (std::optional<Proof> P = expectedToOptional(proveForUse(Bare))) {
      Entry->second = {std::move(Bare), P->Clobbers};
      Entry->second.Price = P->Price;
    }
  return Entry->second;
}

/// A comparison, and a kernel with its result in memory, is a C function.
static FunctionType *typeOf(const Contract &Spec, LLVMContext &Context) {
  Type *Void = Type::getVoidTy(Context);
  if (Spec.Result.Where != Operand::Kind::Memory && !Spec.as<Comparison>())
    return FunctionType::get(Void, false);
  auto Integer = [&](const Operand &O) {
    return Type::getIntNTy(Context, 8 * PowerOf2Ceil(O.bytes()));
  };
  // Arguments fill the registers from the top.
  std::map<unsigned, Type *, std::greater<>> Arguments;
  auto Note = [&](const Operand &O) {
    if (O.Where == Operand::Kind::Memory)
      Arguments[O.Reg] = PointerType::getUnqual(Context);
    else if (O.Where == Operand::Kind::Registers)
      Arguments[O.Reg] = Integer(O);
  };
  Note(Spec.Result);
  for (const Operand *O : Spec.inputs())
    Note(*O);
  if (Spec.LengthReg)
    Note(Operand::registers(*Spec.LengthReg, 16));
  Operand Last = Spec.outputs().back();
  return FunctionType::get(
      Last.Where == Operand::Kind::Registers ? Integer(Last) : Void,
      to_vector(make_second_range(Arguments)), false);
}

Function &KernelPool::functionFor(const Kernel &K, const Function &Caller) {
  return functionFor(K, typeOf(K.Spec, M.getContext()), Caller);
}

Function &KernelPool::routineFor(std::shared_ptr<const Kernel> Routine,
                                 FunctionType *Type, const Function &Caller) {
  return functionFor(*Routines.emplace_back(std::move(Routine)), Type, Caller);
}

Function &KernelPool::functionFor(const Kernel &K, FunctionType *Type,
                                  const Function &Caller) {
  std::string Name = symbolFor(K);
  if (Function *Existing = M.getFunction(Name))
    return *Existing;
  Function *F = Function::Create(Type, GlobalValue::LinkOnceODRLinkage,
                                 Caller.getAddressSpace(), Name, &M);
  F->setVisibility(GlobalValue::HiddenVisibility);
  F->setComdat(M.getOrInsertComdat(Name));
  F->setDoesNotThrow();
  F->addFnAttr("target-cpu", deviceName(Caller));
  define(*F, K);
  Emitted[F] = &K;
  return *F;
}

const Kernel *KernelPool::kernelIn(const Function *F) const {
  return Emitted.lookup(F);
}

void KernelPool::erase(Function &F) {
  Emitted.erase(&F);
  F.eraseFromParent();
}

void KernelPool::define(Function &F, const Kernel &K) {
  SmallVector<Value *> Callees;
  std::vector<std::string> Names;
  for (const auto &Callee : K.Callees) {
    Names.push_back("${" + utostr(Callees.size()) + "}");
    Callees.push_back(&functionFor(*Callee, F));
  }
  std::string Text;
  raw_string_ostream OS(Text);
  // By this label, `karat profile` knows a user's function that is a kernel.
  if (!F.getName().starts_with("__karat_"))
    OS << "__karat_kernel.${:uid}:\n";
  writeKernelBody(OS, K, Names);
  defineNaked(F, Text, Callees);
}

void karat::defineNaked(Function &F, StringRef Assembly,
                        ArrayRef<Value *> Symbols) {
  LLVMContext &Context = F.getContext();
  DebugLoc Location = F.empty() ? DebugLoc() : F.back().back().getDebugLoc();
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  while (!F.empty())
    F.back().eraseFromParent();
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::Naked);
  F.addFnAttr(Attribute::NoInline);
  // Later passes cannot see that the assembly uses the arguments and returns.
  for (Argument &Arg : F.args())
    Arg.removeAttr(Attribute::Returned);

  SmallVector<Type *> Types;
  for (Value *Symbol : Symbols)
    Types.push_back(Symbol->getType());
  auto *Asm = InlineAsm::get(
      FunctionType::get(Type::getVoidTy(Context), Types, false), Assembly,
      join(SmallVector<StringRef>(Symbols.size(), "i"), ","),
      /*hasSideEffects=*/true);
  BasicBlock *Block = BasicBlock::Create(Context, "", &F);
  CallInst::Create(Asm, Symbols, "", Block)->setDebugLoc(Location);
  new UnreachableInst(Context, Block);
}
