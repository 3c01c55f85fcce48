// The two steps down, on the flat forms. The passes and the search share them.

#ifndef KARAT_LOWERING_LOWERING_H
#define KARAT_LOWERING_LOWERING_H

#include "karat/Target/Target.h"

namespace karat {

/// Why `op` can't be lowered to limbs of this width, or nothing.
llvm::StringRef whyNotLowerable(const WideProgram &program, const WideOp &op,
                                int limbBits);

/// Every op must be lowerable, and every product a leaf.
void lowerToLimbs(const WideProgram &wide, int limbBits, LimbProgram &out);

/// Drops dead code, and saves each carry that can't wait in the flag. Each
/// result limb is stored as soon as it exists.
void selectInstructions(const LimbProgram &limbs, const Target &target,
                        MachineProgram &out);

} // namespace karat

#endif
