#include "AArch64.h"
#include "../Targets.h"

#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace karat;
using namespace karat::a64;

AArch64Target::AArch64Target(bool keepsFramePointer) {
  timing = "a64";
  arithmetic = {64, /*productClobbersCarry=*/false};
  invertsBorrow = true;
  longestLeaf = 3;
  instructionBytes = 4;

  // A serial model: each instruction costs one cycle, and a multiplication the
  // three for which it holds the multiplier of a Neoverse N1.
  instrs = sharedInstrs(/*load=*/1, /*store=*/1, /*advance=*/1);
  instrs.insert(instrs.end(), {{"a64.mul", Multiplies, 3},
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
                               {"a64.cmp", WritesCarry}});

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

bool AArch64Target::clobbersCarry(const LimbOp &, CarryUse use) const {
  return use.out;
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
  case LimbKind::Sign:
    out.insts.push_back({Asr, {op.result[0]}, {op.operand[0]}, 63});
    return;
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

llvm::Expected<std::unique_ptr<Target>>
karat::makeAArch64(const TargetOptions &options) {
  if (!llvm::AArch64::parseCpu(options.cpu))
    return badInput("unknown cpu " + quote(options.cpu) +
                    " for aarch64; try neoverse-n1, cortex-a72 or generic");
  llvm::Triple triple(options.triple);
  if ((!triple.isOSBinFormatELF() && !triple.isOSBinFormatMachO()) ||
      triple.isArm64e() || triple.getEnvironment() == llvm::Triple::GNUILP32)
    return badInput("the triple " + quote(options.triple) +
                    " is not supported; Karat writes ELF and Mach-O for plain "
                    "64-bit pointers");
  return std::make_unique<AArch64Target>(triple.isOSBinFormatMachO());
}
