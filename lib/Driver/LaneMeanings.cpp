#include "LaneMeanings.h"

using namespace karat;
using namespace karat::lanes;
using namespace llvm;

constexpr unsigned halfBits = 32;

namespace {
/// Steps on the fields of one limb.
struct Fields {
  Step low(Step x, unsigned bits) const {
    return words.apply(WordSteps::Kind::And,
                       {x, words.word(maskTrailingOnes<uint64_t>(bits))});
  }
  Step word(Step x, bool isOdd) const {
    return isOdd ? words.shiftRight(x, halfBits) : low(x, halfBits);
  }
  Step join(Step below, Step above, unsigned at = halfBits) const {
    return words.apply(WordSteps::Kind::Or,
                       {below, words.shiftLeft(above, at)});
  }
  Step add(Step x, Step y) const {
    return words.apply(WordSteps::Kind::Add, {x, y});
  }

  WordSteps &words;
};
} // namespace

/// One word of a result, from the same word of the first and the last vector.
static Step wordOf(Kind kind, Step x, Step y, unsigned amount, Fields fields) {
  switch (kind) {
  case DoubleWords:
    return fields.low(fields.add(x, x), halfBits);
  case TrimWords:
    return fields.low(x, halfBits - amount);
  case ShiftWords:
    return fields.words.shiftRight(x, amount);
  default:
    return fields.join(fields.low(x, amount), fields.low(y, halfBits - amount),
                       amount);
  }
}

static Step limbOf(Kind kind, bool isHigh, ArrayRef<TwoSteps> vectors,
                   unsigned amount, Fields fields) {
  auto limb = [](TwoSteps vector, bool high) {
    return high ? vector.high : vector.low;
  };
  const Step x = limb(vectors.front(), isHigh),
             y = limb(vectors.back(), isHigh);
  switch (kind) {
  case GetLow:
  case GetHigh:
    return limb(vectors[0], kind == GetHigh);
  case Evens:
  case Odds: {
    const Step first = fields.word(vectors[isHigh].low, kind == Odds);
    return fields.join(first, fields.word(vectors[isHigh].high, kind == Odds));
  }
  case Swap:
    return limb(vectors[0], !isHigh);
  case ShiftLimbs:
    return fields.words.shiftRight(x, amount);
  case InsertLimbs:
    return fields.join(fields.low(x, amount), y, amount);
  case CarryLimbs:
    return fields.add(x, fields.words.shiftRight(y, amount));
  default:
    break;
  }
  std::array<Step, 2> halves;
  if (infos[kind].unit != Multiplier) {
    for (bool isOdd : {false, true}) {
      const Step first = fields.word(x, isOdd);
      halves[isOdd] =
          wordOf(kind, first, fields.word(y, isOdd), amount, fields);
    }
    return fields.join(halves[0], halves[1]);
  }
  for (auto [factor, vector] : zip_equal(halves, vectors.take_back(2)))
    factor = fields.word(
        limb(vector, kind == MultiplyHigh || kind == MultiplyAddHigh), isHigh);
  const Step product = fields.words.product(halves[0], halves[1]).low;
  return infos[kind].isTied ? fields.add(x, product) : product;
}

TwoSteps karat::meaningOfLanes(Kind kind, ArrayRef<TwoSteps> vectors, Step limb,
                               unsigned amount, WordSteps &words) {
  const Fields fields{words};
  if (kind == SetLow)
    return {limb, words.word(0)};
  if (kind == SetHigh)
    return {vectors[0].low, limb};
  if (kind == Spread) {
    const Step word = fields.word(limb, false), both = fields.join(word, word);
    return {both, both};
  }
  return {limbOf(kind, false, vectors, amount, fields),
          limbOf(kind, true, vectors, amount, fields)};
}
