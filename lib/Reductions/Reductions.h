// Replaces a program's `Reduce` ops by plain arithmetic. Reducer.h has the
// method, and Recipe.h the choices in it.

#ifndef KARAT_LIB_REDUCTIONS_REDUCTIONS_H
#define KARAT_LIB_REDUCTIONS_REDUCTIONS_H

#include "Recipe.h"

namespace karat {

bool hasReductions(const WideProgram &program);
/// Whether it has them, or is what `expandReductions` made of one that has.
inline bool reduces(const WideProgram &program) {
  return !program.residues.empty();
}

/// The products that this adds are leaves. So a plan's trees are for the
/// source's products, less those that the recipe has in lanes. The ops that
/// replace a `Reduce` end with the one that has its result.
WideProgram expandReductions(const WideProgram &source,
                             const reductions::Recipe &recipe,
                             Arithmetic arithmetic);

} // namespace karat

#endif
