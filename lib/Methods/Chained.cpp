#include "karat/Methods/Chained.h"
#include "Methods/Pair.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

SmallVector<Shape, 3> karat::chainedShapes(Shape shape,
                                           const NodeChoices &choices) {
  int half = (shape.longer() + 1) / 2;
  bool square = shape.isSquare();
  Shape low{half, square ? 0 : half};
  Shape high{shape.a - half, square ? 0 : shape.b - half};
  const Shape middle = choices.crossed ? Shape{half, high.a} : low;
  if (choices.inLanes)
    return {middle};
  if (choices.absorbed && !choices.crossed)
    high.addends[0] = half;
  return {low, high, middle};
}

bool karat::suitsLanes(Shape shape, Arithmetic arithmetic) {
  return arithmetic.hasLanes && PairShape{(shape.longer() + 1) / 2}.isValid();
}

namespace {
class ChainWriter {
public:
  ChainWriter(const MethodTree &tree, std::array<int, 4> operands, int limbBits,
              WideProgram &out, ChildExpander expandChild)
      : tree(tree), choices(tree.choices), shape(tree.shape),
        operands(operands), limbBits(limbBits), out(out),
        expandChild(expandChild), half((shape.longer() + 1) / 2),
        length(shape.a + shape.second()) {}

  int write() {
    for (uint8_t id : choices.order)
      run(id);
    int product = choices.crossed ? sumCrossed() : sumAbsolute();
    product = part(product, 0, shape.result());
    for (int addend : {operands[2], operands[3]})
      if (addend != none)
        product = add(product, part(addend, 0, shape.result()));
    return product;
  }

private:
  /// `count` limbs from `first`, zero-filled; `none` if there are none.
  int part(int x, int first, int count) {
    return count > 0 ? out.split(x, first * limbBits, count * limbBits) : none;
  }
  int lowHalf(int index) {
    return operands[index] == none ? none : part(operands[index], 0, half);
  }
  int highHalf(int index) {
    return part(operands[index], half, (index ? shape.b : shape.a) - half);
  }
  int add(int x, int y, int carry = none) {
    return out.accumulate(WideKind::Add, x, y, carry).first;
  }

  /// Runs a step once. Any sum stands for the sum of the outer products.
  int run(uint8_t id) {
    int &value = values[std::min<int>(id, step::FirstSum)];
    if (value == none)
      value = id >= step::FirstSum      ? sumOuter()
              : id >= step::DifferenceA ? difference(id - step::DifferenceA)
                                        : multiply(id);
    return value;
  }

  Shape highShape() const {
    return {shape.a - half, shape.isSquare() ? 0 : shape.b - half};
  }

  void multiplyInLanes() {
    SmallVector<int, 4> factors;
    for (int first : {0, half})
      for (int operand : ArrayRef(operands).take_front(2))
        if (operand != none)
          factors.push_back(part(operand, first, half));
    auto [low, high] = appendPair(out, factors);
    values[step::Low] = low;
    values[step::High] = part(high, 0, highShape().result());
  }

  int multiply(uint8_t id) {
    if (choices.inLanes && id != step::Middle) {
      multiplyInLanes();
      return values[id];
    }
    std::array<int, 4> factors = {lowHalf(0), lowHalf(1), none, none};
    if (id == step::High) {
      factors = {highHalf(0), highHalf(1), none, none};
      if (tree.children[id].shape.addends[0])
        factors[2] = part(run(step::Low), half, half);
    } else if (id == step::Middle && choices.crossed) {
      factors[1] = highHalf(0);
    } else if (id == step::Middle) {
      factors = {run(step::DifferenceA), run(step::DifferenceB), none, none};
    }
    return expandChild(tree.children[choices.inLanes ? 0 : id], factors);
  }

  int difference(int index) {
    if (choices.crossed || operands[index] == none)
      return none;
    int x = lowHalf(index), y = part(highHalf(index), 0, half);
    if (index)
      std::swap(x, y);
    auto [magnitude, borrow] =
        out.appendWithBit({WideKind::Difference, {x, y, none, none}});
    sign = sign == none ? borrow : out.mask(WideKind::Xor, sign, borrow);
    return magnitude;
  }

  bool joinsCarries() const {
    return choices.joinsCarries && length > 3 * half;
  }

  /// (1 + x)(L + x H) / x. If the carries are joined, its top block still lacks
  /// its carry, which goes into `pending`: the middle product's top block.
  int sumOuter() {
    if (choices.crossed)
      return none;
    int low = run(step::Low), upper = run(step::High);
    if (joinsCarries() && !shape.isSquare()) {
      run(step::DifferenceA);
      run(step::DifferenceB);
    }
    if (!choices.absorbed || choices.inLanes) {
      Shape high = highShape();
      high.addends[0] = half;
      int addend = part(part(low, half, half), 0, high.result());
      upper = add(part(upper, 0, high.result()), addend);
    }
    int whole = out.join(part(low, 0, half), upper);
    int limbs = joinsCarries() ? 2 * half : length - half;
    auto [sum, carry] = out.accumulate(WideKind::Add, part(whole, 0, limbs),
                                       part(upper, 0, limbs));
    if (!joinsCarries())
      return sum;
    int top = length - 3 * half;
    if (shape.isSquare()) {
      pending = out.spread(carry, top * limbBits);
    } else {
      int counter = add(out.spread(sign, limbBits), out.zero(limbBits), carry);
      WideOp extend{WideKind::Extend, {counter, none, none, none}};
      extend.bounded = true;
      pending = out.append(extend, top * limbBits);
    }
    return out.join(sum, part(whole, 2 * half, top));
  }

  /// A negative middle product enters as its complement, plus one, less x^2.
  int sumAbsolute() {
    int outer = run(step::FirstSum), middle = run(step::Middle);
    int top = (length - 3 * half) * limbBits;
    bool square = shape.isSquare();
    if (!square)
      middle = out.mask(WideKind::Xor, middle, sign);
    if (top)
      middle = out.join(middle, pending != none ? pending
                                : square        ? out.zero(top)
                                                : out.spread(sign, top));
    int upper = square ? out.accumulate(WideKind::Sub, outer, middle).first
                       : add(outer, middle, sign);
    return out.join(part(run(step::Low), 0, half), upper);
  }

  int sumCrossed() {
    int low = run(step::Low), high = run(step::High);
    int cross = part(run(step::Middle), 0, shape.a + 1);
    int twice = part(add(cross, cross), 0, length - half);
    return out.join(part(low, 0, half),
                    add(out.join(part(low, half, half), high), twice));
  }

  const MethodTree &tree;
  const NodeChoices &choices;
  const Shape shape;
  const std::array<int, 4> operands;
  const int limbBits;
  WideProgram &out;
  ChildExpander expandChild;
  const int half, length;
  std::array<int, step::FirstSum + 1> values = {none, none, none,
                                                none, none, none};
  int sign = none, pending = none;
};
} // namespace

int karat::expandChained(const MethodTree &tree, std::array<int, 4> operands,
                         int limbBits, WideProgram &out,
                         ChildExpander expandChild) {
  return ChainWriter(tree, operands, limbBits, out, expandChild).write();
}
