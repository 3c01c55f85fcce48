// Simulated annealing, first on trees and then on single instructions.

#ifndef KARAT_LIB_SEARCH_ANNEAL_H
#define KARAT_LIB_SEARCH_ANNEAL_H

#include "Evaluator.h"
#include "Space.h"

namespace karat {

struct Cooling {
  int64_t steps = 0;
  /// The first temperature. It falls evenly to zero.
  Cost heat = 0;
  uint64_t seed = 0;
};

/// Both leave in `candidate` the best that they saw, with its cost.
void annealTrees(const Problem &problem, Space &space, Candidate &candidate,
                 Cooling cooling);
/// With `exact`, costs are measured rather than estimated.
void annealInstructions(const Problem &problem, const Space &space,
                        Candidate &candidate, Cooling cooling, bool exact);

} // namespace karat

#endif
