// From allocated code to LLVM's AArch64 instructions, with the AAPCS64 frame
// and its call frame information.

#include "AArch64.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace karat;
using namespace karat::a64;
using namespace llvm;
using Operand = NativeOperand;

namespace {
constexpr int limbBytes = 8, stackAlignment = 16;
constexpr int btiCall = 34;
/// In limbs: the reach of ldp and stp, and of ldr and str.
constexpr int pairReach = 63, singleReach = 4095;

Operand reg(int number) {
  return Operand::reg(number == ZeroRegister   ? "XZR"
                      : number == Link         ? "LR"
                      : number == FramePointer ? "FP"
                                               : "X" + std::to_string(number));
}
Operand stackPointer() { return Operand::reg("SP"); }
Operand imm(int value) { return Operand::imm(value); }

class Lowering {
public:
  Lowering(const AArch64Target &target, const AllocatedProgram &program)
      : target(target), program(program) {}

  Expected<NativeCode> run() {
    RegisterSet written = 0;
    for (const MachineInst &inst : program.insts)
      for (int def : inst.defs())
        written |= registerBit(def);
    for (int number = 0; number < maxRegisters; ++number)
      if (written & target.registers.callSaved & registerBit(number))
        saved.push_back(number);
    saveBytes = int(alignTo(saved.size() * limbBytes, stackAlignment));
    int spillBytes =
        int(alignTo(program.frame.fixed * limbBytes, stackAlignment));
    code.stackBytes = saveBytes + spillBytes;

    code.hasLandingPad = true;
    emit("HINT", {imm(btiCall)}, 0);
    transferSaved(/*restores=*/false);
    moveStack(spillBytes);
    int prologue = code.cycles;
    for (ArrayRef<MachineInst> body = program.insts; !body.empty();) {
      bool paired = body.size() > 1 && lowerPair(body[0], body[1]);
      if (!paired)
        lower(body[0]);
      body = body.drop_front(1 + paired);
    }
    code.bodyCycles = code.cycles - prologue;
    moveStack(-spillBytes);
    transferSaved(/*restores=*/true);
    emit("RET",
         {written & registerBit(Link) ? reg(Link) : Operand::undefined("LR")});
    if (!encodable)
      return internalError("an AArch64 operand is out of range");
    return std::move(code);
  }

private:
  void emit(StringRef opcode, ArrayRef<Operand> operands, int cycles = 1) {
    code.blocks.back().push_back({opcode, to_vector<4>(operands)});
    code.cycles += cycles;
  }

  void describe(const MCCFIInstruction &info) {
    emit("CFI_INSTRUCTION", {imm(int(code.frameInfo.size()))}, 0);
    code.frameInfo.push_back(info);
  }

  void noteDepth(int change) {
    depth += change;
    describe(MCCFIInstruction::cfiDefCfaOffset(nullptr, depth));
  }

  void moveStack(int deeper) {
    constexpr int largest = 4096 - stackAlignment;
    while (deeper) {
      int step = std::clamp(deeper, -largest, largest);
      emit(step > 0 ? "SUBXri" : "ADDXri",
           {stackPointer(), stackPointer(), imm(std::abs(step)), imm(0)});
      noteDepth(step);
      deeper -= step;
    }
  }

  /// The lowest pair's access also moves the stack pointer.
  void transferSaved(bool restores) {
    int pairs = saveBytes / stackAlignment;
    for (int i = 0; i < pairs; ++i) {
      int first = 2 * (restores ? pairs - 1 - i : i);
      ArrayRef<int> group = ArrayRef(saved).drop_front(first).take_front(2);
      bool two = group.size() == 2;
      SmallVector<Operand, 5> operands;
      if (first == 0)
        operands.push_back(stackPointer());
      for (int number : group)
        operands.push_back(reg(number));
      int move = (restores ? saveBytes : -saveBytes) / (two ? limbBytes : 1);
      operands.append({stackPointer(), imm(first ? first : move)});
      constexpr StringLiteral opcodes[2][2][2] = {
          {{"STRXui", "STPXi"}, {"STRXpre", "STPXpre"}},
          {{"LDRXui", "LDPXi"}, {"LDRXpost", "LDPXpost"}}};
      emit(opcodes[restores][first == 0][two], operands);
      if (first == 0)
        noteDepth(restores ? -saveBytes : saveBytes);
      for (auto [index, number] : enumerate(group))
        describe(restores ? MCCFIInstruction::createRestore(nullptr, number)
                          : MCCFIInstruction::createOffset(
                                nullptr, number,
                                (first + int(index)) * limbBytes - saveBytes));
    }
  }

  static Operand base(const MachineInst &inst) {
    int index = inst.opcode == opcode::Store;
    return inst.numUses > index ? reg(inst.use[index]) : stackPointer();
  }
  static int data(const MachineInst &inst) {
    return inst.opcode == opcode::Store ? inst.use[0] : inst.def[0];
  }

  bool lowerPair(const MachineInst &first, const MachineInst &second) {
    bool loads = first.opcode == opcode::Load;
    if ((!loads && first.opcode != opcode::Store) ||
        second.opcode != first.opcode ||
        base(first).name != base(second).name ||
        std::abs(first.imm - second.imm) != 1 ||
        std::min(first.imm, second.imm) > pairReach ||
        (loads && data(first) == data(second)))
      return false;
    const MachineInst &low = first.imm < second.imm ? first : second;
    const MachineInst &high = first.imm < second.imm ? second : first;
    emit(loads ? "LDPXi" : "STPXi",
         {reg(data(low)), reg(data(high)), base(low), imm(low.imm)});
    return true;
  }

  void lower(const MachineInst &inst) {
    int cycles = target.info(inst).cycles;
    Operand d = reg(inst.numDefs ? inst.def[0] : ZeroRegister);
    Operand x = reg(inst.use[0]), y = reg(inst.use[1]);
    Operand zero = reg(ZeroRegister);
    // The forms without a shift are pseudos, which the printer would drop.
    auto shifted = [&](StringRef opcode) {
      emit(opcode, {d, x, y, imm(0)}, cycles);
    };
    auto plain = [&](StringRef opcode) { emit(opcode, {d, x, y}, cycles); };
    switch (inst.opcode) {
    case opcode::Copy:
      return emit("ORRXrs", {d, zero, x, imm(0)}, cycles);
    case opcode::Load:
    case opcode::Store:
      encodable &= inst.imm >= 0 && inst.imm <= singleReach;
      return emit(inst.opcode == opcode::Load ? "LDRXui" : "STRXui",
                  {reg(data(inst)), base(inst), imm(inst.imm)}, cycles);
    case Mul:
      return emit("MADDXrrr", {d, x, y, zero}, cycles);
    case Umulh:
      return plain("UMULHrr");
    case Add:
      return shifted("ADDXrs");
    case Adds:
    case Cmn:
      return shifted("ADDSXrs");
    case Adc:
      return plain("ADCXr");
    case Adcs:
      return plain("ADCSXr");
    case Sub:
      return shifted("SUBXrs");
    case Subs:
    case Cmp:
      return shifted("SUBSXrs");
    case Sbc:
      return plain("SBCXr");
    case Sbcs:
      return plain("SBCSXr");
    case And:
      return shifted("ANDXrs");
    case Eor:
      return shifted("EORXrs");
    case Asr:
      return emit("SBFMXri", {d, x, imm(inst.imm), imm(63)}, cycles);
    case Csetm:
      return emit("CSINVXr", {d, zero, zero, imm(inst.imm ^ 1)}, cycles);
    default:
      encodable = false;
    }
  }

  const AArch64Target &target;
  const AllocatedProgram &program;
  NativeCode code;
  SmallVector<int, 12> saved;
  int saveBytes = 0, depth = 0;
  bool encodable = true;
};
} // namespace

Expected<NativeCode>
AArch64Target::lower(const AllocatedProgram &program) const {
  return Lowering(*this, program).run();
}

int AArch64Target::frameCycles(const FrameUse &frame) const {
  return frame.fixed ? 2 : 0;
}
