// Proves that words of a graph are the limbs of a product.

#ifndef KARAT_PROOF_ALGEBRA_PRODUCT_H
#define KARAT_PROOF_ALGEBRA_PRODUCT_H

#include "../Graph.h"
#include "karat/Support/Error.h"

namespace karat::proof {

/// result = a b modulo the result's length. All are lists of limbs, lowest
/// first.
struct ProductGoal {
  std::vector<Value> result, a, b;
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
