// The range analysis. It alone may end a carry chain early.
//
// The limbs that one multiplication or one chain makes form a run. Each limb
// keeps its digit of the run's upper bound, and names the limb above it. A
// digit bounds a sum only where the rest of its run is in the sum too;
// elsewhere the limb may hold anything.

#ifndef KARAT_METHODS_RANGE_H
#define KARAT_METHODS_RANGE_H

#include "karat/Methods/Leaf.h"

#include <array>

namespace karat {

/// What is known of one limb.
struct LimbRange {
  uint64_t digit = 0;
  int id = none, above = none;

  uint64_t largest(uint64_t ones) const { return above == none ? digit : ones; }
};

/// The two limbs that a chain adds in one column. A default one is zero.
using ChainColumn = std::array<LimbRange, 2>;

constexpr uint64_t allOnes(int limbBits) {
  return ~uint64_t(0) >> (64 - limbBits);
}

/// The largest product of two limbs is (W - 2) W + 1.
inline ChainColumn productRange(int low, int high, uint64_t ones) {
  return {LimbRange{1, low, high}, LimbRange{ones - 1, high, none}};
}

/// The columns that a leaf's whole sum fits, so that no carry leaves the last.
/// A square's cross products stay below W^(2n) / (W + 1).
inline int networkColumns(Shape shape, bool crossProducts) {
  return crossProducts ? 2 * shape.a - 1 : shape.result();
}

/// Gives the sum's limbs, whose ids the caller has set, their ranges. Returns
/// whether a carry can leave the last column.
inline bool boundChain(const ChainColumn *columns, int length, uint64_t ones,
                       LimbRange *sum) {
  // Downward, because a digit counts only if the one above it does. Each
  // column's own overflow waits in `above` for the upward pass.
  std::array<int, 2> counted = {none, none};
  for (int c = length - 1; c >= 0; --c) {
    std::array<int, 2> upper = counted;
    std::array<uint64_t, 2> digits;
    for (int side : {0, 1}) {
      const LimbRange &limb = columns[c][side];
      bool counts = limb.above == none;
      for (int &id : upper)
        if (!counts && id == limb.above)
          counts = true, id = none;
      digits[side] = counts ? limb.digit : ones;
      counted[side] = counts ? limb.id : none;
    }
    sum[c].digit = (digits[0] + digits[1]) & ones;
    sum[c].above = sum[c].digit < digits[0];
  }
  bool carry = false;
  for (int c = 0; c < length; ++c) {
    bool overflows = sum[c].above || (carry && sum[c].digit == ones);
    sum[c].digit = (sum[c].digit + carry) & ones;
    sum[c].above = c + 1 < length ? sum[c + 1].id : none;
    carry = overflows;
  }
  if (carry)
    for (int c = 0; c < length; ++c)
      sum[c] = {ones, sum[c].id, none};
  return carry;
}

} // namespace karat

#endif
