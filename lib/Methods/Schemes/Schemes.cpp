// Below, x = W^k is the size of a part, and a *block* is k limbs.

#include "Methods/Schemes/Schemes.h"

#include "karat/Methods/Range.h"

using namespace karat;
using namespace karat::schemes;

namespace {
class Describer {
public:
  Describer(int k, bool isSquare) : k(k), isSquare(isSquare) {}

  void threeWay();
  void twoLevel();
  void toom3(int limbBits);

  Description out;

private:
  using Operands = std::array<Span, 2>;

  Span reserve(int limbs) {
    return {Frame, std::exchange(out.frameLimbs, out.frameLimbs + limbs),
            limbs};
  }
  Span blocks(Span whole, int first, int count) const {
    return whole.part(first * k, count * k);
  }
  Span result(int first, int count) const {
    return blocks({Result}, first, count);
  }
  Operands parts(Operands whole, int first, int count = 1) const {
    return {blocks(whole[0], first, count), blocks(whole[1], first, count)};
  }
  /// Two spans side by side in the result.
  static Operands scratch(int first, int limbs) {
    return {Span{Result, first, limbs}, Span{Result, first + limbs, limbs}};
  }
  void multiply(Span to, Operands factors) {
    out.steps.emplace_back(Product{to, factors[0], factors[1]});
  }
  Span subtract(Operands to, Operands x, int distance);
  Action middle(Span to, Operands x, int distance, int at, int scratchBlock);
  void pass(int first, int end, std::vector<Action> actions) {
    out.steps.emplace_back(Pass{first, end, std::move(actions)});
  }
  Span evaluateForToom(Span atOne, Span atMinusOne, Span atTwo);

  const int k;
  const bool isSquare;
  const Operands operands = {Span{First}, Span{Second}};
};
} // namespace

using enum Action::Kind;

static Action scale(uint64_t factor) {
  return {.kind = Action::Scale, .factor = factor};
}

/// Returns where the sign is.
Span Describer::subtract(Operands to, Operands x, int distance) {
  const Span sign = isSquare ? Span() : reserve(1);
  out.steps.emplace_back(Differences{to, x, distance, sign});
  return sign;
}

/// Multiplies the differences of two parts. Returns the action that subtracts
/// this product at the block `at`.
Action Describer::middle(Span to, Operands x, int distance, int at,
                         int scratchBlock = 0) {
  const Operands differences = scratch(scratchBlock * k, k);
  const Span sign = subtract(differences, x, distance * k);
  multiply(to, differences);
  return {Subtract, to, at * k, sign};
}

/// A B = (1 + x + x^2) T - x D01 - x^2 D02 - x^3 D12, where Dij is the product
/// of the differences of the parts i and j, and T = A0 B0 + x A1 B1 + x^2 A2
/// B2.
void Describer::threeWay() {
  const Action d01 = middle(reserve(2 * k), parts(operands, 0), 1, 1),
               d02 = middle(reserve(2 * k), parts(operands, 0), 2, 2),
               d12 = middle(reserve(2 * k), parts(operands, 1), 1, 3);
  for (int part : {0, 1, 2})
    multiply(result(2 * part, 2), parts(operands, part));
  const Span t0 = result(0, 1), t1 = reserve(k), t23 = result(4, 2);
  pass(k, 6 * k,
       {{Add, result(0, 2)},
        {Add, result(2, 2), k},
        {Add, result(4, 2), 2 * k},
        {Fits, {}, 4 * k},
        {Put, t1, k},
        {Put, t23, 2 * k},
        {Add, t0, k},
        {Add, t1, 2 * k},
        {Add, t23, 3 * k},
        {Add, t0, 2 * k},
        {Add, t1, 3 * k},
        {Add, t23, 4 * k},
        d01,
        d02,
        d12,
        {Put, result(1, 5), k}});
}

/// Two levels of Karatsuba, whose low and high products L and H share their
/// factor 1 + x. With T = A0 B0 + x A1 B1 + x^2 A2 B2 + x^3 A3 B3,
///
///   U = L + x^2 H = (1 + x) T - x D01 - x^3 D23,   A B = (1 + x^2) U - x^2 M.
void Describer::twoLevel() {
  const Span m = reserve(4 * k), spare = reserve(2 * k);
  const Operands differences = scratch(0, 2 * k);
  const Span sign = subtract(differences, parts(operands, 0, 2), 2 * k);
  const Action inner = middle(spare, parts(differences, 0), 1, 1, 4);
  for (int part : {0, 1})
    multiply(blocks(m, 2 * part, 2), parts(differences, part));
  pass(k, 4 * k,
       {{Add, blocks(m, 0, 2)},
        {Add, blocks(m, 2, 2), k},
        {Fits, {}, 3 * k},
        {Put, blocks(m, 2, 2), k},
        {Add, blocks(m, 0, 1), k},
        {Add, blocks(m, 2, 2), 2 * k},
        inner,
        {Put, blocks(m, 1, 3), k}});

  const Action d01 = middle(spare, parts(operands, 0), 1, 1),
               d23 = middle(reserve(2 * k), parts(operands, 2), 1, 3);
  for (int part : {0, 1, 2, 3})
    multiply(result(2 * part, 2), parts(operands, part));
  const Span t12 = result(2, 2), t34 = result(6, 2), upperU = result(4, 4);
  pass(k, 8 * k,
       {{Add, result(0, 2)},
        {Add, result(2, 2), k},
        {Add, result(4, 2), 2 * k},
        {Add, result(6, 2), 3 * k},
        {Fits, {}, 5 * k},
        {Put, t12, k},
        {Put, t34, 3 * k},
        {Add, result(0, 1), k},
        {Add, t12, 2 * k},
        {Add, t34, 4 * k},
        d01,
        d23,
        {Fits, {}, 6 * k},
        {Put, upperU, 2 * k},
        {Add, result(0, 2), 2 * k},
        {Add, upperU, 4 * k},
        {Subtract, m, 2 * k, sign},
        {Put, result(1, 7), k}});
}

/// Multiplies the operands' values at these points. Returns the sign at -1.
Span Describer::evaluateForToom(Span atOne, Span atMinusOne, Span atTwo) {
  const int limbs = k + 1, count = isSquare ? 1 : 2;
  const Operands sums = {atMinusOne.part(0, limbs),
                         atMinusOne.part(limbs, limbs)},
                 values = scratch(0, limbs);
  // The even part of each value, with its odd part behind it.
  const Operands even = {atOne.part(0, limbs), atTwo.part(0, limbs)};
  auto add = [&](int operand, int part) {
    return Action{Add, blocks(operands[operand], part, 1)};
  };
  for (int i = 0; i < count; ++i) {
    pass(0, limbs, {add(i, 1), {Put, even[i].part(limbs, limbs)}});
    pass(0, limbs,
         {add(i, 0), add(i, 2), {Put, even[i]}, add(i, 1), {Put, sums[i]}});
  }
  const Span sign = subtract(values, even, limbs);
  multiply(atOne, sums);
  multiply(atMinusOne, values);
  for (int i = 0; i < count; ++i)
    pass(0, limbs,
         {add(i, 2),
          {Double},
          add(i, 1),
          {Double},
          add(i, 0),
          {Put, values[i]}});
  multiply(atTwo, values);
  return sign;
}

/// The product is c0 + x c1 + ... + x^4 c4, and w(t) is that polynomial at t:
///
///   c3 = ((w(2) - w(-1)) / 3 - w(1) + c0) / 2 - 2 c4
///   c1 + c3 = (w(1) - w(-1)) / 2,   c2 = w(1) - (c1 + c3) - c0 - c4
///
/// Carries only go upward, so to halve is to multiply by W / 2. The halved
/// numbers thus start with a limb of zero, and are added a limb lower.
void Describer::toom3(int limbBits) {
  const int limbs = 2 * k + 2;
  const uint64_t ones = allOnes(limbBits);
  const Span c2 = reserve(limbs + 1).part(0, limbs), atOne = c2.part(1, limbs);
  const Span atMinusOne = reserve(limbs), atTwo = reserve(limbs);
  const Span sign = evaluateForToom(atOne, atMinusOne, atTwo);
  const Span c0 = result(0, 2), c4 = result(4, 2), odd = atMinusOne, c3 = atTwo;
  multiply(c0, parts(operands, 0));
  multiply(c4, parts(operands, 2));
  pass(0, limbs,
       {{Add, atMinusOne, 0, sign},
        {Subtract, atTwo},
        scale(ones / 3),
        {Action::RunningSum},
        {Put, atTwo}});
  pass(0, limbs,
       {{Add, atTwo},
        {Subtract, atOne},
        {Add, c0},
        scale(ones / 2 + 1),
        {Subtract, c4, 1},
        {Subtract, c4, 1},
        {Put, c3}});
  pass(0, limbs,
       {{Add, atOne},
        {Subtract, atMinusOne, 0, sign},
        scale(ones / 2 + 1),
        {Put, odd}});
  pass(0, limbs,
       {{Add, atOne, 1},
        {Subtract, odd},
        {Subtract, c0, 1},
        {Subtract, c4, 1},
        {Put, c2}});
  pass(k - 1, 6 * k,
       {{Add, c0},
        {Add, c4, 4 * k},
        {Add, c2, 2 * k - 1},
        {Add, odd, k - 1},
        {Add, c3, 3 * k - 1},
        {Subtract, c3, k - 1},
        {Put, result(0, 6)}});
}

bool schemes::suits(Scheme scheme, Shape shape) {
  const int k = partLimbs(scheme, shape);
  return shape.shorter() > (partsOf(scheme) - 1) * k &&
         (scheme != Scheme::Toom3 || k > 1);
}

Description schemes::describe(Scheme scheme, int k, bool isSquare,
                              int limbBits) {
  Describer describer(k, isSquare);
  if (scheme == Scheme::ThreeWay)
    describer.threeWay();
  else if (scheme == Scheme::TwoLevel)
    describer.twoLevel();
  else
    describer.toom3(limbBits);
  return std::move(describer.out);
}
