#include "Sum.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace karat::reductions;
using namespace llvm;

Integer Digit::value(int limbBits) const {
  Integer size = Integer::ofUnsigned(factor) << (shift + column * limbBits);
  return isNegative ? -size : size;
}

namespace {
/// Digits, and what their rows roughly cost for each limb.
struct Spelling {
  SmallVector<Digit> digits;
  int cost = 0;
};
} // namespace

/// `whole` as powers of two, if the recipe allows as many as that takes.
static SmallVector<Digit> asShifts(Digit whole, const Recipe &recipe,
                                   int limbBits) {
  SmallVector<Digit> shifts;
  // A shift of bytes is a carry chain for each bit, and a product is cheaper.
  if (limbBits == 8 || !recipe.shifts)
    return shifts;
  for (APInt rest(limbBits + 1, whole.factor); !rest.isZero();) {
    int place = int(rest.countr_zero());
    if (place == limbBits || int(shifts.size()) == recipe.shifts)
      return {};
    bool subtracts = recipe.signedDigits && rest[place + 1];
    APInt bit = APInt::getOneBitSet(limbBits + 1, place);
    rest += subtracts ? bit : -bit;
    shifts.push_back({whole.column, 1, place, whole.isNegative != subtracts});
  }
  return shifts;
}

static Spelling followedBy(Spelling spelling, Digit digit, const Recipe &recipe,
                           Arithmetic arithmetic) {
  constexpr int rowCost = 2;
  const int productCost = arithmetic.productAddends == 2 ? rowCost : 12;
  if (!digit.factor)
    return spelling;
  SmallVector<Digit> parts = asShifts(digit, recipe, arithmetic.limbBits);
  if (parts.empty())
    parts = {digit};
  for (const Digit &part : parts)
    spelling.cost += part.isNegative + (part.factor != 1 ? productCost
                                        : part.shift     ? 2 * rowCost
                                                         : rowCost);
  spelling.digits.append(parts);
  return spelling;
}

/// Each limb v is the digit v, or else v - W with a carry into the next.
SmallVector<Digit> reductions::digitsOf(const Integer &constant,
                                        const Recipe &recipe,
                                        Arithmetic arithmetic) {
  constexpr int never = INT_MAX / 2;
  const int bits = arithmetic.limbBits;
  const uint64_t ones = maskTrailingOnes<uint64_t>(bits);
  if (constant == -1)
    return {{.isNegative = true}};
  const int length =
      limbsFor(constant < 0 ? (-constant).bits() : constant.bits(), bits);
  // By the carry that is left.
  std::array<Spelling, 2> best = {Spelling(), {{}, never}};
  for (int column = 0; column < length; ++column) {
    std::array<Spelling, 2> next = {Spelling{{}, never}, {{}, never}};
    for (int carry : {0, 1}) {
      auto consider = [&](uint64_t factor, bool isNegative, bool carries) {
        Spelling longer = followedBy(
            best[carry], {column, factor, 0, isNegative}, recipe, arithmetic);
        if (longer.cost < next[carries].cost)
          next[carries] = std::move(longer);
      };
      uint64_t limb = (constant.limb(column, bits) + carry) & ones;
      consider(limb, false, carry && !limb);
      if (limb && recipe.signedDigits)
        consider(-limb & ones, true, true);
    }
    best = std::move(next);
  }
  // Above its limbs, a negative constant has the digit -1.
  for (int carry : {0, 1})
    if (int top = carry - (constant < 0))
      best[carry] =
          followedBy(best[carry], {length, 1, 0, top < 0}, recipe, arithmetic);
  return best[best[1].cost < best[0].cost].digits;
}

Sum &Sum::add(const Number &number, const Integer &factor, int column) {
  if (number.most == 0)
    return *this;
  Recipe spelling = *recipe;
  if (spelling.narrow && factor > 0 &&
      (number.most * factor).bits() <= limbs->bits)
    spelling.shifts = std::min(spelling.shifts, 1);
  SmallVector<Digit> digits = digitsOf(factor, spelling, limbs->arithmetic);
  for (Digit digit : digits) {
    digit.column += column;
    rows.push_back({number, digit, digits.size() > 1});
  }
  range = range + Interval{0, number.most} * (factor << column * limbs->bits);
  return *this;
}

Sum &Sum::add(const Integer &number) {
  constant += number;
  range = range + number;
  return *this;
}

Sum Sum::negated() const {
  Sum opposite = *this;
  for (Row &row : opposite.rows)
    row.digit.isNegative ^= true;
  opposite.constant = -constant;
  opposite.range = range * -1;
  return opposite;
}

void Sum::addRow(Row row) {
  if (row.number.most == 0)
    return;
  range = range + Interval{0, row.number.most} * row.digit.value(limbs->bits);
  rows.push_back(std::move(row));
}

Sum::Cut Sum::cutAt(int column) const {
  const int shift = column * limbs->bits;
  Cut cut{{*limbs, *recipe}, {*limbs, *recipe}};
  cut.top.add(constant >> shift);
  cut.rest.add(constant - (cut.top.constant << shift));
  for (const Row &row : rows) {
    int lower = std::max(0, column - row.digit.column);
    cut.rest.addRow(
        {limbs->part(row.number, 0, lower), row.digit, row.isShared});
    Row upper{limbs->part(row.number, lower), row.digit, row.isShared};
    upper.digit.column += lower - column;
    cut.top.addRow(std::move(upper));
  }
  cut.top.range = cut.top.range.intersect((range + cut.rest.range * -1) /
                                          Integer::power(shift));
  return cut;
}
