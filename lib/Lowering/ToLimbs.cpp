#include "karat/Lowering/Lowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

namespace {
/// A wide value: a range of `limbs`, or a bit as a carry, a mask or both.
struct Lowered {
  int first = 0, count = 0;
  int carry = none, mask = none;
  /// The carry was made by the op before this position.
  size_t carryAt = 0;
};

class LimbLowering {
public:
  LimbLowering(const WideProgram &wide, int limbBits, LimbProgram &out)
      : wide(wide), limbBits(limbBits), out(out), values(wide.bits.size()) {}

  void run() {
    out.ops.clear();
    out.numValues = 1;
    out.limbBits = limbBits;
    Signature &signature = out.signature;
    signature.name = wide.name;
    signature.results = int(wide.results.size());
    signature.bits.clear();
    for (int value : concat<const int>(wide.results, wide.arguments))
      signature.bits.push_back(wide.bits[value]);

    auto access = [](LimbKind kind, size_t buffer, int index, int limb) {
      LimbOp op{kind, {limb, none, none, none}};
      op.buffer = int16_t(buffer);
      op.index = int16_t(index);
      return op;
    };
    for (auto [index, value] : enumerate(wide.arguments))
      define(value, [&](int i) {
        return out.append(
            access(LimbKind::Load, signature.results + index, i, none));
      });
    for (const WideOp &op : wide.ops)
      lower(op);
    flush();
    for (auto [index, value] : enumerate(wide.results))
      for (int i = 0; i < length(value); ++i)
        out.ops.push_back(access(LimbKind::Store, index, i, limb(value, i)));
  }

private:
  int length(int value) const { return limbsFor(wide.bits[value], limbBits); }

  /// Also serves a carry that is used as a number.
  int limb(int value, int index) {
    if (values[value].count == 0) {
      int bit = sum(LimbKind::Add, zeroLimb, zeroLimb, carryOf(value)).first;
      values[value].first = int(limbs.size());
      values[value].count = 1;
      limbs.push_back(bit);
    }
    return index < values[value].count ? limbs[values[value].first + index]
                                       : zeroLimb;
  }

  template <typename Make> void define(int value, Make make) {
    made.clear();
    for (int i = 0, count = length(value); i < count; ++i)
      made.push_back(make(i));
    values[value].first = int(limbs.size());
    values[value].count = int(made.size());
    limbs.insert(limbs.end(), made.begin(), made.end());
  }

  int maskOf(int bit) {
    Lowered &lowered = values[bit];
    if (lowered.mask == none && lowered.carry != none)
      lowered.mask = out.append(LimbKind::Mask, lowered.carry);
    if (lowered.mask == none)
      lowered.mask = sum(LimbKind::Sub, zeroLimb, ready(limb(bit, 0))).first;
    return lowered.mask;
  }

  /// A carry that has left the flag comes back from its mask, if it has one.
  int carryOf(int bit) {
    if (bit == none)
      return none;
    const Lowered &lowered = values[bit];
    if (lowered.carry != none &&
        (lowered.mask == none || lowered.carryAt == lastCarryAt))
      return lowered.carry;
    return out.append(LimbKind::Test, maskOf(bit));
  }

  std::pair<int, int> sum(LimbKind kind, int x, int y, int carry = none,
                          int mask = none) {
    auto results = out.appendPair(kind, x, y, carry, mask);
    lastCarryAt = out.ops.size();
    return results;
  }

  /// Masking waits until a chain takes the limb, so that a masked operand in
  /// memory passes through one register.
  int defer(LimbKind kind, int x, int mask) {
    deferred.push_back({kind, {ready(x), mask, none, none}});
    return deferred.back().result[0] = out.newValue();
  }

  int ready(int value) {
    for (LimbOp &op : deferred)
      if (op.result[0] == value) {
        out.ops.push_back(op);
        op.result[0] = none;
      }
    return value;
  }

  void flush() {
    for (const LimbOp &op : deferred)
      if (op.result[0] != none)
        out.ops.push_back(op);
    deferred.clear();
  }

  void lowerChain(const WideOp &op, LimbKind kind) {
    int mask = kind == LimbKind::Either ? maskOf(op.operand[3]) : none;
    int carry = carryOf(op.operand[2]);
    define(op.result[0], [&](int i) {
      int x = ready(limb(op.operand[0], i)), y = ready(limb(op.operand[1], i));
      int result = none;
      std::tie(result, carry) = sum(kind, x, y, carry, mask);
      out.ops.back().inverted = op.inverted;
      return result;
    });
    values[op.result[1]].carry = carry;
    values[op.result[1]].carryAt = lastCarryAt;
    flush();
  }

  /// |d| = (d xor m) - m, where m is the borrow's mask. That subtraction
  /// borrows just when the first did, which leaves the sign in the flag.
  void lowerDifference(const WideOp &op) {
    lowerChain(op, LimbKind::Sub);
    int mask = maskOf(op.result[1]), borrow = none;
    define(op.result[0], [&](int i) {
      int flipped = out.append(LimbKind::Xor, limb(op.result[0], i), mask);
      int result = none;
      std::tie(result, borrow) = sum(LimbKind::Sub, flipped, mask, borrow);
      return result;
    });
    values[op.result[1]].carry = borrow;
    values[op.result[1]].carryAt = lastCarryAt;
  }

  void lowerLeaf(const WideOp &op) {
    const Leaf &leaf = *op.leaf;
    SmallVector<int, 32> inputs = {zeroLimb};
    for (int operand : op.operand)
      for (int i = 0; operand != none && i < length(operand); ++i)
        inputs.push_back(limb(operand, i));
    int count = int(inputs.size()), shift = out.numValues - count;
    auto rename = [&](int value) {
      return value == none   ? none
             : value < count ? inputs[value]
                             : value + shift;
    };
    out.numValues += leaf.code.numValues - count;
    for (LimbOp copy : leaf.code.ops) {
      for (int i = 0; i < 3; ++i)
        copy.operand[i] = rename(copy.operand[i]);
      for (int &result : copy.result)
        result = rename(result);
      out.ops.push_back(copy);
    }
    lastCarryAt = out.ops.size();
    define(op.result[0], [&](size_t i) {
      return i < leaf.result.size() ? rename(leaf.result[i]) : zeroLimb;
    });
  }

  void lowerMasking(const WideOp &op, LimbKind kind) {
    int x = op.operand[0], mask = maskOf(op.operand[1]);
    if (wide.bits[x] > 1)
      return define(op.result[0],
                    [&](int i) { return defer(kind, limb(x, i), mask); });
    flush();
    values[op.result[0]].mask = out.append(kind, maskOf(x), mask);
  }

  void lower(const WideOp &op) {
    int x = op.operand[0], y = op.operand[1], result = op.result[0];
    switch (op.kind) {
    case WideKind::Zero:
      return define(result, [](int) { return zeroLimb; });
    case WideKind::Split:
      return define(result,
                    [&](int i) { return limb(x, op.offset / limbBits + i); });
    case WideKind::Join:
      return define(result, [&, low = length(x)](int i) {
        return i < low ? limb(x, i) : limb(y, i - low);
      });
    case WideKind::Spread:
      return define(result, [&](int) { return maskOf(x); });
    case WideKind::And:
      return lowerMasking(op, LimbKind::And);
    case WideKind::Xor:
      return lowerMasking(op, LimbKind::Xor);
    case WideKind::Add:
      return lowerChain(op, LimbKind::Add);
    case WideKind::Sub:
      return lowerChain(op, LimbKind::Sub);
    case WideKind::Either:
      return lowerChain(op, LimbKind::Either);
    case WideKind::Difference:
      return lowerDifference(op);
    case WideKind::Mul:
    case WideKind::Sqr:
      flush();
      return lowerLeaf(op);
    case WideKind::Extend: {
      flush();
      LimbOp sign{LimbKind::Sign, {limb(x, 0), none, none, none}};
      sign.bounded = op.bounded;
      int fill = out.append(sign);
      return define(result, [&](int i) { return i ? fill : limb(x, 0); });
    }
    }
  }

  const WideProgram &wide;
  const int limbBits;
  LimbProgram &out;
  std::vector<Lowered> values;
  std::vector<int> limbs, made;
  SmallVector<LimbOp, 32> deferred;
  size_t lastCarryAt = 0;
};
} // namespace

StringRef karat::whyNotLowerable(const WideProgram &program, const WideOp &op,
                                 int limbBits) {
  auto ragged = [&](int value) { return program.bits[value] % limbBits != 0; };
  int x = op.operand[0], result = op.result[0];
  switch (op.kind) {
  case WideKind::Zero:
  case WideKind::And:
  case WideKind::Mul:
  case WideKind::Sqr:
    return "";
  case WideKind::Split:
    if (op.offset % limbBits)
      return "must start at a whole limb";
    if (ragged(result) && !op.bounded &&
        op.offset + program.bits[result] < program.bits[x])
      return "must end at a whole limb, or be exact";
    return "";
  case WideKind::Join:
    return ragged(x) ? "needs a low part of whole limbs" : "";
  case WideKind::Xor:
    return ragged(x) && program.bits[x] > 1 ? "needs whole limbs" : "";
  case WideKind::Extend:
    if (program.bits[x] != limbBits)
      return "needs a counter of one limb";
    [[fallthrough]];
  default:
    return ragged(result) ? "needs whole limbs" : "";
  }
}

void karat::lowerToLimbs(const WideProgram &wide, int limbBits,
                         LimbProgram &out) {
  LimbLowering(wide, limbBits, out).run();
}
