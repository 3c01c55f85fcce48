// The `karatsuba` dialect as flat arrays: ops on integers of any width, whose
// values are numbers in SSA. The search builds thousands of programs a second,
// too many for MLIR's ops, so each of the three dialects has such a flat form.

#ifndef KARAT_PROGRAM_WIDE_H
#define KARAT_PROGRAM_WIDE_H

#include "llvm/ADT/APInt.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace karat {

struct Leaf;

/// An absent value, at every level.
constexpr int none = -1;
constexpr int maxOperandBits = 4096;

constexpr int limbsFor(int bits, int limbBits) {
  return (bits + limbBits - 1) / limbBits;
}

/// KaratsubaOps.td gives each one's meaning.
enum class WideKind : uint8_t {
  Zero,
  Mul,        ///< a, b, addend?, addend?
  Sqr,        ///< a, none, addend?, addend?
  Split,      ///< x
  Join,       ///< low, high
  Difference, ///< x, y -> magnitude, sign
  Add,        ///< x, y, carry? -> sum, carry
  Sub,
  Either, ///< x, y, carry?, subtract -> sum, carry
  And,    ///< x, bit
  Xor,
  Spread, ///< bit
  Extend, ///< x
  Constant,
  BitAnd, ///< x, y
  BitOr,
  BitXor,
  Select,         ///< x, y, bit
  Reduce,         ///< x, y?
  Pair,           ///< a, b, c, d -> a b, c d; or a, c -> their squares
  LowProduct,     ///< a, b. The kinds from here on are compound.
  Montgomery,     ///< a, b, modulus, inverse
  NegatedInverse, ///< modulus
  AddMod,         ///< a, b, modulus
  SubMod,
};

/// How a kernel comes by a constant's limbs.
enum class ConstantHome : uint8_t {
  /// Each op that uses one builds it again from immediates.
  Rebuilt,
  /// It is built at its first use, and is then a value like any other.
  Kept,
  /// It is loaded from read-only data, on a target that has tables. Elsewhere
  /// it is kept.
  Table,
};

/// What a `Reduce` must give: a number up to `limit` that is congruent to x,
/// x + y or x - y, divided by 2^shift. The numbers' widths mean nothing.
struct Residue {
  llvm::APInt modulus, limit;
  /// A promise that x and y are no larger.
  std::array<llvm::APInt, 2> bounds;
  bool subtracts = false;
  /// Montgomery's, in whole limbs. It needs an odd modulus.
  int shift = 0;
};

/// How a kernel takes one of its results or operands.
enum class Passing : uint8_t {
  Limbs, ///< A pointer to limbs.
  Bytes, ///< A pointer to a little-endian string of bytes, at any alignment.
  Value, ///< An operand itself, in a register.
  Table, ///< The caller passes nothing: the kernel finds its own constants.
};

/// One of a kernel's results or operands, as its caller sees it.
struct Parameter {
  /// Empty for the usual letter.
  std::string name;
  Passing passing = Passing::Limbs;
  /// Its width in the source, where that is not its buffer's.
  int bits = 0;
};

struct WideOp {
  WideKind kind;
  int operand[4] = {none, none, none, none};
  int result[2] = {none, none};
  /// Split: the first bit taken. Constant and Reduce: the place in `constants`
  /// or `residues`. Pair: the weight by which it folds, or 0.
  int offset = 0;
  /// Split: the bits above the result are zero. Extend: the input is in
  /// [-2, 1].
  bool bounded = false;
  /// Either: subtracts unless the bit is set.
  bool inverted = false;
  ConstantHome home = ConstantHome::Rebuilt;
  /// A product is a leaf once this is set. A pair always has its code here.
  const Leaf *leaf = nullptr;

  bool isProduct() const {
    return kind == WideKind::Mul || kind == WideKind::Sqr;
  }
  /// It stands for several products and sums, or for layers.
  bool isCompound() const { return kind >= WideKind::LowProduct; }
};

struct WideProgram {
  std::string name;
  /// The width of each value.
  std::vector<int> bits;
  std::vector<WideOp> ops;
  std::vector<int> arguments, results;
  std::vector<llvm::APInt> constants;
  std::vector<Residue> residues = {};
  /// Empty, or one for each result and then each argument.
  std::vector<Parameter> parameters = {};

  int newValue(int width) {
    bits.push_back(width);
    return int(bits.size()) - 1;
  }
  int append(WideOp op, int width) {
    op.result[0] = newValue(width);
    ops.push_back(op);
    return op.result[0];
  }
  /// For the ops that also give a carry or a sign.
  std::pair<int, int> appendWithBit(WideOp op) {
    op.result[1] = newValue(1);
    return {append(op, bits[op.operand[0]]), op.result[1]};
  }

  int zero(int width) { return append({WideKind::Zero}, width); }
  int split(int x, int offset, int width, bool exact = false) {
    if (offset == 0 && width == bits[x])
      return x;
    WideOp op{WideKind::Split, {x, none, none, none}};
    op.offset = offset;
    op.bounded = exact;
    return append(op, width);
  }
  /// `low` may be `none`.
  int join(int low, int high) {
    return low == none ? high
                       : append({WideKind::Join, {low, high, none, none}},
                                bits[low] + bits[high]);
  }
  int mask(WideKind kind, int x, int bit) {
    return append({kind, {x, bit, none, none}}, bits[x]);
  }
  int spread(int bit, int width) {
    return append({WideKind::Spread, {bit, none, none, none}}, width);
  }
  std::pair<int, int> accumulate(WideKind kind, int x, int y,
                                 int carry = none) {
    return appendWithBit({kind, {x, y, carry, none}});
  }
};

/// `a * b`, or `a * a` if `bitsB` is zero.
inline WideProgram productProgram(std::string name, int bitsA, int bitsB) {
  WideProgram program;
  program.name = std::move(name);
  WideOp op{bitsB ? WideKind::Mul : WideKind::Sqr};
  program.arguments.push_back(op.operand[0] = program.newValue(bitsA));
  if (bitsB)
    program.arguments.push_back(op.operand[1] = program.newValue(bitsB));
  program.results.push_back(
      program.append(op, bitsA + (bitsB ? bitsB : bitsA)));
  return program;
}

} // namespace karat

#endif
