#include "AArch64.h"
#include "../Targets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace karat;
using namespace karat::a64;

AArch64Target::AArch64Target(bool keepsFramePointer) {
  arithmetic = {64, /*productClobbersCarry=*/false};
  arithmetic.hasTables = true;
  invertsBorrow = true;
  longestLeaf = 3;
  instructionBytes = 4;

  // For the heuristics that know no pipeline, a multiplication costs the three
  // cycles for which it holds the multiplier of a Neoverse N1.
  instrs = sharedInstrs(/*load=*/1, /*store=*/1, /*advance=*/1);
  instrs[opcode::Advance].traits &= ~WritesCarry;
  instrs.insert(instrs.end(),
                {{"a64.mul", Multiplies, 3},
                 {"a64.umulh", Multiplies, 3},
                 {"a64.add"},
                 {"a64.adds", WritesCarry},
                 {"a64.adc", ReadsCarry},
                 {"a64.adcs", ReadsCarry | WritesCarry},
                 {"a64.sub"},
                 {"a64.subs", WritesCarry},
                 {"a64.sbc", ReadsCarry},
                 {"a64.sbcs", ReadsCarry | WritesCarry},
                 {"a64.and"},
                 {"a64.eor"},
                 {"a64.asr", HasImmediate},
                 {"a64.csetm", ReadsCarry | HasImmediate},
                 {"a64.cmn", WritesCarry},
                 {"a64.cmp", WritesCarry},
                 {"a64.umull", Multiplies},
                 {"a64.lsr", HasImmediate},
                 {"a64.lsl", HasImmediate},
                 {"a64.cneg", ReadsCarry | HasImmediate},
                 {"a64.cinv", ReadsCarry | HasImmediate},
                 {"a64.csel", ReadsCarry | HasImmediate},
                 {"a64.orr"},
                 {"a64.extr", HasImmediate},
                 {"a64.movz", HasImmediate},
                 {"a64.movn", HasImmediate},
                 {"a64.movk", HasImmediate | Tied},
                 {"a64.movn_low", HasImmediate},
                 {"a64.mov_pattern", HasImmediate},
                 {"a64.and_pattern", HasImmediate},
                 {"a64.adds_immediate", WritesCarry | HasImmediate},
                 {"a64.adds_shifted", WritesCarry | HasImmediate}});

  constexpr int platformRegister = 18;
  registers.prefix = 'x';
  registers.allocatable =
      ~(registerBit(ZeroRegister) | registerBit(platformRegister) |
        (keepsFramePointer ? registerBit(FramePointer) : 0));
  registers.callSaved = 0x7ff80000; // x19-x30
  registers.essential = 0x7;        // the arguments
  registers.zero = ZeroRegister;
  registers.saveCycles = 1;
}

bool AArch64Target::clobbersCarry(const LimbOp &op, CarryUse use) const {
  return use.out || op.byHalves || (alwaysByHalves && op.kind == LimbKind::Mul);
}

/// With h = 2^32, (x0 + h x1)(y0 + h y1) = x0 y0 + h (x0 y1 + x1 y0) + W x1 y1.
/// A square has one cross product, shifted one bit further.
static void multiplyByHalves(const LimbOp &op, MachineProgram &out) {
  auto emit = [&](Opcode opcode, std::initializer_list<int> uses, int imm = 0) {
    out.insts.push_back({opcode, {out.newValue()}, uses, imm});
    return out.insts.back().def[0];
  };
  int x = op.operand[0], y = op.operand[1], shift = x == y ? 33 : 32;
  int xHigh = emit(Lsr, {x}, 32), yHigh = x == y ? xHigh : emit(Lsr, {y}, 32);
  int low = emit(Umull, {x, y}), high = emit(Umull, {xHigh, yHigh});
  auto addCross = [&](int first, int second) {
    int cross = emit(Umull, {first, second});
    int below = emit(Lsl, {cross}, shift);
    int above = emit(Lsr, {cross}, 64 - shift);
    low = emit(Adds, {low, below});
    high = emit(Adc, {high, above});
  };
  addCross(x, yHigh);
  if (x != y)
    addCross(xHigh, y);
  if (op.result[0] != none)
    out.insts.end()[-2].def[0] = op.result[0];
  if (op.result[1] != none)
    out.insts.back().def[0] = op.result[1];
}

void AArch64Target::select(const LimbOp &op, CarryUse use,
                           MachineProgram &out) const {
  auto binary = [&](Opcode opcode, int result) {
    out.insts.push_back({opcode,
                         {result == none ? out.newValue() : result},
                         {op.operand[0], op.operand[1]}});
  };
  switch (op.kind) {
  case LimbKind::Mul:
    if (alwaysByHalves ||
        (op.byHalves && op.result[0] != none && op.result[1] != none))
      return multiplyByHalves(op, out);
    if (op.result[0] != none)
      binary(Mul, op.result[0]);
    if (op.result[1] != none)
      binary(Umulh, op.result[1]);
    return;
  case LimbKind::Add:
    return binary(use.in ? (use.out ? Adcs : Adc) : (use.out ? Adds : Add),
                  op.result[0]);
  case LimbKind::Sub:
    return binary(use.in ? (use.out ? Sbcs : Sbc) : (use.out ? Subs : Sub),
                  op.result[0]);
  case LimbKind::And:
    return binary(And, op.result[0]);
  case LimbKind::Xor:
    return binary(Eor, op.result[0]);
  case LimbKind::Or:
    return binary(Orr, op.result[0]);
  case LimbKind::Constant:
    return selectConstant(op, out);
  case LimbKind::Funnel: {
    int low = op.operand[0], high = op.operand[1], shift = int(op.immediate);
    out.insts.push_back(
        high == zeroLimb ? MachineInst(Lsr, {op.result[0]}, {low}, shift)
        : low == zeroLimb
            ? MachineInst(Lsl, {op.result[0]}, {high}, 64 - shift)
            : MachineInst(Extr, {op.result[0]}, {high, low}, shift));
    return;
  }
  case LimbKind::Sign:
    out.insts.push_back({Asr, {op.result[0]}, {op.operand[0]}, 63});
    return;
  case LimbKind::Lanes:
    return selectLanes(op, out);
  default:
    llvm_unreachable("not an arithmetic op of this target");
  }
}

void AArch64Target::saveCarry(int mask, bool borrow,
                              MachineProgram &out) const {
  out.insts.push_back({Csetm, {mask}, {}, borrow ? CarryClear : CarrySet});
}

void AArch64Target::restoreCarry(int mask, bool borrow,
                                 MachineProgram &out) const {
  out.insts.push_back(
      {borrow ? Cmp : Cmn, {}, {borrow ? zeroLimb : mask, mask}});
}

/// While a mask's carry is still in the flag, (x xor m) - m is `cneg`, the
/// xor of two masks is `cinv`, and y xor ((x xor y) and m) is `csel`.
void AArch64Target::combine(MachineProgram &program) const {
  std::vector<MachineInst> &insts = program.insts;
  std::vector<int> maker(program.values.size(), none);
  std::vector<MachineInst> original = insts;
  int flagsSetAt = none;
  auto madeBy = [&](int value, Opcode opcode) {
    int at = maker[value];
    return at != none && original[at].opcode == opcode ? &original[at]
                                                       : nullptr;
  };
  auto liveTest = [&](int mask) {
    return maker[mask] > flagsSetAt ? madeBy(mask, Csetm) : nullptr;
  };
  for (auto [index, inst] : llvm::enumerate(insts)) {
    int x = inst.use[0], mask = inst.use[1];
    if (const MachineInst *kept = madeBy(mask, And);
        kept && inst.opcode == Eor) {
      const MachineInst *test = liveTest(kept->use[1]);
      const MachineInst *both = madeBy(kept->use[0], Eor);
      if (test && both && both->use[1] == x)
        inst = {Csel, {inst.def[0]}, {both->use[0], x}, test->imm};
    } else if (const MachineInst *test = liveTest(mask)) {
      const MachineInst *flip = madeBy(x, Eor);
      if (inst.opcode == Sub && flip && flip->use[1] == mask)
        inst = {Cneg, {inst.def[0]}, {flip->use[0]}, test->imm};
      else if (inst.opcode == Eor && program.values[x].isMask)
        inst = {Cinv, {inst.def[0]}, {x}, test->imm};
    }
    for (int def : inst.defs())
      maker[def] = int(index);
    if (info(inst).has(WritesCarry))
      flagsSetAt = int(index);
  }

  foldOperands(program);

  std::vector<char> used(program.values.size());
  auto kept = insts.end();
  for (const MachineInst &inst : llvm::reverse(insts)) {
    if (inst.numDefs && !used[inst.def[0]] && !info(inst).has(WritesCarry))
      continue;
    for (int use : inst.uses())
      used[use] = true;
    *--kept = inst;
  }
  insts.erase(insts.begin(), kept);
  if (arithmetic.hasLanes)
    assignVectors(program);
}

llvm::Expected<std::unique_ptr<Target>>
karat::makeAArch64(const TargetOptions &options) {
  if (!llvm::AArch64::parseCpu(options.cpu))
    return badInput("unknown cpu " + quote(options.cpu) +
                    " for aarch64; try neoverse-n1, cortex-a72 or generic");
  llvm::Triple triple(options.triple);
  const bool isWindows = triple.isOSBinFormatCOFF();
  if ((!triple.isOSBinFormatELF() && !triple.isOSBinFormatMachO() &&
       !isWindows) ||
      triple.isWindowsArm64EC() || triple.isArm64e() ||
      triple.getEnvironment() == llvm::Triple::GNUILP32)
    return badInput("the triple " + quote(options.triple) +
                    " is not supported; Karat writes ELF, Mach-O and COFF "
                    "for plain 64-bit pointers");
  auto target =
      std::make_unique<AArch64Target>(triple.isOSBinFormatMachO() || isWindows);
  target->hasWindowsFrames = isWindows;
  if (llvm::Error error = chooseCores(options.cpu, *target))
    return error;
  if (llvm::Error error = target->protectBranches(options.branchProtection))
    return error;
  target->describeMultiplier(options.cpu, options.constantTime);
  return target;
}
