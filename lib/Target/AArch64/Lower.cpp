// Names LLVM's AArch64 instructions, and adds the call frame information.

#include "AArch64.h"
#include "Target/Accesses.h"
#include "Target/Data.h"
#include "karat/Target/Core.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::a64;
using namespace llvm;
using Operand = NativeOperand;

/// Written as hints, these assemble for every core, and do nothing on one that
/// lacks them.
enum Hint {
  Paciasp = 25,
  Pacibsp = 27,
  Autiasp = 29,
  Autibsp = 31,
  BtiCall = 34
};

static Operand reg(int number) {
  return Operand::reg(number == StackPointer   ? "SP"
                      : number == ZeroRegister ? "XZR"
                      : number == Link         ? "LR"
                      : number == FramePointer ? "FP"
                                               : "X" + std::to_string(number));
}
static Operand lowHalf(int number) {
  return Operand::reg(number == ZeroRegister ? "WZR"
                                             : "W" + std::to_string(number));
}
static Operand imm(int value) { return Operand::imm(value); }

NativeInst a64::nativeForm(const MachineInst &inst) {
  constexpr int singleReach = 4095;
  if (isLanes(inst.opcode))
    return nativeLanes(inst, reg(inst.numDefs ? inst.def[0] : inst.use[0]),
                       lowHalf(inst.use[0]));
  Operand d = reg(inst.numDefs ? inst.def[0] : ZeroRegister);
  Operand x = reg(inst.use[0]), y = reg(inst.use[1]);
  Operand zero = reg(ZeroRegister), sp = reg(StackPointer);
  Operand limbs = imm(inst.imm), bytes = imm(inst.imm * limbBytes);
  // A conditional select changes its operand where the condition fails.
  Operand unless = imm(inst.imm ^ 1);
  bool reaches = inst.imm >= 0 && inst.imm <= singleReach;
  // The forms without a shift are pseudos, which the printer would drop.
  auto shifted = [&](StringRef name) {
    return NativeInst{name, {d, x, y, imm(0)}};
  };
  auto plain = [&](StringRef name) { return NativeInst{name, {d, x, y}}; };
  Operand quarter = imm(inst.imm & 0xffff), place = imm((inst.imm >> 16) * 16);
  switch (inst.opcode) {
  case opcode::Copy:
    return {"ORRXrs", {d, zero, x, imm(0)}};
  case opcode::Load:
    if (inst.mode == oneByte)
      return {reaches ? "LDRBBui" : "", {lowHalf(inst.def[0]), x, limbs}};
    return {reaches ? "LDRXui" : "", {d, x, limbs}};
  case opcode::Store:
    if (inst.mode == oneByte)
      return {reaches ? "STRBBui" : "", {lowHalf(inst.use[0]), y, limbs}};
    return {reaches ? "STRXui" : "", {x, y, limbs}};
  case opcode::Push:
    return {"STRXpre", {sp, x, sp, bytes}};
  case opcode::Pop:
    return {"LDRXpost", {sp, d, sp, bytes}};
  case LoadPair:
    return {"LDPXi", {d, reg(inst.def[1]), x, limbs}};
  case StorePair:
    return {"STPXi", {x, y, reg(inst.use[2]), limbs}};
  case PushPair:
    return {"STPXpre", {sp, x, y, sp, limbs}};
  case PopPair:
    return {"LDPXpost", {sp, d, reg(inst.def[1]), sp, limbs}};
  case MoveStack:
    return {inst.imm < 0 ? "SUBXri" : "ADDXri",
            {sp, sp, imm(std::abs(inst.imm) * limbBytes), imm(0)}};
  case SetPointer:
    if (inst.mode == ownTable)
      return {"ADRP", {d, addressOfData("aarch64-page", inst.imm)}};
    return {"MOVZXi", {d, imm(0), imm(0)}};
  case LoadStep:
    return {"LDRXpost", {x, d, x, bytes}};
  case LoadPairStep:
    return {"LDPXpost", {x, d, reg(inst.def[1]), x, limbs}};
  case StoreStep:
    return {"STRXpost", {y, x, y, bytes}};
  case StorePairStep:
    return {"STPXpost", {reg(inst.use[2]), x, y, reg(inst.use[2]), limbs}};
  case AddImmediate:
    if (inst.mode == ownTable)
      return {"ADDXri",
              {d, x, addressOfData("aarch64-pageoff aarch64-nc", inst.imm),
               imm(0)}};
    return {std::abs(inst.imm) > singleReach ? ""
            : inst.imm < 0                   ? "SUBXri"
                                             : "ADDXri",
            {d, x, imm(std::abs(inst.imm)), imm(0)}};
  case BranchUnlessZero:
    return {"CBNZX", {x, Operand::block(inst.imm)}};
  case Call:
    return {"BL", {Operand::block(inst.imm)}};
  case Return:
    return {"RET", {reg(Link)}};
  case Mul:
    return {"MADDXrrr", {d, x, y, zero}};
  case Umulh:
    return plain("UMULHrr");
  case Umull:
    return {"UMADDLrrr", {d, lowHalf(inst.use[0]), lowHalf(inst.use[1]), zero}};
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
  case Orr:
    return shifted("ORRXrs");
  case Extr:
    return {"EXTRXrri", {d, x, y, imm(inst.imm)}};
  case Movz:
    return {"MOVZXi", {d, quarter, place}};
  case Movn:
    return {"MOVNXi", {d, quarter, place}};
  case Movk:
    return {"MOVKXi", {d, d, quarter, place}};
  case MovnLow:
    return {"MOVNWi", {lowHalf(inst.def[0]), quarter, place}};
  case MovPattern:
  case AndPattern: {
    auto [ones, rotation, period, isLow] = Pattern::unpack(inst.imm);
    Operand encoded = imm((period == 64) << 12 | rotation << 6 |
                          (-2 * period & 63) | (ones - 1));
    if (inst.opcode == AndPattern)
      return {isLow ? "" : "ANDXri", {d, x, encoded}};
    if (isLow)
      return {"ORRWri", {lowHalf(inst.def[0]), lowHalf(ZeroRegister), encoded}};
    return {"ORRXri", {d, zero, encoded}};
  }
  case AddsImmediate:
    return {inst.use[0] == ZeroRegister ? "" : "ADDSXri",
            {d, x, imm(inst.imm), imm(0)}};
  case AddsShifted:
    return {"ADDSXrs", {d, x, y, imm(inst.imm)}};
  case Csel:
    return {"CSELXr", {d, x, y, imm(inst.imm)}};
  case Asr:
    return {"SBFMXri", {d, x, imm(inst.imm), imm(63)}};
  case Lsr:
    return {"UBFMXri", {d, x, imm(inst.imm), imm(63)}};
  case Lsl:
    return {"UBFMXri", {d, x, imm(-inst.imm & 63), imm(63 - inst.imm)}};
  case Csetm:
    return {"CSINVXr", {d, zero, zero, unless}};
  case Cinv:
    return {"CSINVXr", {d, x, x, unless}};
  case Cneg:
    return {"CSNEGXr", {d, x, x, unless}};
  default:
    return {};
  }
}

static void appendFrameInfo(const MCCFIInstruction &info, NativeCode &code) {
  code.blocks.back().push_back(
      {"CFI_INSTRUCTION", {imm(int(code.frameInfo.size()))}});
  code.frameInfo.push_back(info);
}

/// Appends what an unwinder must know after `inst`.
static void describeFrame(const MachineInst &inst, int &depth,
                          NativeCode &code) {
  auto describe = [&](const MCCFIInstruction &info) {
    appendFrameInfo(info, code);
  };
  bool moves = is_contained<int>(
      {opcode::Push, opcode::Pop, PushPair, PopPair, MoveStack}, inst.opcode);
  if (moves) {
    depth -= inst.imm * limbBytes;
    code.stackBytes = std::max(code.stackBytes, depth);
    describe(MCCFIInstruction::cfiDefCfaOffset(nullptr, depth));
  }
  if (inst.mode != callersRegisters)
    return;
  for (int number : inst.defs())
    describe(MCCFIInstruction::createRestore(nullptr, number));
  int limb = moves ? 0 : inst.imm;
  for (int number : inst.uses().drop_back())
    describe(MCCFIInstruction::createOffset(nullptr, number,
                                            limb++ * limbBytes - depth));
}

/// At best, each 64-bit multiplication is as quick as a 32-bit one. Nothing if
/// there is none.
static std::optional<std::pair<int, int>>
rangeOfCycles(const Core &core, Trace trace, int worst) {
  bool varies = false;
  for (TimedInst &inst : trace.insts)
    if (inst.kind == Mul || inst.kind == Umulh) {
      inst.kind = Umull;
      varies = true;
    }
  if (!varies)
    return std::nullopt;
  return std::pair(simulate(core, trace, 1)[0], worst);
}

/// Appends the instructions, with a block for each turn of a loop to start at.
static Error writeBody(ArrayRef<MachineInst> insts, NativeCode &code) {
  SmallDenseMap<int, int> blockAt;
  for (const MachineInst &inst : insts)
    if (inst.opcode == BranchUnlessZero)
      blockAt[inst.imm] = none;
  int depth = 0;
  for (auto [place, inst] : enumerate(insts)) {
    if (auto top = blockAt.find(int(place)); top != blockAt.end()) {
      top->second = int(code.blocks.size());
      code.blocks.emplace_back();
    }
    NativeInst &native = code.blocks.back().emplace_back(nativeForm(inst));
    native.origin = inst.advice;
    if (native.opcode.empty())
      return internalError("an AArch64 operand is out of range");
    if (inst.opcode == BranchUnlessZero) {
      native.operands.back().value = blockAt[inst.imm];
      code.blocks.emplace_back();
    }
    describeFrame(inst, depth, code);
  }
  return Error::success();
}

Error AArch64Target::writeFunction(ArrayRef<MachineInst> insts, bool isKernel,
                                   NativeCode &code) const {
  bool restoresLink = any_of(insts, [](const MachineInst &inst) {
    return is_contained(inst.defs(), Link);
  });
  bool signs = signing.scope == ReturnSigning::Always ||
               (signing.scope == ReturnSigning::IfStored && restoresLink);
  auto toggleSignature = [&](Hint hint) {
    code.blocks.back().push_back({"HINT", {imm(hint)}});
    appendFrameInfo(MCCFIInstruction::createNegateRAState(nullptr), code);
  };
  code.hasLandingPad |= isKernel;
  if (isKernel && signs && signing.usesKeyB) {
    // A note for the unwinder, which takes no room.
    code.blocks.back().push_back({"EMITBKEY", {}});
    code.shortBytes = instructionBytes;
  }
  // Signing is a landing pad too.
  if (signs)
    toggleSignature(signing.usesKeyB ? Pacibsp : Paciasp);
  else if (isKernel)
    code.blocks.back().push_back({"HINT", {imm(BtiCall)}});
  if (Error error = writeBody(insts, code))
    return error;
  if (signs)
    toggleSignature(signing.usesKeyB ? Autibsp : Autiasp);
  code.blocks.back().push_back(
      {"RET", {restoresLink ? reg(Link) : Operand::undefined("LR")}});
  return Error::success();
}

void AArch64Target::addTiming(Trace whole, int simulatedCalls,
                              NativeCode &code) const {
  code.cycles = simulate(*cores[0], whole, 1)[0];
  code.modelled = model(*cores[0], whole, simulatedCalls);
  if (multiplierEndsEarly)
    code.cycleRange = rangeOfCycles(*cores[0], std::move(whole), code.cycles);
}

Expected<NativeCode>
AArch64Target::lower(const AllocatedProgram &program) const {
  NativeCode code;
  if (Error error = writeFunction(layOut(program, *this, registers.callSaved),
                                  /*isKernel=*/true, code))
    return error;
  if (!program.signature.table.empty())
    appendData(program.signature.table, code);
  Trace timed;
  trace(program, /*withSaves=*/false, timed);
  code.bodyCycles = simulate(*cores[0], timed, 1)[0];
  trace(program, /*withSaves=*/true, timed);
  addTiming(std::move(timed), /*simulatedCalls=*/100, code);
  return code;
}

int AArch64Target::frameCycles(const FrameUse &frame) const {
  return frame.fixed ? 2 : 0;
}
