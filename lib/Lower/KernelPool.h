// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kernels of one module: each selected, proved and emitted at most once.

#ifndef KARAT_LOWER_KERNELPOOL_H
#define KARAT_LOWER_KERNELPOOL_H

#include "AVR/Device.h"
#include "Lower/Pass.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Function.h"
#include <map>

namespace karat {

struct ProvedKernel : Kernel {
  /// The registers that may differ on return.
  RegMask Clobbers = 0;
};

class KernelPool {
public:
  KernelPool(llvm::Module &M, const PassOptions &Options,
             const Catalog *UserPlans)
      : M(M), Options(Options), UserPlans(UserPlans) {}

  llvm::StringRef deviceName(const llvm::Function &F) const;
  /// The device of \p F, or the reason why it gets no kernels.
  llvm::Expected<Device> deviceOf(const llvm::Function &F);
  bool serves(const llvm::Function &F) {
    return !llvm::errorToBool(deviceOf(F).takeError());
  }
  const PassOptions &options() const { return Options; }
  Goal aimOf(const llvm::Function &F) const;
  bool maySlideFrame(const llvm::Function &F) const {
    return Options.SlideFrames && !F.hasOptNone();
  }

  /// Whether \p F may have straight-line code for \p Spec. If not, it should
  /// ask for one of the operations of karat.h, which have loops too.
  bool mayUnroll(const Contract &Spec, const llvm::Function &F);

  /// Announces a get() of a kernel with its result in memory.
  void request(Contract Spec, const llvm::Function &Caller);
  /// Chooses all that was requested together, so that the kernels share their
  /// callees and the flash budget.
  void selectRequested();

  /// What is left of the flash budget, if there is one. Kernels with their
  /// result in memory are charged to it when they are chosen; others by
  /// spend().
  std::optional<unsigned> flashLeft() const;
  void spend(unsigned Bytes) { Spent += Bytes; }

  /// The kernel for \p Spec that suits \p Caller, which sets its core and
  /// timing. A kernel whose proof fails is an error, and gets a warning too.
  /// One that was not requested is chosen now, from the flash that is left.
  llvm::Expected<const ProvedKernel &> get(Contract Spec,
                                           const llvm::Function &Caller);

  /// \p K for a copy in its caller, which saves registers itself: without its
  /// pushes and pops, and proved again. Y stays saved, as it may hold a frame.
  const ProvedKernel &withoutSaves(const ProvedKernel &K);

  /// The function that holds \p K, which the linker shares between files. If
  /// its result is in memory it takes its pointers as C arguments.
  llvm::Function &functionFor(const Kernel &K, const llvm::Function &Caller);
  /// The same for a routine around a kernel, which is a C function of \p Type.
  llvm::Function &routineFor(std::shared_ptr<const Kernel> Routine,
                             llvm::FunctionType *Type,
                             const llvm::Function &Caller);
  /// The kernel in a function that functionFor made, otherwise null.
  const Kernel *kernelIn(const llvm::Function *F) const;
  /// Erases a function that functionFor made and that nothing uses.
  void erase(llvm::Function &F);

  /// Replaces the body of \p F by the instructions of \p K.
  void define(llvm::Function &F, const Kernel &K);

private:
  struct Outcome {
    std::optional<ProvedKernel> Proved;
    std::string Failure;
  };
  struct Batch {
    std::vector<Request> Requests;
    std::vector<Outcome *> Outcomes;
  };
  Timing timingOf(const llvm::Function &F) const;
  llvm::Expected<Outcome &> enqueue(Contract Spec,
                                    const llvm::Function &Caller);
  void select(const Batch &Wanted, llvm::StringRef DeviceName,
              Algorithm Forced);
  Outcome proveKernel(const Kernel &K, llvm::StringRef DeviceName);
  llvm::Function &functionFor(const Kernel &K, llvm::FunctionType *Type,
                              const llvm::Function &Caller);
  void charge(const Kernel &K);
  void warn(const llvm::Twine &Message);

  llvm::Module &M;
  const PassOptions &Options;
  const Catalog *UserPlans;
  llvm::StringMap<Device> Devices;
  llvm::StringMap<Outcome> Outcomes;
  std::map<const Kernel *, ProvedKernel> Unsaved;
  llvm::DenseMap<const llvm::Function *, const Kernel *> Emitted;
  std::vector<std::shared_ptr<const Kernel>> Routines;
  /// The outcomes that are still open, by device.
  llvm::MapVector<llvm::StringRef, Batch> Pending;
  /// The symbols of the kernels that Spent includes.
  llvm::StringSet<> Charged;
  unsigned Spent = 0;
};

/// Replaces the body of \p F by \p Assembly, with no prologue. In the text, $0,
/// $1 and so on stand for \p Symbols.
void defineNaked(llvm::Function &F, llvm::StringRef Assembly,
                 llvm::ArrayRef<llvm::Value *> Symbols);

} // namespace karat

#endif // KARAT_LOWER_KERNELPOOL_H
