// A scheme as wide ops. Its memory and its variables exist only here, as names
// for values that are one limb wide.

#include "Methods/Schemes/Writer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::schemes;
using namespace llvm;

/// The span without the zeros that fill an operand's last part.
static Span clipped(Span span, Shape shape) {
  if (span.buffer == First || span.buffer == Second)
    span.limbs = std::min(
        span.limbs, (span.buffer == First ? shape.a : shape.b) - span.first);
  return span;
}

static Description describeFor(Scheme scheme, Shape shape, int limbBits) {
  return describe(scheme, partLimbs(scheme, shape), shape.isSquare(), limbBits);
}

SmallVector<Shape, 3> schemes::productsOf(Scheme scheme, Shape shape) {
  SmallVector<Shape, 3> shapes;
  // A limb's width changes only the factors of the passes.
  for (const Step &step : describeFor(scheme, shape, 8).steps)
    if (const auto *product = std::get_if<Product>(&step))
      shapes.push_back(
          {clipped(product->x, shape).limbs,
           shape.isSquare() ? 0 : clipped(product->y, shape).limbs});
  return shapes;
}

SmallVector<Shape, 3> schemes::childShapes(Scheme scheme, Shape shape) {
  SmallVector<Shape, 3> shapes = productsOf(scheme, shape);
  if (scheme == Scheme::Toom3)
    shapes.push_back({1, 1, {1, 0}});
  return shapes;
}

namespace {
class UnrolledWriter : public Writer {
public:
  UnrolledWriter(const MethodTree &tree, int limbBits, WideProgram &out,
                 ChildExpander expandChild)
      : tree(tree), limbBits(limbBits), out(out), expandChild(expandChild) {}

  /// Spreads a wide value over the span.
  void scatter(int wide, Span to) {
    const int limbs = out.bits[wide] / limbBits;
    for (int i : seq(to.limbs))
      at(to, i) = {i < limbs ? out.split(wide, i * limbBits, limbBits) : none};
  }
  int gather(Span from) {
    int wide = none;
    for (int i : seq(from.limbs))
      wide = out.join(wide, limbOf(at(from, i)));
    return wide;
  }

  void subtract(const Differences &step) override {
    int sign = none;
    for (int i : seq(tree.shape.isSquare() ? 1 : 2)) {
      const Span x = step.x[i], y = x.part(step.distance, x.limbs);
      auto [magnitude, borrow] = out.appendWithBit(
          {WideKind::Difference, {gather(x), gather(y), none, none}});
      scatter(magnitude, step.to[i]);
      sign = i ? out.mask(WideKind::Xor, sign, borrow) : borrow;
    }
    if (step.sign.limbs)
      at(step.sign, 0) = {none, sign};
  }
  void multiply(const Product &step) override {
    const Shape &shape = tree.shape;
    scatter(
        expandChild(tree.children[products++],
                    {gather(clipped(step.x, shape)),
                     shape.isSquare() ? none : gather(clipped(step.y, shape)),
                     none, none}),
        step.to);
  }

  void forEachSlice(int limbs, ArrayRef<Span>, SliceBody body) override {
    const int slice = tree.choices.slice ? tree.choices.slice : limbs;
    for (int first = 0; first < limbs; first += slice)
      body(first, std::min(slice, limbs - first));
  }
  void load(ArrayRef<int> names, Span from) override {
    for (auto [i, name] : enumerate(names))
      variables[name] = at(from, int(i));
  }
  void store(ArrayRef<int> names, Span to) override {
    for (auto [i, name] : enumerate(names))
      at(to, int(i)) = variables[name];
  }

  int newVariable() override {
    variables.emplace_back();
    return int(variables.size()) - 1;
  }
  int constant(uint64_t limb) override {
    WideOp op{WideKind::Constant};
    op.offset = int(out.constants.size());
    op.home = ConstantHome::Kept;
    out.constants.emplace_back(limbBits, limb);
    variables.push_back({out.append(op, limbBits)});
    return int(variables.size()) - 1;
  }
  void zero(int variable) override { variables[variable] = {}; }
  int zeroIn(int) override { return newVariable(); }
  void copy(int to, int from) override { variables[to] = variables[from]; }
  void flip(int x, int mask) override {
    variables[x] = {out.mask(WideKind::Xor, read(x), variables[mask].bit)};
  }
  void scale(int x, int above, int factor) override {
    const int both = expandChild(tree.children.back(),
                                 {read(x), read(factor), read(above), none});
    variables[x] = {out.split(both, 0, limbBits)};
    variables[above] = {out.split(both, limbBits, limbBits)};
  }

  void startChain(LimbKind, int mask) override {
    carry = mask == none ? none : variables[mask].bit;
  }
  void chain(LimbKind kind, int x, int y) override {
    const int first = read(x), second = read(y);
    const auto [sum, next] =
        out.accumulate(kind == LimbKind::Add ? WideKind::Add : WideKind::Sub,
                       first, second, carry);
    variables[x] = {sum};
    carry = next;
  }
  void saveCarry(int mask, LimbKind) override {
    variables[mask] = {none, carry};
  }

private:
  /// A limb, or the mask of a bit. By default, zero.
  struct Content {
    int limb = none, bit = none;
  };

  Content &at(Span span, int index) {
    std::vector<Content> &limbs = memory[span.buffer];
    limbs.resize(std::max<size_t>(limbs.size(), span.first + index + 1));
    return limbs[span.first + index];
  }
  int limbOf(Content content) {
    return content.limb != none  ? content.limb
           : content.bit != none ? out.spread(content.bit, limbBits)
                                 : out.zero(limbBits);
  }
  int read(int variable) { return limbOf(variables[variable]); }

  const MethodTree &tree;
  const int limbBits;
  WideProgram &out;
  ChildExpander expandChild;
  std::array<std::vector<Content>, BufferCount> memory;
  std::vector<Content> variables;
  int products = 0, carry = none;
};
} // namespace

int schemes::expand(const MethodTree &tree, std::array<int, 4> operands,
                    int limbBits, WideProgram &out, ChildExpander expandChild) {
  const Shape &shape = tree.shape;
  UnrolledWriter writer(tree, limbBits, out, expandChild);
  writer.scatter(operands[0], {First, 0, shape.a});
  if (!shape.isSquare())
    writer.scatter(operands[1], {Second, 0, shape.b});
  writer.write(
      describeFor(tree.choices.scheme.value_or(Scheme()), shape, limbBits));
  const int bits = shape.result() * limbBits;
  int sum =
      out.split(writer.gather({Result, 0, shape.a + shape.second()}), 0, bits);
  for (int addend : {operands[2], operands[3]})
    if (addend != none)
      sum =
          out.accumulate(WideKind::Add, sum, out.split(addend, 0, bits)).first;
  return sum;
}
