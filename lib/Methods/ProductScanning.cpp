// Product scanning: column by column, into an accumulator of three limbs.

#include "LeafBuilder.h"

using namespace karat;

Limbs karat::buildProductScanning(LeafBuilder &builder) {
  const Shape &shape = builder.shape;
  Limbs sum = builder.emptySum();
  for (int column = 0; column < int(sum.size()); ++column) {
    Limbs waiting;
    for (const Limbs &addend : builder.addends)
      if (!shape.isSquare() && column < int(addend.size()))
        waiting.push_back(addend[column]);
    for (int i = std::max(0, column - shape.second() + 1);
         i <= std::min(column, shape.a - 1); ++i) {
      if (shape.isSquare() && i >= column - i)
        break;
      Limbs product = builder.multiply(builder.a[i], builder.b[column - i]);
      // A product has room for two more limbs.
      for (int limb : std::exchange(waiting, {}))
        builder.accumulate(product, 0, limb);
      builder.accumulate(sum, column, product);
    }
    for (int limb : waiting)
      builder.accumulate(sum, column, limb);
  }
  if (shape.isSquare())
    builder.finishSquare(sum);
  return sum;
}
