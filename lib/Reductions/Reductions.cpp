#include "Reductions.h"
#include "Pairs.h"
#include "Reducer.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

bool karat::hasReductions(const WideProgram &program) {
  return any_of(program.ops,
                [](const WideOp &op) { return op.kind == WideKind::Reduce; });
}

WideProgram karat::expandReductions(const WideProgram &source,
                                    const reductions::Recipe &recipe,
                                    Arithmetic arithmetic) {
  const WideProgram program =
      reductions::pairProducts(source, recipe.lanes, arithmetic);
  WideProgram out = program;
  out.ops.clear();
  for (const WideOp &op : program.ops) {
    if (op.kind != WideKind::Reduce) {
      out.ops.push_back(op);
      continue;
    }
    // A pair that folds a product gives its reduction a residue of its own.
    reductions::Recipe own = recipe;
    if (size_t(op.offset) >= source.residues.size())
      own.fold = reductions::NoFold;
    reductions::Reducer reducer(program.residues[op.offset], own, arithmetic,
                                out);
    WideOp fit{WideKind::Split,
               {reducer.run(op.operand[0], op.operand[1]), none, none, none},
               {op.result[0], none}};
    fit.bounded = true;
    out.ops.push_back(fit);
  }
  return out;
}
