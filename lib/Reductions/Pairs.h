// Gives two independent products of a function to the vector unit, while the
// scalar one goes on with others.
//
// A product's *depth* is the most products that lie one after another on a way
// to it. With the products and the squares of each length listed by depth, the
// *candidates* are the neighbours in those lists.

#ifndef KARAT_LIB_REDUCTIONS_PAIRS_H
#define KARAT_LIB_REDUCTIONS_PAIRS_H

#include "karat/Methods/Leaf.h"

namespace karat::reductions {

/// At most as many as a recipe has bits for.
int countPairs(const WideProgram &program, Arithmetic arithmetic);

/// Makes a `Pair` of each candidate whose bit is set, unless one of its
/// products is taken or needs the other. Where only reductions use them, it
/// folds them.
WideProgram pairProducts(WideProgram program, int chosen,
                         Arithmetic arithmetic);

} // namespace karat::reductions

#endif
