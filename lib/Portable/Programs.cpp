// Each op of the flat forms, as a script's arithmetic.

#include "Methods/Pair.h"
#include "Program/Parameters.h"
#include "Writer.h"

using namespace karat;
using namespace karat::portable;
using namespace llvm;

/// Both results of an op. Most have only the first.
using Results = std::pair<Value, Value>;

std::vector<Buffer> portable::buffersOf(const Signature &signature,
                                        ArrayRef<std::string> names,
                                        int limbBits) {
  std::vector<Buffer> buffers;
  for (auto [index, name] : enumerate(names)) {
    const int buffer = int(index), bits = integerBits(signature, buffer);
    const Passing passing = signature.passing(buffer);
    const int unitBits = passing == Passing::Value
                             ? int(bit_ceil(std::max(8u, unsigned(bits))))
                         : passing == Passing::Bytes ? 8
                                                     : limbBits;
    buffers.push_back({name, unitBits, limbsFor(bits, unitBits),
                       buffer < signature.results, passing == Passing::Value});
  }
  return buffers;
}

/// `x` less the modulus, if it is no smaller. It has one bit more than that.
static Value reduceOnce(Writer &out, Value x, Value modulus, int bits) {
  auto [less, borrow] = out.chain(x, modulus, {}, /*subtracts=*/true, bits + 1);
  return out.select(x, less, borrow, bits);
}

static Value montgomery(Writer &out, const std::array<Value, 4> &operands,
                        int bits) {
  const auto &[a, b, modulus, inverse] = operands;
  const Value product = out.mul(a, b, 2 * bits);
  const Value multiple =
      out.mul(out.mul(product, inverse, bits), modulus, 2 * bits);
  const Value sum = out.add(product, multiple, {}, 2 * bits + 1);
  return reduceOnce(out, out.shift(sum, bits, bits + 1), modulus, bits);
}

/// If m n = -1 in the low k bits, then m n (2 + m n) = -1 in the low 2k.
static Value negatedInverse(Writer &out, Value modulus, int bits) {
  const Value two = out.constant(APInt(2, 2));
  Value inverse = out.constant(APInt(1, 1));
  while (inverse.bits < bits) {
    const int known = std::min(2 * inverse.bits, bits);
    inverse = out.mul(inverse,
                      out.add(out.mul(modulus, inverse, known), two, {}, known),
                      known);
  }
  return inverse;
}

/// One product of a `Pair`. Each digit of x takes y, with the digits that would
/// pass the top moved to the bottom and multiplied by the weight.
static Value folded(Writer &out, Value x, Value y, int weight, int bits) {
  if (!weight)
    return out.mul(x, y, bits);
  constexpr int digitBits = PairShape::digitBits;
  const int span = int(alignTo(x.bits, digitBits));
  Value sum = out.mul(out.shift(x, 0, digitBits), y, bits);
  for (int place = digitBits; place < span; place += digitBits) {
    const Value low = out.join({{}, place}, out.shift(y, 0, span - place));
    const Value high = out.mul(out.shift(y, span - place, place),
                               out.constant(APInt(32, weight)), bits);
    const Value row = out.mul(out.shift(x, place, digitBits),
                              out.add(low, high, {}, bits), bits);
    sum = out.add(sum, row, {}, bits);
  }
  return sum;
}

static Results write(Writer &out, const WideProgram &program, const WideOp &op,
                     const std::array<Value, 4> &operands) {
  const auto &[x, y, third, fourth] = operands;
  const int bits = program.bits[op.result[0]];
  switch (op.kind) {
  case WideKind::Zero:
    return {{{}, bits}, {}};
  case WideKind::Constant:
    return {out.constant(program.constants[op.offset].zextOrTrunc(bits)), {}};
  case WideKind::Mul:
  case WideKind::Sqr: {
    Value sum = out.mul(x, op.kind == WideKind::Sqr ? x : y, bits);
    for (Value addend : {third, fourth})
      if (addend.home.kind != Argument::Zero)
        sum = out.add(sum, addend, {}, bits);
    return {sum, {}};
  }
  case WideKind::Pair:
    if (op.operand[2] == none)
      return {folded(out, x, x, op.offset, bits),
              folded(out, y, y, op.offset, bits)};
    return {folded(out, x, y, op.offset, bits),
            folded(out, third, fourth, op.offset, bits)};
  case WideKind::Split:
    return {out.shift(x, op.offset, bits), {}};
  case WideKind::Join:
    return {out.join(x, y), {}};
  case WideKind::Difference: {
    auto [difference, isLess] = out.chain(x, y, {}, /*subtracts=*/true, bits);
    return {out.select(out.sub(y, x, {}, bits), difference, isLess, bits),
            isLess};
  }
  case WideKind::Add:
  case WideKind::Sub:
    return out.chain(x, y, third, op.kind == WideKind::Sub, bits);
  case WideKind::Either:
    return out.either(x, y, third, op.inverted, fourth, bits);
  case WideKind::And:
    return {out.select(x, {}, y, bits), {}};
  case WideKind::Xor:
    return {out.logic(Helper::Xor, x, out.spread(y, bits), bits), {}};
  case WideKind::Spread:
    return {out.spread(x, bits), {}};
  case WideKind::Extend:
    if (bits == x.bits)
      return {x, {}};
    return {out.join(x, out.spread(out.shift(x, x.bits - 1, 1), bits - x.bits)),
            {}};
  case WideKind::BitAnd:
    return {out.logic(Helper::And, x, y, bits), {}};
  case WideKind::BitOr:
    return {out.logic(Helper::Or, x, y, bits), {}};
  case WideKind::BitXor:
    return {out.logic(Helper::Xor, x, y, bits), {}};
  case WideKind::Select:
    return {out.select(x, y, third, bits), {}};
  case WideKind::LowProduct:
    return {out.mul(x, y, bits), {}};
  case WideKind::Montgomery:
    return {montgomery(out, operands, bits), {}};
  case WideKind::NegatedInverse:
    return {negatedInverse(out, x, bits), {}};
  case WideKind::AddMod:
    return {reduceOnce(out, out.add(x, y, {}, bits + 1), third, bits), {}};
  case WideKind::SubMod: {
    auto [difference, borrow] = out.chain(x, y, {}, /*subtracts=*/true, bits);
    return {out.add(difference, out.select(third, {}, borrow, bits), {}, bits),
            {}};
  }
  case WideKind::Reduce:
    break;
  }
  llvm_unreachable("reductions are written out before this");
}

static Results write(Writer &out, int bits, const LimbOp &op,
                     const std::array<Value, 4> &operands) {
  const auto &[x, y, third, fourth] = operands;
  auto halves = [&](Value both) {
    const Value low = out.shift(both, 0, bits);
    return Results{low, out.shift(both, bits, bits)};
  };
  switch (op.kind) {
  case LimbKind::Mul:
    return halves(out.mul(x, y, 2 * bits));
  case LimbKind::MulAdd: {
    const Value product = out.mul(x, y, 2 * bits);
    return halves(
        out.add(product, out.add(third, fourth, {}, bits + 1), {}, 2 * bits));
  }
  case LimbKind::Add:
  case LimbKind::Sub:
    return out.chain(x, y, third, op.kind == LimbKind::Sub, bits);
  case LimbKind::Either:
    return out.either(x, y, third, op.inverted, out.shift(fourth, 0, 1), bits);
  case LimbKind::Mask:
    return {out.spread(x, bits), {}};
  case LimbKind::Test:
    return {out.shift(x, 0, 1), {}};
  case LimbKind::And:
    return {out.logic(Helper::And, x, y, bits), {}};
  case LimbKind::Or:
    return {out.logic(Helper::Or, x, y, bits), {}};
  case LimbKind::Xor:
    return {out.logic(Helper::Xor, x, y, bits), {}};
  case LimbKind::Sign:
    return {out.spread(out.shift(x, bits - 1, 1), bits), {}};
  case LimbKind::Constant:
    return {out.constant(APInt(64, op.immediate).trunc(bits)), {}};
  case LimbKind::Halve: {
    const Value half = out.shift(out.join(x, {third.home, 1}), 1, bits);
    return {half, out.shift(x, 0, 1)};
  }
  case LimbKind::Funnel:
    return {out.shift(out.join(x, y), int(op.immediate), bits), {}};
  case LimbKind::Load:
  case LimbKind::Store:
  case LimbKind::Lanes:
    break;
  }
  llvm_unreachable("not arithmetic");
}

/// Runs `write` on the op's operands, and keeps its results.
template <typename Op, typename Write>
static void step(const Op &op, std::vector<Value> &values, Write write) {
  std::array<Value, 4> operands;
  for (auto [operand, value] : zip_equal(op.operand, operands))
    if (operand != none)
      value = values[operand];
  auto [first, second] = write(operands);
  for (auto [result, value] : zip_equal(op.result, std::array{first, second}))
    if (result != none)
      values[result] = value;
}

Script portable::scriptOf(const WideProgram &program,
                          std::vector<Buffer> buffers) {
  Writer out(program.name, std::move(buffers));
  std::vector<Value> values(program.bits.size());
  for (auto [index, argument] : enumerate(program.arguments))
    values[argument] = out.load(out.whole(int(program.results.size() + index)),
                                program.bits[argument]);
  for (const WideOp &op : program.ops)
    step(op, values, [&](auto &in) { return write(out, program, op, in); });
  for (auto [index, result] : enumerate(program.results))
    out.store(out.whole(int(index)), values[result]);
  return out.finish();
}

Script portable::scriptOf(const LimbProgram &program,
                          std::vector<Buffer> buffers) {
  const Signature &signature = program.signature;
  const int bits = program.limbBits;
  Writer out(signature.name, std::move(buffers));
  std::vector<Value> values(program.numValues, {{}, bits});
  auto place = [](const LimbOp &op) {
    return Argument{Argument::Memory, op.buffer, op.index, 1};
  };
  // A load gives the limb as it was on entry.
  for (const LimbOp &op : program.ops)
    if (op.kind == LimbKind::Load)
      values[op.result[0]] =
          signature.passing(op.buffer) == Passing::Table
              ? out.constant(APInt(bits, signature.table[op.index]))
              : out.load(place(op), bits);
  for (const LimbOp &op : program.ops)
    if (op.kind == LimbKind::Store)
      out.store(place(op), values[op.operand[0]]);
    else if (op.kind != LimbKind::Load)
      step(op, values, [&](auto &in) { return write(out, bits, op, in); });
  return out.finish();
}
