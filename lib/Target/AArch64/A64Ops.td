include "karat/Dialect/MachineBase.td"

def A64_Dialect : Dialect {
  let name = "a64";
  let cppNamespace = "::karat::a64";
  let summary = "AArch64 arithmetic";
  let description = [{
    The carry flag is clear after a borrow. Register 31 is `xzr`. The `machine`
    dialect has the loads, stores and copies.
  }];
  let dependentDialects = ["::karat::machine::MachineDialect"];
}

// LLVM's printer and encoder take any immediate, and may crash on it.
defvar Shift = ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<63>]>;
defvar Condition = ConfinedAttr<I32Attr, [IntMinValue<2>, IntMaxValue<3>]>;
defvar Quarter = ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<0x3ffff>]>;
defvar LowQuarter =
    ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<0x1ffff>]>;
defvar Pattern = ConfinedAttr<I32Attr, [AttrConstraint<CPred<[{
  [](uint64_t imm) {
    uint64_t period = 1 << (imm >> 12 & 7), ones = imm & 63;
    return imm < 1 << 16 && period <= 64u >> (imm >> 15) && ones &&
           ones < period && (imm >> 6 & 63) < period;
  }(::llvm::cast<::mlir::IntegerAttr>($_self).getValue().getZExtValue())
}]>, "whose run and rotation fit its period">]>;

class Binary<string mnemonic, string meaning, dag reads = (ins),
             dag writes = (outs)>
    : Machine_Op<A64_Dialect, mnemonic, meaning,
                 !con((ins Reg:$lhs, Reg:$rhs), reads),
                 !con((outs Reg:$result), writes)>;
class Unary<string mnemonic, string meaning, Attr immediate = Shift,
            dag reads = (ins)>
    : Machine_Op<A64_Dialect, mnemonic, meaning,
                 !con((ins Reg:$input), reads, (ins immediate:$imm)),
                 (outs Reg:$result)>;
class Compare<string mnemonic, string meaning>
    : Machine_Op<A64_Dialect, mnemonic, meaning, (ins Reg:$lhs, Reg:$rhs),
                 (outs Carry:$carry)>;
defvar carryIn = (ins Carry:$carry);
defvar carryOut = (outs Carry:$carry_out);

def A64_MulOp : Binary<"mul", "The product's low limb">;
def A64_UmulhOp : Binary<"umulh", "The product's high limb">;
def A64_UmullOp : Binary<"umull", "The product of the operands' low halves">;
def A64_AddOp : Binary<"add", "Addition">;
def A64_AddsOp : Binary<"adds", "Addition that sets the carry", (ins), carryOut>;
def A64_AdcOp : Binary<"adc", "Addition with carry", carryIn>;
def A64_AdcsOp : Binary<"adcs", "`adc` that sets the carry", carryIn, carryOut>;
def A64_SubOp : Binary<"sub", "Subtraction">;
def A64_SubsOp : Binary<"subs", "`sub` that sets the carry", (ins), carryOut>;
def A64_SbcOp : Binary<"sbc", "Subtraction with borrow", carryIn>;
def A64_SbcsOp : Binary<"sbcs", "`sbc` that sets the carry", carryIn, carryOut>;
def A64_AndOp : Binary<"and", "Bitwise and">;
def A64_EorOp : Binary<"eor", "Bitwise xor">;
def A64_AsrOp : Unary<"asr", "Shifts right by `imm`, keeping the sign">;
def A64_LsrOp : Unary<"lsr", "Shifts right by `imm`">;
def A64_LslOp : Unary<"lsl", "Shifts left by `imm`">;
def A64_CnegOp : Unary<"cneg", "Negates where `csetm` gives ones",
    Condition, carryIn>;
def A64_CinvOp : Unary<"cinv", "Inverts where `csetm` gives ones",
    Condition, carryIn>;
def A64_CsetmOp : Machine_Op<A64_Dialect, "csetm",
    "All ones if the carry is set (`imm` 2) or clear (`imm` 3)",
    (ins Carry:$carry, Condition:$imm), (outs Reg:$result)>;
def A64_CmnOp : Compare<"cmn", "The carry of `adds`">;
def A64_CmpOp : Compare<"cmp", "The carry of `subs`">;
def A64_OrrOp : Binary<"orr", "Bitwise or">;
def A64_ExtrOp : Binary<"extr", "The low limb of `lhs:rhs >> imm`",
    (ins Shift:$imm)>;
def A64_CselOp : Binary<"csel", "`lhs` where `csetm` gives ones, else `rhs`",
    (ins Carry:$carry, Condition:$imm)>;
def A64_MovzOp : Machine_Op<A64_Dialect, "movz",
    "Zero, with the low 16 bits of `imm` in the quarter `imm >> 16`",
    (ins Quarter:$imm), (outs Reg:$result)>;
def A64_MovnOp : Machine_Op<A64_Dialect, "movn", "The complement of `movz`",
    (ins Quarter:$imm), (outs Reg:$result)>;
def A64_MovkOp : Unary<"movk",
    "Sets a quarter as `movz` does, in the input's own register", Quarter>;
def A64_MovnLowOp : Machine_Op<A64_Dialect, "movn_low",
    "The low half of `movn`",
    (ins LowQuarter:$imm), (outs Reg:$result)>;
def A64_MovPatternOp : Machine_Op<A64_Dialect, "mov_pattern",
    "A logical immediate", (ins Pattern:$imm), (outs Reg:$result)> {
  let description = [{
    A run of ones is rotated right within a period, and repeated. From the
    lowest, `imm` has 6 bits for the run's length, 6 for the rotation, 3 for the
    period's logarithm, and one that keeps only the result's low half.
  }];
}
def A64_AndPatternOp : Unary<"and_pattern",
    "Bitwise and with what `mov_pattern` gives for a whole register", Pattern>;
def A64_AddsImmediateOp : Machine_Op<A64_Dialect, "adds_immediate",
    "`adds` of `imm`",
    (ins Reg:$input, ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<4095>]>:$imm),
    (outs Reg:$result, Carry:$carry_out)>;
def A64_AddsShiftedOp : Binary<"adds_shifted", "`adds` of `rhs << imm`",
    (ins Shift:$imm), carryOut>;

// Vectors have their registers from selection on, so they are no operands.
class Lanes<string kind, dag reads = (ins), dag writes = (outs)>
    : Machine_Op<A64_Dialect, "lanes_" # kind, "NEON's `" # kind # "`",
                 !con(reads, (ins I32Attr:$imm)), writes> {
  let description = [{
    As in `limb.lanes`. From the lowest, `imm` has 5 bits for the register of a
    vector result, 5 for each of three vector operands, and then the amount.
  }];
}
def A64_LanesSetLowOp : Lanes<"set_low", (ins Reg:$input)>;
def A64_LanesSetHighOp : Lanes<"set_high", (ins Reg:$input)>;
def A64_LanesSpreadOp : Lanes<"spread", (ins Reg:$input)>;
def A64_LanesGetLowOp : Lanes<"get_low", (ins), (outs Reg:$result)>;
def A64_LanesGetHighOp : Lanes<"get_high", (ins), (outs Reg:$result)>;
def A64_LanesEvensOp : Lanes<"evens">;
def A64_LanesOddsOp : Lanes<"odds">;
def A64_LanesSwapOp : Lanes<"swap">;
def A64_LanesDoubleWordsOp : Lanes<"double_words">;
def A64_LanesTrimWordsOp : Lanes<"trim_words">;
def A64_LanesShiftWordsOp : Lanes<"shift_words">;
def A64_LanesInsertWordsOp : Lanes<"insert_words">;
def A64_LanesShiftLimbsOp : Lanes<"shift_limbs">;
def A64_LanesInsertLimbsOp : Lanes<"insert_limbs">;
def A64_LanesCarryLimbsOp : Lanes<"carry_limbs">;
def A64_LanesMultiplyLowOp : Lanes<"multiply_low">;
def A64_LanesMultiplyHighOp : Lanes<"multiply_high">;
def A64_LanesMultiplyAddLowOp : Lanes<"multiply_add_low">;
def A64_LanesMultiplyAddHighOp : Lanes<"multiply_add_high">;
