#include "LimbWriter.h"
#include "Program/Parameters.h"
#include "karat/Lowering/Lowering.h"
#include "karat/Lowering/Origins.h"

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

class LimbLowering : LimbWriter {
public:
  /// Without a target, there is no table.
  LimbLowering(const WideProgram &wide, int limbBits, const Target *target,
               LimbProgram &out)
      : LimbWriter(limbBits, out), wide(wide), target(target),
        values(wide.bits.size()) {}

  void run(std::vector<int> *firstValues = nullptr) {
    out.ops.clear();
    out.numValues = 1;
    out.limbBits = limbBits;
    writeSignature();
    for (auto [index, value] : enumerate(wide.arguments))
      receive(out.signature.results + int(index), value);
    if (firstValues)
      firstValues->push_back(out.numValues);
    for (const WideOp &op : wide.ops) {
      lower(op);
      forgetConstants();
      if (firstValues)
        firstValues->push_back(out.numValues);
    }
    flush();
    deliverResults();
  }

private:
  void writeSignature() {
    Signature &signature = out.signature;
    signature.name = wide.name;
    signature.results = int(wide.results.size());
    signature.parameters = wide.parameters;
    signature.table.clear();
    signature.bits.clear();
    for (int value : concat<const int>(wide.results, wide.arguments)) {
      int bits = wide.bits[value];
      if (isNarrow(signature, signature.buffers(), limbBits)) {
        signature.parameters[signature.buffers()].bits = bits;
        bits = bytesBufferBits(bits, limbBits);
      }
      signature.bits.push_back(bits);
    }
  }

  static LimbOp access(LimbKind kind, int buffer, int index, int limb = none) {
    LimbOp op{kind, {limb, none, none, none}};
    op.buffer = int16_t(buffer);
    op.index = int16_t(index);
    return op;
  }
  int load(int buffer, int index) {
    return out.append(access(LimbKind::Load, buffer, index));
  }

  void receive(int buffer, int value) {
    const int bytes = limbsFor(wide.bits[value], 8), limbBytes = limbBits / 8;
    define(value, [&](int i) {
      if (!isNarrow(out.signature, buffer, limbBits))
        return load(buffer, i);
      int first = i * limbBytes, joined = load(buffer, first);
      for (int k = 1; k < std::min(limbBytes, bytes - first); ++k)
        joined = logic(LimbKind::Or, joined,
                       shiftRight({zeroLimb, load(buffer, first + k)},
                                  limbBits - 8 * k)[0]);
      return joined;
    });
    // A caller may leave anything in the rest of a value's register.
    if (out.signature.passing(buffer) == Passing::Value &&
        wide.bits[value] < limbBits)
      topLimb(value) =
          logic(LimbKind::And, topLimb(value), keptConstant(topBits(value)));
  }

  /// Logic is written only as its limbs are stored. So the results of a swap,
  /// whose condition is a value, take turns, and its operands are read once.
  void deliverResults() {
    constexpr int turn = 8;
    const Signature &signature = out.signature;
    const bool takeTurns = any_of(wide.parameters, [](const Parameter &each) {
      return each.passing == Passing::Value;
    });
    const int longest = limbsFor(*max_element(signature.bits), limbBits);
    for (int first = 0, step = takeTurns ? turn : longest; first < longest;
         first += step)
      for (auto [index, value] : enumerate(wide.results))
        deliver(int(index), value, first, first + step);
  }

  void deliver(int buffer, int value, int first, int end) {
    const int pieces =
        isNarrow(out.signature, buffer, limbBits) ? limbBits / 8 : 1;
    end = std::min(end, limbsFor(out.signature.bits[buffer], limbBits));
    for (int i = first; i < end; ++i) {
      int piece = limb(value, i / pieces);
      if (int shift = i % pieces * 8)
        piece = shiftRight({piece, zeroLimb}, shift)[0];
      out.ops.push_back(access(LimbKind::Store, buffer, i, ready(piece)));
    }
  }

  /// Whether a load is better than the instructions that would build `digit`.
  bool belongsInTable(uint64_t digit) {
    if (!digit || !target || !target->arithmetic.hasTables ||
        passedBuffers(out.signature) == maxBuffers)
      return false;
    LimbOp op{LimbKind::Constant};
    op.immediate = digit;
    setKept(op, true);
    MachineProgram trial;
    target->select(op, {}, trial);
    return trial.insts.size() > 1;
  }

  int fromTable(uint64_t digit) {
    Signature &signature = out.signature;
    if (signature.table.empty()) {
      signature.parameters.resize(signature.buffers());
      signature.parameters.push_back({"", Passing::Table});
      signature.bits.push_back(0);
    }
    size_t index = find(signature.table, digit) - signature.table.begin();
    if (index == signature.table.size()) {
      // A buffer is no wider than a value can be.
      if (signature.bits.back() == 4 * maxOperandBits)
        return keptConstant(digit);
      signature.table.push_back(digit);
      signature.bits.back() += limbBits;
      tableLimbs.push_back(load(signature.buffers() - 1, int(index)));
    }
    return tableLimbs[index];
  }

  void lowerConstant(const WideOp &op) {
    const APInt &value = wide.constants[op.offset];
    SmallVector<uint64_t> digits;
    define(op.result[0], [&](int i) {
      uint64_t digit = value.lshr(i * limbBits).getRawData()[0] &
                       maskTrailingOnes<uint64_t>(limbBits);
      if (op.home == ConstantHome::Rebuilt)
        return constant(digit);
      digits.push_back(digit);
      if (int equal = int(find(digits, digit) - digits.begin()); equal < i)
        return made[equal];
      return op.home == ConstantHome::Table && belongsInTable(digit)
                 ? fromTable(digit)
                 : keptConstant(digit);
    });
  }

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

  /// The bits that a value has in its top limb.
  uint64_t topBits(int value) const {
    return maskTrailingOnes<uint64_t>((wide.bits[value] - 1) % limbBits + 1);
  }
  int &topLimb(int value) {
    return limbs[values[value].first + values[value].count - 1];
  }
  /// Clears the bits past the value's width.
  void trim(int value) {
    if (wide.bits[value] % limbBits)
      topLimb(value) =
          logic(LimbKind::And, topLimb(value), constant(topBits(value)));
  }

  /// A carry that is set if the limb is greater than `bound`.
  int exceeds(int limb, uint64_t bound) {
    int x = ready(constant(bound));
    return sum(LimbKind::Sub, x, ready(limb)).second;
  }

  void setCarry(int bit, int carry) {
    values[bit].carry = carry;
    values[bit].carryAt = lastCarryAt;
  }

  void lowerSum(const WideOp &op, LimbKind kind) {
    lowerChain(op, kind);
    int result = op.result[0];
    // A carry out of part of a limb stays within the limb.
    if (kind != LimbKind::Sub && wide.bits[result] % limbBits)
      setCarry(op.result[1], exceeds(topLimb(result), topBits(result)));
    trim(result);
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
    setCarry(op.result[1], carry);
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
    setCarry(op.result[1], borrow);
  }

  void lowerLeaf(const WideOp &op) {
    const Leaf &leaf = *op.leaf;
    SmallVector<int, 32> inputs = {zeroLimb};
    for (int operand : op.operand)
      for (int i = 0; operand != none && i < length(operand); ++i)
        inputs.push_back(ready(limb(operand, i)));
    int count = int(inputs.size()), shift = out.numValues - count;
    auto rename = [&](int value) {
      return value == none   ? none
             : value < count ? inputs[value]
                             : value + shift;
    };
    out.numValues += leaf.code.numValues - count;
    for (LimbOp copy : leaf.code.ops) {
      for (int &operand : copy.operand)
        operand = rename(operand);
      for (int &result : copy.result)
        result = rename(result);
      out.ops.push_back(copy);
    }
    lastCarryAt = out.ops.size();
    size_t next = 0;
    for (int result : op.result)
      if (result != none)
        define(result, [&](int) {
          return next < leaf.result.size() ? rename(leaf.result[next++])
                                           : zeroLimb;
        });
  }

  /// Bits stay masks, which is how they are mostly used.
  void lowerBits(const WideOp &op, LimbKind kind) {
    int mask = maskOf(op.operand[1]);
    flush();
    values[op.result[0]].mask = out.append(kind, maskOf(op.operand[0]), mask);
  }

  void lowerMasking(const WideOp &op, LimbKind kind) {
    int x = op.operand[0];
    if (wide.bits[x] == 1)
      return lowerBits(op, kind);
    int mask = maskOf(op.operand[1]);
    define(op.result[0], [&](int i) { return defer(kind, limb(x, i), mask); });
    if (kind == LimbKind::Xor)
      trim(op.result[0]);
  }

  void lowerLogic(const WideOp &op, LimbKind kind) {
    int x = op.operand[0], y = op.operand[1];
    if (!values[x].count || !values[y].count)
      return lowerBits(op, kind);
    define(op.result[0],
           [&](int i) { return logic(kind, limb(x, i), limb(y, i)); });
  }

  void lowerSelect(const WideOp &op) {
    int mask = maskOf(op.operand[2]);
    define(op.result[0], [&](int i) {
      int x = limb(op.operand[0], i), y = limb(op.operand[1], i);
      return logic(LimbKind::Xor, y,
                   logic(LimbKind::And, logic(LimbKind::Xor, x, y), mask));
    });
  }

  /// `count` limbs of `value` from the bit `offset`, which may be negative.
  SmallVector<int> window(int value, int offset, int count) {
    int first = divideFloorSigned(offset, limbBits);
    SmallVector<int> from;
    for (int i = first; i <= first + count; ++i)
      from.push_back(i < 0 ? zeroLimb : limb(value, i));
    return shiftRight(from, offset - first * limbBits);
  }

  /// The mask of a limb's bit `place`, above which it has none.
  int spreadTopBit(int limb, int place, bool small = false) {
    if (place + 1 < limbBits)
      return out.append(LimbKind::Mask,
                        exceeds(limb, maskTrailingOnes<uint64_t>(place)));
    LimbOp sign{LimbKind::Sign, {ready(limb), none, none, none}};
    sign.bounded = small;
    return out.append(sign);
  }

  void lowerSplit(const WideOp &op) {
    int x = op.operand[0], result = op.result[0], width = wide.bits[result];
    int first = op.offset / limbBits, shift = op.offset % limbBits;
    bool isExact = op.bounded || op.offset + width >= wide.bits[x];
    if (!shift) {
      define(result, [&](int i) { return limb(x, first + i); });
    } else if (width == 1 && (isExact || shift + 1 == limbBits)) {
      values[result].mask = spreadTopBit(limb(x, first), shift);
      return;
    } else {
      SmallVector<int> shifted = window(x, op.offset, length(result));
      define(result, [&](int i) { return shifted[i]; });
    }
    if (!isExact)
      trim(result);
  }

  void lowerJoin(int low, int high, int result) {
    int whole = wide.bits[low] / limbBits, rest = wide.bits[low] % limbBits;
    if (!rest)
      return define(result, [&](int i) {
        return i < whole ? limb(low, i) : limb(high, i - whole);
      });
    SmallVector<int> shifted = window(high, -rest, length(result) - whole);
    shifted[0] = logic(LimbKind::Or, shifted[0], limb(low, whole));
    define(result, [&](int i) {
      return i < whole ? limb(low, i) : shifted[i - whole];
    });
  }

  void lowerExtend(const WideOp &op) {
    flush();
    int x = op.operand[0], last = length(x) - 1;
    int fill = wide.bits[x] == 1
                   ? maskOf(x)
                   : spreadTopBit(limb(x, last), (wide.bits[x] - 1) % limbBits,
                                  op.bounded);
    define(op.result[0], [&](int i) {
      if (i > last || wide.bits[x] == 1)
        return fill;
      if (i < last || wide.bits[x] % limbBits == 0)
        return limb(x, i);
      return logic(LimbKind::Or, limb(x, i),
                   logic(LimbKind::And, fill, constant(~topBits(x))));
    });
    trim(op.result[0]);
  }

  void lower(const WideOp &op) {
    int x = op.operand[0], y = op.operand[1], result = op.result[0];
    switch (op.kind) {
    case WideKind::Zero:
      return define(result, [](int) { return zeroLimb; });
    case WideKind::Constant:
      return lowerConstant(op);
    case WideKind::Reduce:
    case WideKind::LowProduct:
    case WideKind::Montgomery:
    case WideKind::NegatedInverse:
    case WideKind::AddMod:
    case WideKind::SubMod:
      llvm_unreachable("these are written out before this");
    case WideKind::Split:
      return lowerSplit(op);
    case WideKind::Join:
      return lowerJoin(x, y, result);
    case WideKind::Spread:
      define(result, [&](int) { return maskOf(x); });
      return trim(result);
    case WideKind::And:
      return lowerMasking(op, LimbKind::And);
    case WideKind::Xor:
      return lowerMasking(op, LimbKind::Xor);
    case WideKind::BitAnd:
      return lowerLogic(op, LimbKind::And);
    case WideKind::BitOr:
      return lowerLogic(op, LimbKind::Or);
    case WideKind::BitXor:
      return lowerLogic(op, LimbKind::Xor);
    case WideKind::Select:
      return lowerSelect(op);
    case WideKind::Add:
      return lowerSum(op, LimbKind::Add);
    case WideKind::Sub:
      return lowerSum(op, LimbKind::Sub);
    case WideKind::Either:
      return lowerSum(op, LimbKind::Either);
    case WideKind::Difference:
      return lowerDifference(op);
    case WideKind::Mul:
    case WideKind::Sqr:
    case WideKind::Pair:
      flush();
      return lowerLeaf(op);
    case WideKind::Extend:
      return lowerExtend(op);
    }
  }

  const WideProgram &wide;
  const Target *target;
  std::vector<Lowered> values;
  std::vector<int> limbs, made, tableLimbs;
};
} // namespace

void karat::lowerToLimbs(const WideProgram &wide, int limbBits,
                         LimbProgram &out) {
  LimbLowering(wide, limbBits, nullptr, out).run();
}

void karat::lowerToLimbs(const WideProgram &wide, const Target &target,
                         LimbProgram &out, std::vector<int> *origins) {
  LimbLowering(wide, target.limbBits(), &target, out).run(origins);
}

std::vector<int> karat::lowerWithOrigins(const WideProgram &wide, int limbBits,
                                         LimbProgram &out) {
  std::vector<int> firstValues;
  LimbLowering(wide, limbBits, nullptr, out).run(&firstValues);
  return firstValues;
}
