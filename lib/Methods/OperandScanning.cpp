// Operand scanning: one row of products for each limb of a. A row plus the sum
// so far always fits, since x y + c + d < W^2.

#include "LeafBuilder.h"

using namespace karat;
using llvm::ArrayRef;

/// Keeps no carry flag across a multiplication: each product takes the sum's
/// limb and the previous product's high limb.
static void addRowByProducts(LeafBuilder &builder, Limbs &sum, int column,
                             int factor, ArrayRef<int> row, int carry) {
  for (int limb : row) {
    Limbs product = builder.multiply(factor, limb);
    builder.accumulate(product, 0, sum[column]);
    builder.accumulate(product, 0, carry);
    sum[column++] = product[0];
    carry = product[1];
  }
  builder.accumulate(sum, column, carry);
}

/// One chain joins the products' low and high limbs, and one adds the row.
static void addRowByChains(LeafBuilder &builder, Limbs &sum, int column,
                           int factor, ArrayRef<int> row, int carry) {
  Limbs lows, highs = {carry};
  for (int limb : row) {
    Limbs product = builder.multiply(factor, limb);
    lows.push_back(product[0]);
    highs.push_back(product[1]);
  }
  lows.push_back(zeroLimb);
  builder.accumulate(lows, 0, highs);
  builder.accumulate(sum, column, lows);
}

Limbs karat::buildOperandScanning(LeafBuilder &builder) {
  auto *addRow = builder.arithmetic.productClobbersCarry ? addRowByProducts
                                                         : addRowByChains;
  Limbs sum = builder.emptySum();
  if (builder.shape.isSquare()) {
    for (int i = 0; i + 1 < builder.shape.a; ++i)
      addRow(builder, sum, 2 * i + 1, builder.a[i],
             ArrayRef(builder.a).drop_front(i + 1), zeroLimb);
    builder.finishSquare(sum);
    return sum;
  }
  // The first addend seeds the sum, and the second is each row's first carry.
  builder.accumulate(sum, 0, builder.addends[0]);
  ArrayRef<int> carries = builder.addends[1];
  for (int i = 0; i < builder.shape.a; ++i)
    addRow(builder, sum, i, builder.a[i], builder.b,
           carries.empty() ? zeroLimb : carries.consume_front());
  builder.accumulate(sum, builder.shape.a, carries);
  return sum;
}
