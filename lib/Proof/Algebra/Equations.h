// Gives each node of the graph an equation, such as sum + 2^bits carry = x + y,
// and chooses the unknown for which it is solved.
//
// An addition is solved for its carry. The sums in the middle of right code
// then cancel by themselves, and only final limbs and products remain.

#ifndef KARAT_PROOF_ALGEBRA_EQUATIONS_H
#define KARAT_PROOF_ALGEBRA_EQUATIONS_H

#include "Polynomial.h"
#include "Product.h"
#include "Ranges.h"

namespace karat::proof {

enum class Role {
  /// No equation: an input, or logic that arithmetic can't express.
  Opaque,
  /// A selection, complement or shift: simply equal to a sum of other words.
  Alias,
  /// A high part, for which its pair's equation is solved.
  Carry,
  /// A low part whose high part has the role Carry.
  Free,
  /// A low part whose high part is zero.
  Exact,
  /// A low part whose high part is a selector.
  Masked,
  /// A low part whose high part is dropped, and may not be zero. Or the join of
  /// two such, of which each may fit only where its arm is taken.
  Wrapped,
};

class Equations {
public:
  /// The last of `results` matters only modulo the word.
  Equations(const Graph &graph, const Ranges &ranges,
            llvm::ArrayRef<Value> results,
            llvm::ArrayRef<GivenProduct> given = {}, bool scalesInSums = false);

  bool isLive(Value value) const { return live[value]; }
  Role role(Value value) const;
  /// The most multiplications on a path from the inputs.
  unsigned stage(Value value) const { return stages[value]; }
  bool feedsProduct(Value value) const { return operands[value]; }
  /// Some user needs more than the value modulo the word.
  bool isNeededExactly(Value value) const { return exact[value]; }
  /// The nodes that take `word`'s top bit and ignore the rest.
  llvm::ArrayRef<Value> signBits(Value word) const;
  /// The inverse of `signBits`; 0 for other nodes.
  Value signedWord(Value bit) const;
  /// If `value` looks like the top limb of (x ^ mask) - mask, the mask's bit.
  Value negatingBit(Value value) const { return negations.lookup(value); }
  /// A low part is less than 2 to this power.
  int radixBits(Value value) const;

  /// `value` as a constant, a polynomial in selectors, or else a variable.
  Polynomial term(Value value) const;
  /// What a low part would be if it couldn't wrap, or what an alias is.
  Polynomial unwrapped(Value value) const;
  /// For the roles Alias, Carry, Exact and Masked.
  Polynomial solve(Value value) const;
  /// Call in ascending order, once `value` has its range.
  void visit(Value value);
  /// `high` has been shown to equal the selector `bit`.
  void equate(Value high, Value bit);

private:
  void classify(Value value);
  bool isProduct(const Node &node) const;
  bool isBitLogic(Value value) const;
  bool dropsCarry(Value value) const;
  void findDoublings();
  void findNegations();

  const Graph &graph;
  const Ranges &ranges;
  const bool scalesInSums;
  std::vector<bool> live, operands, exact, isSelector;
  std::vector<unsigned> stages;
  llvm::DenseMap<Value, llvm::SmallVector<Value, 1>> signs;
  llvm::DenseMap<Value, Factor> selectors;
  llvm::DenseMap<Value, Value> negations;
};

} // namespace karat::proof

#endif
