// One level of Karatsuba in memory. With x the size of half an operand,
//
//   A B = (1 + x)(L + x H) - x M,   M = (Al - Ah)(Bl - Bh)
//
// and one callee gives L, H and |M|. The differences wait in the result, which
// L and H then fill; |M| lies on the stack. The result is four *blocks*, each
// as long as half an operand.

#include "Layers/Difference.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::layers;
using namespace llvm;

namespace {
constexpr LimbKind add = LimbKind::Add, subtract = LimbKind::Sub;
constexpr auto stays = RoutineBuilder::Stays, passes = RoutineBuilder::Passes;

/// Sums the result's three upper blocks, a slice at a time. Each chain's carry
/// waits in a mask while the others have the flag.
class Combiner {
public:
  /// `sign` is `none` for a square, whose M is never negative.
  Combiner(RoutineBuilder &b, Pointer &result, Pointer &middle, int sign)
      : b(b), layer(b.layer), half(layer.callee.a), result(result),
        middle(middle), high(b, result, 2 * half),
        slice(b.newValues(layer.slice)), terms(b.newValues(layer.burst)),
        sign(sign) {}

  void run();

private:
  void sumSecondBlock();
  void sumThirdBlock();
  /// Adds or subtracts the limbs of `from`, from `first` on, and `sums`. Each
  /// limb is first xored with `flip`, if there is one.
  void accumulate(LimbKind kind, int carry, ArrayRef<int> sums, Pointer &from,
                  int first, RoutineBuilder::Passing passing, int flip = none);

  RoutineBuilder &b;
  const Layer &layer;
  const int half;
  Pointer &result, &middle;
  /// H, in the result.
  UpperPart high;
  const Values slice, terms;
  const int sign;
  /// One slice covers a block, so nothing loops.
  const bool isStraight = half <= layer.slice;
  /// The carries of L's high half + H's low half, which both blocks take, of
  /// its way into the third block, of the other half of L or H, and of M.
  const int shared = b.newValue(), passed = b.newValue(), outer = b.newValue(),
            borrow = b.newValue();
  /// The carries that are still zero, and have no register yet.
  Values unset;
};
} // namespace

/// A product's two differences come from one subroutine, which multiplies their
/// signs. Returns the mask of that sign.
static int writeBothDifferences(RoutineBuilder &b, Pointer &to,
                                Pointer &operand, const Pointer &second) {
  const int sign = b.newValue(), half = b.layer.callee.a;
  int subroutine = b.addSubroutine([&] {
    b.apply(LimbKind::Xor, sign, writeDifference(b, to, operand, half, half));
    b.seek(to, half);
  });
  b.zero(sign);
  b.callSubroutine(subroutine);
  b.point(operand, second);
  b.callSubroutine(subroutine);
  to.position = 2 * half;
  return sign;
}

void Combiner::accumulate(LimbKind kind, int carry, ArrayRef<int> sums,
                          Pointer &from, int first,
                          RoutineBuilder::Passing passing, int flip) {
  b.reach(from, first, int(sums.size()));
  if (is_contained(unset, carry))
    b.startChain(kind);
  else
    b.restoreCarry(carry, kind);
  erase(unset, carry);
  b.inBursts(0, int(sums.size()), [&](int offset, int count) {
    b.load(ArrayRef(terms).take_front(count), from, first + offset, passing);
    for (auto [sum, term] : zip(sums.slice(offset, count), terms)) {
      if (flip != none)
        b.apply(LimbKind::Xor, term, flip);
      b.chain(kind, sum, term);
    }
  });
  b.saveCarry(carry, kind);
}

void Combiner::sumSecondBlock() {
  b.reach(result, half, std::min(layer.slice, half));
  b.forEachSlice(half, layer.slice, high.beside({{&result}, {&middle}}),
                 [&](int first, int count) {
                   ArrayRef<int> sums = ArrayRef(slice).take_front(count);
                   b.load(sums, high.pointer, high.start + first, stays);
                   accumulate(add, shared, sums, result, half + first, stays);
                   b.store(sums, high.pointer, high.start + first);
                   accumulate(add, outer, sums, result, first, passes);
                   accumulate(subtract, borrow, sums, middle, first, passes,
                              sign);
                   b.reach(result, half + first, count);
                   b.store(sums, result, half + first);
                 });
}

void Combiner::sumThirdBlock() {
  if (!isStraight || !b.reachesFar())
    b.seek(result, 2 * half);
  b.forEachSlice(half, layer.slice, high.beside({{&result}, {&middle}}),
                 [&](int first, int count) {
                   ArrayRef<int> sums = ArrayRef(slice).take_front(count);
                   int zero = b.zeroIn(terms[0]);
                   b.load(sums, result, 2 * half + first, stays);
                   b.restoreCarry(isStraight ? shared : passed, add);
                   for (int sum : sums)
                     b.chain(add, sum, zero);
                   b.saveCarry(passed, add);
                   accumulate(add, outer, sums, high.pointer,
                              high.start + half + first, passes);
                   accumulate(subtract, borrow, sums, middle, half + first,
                              passes, sign);
                   b.store(sums, result, 2 * half + first);
                 });
}

/// Adds the small signed number in `carry` to the top block.
static void carryIntoTopBlock(RoutineBuilder &b, Pointer &result, int carry) {
  const int half = b.layer.callee.a, extension = b.newValue();
  const Values values = b.newValues(b.layer.burst);
  b.startChain(add);
  b.chain(add, extension, carry, carry);
  b.saveCarry(extension, add);
  b.startChain(add);
  b.forEachSlice(half, b.layer.unroll, {{&result}}, [&](int start, int length) {
    b.inBursts(start, length, [&](int first, int count) {
      ArrayRef<int> limbs = ArrayRef(values).take_front(count);
      b.load(limbs, result, 3 * half + first, stays);
      for (auto [index, limb] : enumerate(limbs))
        b.chain(add, limb, first + index ? extension : carry);
      b.store(limbs, result, 3 * half + first);
    });
    if (start == 0 && half / b.layer.unroll > 1)
      b.copy(carry, extension);
  });
}

void Combiner::run() {
  unset = {shared, outer};
  if (sign == none)
    unset.push_back(borrow);
  else
    b.copy(borrow, sign);
  if (!isStraight)
    for (int carry : std::exchange(unset, {}))
      b.zero(carry);
  b.parkedLoops = layer.parked;
  sumSecondBlock();
  const bool parksShared = layer.parked && !isStraight;
  if (!isStraight)
    b.copy(passed, shared);
  if (parksShared)
    b.push(shared);
  sumThirdBlock();
  if (parksShared)
    b.pop(shared);
  b.parkedLoops = 0;
  // A mask is minus its bit. A negated M lacks the ones above its top.
  for (int mask : {shared, passed, outer, sign})
    if (mask != none)
      b.apply(subtract, borrow, mask);
  carryIntoTopBlock(b, result, borrow);
}

/// The `Combiner`'s work, where a product takes two addends. A product by one
/// is then an addition whose carry has a register of its own, so all sums go on
/// side by side and none waits for the flag. M is subtracted as its complement
/// plus one. Such a target's pointers reach all of a buffer.
static void combineByProducts(RoutineBuilder &b, Pointer &result,
                              Pointer &middle, int sign) {
  const int half = b.layer.callee.a;
  const int one = b.constant(1), flip = b.constant(~uint32_t(0));
  // The carries are named as the `Combiner`'s.
  const int shared = b.newValue(), outer = b.newValue(), borrow = b.constant(1);
  if (sign != none) {
    b.apply(LimbKind::Xor, flip, sign);
    b.apply(add, borrow, sign);
  }
  b.zero(shared);
  b.zero(outer);
  const int sum = b.newValue(), inner = b.newValue(), term = b.newValue(),
            product = b.newValue();
  auto addOuterTerms = [&] {
    b.multiplyAdd(sum, outer, term, one);
    b.apply(LimbKind::Xor, product, flip);
    b.multiplyAdd(sum, borrow, product, one);
  };
  auto forEachLimb = [&](function_ref<void(int)> body) {
    b.forEachSlice(half, b.layer.slice, {{&result}, {&middle}},
                   [&](int first, int count) {
                     for (int limb : seq(first, first + count))
                       body(limb);
                   });
  };

  forEachLimb([&](int limb) {
    b.load(sum, result, 2 * half + limb, stays);
    b.load(inner, result, half + limb, stays);
    b.load(term, result, limb);
    b.load(product, middle, limb);
    b.multiplyAdd(sum, shared, inner, one);
    b.store(sum, result, 2 * half + limb);
    addOuterTerms();
    b.store(sum, result, half + limb);
  });
  // Such a carry may well be more than a bit.
  b.apply(add, outer, shared);
  b.seek(result, 2 * half);
  forEachLimb([&](int limb) {
    b.load(sum, result, 2 * half + limb, stays);
    b.load(term, result, 3 * half + limb, stays);
    b.load(product, middle, half + limb);
    addOuterTerms();
    b.store(sum, result, 2 * half + limb);
  });
  for (int carry : {shared, outer, flip})
    b.apply(add, borrow, carry);
  carryIntoTopBlock(b, result, borrow);
}

void layers::writeKaratsuba(RoutineBuilder &b, const LayerTask &task) {
  const bool isSquare = task.shape.isSquare();
  const int half = b.layer.callee.a;
  SmallVector<Pointer, 3> arguments = b.receiveArguments(task.shape);
  Values saved;
  for (const Pointer &argument : arguments)
    append_range(saved, argument.parts);
  const StackPlace middlePlace = b.reserve(2 * half);
  const StackPlace savedPlace = b.push(saved);

  Pointer differences = b.newPointer(), operand = b.newPointer();
  b.point(differences, arguments[0]);
  b.point(operand, arguments[1]);
  int sign = none;
  if (isSquare) {
    writeDifference(b, differences, operand, half, half);
  } else {
    sign = writeBothDifferences(b, differences, operand, arguments[2]);
    b.push(sign);
  }

  for (int index : reverse(seq(1, int(arguments.size()))))
    b.point(arguments[index], differences, (index - 1) * half);
  b.pointAtStack(arguments[0], middlePlace);
  b.callNext(arguments);
  for (int offset : {0, half}) {
    b.peek(saved, savedPlace);
    for (auto [index, argument] : enumerate(arguments))
      b.seek(argument, index ? offset : 2 * offset);
    b.callNext(arguments);
  }

  Pointer result = b.newPointer(), middle = b.newPointer();
  if (!isSquare)
    b.pop(sign = b.newValue());
  b.popFirst(result.parts, savedPlace);
  b.pointAtStack(middle, middlePlace);
  if (b.target.arithmetic.addsForFree())
    combineByProducts(b, result, middle, sign);
  else
    Combiner(b, result, middle, sign).run();
}
