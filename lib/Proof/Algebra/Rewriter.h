// The algebra's engine. It rewrites a polynomial in late words of the graph
// into one in earlier words, towards the operands, by each node's equation and
// by *lemmas*: polynomials that words have already been proved to equal.

#ifndef KARAT_PROOF_ALGEBRA_REWRITER_H
#define KARAT_PROOF_ALGEBRA_REWRITER_H

#include "Blocks.h"
#include "Equations.h"

#include <climits>
#include <functional>

namespace karat::proof {

/// A word equals `value` whenever `unless` is zero. The lemma for a product's
/// top limb stands for the whole product: (A B + addends - lower limbs) / W^n.
struct Lemma {
  Polynomial value;
  Factor unless;
  /// The word is a signed number, plus W times its sign bit.
  bool isSigned = false;
};

/// A polynomial on its way back to the inputs.
struct Form {
  Polynomial polynomial;
  /// It matters only modulo 2 to this power.
  std::optional<int> modulus;
  /// Values of an earlier stage that feed products are operands.
  unsigned stage = 0;
};

/// How far back to go. Going too far loosens bounds: a limb is less than W,
/// which the sum that it was cut from doesn't show.
struct Reach {
  bool carries = true;
  /// Top limbs with a lighter coefficient stay.
  int lightest = INT_MIN;
  /// Also rewrite lemmas of which the form holds only the upper limbs.
  bool addends = false;
  /// Also rewrite any limb whose carry would vanish under the modulus.
  bool truncated = false;
};

class Rewriter {
public:
  Rewriter(const Graph &graph, const Equations &equations, Blocks &blocks)
      : graph(graph), equations(equations), blocks(blocks) {}

  /// Rewrites linear terms. Returns whether any changed.
  bool rewriteSums(Form &form, Reach reach);
  /// Rewrites the factors of products by one step. Unless `all`, it takes only
  /// the operands that were made from, or masked by, what the form holds.
  bool rewriteOperands(Form &form, bool all);
  /// Rewrites the masked operands whose top limbs fell beyond the modulus.
  bool rewriteCutOperands(Form &form);

  /// Rewrites a polynomial in limbs until only inputs and carries are left.
  /// That knows no lemma, but it also drops a wrap inside a product.
  void flatten(Polynomial &polynomial, int modulus);

  std::map<Value, Lemma> lemmas;
  /// Asked for a lemma about a wrapped word that has none yet.
  std::function<void(Value)> demand;
  /// Terms that may still be written.
  int64_t budget = 0;

private:
  bool isDigit(const Node &node) const;
  bool isOperand(const Form &form, Value value) const;
  bool isAddend(const Polynomial &polynomial, const Lemma &lemma) const;
  std::optional<Polynomial> carryRule(Value carry) const;
  std::optional<Polynomial> rule(Form &form, Value value, Factor &times,
                                 Reach reach);
  std::optional<Polynomial> flatRule(Value value) const;
  const Polynomial *operandRule(Value value);

  const Graph &graph;
  const Equations &equations;
  Blocks &blocks;
  std::map<Value, Polynomial> operandRules;
};

} // namespace karat::proof

#endif
