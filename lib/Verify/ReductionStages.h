// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A Montgomery reduction in a proof by induction. It works in a frame of 2n
// bytes, in stages that each have a balance of their own. With R = 256^n:
//
//     Fill       frame = T, by a call of a product or by a copy
//     Rows       t R^2 + frame = T + Q M, whose low half is cancelled
//     Subtract   r - b R = U - M, for the upper half U of the frame
//     Correct    r += M modulo R, if b is set and t is not
//
// So M is subtracted from t R + U unless that is below M. The lazy form leaves
// out the third stage, and its last is r = U - t M modulo R.

#ifndef KARAT_VERIFY_REDUCTIONSTAGES_H
#define KARAT_VERIFY_REDUCTIONSTAGES_H

#include "Verify/Ledger.h"

namespace karat {

class ReductionStages {
public:
  enum class Stage : uint8_t { Fill, Rows, Subtract, Correct };

  /// Refuses a contract that is not of this kind.
  static llvm::Error admit(const Contract &Spec);
  /// The books of the first stage.
  static std::shared_ptr<Books> open(const Contract &Spec, Facts &Known,
                                     Circuit &Nodes);

  Stage stage() const { return Now; }
  /// The books of the next stage, after \p Old has left the bit \p Carry.
  llvm::Expected<std::shared_ptr<Books>> next(const Contract &Spec,
                                              const Books &Old, NodeId Carry);

  /// Proves that \p Quotient is the frame's bytes at \p Offset times the
  /// inverse, and makes it unknown bytes of Q.
  llvm::Error noteQuotient(const Contract &Spec,
                           llvm::MutableArrayRef<NodeId> Quotient,
                           const Index &Offset, Ledger &Step,
                           IndexFacts &Known);
  /// Proves that \p Low is zero, as those bytes plus that quotient times M are,
  /// and takes them out of the balance.
  llvm::Error cancel(Bytes Low, Ledger &Step, IndexFacts &Known);
  /// A quotient does not outlast its step, unless it has cancelled its bytes.
  void endStep() { Pending.reset(); }

private:
  struct NewQuotient {
    Index Offset;
    std::vector<NodeId> Before, Digits;
  };

  Stage Now = Stage::Fill;
  /// t.
  NodeId Top = 0;
  std::optional<NewQuotient> Pending;
};

} // namespace karat

#endif // KARAT_VERIFY_REDUCTIONSTAGES_H
