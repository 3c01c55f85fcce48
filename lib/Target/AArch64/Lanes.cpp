// NEON's instructions for the ops of Program/Lanes.h. Their vectors get
// registers at selection, so the back end sees only the limbs that go in and
// out.

#include "AArch64.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace karat::a64;
using namespace llvm;
using Operand = NativeOperand;

void a64::selectLanes(const LimbOp &op, MachineProgram &out) {
  MachineInst &inst = out.insts.emplace_back(
      MachineInst(FirstLanes + int(lanes::kindOf(op)), {op.result[0]}, {},
                  lanes::amountOf(op)));
  for (int operand : op.operand)
    if (operand != none)
      inst.use[inst.numUses++] = operand;
}

void a64::assignVectors(MachineProgram &program) {
  // The ABI has a callee keep half of each of v8 to v15.
  RegisterSet vacant = ~RegisterSet(0xff00);
  DenseMap<int, int> usesLeft, registerOf;
  auto vectorInstructions =
      make_filter_range(program.insts, [](const MachineInst &inst) {
        return isLanes(inst.opcode);
      });
  for (const MachineInst &inst : vectorInstructions)
    for (int value : inst.uses())
      ++usesLeft[value];
  for (MachineInst &inst : vectorInstructions) {
    const lanes::Info &info = lanesInfo(inst.opcode);
    lanes::Operands operands{.amount = inst.imm};
    for (auto [value, reg] :
         zip(inst.uses().take_front(info.vectors), operands.inputs)) {
      reg = registerOf[value];
      if (--usesLeft[value] == 0)
        vacant |= registerBit(reg);
    }
    if (!info.givesLimb()) {
      operands.result = registerOf[inst.def[0]] =
          info.isTied ? operands.inputs[0] : countr_zero(vacant);
      vacant &= ~registerBit(operands.result);
    }
    inst.use[0] = inst.use[info.vectors];
    inst.numUses = info.takesLimb();
    inst.numDefs = info.givesLimb();
    inst.imm = operands.pack();
  }
}

VectorUse AArch64Target::vectorsOf(const MachineInst &inst) const {
  const lanes::Info &info = lanesInfo(inst.opcode);
  const auto operands = lanes::Operands::unpack(inst.imm);
  return {
      SmallVector<int, 3>(ArrayRef(operands.inputs).take_front(info.vectors)),
      info.givesLimb() ? none : operands.result};
}

NativeInst a64::nativeLanes(const MachineInst &inst, const Operand &limb,
                            const Operand &word) {
  const auto operands = lanes::Operands::unpack(inst.imm);
  if (!operands.suit(lanesInfo(inst.opcode)))
    return {};
  auto whole = [](int reg) { return Operand::reg("Q" + std::to_string(reg)); };
  auto low = [](int reg) { return Operand::reg("D" + std::to_string(reg)); };
  const auto [first, second, third] = operands.inputs;
  const Operand d = whole(operands.result), v = whole(first), w = whole(second);
  const Operand amount = Operand::imm(operands.amount), one = Operand::imm(1);
  switch (lanes::Kind(inst.opcode - FirstLanes)) {
  case lanes::SetLow:
    return {"FMOVXDr", {low(operands.result), limb}};
  case lanes::SetHigh:
    return {"INSvi64gpr", {d, v, one, limb}};
  case lanes::Spread:
    return {"DUPv4i32gpr", {d, word}};
  case lanes::GetLow:
    return {"UMOVvi64_idx0", {limb, v, Operand::imm(0)}};
  case lanes::GetHigh:
    return {"UMOVvi64", {limb, v, one}};
  case lanes::Evens:
    return {"UZP1v4i32", {d, v, w}};
  case lanes::Odds:
    return {"UZP2v4i32", {d, v, w}};
  case lanes::Swap:
    return {"EXTv16i8", {d, v, v, Operand::imm(limbBytes)}};
  case lanes::DoubleWords:
    return {"ADDv4i32", {d, v, v}};
  case lanes::TrimWords:
    return {"BICv4i32",
            {d, v, Operand::imm(0xff00 >> operands.amount & 0xff),
             Operand::imm(24)}};
  case lanes::ShiftWords:
    return {"USHRv4i32_shift", {d, v, amount}};
  case lanes::InsertWords:
    return {"SLIv4i32_shift", {d, v, w, amount}};
  case lanes::ShiftLimbs:
    return {"USHRv2i64_shift", {d, v, amount}};
  case lanes::InsertLimbs:
    return {"SLIv2i64_shift", {d, v, w, amount}};
  case lanes::CarryLimbs:
    return {"USRAv2i64_shift", {d, v, w, amount}};
  case lanes::MultiplyLow:
    return {"UMULLv2i32_v2i64", {d, low(first), low(second)}};
  case lanes::MultiplyHigh:
    return {"UMULLv4i32_v2i64", {d, v, w}};
  case lanes::MultiplyAddLow:
    return {"UMLALv2i32_v2i64", {d, v, low(second), low(third)}};
  case lanes::MultiplyAddHigh:
    return {"UMLALv4i32_v2i64", {d, v, w, whole(third)}};
  case lanes::KindCount:
    break;
  }
  llvm_unreachable("unknown kind");
}
