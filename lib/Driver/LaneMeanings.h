// The prover's own statement of what the ops of a vector unit compute, for both
// `limb.lanes` and the instructions.

#ifndef KARAT_LIB_DRIVER_LANEMEANINGS_H
#define KARAT_LIB_DRIVER_LANEMEANINGS_H

#include "Program/Lanes.h"
#include "WordSteps.h"

namespace karat {

/// A vector is its two limbs. An op that gives one limb gives it as both.
TwoSteps meaningOfLanes(lanes::Kind kind, llvm::ArrayRef<TwoSteps> vectors,
                        Step limb, unsigned amount, WordSteps &words);

} // namespace karat

#endif
