// The entry to the first method of proof, *the algebra*: it shows that given
// words of a graph are the limbs of a product, or of a sum of products. Each
// instruction gives an equation, and those rewrite "result less product" to
// zero. docs/proof.md has the outline.

#ifndef KARAT_PROOF_ALGEBRA_PRODUCT_H
#define KARAT_PROOF_ALGEBRA_PRODUCT_H

#include "../Graph.h"
#include "Dyadic.h"
#include "karat/Support/Error.h"

namespace karat::proof {

/// result = a b, exactly. The result's limbs are inputs, made after a and b.
struct GivenProduct {
  /// `times` the product of so many limbs of a and of b, from these limbs on.
  struct Part {
    uint64_t times;
    size_t firstOfA, firstOfB, limbs;
  };

  std::vector<Value> result, a, b;
  /// If there are any, the result is their sum instead.
  std::vector<Part> parts = {};
};

/// The result is the sum of the terms, modulo its length. Numbers are lists of
/// limbs, lowest first.
struct ProductGoal {
  /// times a b, for an integer `times`.
  struct Term {
    Dyadic times;
    std::vector<Value> a, b;
  };
  std::vector<Value> result;
  std::vector<Term> terms;
  /// The top bits of the result's last limb that don't count.
  unsigned spareBits = 0;
  /// Words, and what they are known not to exceed.
  std::vector<std::pair<Value, uint64_t>> bounds = {};
  /// In the order of their results.
  std::vector<GivenProduct> given = {};

  /// Multiplying by a constant counts as a sum, and not as a product.
  bool scalesInSums = false;

  static ProductGoal of(std::vector<Value> result, std::vector<Value> a,
                        std::vector<Value> b) {
    return {std::move(result),
            {{Dyadic::power(0), std::move(a), std::move(b)}}};
  }
};

struct ProductProof {
  bool holds = false;
  bool outOfBudget = false;
  /// Words whose dropped carry could not be accounted for, earliest first.
  std::vector<Value> wrapped;
  /// A word that didn't cancel; 0 if there is none.
  Value leftOver = 0;
};

llvm::Expected<ProductProof> proveProduct(const Graph &graph,
                                          const ProductGoal &goal);

} // namespace karat::proof

#endif
