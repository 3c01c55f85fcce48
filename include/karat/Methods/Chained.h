// Nodes for a target with registers to spare, which sums whole products in long
// carry chains and saves no carry. With x = W^half, L = Al Bl and H = Ah Bh:
//
//   absolute  A B = (1 + x)(L + x H) + x (Al - Ah)(Bh - Bl)
//   crossed   A^2 = L + 2 x Al Ah + x^2 H
//
// The sums are taken mod W^result, which the product fits.

#ifndef KARAT_METHODS_CHAINED_H
#define KARAT_METHODS_CHAINED_H

#include "karat/Methods/Tree.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace karat {

/// Low, high and middle; in lanes, the middle alone.
llvm::SmallVector<Shape, 3> chainedShapes(Shape shape,
                                          const NodeChoices &choices);

/// Whether a chained node of this shape may have `inLanes`.
bool suitsLanes(Shape shape, Arithmetic arithmetic);

/// Expands a child on a, b and two addends, and returns its product.
using ChildExpander =
    llvm::function_ref<int(const MethodTree &, std::array<int, 4>)>;

int expandChained(const MethodTree &tree, std::array<int, 4> operands,
                  int limbBits, WideProgram &out, ChildExpander expandChild);

} // namespace karat

#endif
