// The ops of a vector unit that multiplies 32 by 32 bits in each of two lanes.
// One table serves the `limb` dialect and the target, which has an instruction
// for each op. LimbOps.td gives their meaning.

#ifndef KARAT_LIB_PROGRAM_LANES_H
#define KARAT_LIB_PROGRAM_LANES_H

#include "karat/Program/Limb.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace karat::lanes {

/// The vector registers that a kernel may overwrite.
constexpr int registers = 24;

enum Kind : uint8_t {
  SetLow,
  SetHigh,
  Spread,
  GetLow,
  GetHigh,
  Evens,
  Odds,
  Swap,
  DoubleWords,
  TrimWords,
  ShiftWords,
  InsertWords,
  ShiftLimbs,
  InsertLimbs,
  CarryLimbs,
  MultiplyLow,
  MultiplyHigh,
  MultiplyAddLow,
  MultiplyAddHigh,
  KindCount
};

/// The part of a core that an op needs. `Any` is the multiplier or the shifter.
enum Unit : uint8_t { Inward, Outward, Any, Shifter, Multiplier, UnitCount };

struct Info {
  /// The machine op's.
  llvm::StringLiteral instruction;
  Unit unit;
  /// Its operands are so many vectors, and then a limb if it is `Inward`.
  int vectors;
  /// The result takes the first operand's register.
  bool isTied = false;
  /// If it has an amount, that is from 1 to this.
  int mostAmount = 0;

  llvm::StringRef name() const { return instruction.split('_').second; }
  bool takesLimb() const { return unit == Inward; }
  bool givesLimb() const { return unit == Outward; }
  bool admits(int amount) const {
    return mostAmount ? amount >= 1 && amount <= mostAmount : amount == 0;
  }
};

constexpr Info infos[KindCount] = {
    {"a64.lanes_set_low", Inward, 0},
    {"a64.lanes_set_high", Inward, 1, true},
    {"a64.lanes_spread", Inward, 0},
    {"a64.lanes_get_low", Outward, 1},
    {"a64.lanes_get_high", Outward, 1},
    {"a64.lanes_evens", Any, 2},
    {"a64.lanes_odds", Any, 2},
    {"a64.lanes_swap", Any, 1},
    {"a64.lanes_double_words", Any, 1},
    {"a64.lanes_trim_words", Any, 1, true, 8},
    {"a64.lanes_shift_words", Shifter, 1, false, 31},
    {"a64.lanes_insert_words", Shifter, 2, true, 31},
    {"a64.lanes_shift_limbs", Shifter, 1, false, 63},
    {"a64.lanes_insert_limbs", Shifter, 2, true, 63},
    {"a64.lanes_carry_limbs", Shifter, 2, true, 63},
    {"a64.lanes_multiply_low", Multiplier, 2},
    {"a64.lanes_multiply_high", Multiplier, 2},
    {"a64.lanes_multiply_add_low", Multiplier, 3, true},
    {"a64.lanes_multiply_add_high", Multiplier, 3, true}};

/// `KindCount` for an unknown name.
inline Kind kindNamed(llvm::StringRef name) {
  return Kind(
      llvm::find_if(infos, [&](Info info) { return info.name() == name; }) -
      infos);
}

inline LimbOp makeOp(Kind kind, llvm::ArrayRef<int> operands, int amount = 0) {
  LimbOp op{LimbKind::Lanes};
  llvm::copy(operands, op.operand);
  op.immediate = amount << 8 | kind;
  return op;
}
inline Kind kindOf(const LimbOp &op) { return Kind(op.immediate & 0xff); }
inline int amountOf(const LimbOp &op) { return int(op.immediate >> 8); }
inline llvm::ArrayRef<int> vectorsOf(const LimbOp &op) {
  return llvm::ArrayRef(op.operand).take_front(infos[kindOf(op)].vectors);
}

/// What the `imm` of an instruction holds: the register of its vector result,
/// those of its vector operands, and its amount.
struct Operands {
  int result = 0;
  std::array<int, 3> inputs = {};
  int amount = 0;

  int pack() const {
    return amount << 20 | inputs[2] << 15 | inputs[1] << 10 | inputs[0] << 5 |
           result;
  }
  static Operands unpack(int imm) {
    return {
        imm & 31, {imm >> 5 & 31, imm >> 10 & 31, imm >> 15 & 31}, imm >> 20};
  }
  bool suit(const Info &info) const {
    return info.admits(amount) && (!info.isTied || result == inputs[0]);
  }
};

} // namespace karat::lanes

#endif
