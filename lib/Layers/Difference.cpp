#include "Layers/Difference.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

int layers::writeDifference(RoutineBuilder &b, Pointer &to, Pointer &operand,
                            int length, int distance) {
  constexpr LimbKind subtract = LimbKind::Sub;
  const Layer &layer = b.layer;
  const int stored = length - layer.kept;
  const Values limbs = b.newValues(layer.burst);
  const Values terms = b.newValues(layer.burst);
  const Values kept = b.newValues(layer.kept);
  UpperPart high(b, operand, distance);
  auto subtractInto = [&](ArrayRef<int> values, int first) {
    b.load(ArrayRef(terms).take_front(values.size()), high.pointer,
           high.start + first);
    b.load(values, operand, first);
    for (auto [value, term] : zip(values, terms))
      b.chain(subtract, value, term);
  };
  b.startChain(subtract);
  b.forEachBurst(stored, high.beside({{&to}, {&operand}}),
                 [&](int first, int count) {
                   subtractInto(ArrayRef(limbs).take_front(count), first);
                   b.store(ArrayRef(limbs).take_front(count), to, first);
                 });
  b.inBursts(0, layer.kept, [&](int first, int count) {
    subtractInto(ArrayRef(kept).slice(first, count), stored + first);
  });

  const int sign = b.newValue();
  b.saveCarry(sign, subtract);
  auto negate = [&](ArrayRef<int> values, int first) {
    for (int value : values) {
      b.apply(LimbKind::Xor, value, sign);
      b.chain(subtract, value, sign);
    }
    b.store(values, to, first);
  };
  b.seek(to, 0);
  b.startChain(subtract);
  b.forEachBurst(stored, {{&to}}, [&](int first, int count) {
    b.load(ArrayRef(limbs).take_front(count), to, first, RoutineBuilder::Stays);
    negate(ArrayRef(limbs).take_front(count), first);
  });
  negate(kept, stored);
  return sign;
}
