// Asks Z3 about a carry that bounds alone could not settle.

#ifndef KARAT_PROOF_ALGEBRA_SLICE_H
#define KARAT_PROOF_ALGEBRA_SLICE_H

#include "Ranges.h"
#include "karat/Support/Error.h"

namespace karat::proof {

/// Whether `carry` is zero by linear integer arithmetic on the operations
/// nearest to it, with products bounded but otherwise unknown.
llvm::Expected<bool> isZeroInSlice(const Graph &graph, const Ranges &ranges,
                                   Value carry);

} // namespace karat::proof

#endif
