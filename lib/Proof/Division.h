// Proves a product whose code divides exactly, as Toom's method does. The
// algebra has no odd divisors, so the quotient is first proved by itself, and
// then given.
//
// Such code divides by 1 - W with a *running sum*: a chain in which each limb
// of the quotient Q is a limb of the dividend Y plus the limb of Q below it.
// Then (1 - W) Q = Y modulo W^m, for m limbs. Simulation guesses Q as a sum S
// of products of the operands' thirds. If the algebra shows Y = (1 - W) S
// modulo W^m, and S lies in [0, W^m), then Q is S, since 1 - W is odd.

#ifndef KARAT_PROOF_DIVISION_H
#define KARAT_PROOF_DIVISION_H

#include "Piece.h"

namespace karat::proof {

/// Whether the words depend on a running sum.
bool divides(const Graph &graph, llvm::ArrayRef<Value> words);

/// Whether the piece's result is the product of so many of its first operands
/// and so many of its last, with or without a division.
llvm::Expected<bool> isProduct(const Piece &piece, size_t limbsOfA,
                               size_t limbsOfB);

} // namespace karat::proof

#endif
