#include "LeafBuilder.h"

using namespace karat;
using llvm::ArrayRef;

LeafBuilder::LeafBuilder(Arithmetic arithmetic, Leaf &leaf)
    : arithmetic(arithmetic), shape(leaf.shape), code(leaf.code) {
  auto fresh = [&](int count) {
    Limbs limbs(count);
    for (int &limb : limbs)
      limb = code.newValue();
    return limbs;
  };
  a = fresh(shape.a);
  b = shape.isSquare() ? a : fresh(shape.b);
  for (int i : {0, 1})
    addends[i] = fresh(shape.addends[i]);
}

LimbRange LeafBuilder::rangeOf(int limb) const {
  if (limb == zeroLimb)
    return {};
  if (limb < int(ranges.size()) && ranges[limb].id == limb)
    return ranges[limb];
  return {allOnes(arithmetic.limbBits), limb, none};
}

void LeafBuilder::setRange(LimbRange range) {
  ranges.resize(code.numValues);
  ranges[range.id] = range;
}

Limbs LeafBuilder::multiply(int x, int y, bool byHalves) {
  auto [low, high] = code.appendPair(LimbKind::Mul, x, y);
  code.ops.back().byHalves = byHalves;
  for (LimbRange range : productRange(low, high, allOnes(arithmetic.limbBits)))
    setRange(range);
  return {low, high};
}

bool LeafBuilder::bound(ArrayRef<int> x, ArrayRef<int> y,
                        std::vector<LimbRange> &sum) const {
  std::vector<ChainColumn> columns;
  columns.reserve(x.size());
  for (auto [left, right] : llvm::zip_equal(x, y))
    columns.push_back({rangeOf(left), rangeOf(right)});
  return boundChain(columns.data(), int(columns.size()),
                    allOnes(arithmetic.limbBits), sum.data());
}

bool LeafBuilder::carries(ArrayRef<int> x, ArrayRef<int> y) const {
  std::vector<LimbRange> sum(x.size());
  return bound(x, y, sum);
}

Limbs LeafBuilder::chain(ArrayRef<int> x, ArrayRef<int> y) {
  Limbs sum;
  std::vector<LimbRange> bounds;
  int carry = none;
  for (auto [left, right] : llvm::zip_equal(x, y)) {
    auto [limb, carryOut] = code.appendPair(LimbKind::Add, left, right, carry);
    carry = carryOut;
    sum.push_back(limb);
    bounds.push_back({0, limb, none});
  }
  bound(x, y, bounds);
  for (LimbRange range : bounds)
    setRange(range);
  return sum;
}

void LeafBuilder::accumulate(Limbs &sum, int column, ArrayRef<int> run) {
  // Where one side is empty, the chain need not start yet.
  for (; !run.empty() && (sum[column] == zeroLimb || run[0] == zeroLimb);
       ++column)
    sum[column] = std::max(sum[column], run.consume_front());
  if (run.empty())
    return;
  Limbs addend = run;
  auto present = [&] { return ArrayRef(sum).slice(column, addend.size()); };
  while (column + addend.size() < sum.size() && carries(present(), addend))
    addend.push_back(zeroLimb);
  llvm::copy(chain(present(), addend), sum.begin() + column);
}

void LeafBuilder::finishSquare(Limbs &sum) {
  Limbs cross(sum.begin(), sum.begin() + 2 * shape.a - 1);
  accumulate(sum, 0, cross);
  for (const Limbs &addend : addends)
    accumulate(sum, 0, addend);
  // One chain takes the whole diagonal, each square made just in time.
  int carry = none;
  Limbs square;
  for (int column = 0; column < int(sum.size()); ++column) {
    if (column % 2 == 0)
      square = column / 2 < shape.a ? multiply(a[column / 2], a[column / 2])
                                    : Limbs(2, zeroLimb);
    if (carry == none && sum[column] == zeroLimb)
      sum[column] = square[column % 2];
    else
      std::tie(sum[column], carry) = code.appendPair(LimbKind::Add, sum[column],
                                                     square[column % 2], carry);
  }
}
