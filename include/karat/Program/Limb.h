// The `limb` dialect as flat arrays. A limb is one register's worth of a wide
// integer. Values are numbers in SSA, and each is a limb, a carry or a vector
// of two limbs. Operands and results lie in buffers, which the kernel gets
// pointers to.

#ifndef KARAT_PROGRAM_LIMB_H
#define KARAT_PROGRAM_LIMB_H

#include "karat/Program/Wide.h"

namespace karat {

/// A kernel's pointer arguments: the results' buffers, then the operands'.
struct Signature {
  std::string name;
  std::vector<int> bits;
  int results = 0;
  /// A result may start at an operand's address.
  bool overlap = false;
  /// Empty, or one for each buffer.
  std::vector<Parameter> parameters = {};
  /// The limbs of the buffer that is passed as a `Table`, if there is one.
  std::vector<uint64_t> table = {};

  int buffers() const { return int(bits.size()); }
  Passing passing(int buffer) const {
    return parameters.empty() ? Passing::Limbs : parameters[buffer].passing;
  }
};

constexpr int maxBuffers = 8;

/// Value 0 of every limb or machine program.
constexpr int zeroLimb = 0;

/// LimbOps.td gives each one's meaning.
enum class LimbKind : uint8_t {
  Load,
  Store,  ///< x
  Mul,    ///< x, y -> low, high
  Add,    ///< x, y, carry? -> sum, carry?
  Sub,    ///< x, y, borrow? -> difference, borrow?
  Either, ///< x, y, carry?, mask -> sum, carry?
  Mask,   ///< bit
  Test,   ///< mask -> bit
  And,
  Xor,
  Sign, ///< x
  Or,
  Constant,
  Halve,  ///< x, none, carry? -> half, carry?
  Funnel, ///< low, high
  MulAdd, ///< x, y, c, d -> low, high
  Lanes,  ///< vectors..., limb? -> vector or limb
};

struct LimbOp {
  LimbKind kind;
  int operand[4] = {none, none, none, none};
  int result[2] = {none, none};
  /// Load and Store: where.
  int16_t buffer = 0, index = 0;
  /// Sign: the operand is in [-2, 1].
  bool bounded = false;
  /// Either: subtracts unless the mask is set.
  bool inverted = false;
  /// Mul: made from products of half limbs, on a target that has them.
  bool byHalves = false;
  /// Constant: the value. Funnel: the shift. Lanes: which op, and its amount.
  uint64_t immediate = 0;

  bool isSum() const {
    return kind == LimbKind::Add || kind == LimbKind::Sub ||
           kind == LimbKind::Either;
  }
  bool isChained() const { return isSum() || kind == LimbKind::Halve; }
  bool isLogic() const {
    return kind == LimbKind::And || kind == LimbKind::Or ||
           kind == LimbKind::Xor;
  }
};

struct LimbProgram {
  Signature signature;
  int limbBits = 0;
  int numValues = 1;
  std::vector<LimbOp> ops;

  int newValue() { return numValues++; }
  /// Appends an op with one result.
  int append(LimbOp op) {
    op.result[0] = newValue();
    ops.push_back(op);
    return op.result[0];
  }
  int append(LimbKind kind, int x, int y = none) {
    return append({kind, {x, y, none, none}});
  }
  /// Appends an op with two results.
  std::pair<int, int> appendPair(LimbKind kind, int x, int y, int carry = none,
                                 int mask = none) {
    int first = newValue(), second = newValue();
    ops.push_back({kind, {x, y, carry, mask}, {first, second}});
    return {first, second};
  }
};

} // namespace karat

#endif
