// Writes a tree of methods out as wide ops, and notes where each comes from.

#ifndef KARAT_LIB_METHODS_EXPANDER_H
#define KARAT_LIB_METHODS_EXPANDER_H

#include "karat/Methods/Tree.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace karat::expansion {

/// a, b or `none`, and two addends or `none`.
using Operands = std::array<int, 4>;

/// Told that a node is about to load its operands' limbs below this one.
using LoadNotice = llvm::function_ref<void(int end)>;

struct Expander {
  /// Returns a value of `tree.shape.result()` limbs.
  int expand(const MethodTree &tree, Operands operands,
             LoadNotice notice = nullptr);
  int expandNode(const MethodTree &tree, Operands operands, LoadNotice notice);
  /// NodeWriter.cpp: a Karatsuba node, one of its steps after another.
  int expandSteps(const MethodTree &tree, Operands operands, LoadNotice notice);
  int expandLopsided(const MethodTree &tree, Operands operands);
  void expandAll(const WideProgram &source, llvm::ArrayRef<MethodTree> trees);

  /// The ops from here on come from `next`. Returns where the last came from.
  OpOrigin enter(OpOrigin next) {
    if (origins)
      origins->resize(out.ops.size(), origin);
    return std::exchange(origin, next);
  }

  /// `count` limbs of `x` from `first`, zero-filled; `none` if there are none.
  int part(int x, int first, int count) {
    return count > 0 ? out.split(x, first * limbBits, count * limbBits) : none;
  }

  WideProgram &out;
  int limbBits;
  std::vector<OpOrigin> *origins = nullptr;
  OpOrigin origin = {};
};

} // namespace karat::expansion

#endif
