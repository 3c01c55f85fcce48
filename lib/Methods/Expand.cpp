#include "Methods/Expander.h"
#include "Methods/Schemes/Schemes.h"
#include "karat/Methods/Node.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::expansion;
using namespace llvm;

namespace {
/// Where only the longer operand A is split, A B = Al B + x Ah B, and the first
/// product's high part enters the second as an addend.
struct Lopsided {
  explicit Lopsided(Shape shape)
      : cut((shape.longer() + 1) / 2), low{cut, shape.shorter()},
        high{shape.longer() - cut, shape.shorter(), {shape.shorter(), 0}} {
    // The longer addend is split like A, and the other joins the low product.
    int longer = shape.addends[1] > shape.addends[0];
    if (int length = shape.addends[longer];
        length && length <= shape.longer()) {
      entering[0] = longer;
      low.addends[0] = std::min(length, cut);
      high.addends[1] = length - low.addends[0];
    }
    if (int length = shape.addends[!longer];
        entering[0] != none && length && length <= shape.shorter()) {
      entering[1] = !longer;
      low.addends[1] = length;
    }
  }

  int cut;
  Shape low, high;
  /// The node's addends that are the low product's.
  std::array<int, 2> entering = {none, none};
};
} // namespace

SmallVector<Shape, 3> karat::childShapes(Shape shape,
                                         const NodeChoices &choices) {
  if (choices.scheme)
    return schemes::childShapes(*choices.scheme, shape);
  if (choices.chained)
    return chainedShapes(shape, choices);
  if (suitsKaratsuba(shape))
    return SmallVector<Shape, 3>(
        ArrayRef(buildNodeGraph(shape, choices).children));
  Lopsided node(shape);
  return {node.low, node.high};
}

int Expander::expandLopsided(const MethodTree &tree, Operands operands) {
  Shape shape = tree.shape;
  if (shape.a < shape.b)
    std::swap(operands[0], operands[1]);
  Lopsided node(shape);
  auto take = [&](int addend) {
    return addend == none ? none : std::exchange(operands[2 + addend], none);
  };
  int split = take(node.entering[0]), whole = take(node.entering[1]);
  int low =
      expand(tree.children[0], {part(operands[0], 0, node.cut), operands[1],
                                part(split, 0, node.low.addends[0]), whole});
  int high = expand(tree.children[1],
                    {part(operands[0], node.cut, node.high.a), operands[1],
                     part(low, node.cut, shape.shorter()),
                     part(split, node.cut, node.high.addends[1])});
  int sum = part(out.join(part(low, 0, node.cut), high), 0, shape.result());
  for (int addend : {operands[2], operands[3]})
    if (addend != none)
      sum = out.accumulate(WideKind::Add, sum, part(addend, 0, shape.result()))
                .first;
  return sum;
}

int Expander::expand(const MethodTree &tree, Operands operands,
                     LoadNotice notice) {
  OpOrigin outer = enter({&tree, none});
  int result = expandNode(tree, operands, notice);
  enter(outer);
  return result;
}

int Expander::expandNode(const MethodTree &tree, Operands operands,
                         LoadNotice notice) {
  auto expandChild = [this](const MethodTree &child, Operands own) {
    return expand(child, own);
  };
  if (tree.choices.scheme)
    return schemes::expand(tree, operands, limbBits, out, expandChild);
  if (tree.choices.chained)
    return expandChained(tree, operands, limbBits, out, expandChild);
  if (tree.isKaratsuba())
    return expandSteps(tree, operands, notice);
  if (!tree.leaf)
    return expandLopsided(tree, operands);
  WideOp op{tree.shape.isSquare() ? WideKind::Sqr : WideKind::Mul};
  copy(operands, op.operand);
  op.leaf = tree.leaf;
  return out.append(op, tree.shape.result() * limbBits);
}

Shape karat::shapeOf(const WideProgram &program, const WideOp &op,
                     int limbBits) {
  auto limbs = [&](int index) {
    int value = op.operand[index];
    return value == none ? 0 : limbsFor(program.bits[value], limbBits);
  };
  return {limbs(0), limbs(1), {limbs(2), limbs(3)}};
}

void Expander::expandAll(const WideProgram &source,
                         ArrayRef<MethodTree> trees) {
  out = source;
  out.ops.clear();
  for (auto [index, op] : enumerate(source.ops)) {
    enter({nullptr, int(index)});
    if (!op.isProduct() || op.leaf) {
      out.ops.push_back(op);
      continue;
    }
    Operands operands;
    for (auto [whole, given] : zip_equal(operands, op.operand))
      whole = given == none
                  ? none
                  : part(given, 0, limbsFor(source.bits[given], limbBits));
    WideOp fit{WideKind::Split,
               {expand(trees.consume_front(), operands), none, none, none},
               {op.result[0], none}};
    fit.bounded = true;
    out.ops.push_back(fit);
  }
  enter({});
}

void karat::expandProducts(const WideProgram &source,
                           ArrayRef<MethodTree> trees, int limbBits,
                           WideProgram &expanded) {
  Expander{expanded, limbBits}.expandAll(source, trees);
}

std::vector<OpOrigin> karat::expandWithOrigins(const WideProgram &source,
                                               ArrayRef<MethodTree> trees,
                                               int limbBits,
                                               WideProgram &expanded) {
  std::vector<OpOrigin> origins;
  Expander{expanded, limbBits, &origins}.expandAll(source, trees);
  return origins;
}
