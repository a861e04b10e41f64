// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulate/InstructionTrace.h"
#include "Kernel/CallGraph.h"
#include "Simulate/KernelRunner.h"

using namespace karat;
using namespace llvm;

Expected<std::vector<Executed>> karat::trace(const Kernel &K) {
  std::vector<Executed> AtWord;
  for (const Kernel *Owner : functionsOf(K))
    for (auto [Index, I] : enumerate(Owner->Code))
      AtWord.insert(AtWord.end(), sizeInBytes(I) / 2,
                    {Owner, unsigned(Index), 0});

  Expected<KernelRunner> Runner = KernelRunner::create(K);
  if (!Runner)
    return Runner.takeError();
  Core Simulated = K.Spec.Target;
  Simulated.Family = CoreFamily::Classic;
  std::vector<Executed> Steps;
  Runner->Observer = [&](uint32_t Address, unsigned Cycles) {
    if (Address / 2 >= AtWord.size())
      return;
    Executed &Step = Steps.emplace_back(AtWord[Address / 2]);
    // What a taken branch or a skip adds is the same on every core.
    Step.Cycles = Cycles - cycles(Step.instr(), Simulated) +
                  cycles(Step.instr(), K.Spec.Target);
  };
  OperandSource Source(1);
  if (Error E = Runner->run(drawInputs(K.Spec, 1, Source)).takeError())
    return E;
  return Steps;
}
