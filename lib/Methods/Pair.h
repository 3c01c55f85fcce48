// Two products at once, one in each lane of a vector unit. Its multiplier has
// no carry, so the factors are cut into *digits* of 29 bits, and all products
// of digits of one weight, a *column*, are summed in 64 bits.
//
// Where the products are only wanted modulo p, they can be *folded*: with D
// digits, the columns from D up are multiplied by 2^(29 D) mod p, and added to
// those below. docs/aarch64.md has the steps.

#ifndef KARAT_LIB_METHODS_PAIR_H
#define KARAT_LIB_METHODS_PAIR_H

#include "karat/Methods/Leaf.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat {

struct PairShape {
  static constexpr int limbBits = 64, digitBits = 29;

  /// Of each factor.
  int limbs = 0;
  bool isSquare = false;
  /// The weight of the upper columns, or 0 if they stay.
  int fold = 0;

  auto operator<=>(const PairShape &) const = default;
  int digits() const { return limbsFor(limbs * limbBits, digitBits); }
  int resultLimbs() const { return fold ? limbs + 1 : 2 * limbs; }
  /// Shorter factors gain nothing. For longer ones the registers are too few,
  /// and a heavier fold would overflow a column.
  bool isValid() const {
    constexpr int shortest = 3, longest = 8, longestFolded = 4,
                  heaviest = 1 << 28;
    return limbs >= shortest && limbs <= (fold ? longestFolded : longest) &&
           fold <= heaviest;
  }
};

/// Its inputs are the factors' limbs, and its result is both products, one
/// after the other. It lives as long as the process.
const Leaf &codeOfPair(PairShape shape);

/// Appends a `Pair` of factors that have whole limbs, and returns its results.
std::pair<int, int> appendPair(WideProgram &out, llvm::ArrayRef<int> factors,
                               int fold = 0);

/// LaneOrder.cpp: puts the ops in an order that keeps the vector multiplier
/// busy, within the registers that there are.
void orderLanes(LimbProgram &code);

} // namespace karat

#endif
