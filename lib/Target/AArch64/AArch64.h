// The 64-bit Arm architecture.

#ifndef KARAT_LIB_TARGET_AARCH64_AARCH64_H
#define KARAT_LIB_TARGET_AARCH64_AARCH64_H

#include "Program/Lanes.h"

#include "karat/Target/Core.h"
#include "karat/Target/Target.h"

namespace karat::a64 {

/// A64Ops.td gives each one's meaning.
enum Opcode : uint8_t {
  Mul = opcode::FirstTarget,
  Umulh,
  Add,
  Adds,
  Adc,
  Adcs,
  Sub,
  Subs,
  Sbc,
  Sbcs,
  And,
  Eor,
  Asr,
  Csetm,
  Cmn,
  Cmp,
  Umull,
  Lsr,
  Lsl,
  Cneg,
  Cinv,
  Csel,
  Orr,
  Extr,
  Movz,
  Movn,
  Movk,
  MovnLow,
  MovPattern,
  AndPattern,
  AddsImmediate,
  AddsShifted,
  /// One for each `lanes::Kind`, on a core that has lanes.
  FirstLanes,
  // These exist only after `layOut`, like Push and Pop.
  LoadPair = FirstLanes + lanes::KindCount,
  StorePair,
  PushPair,
  PopPair,
  MoveStack,
  /// A caller's move of a pointer to its argument register.
  SetPointer,
  // And these only in routines. An access of these first four moves its base by
  // `imm` limbs afterwards.
  LoadStep,
  LoadPairStep,
  StoreStep,
  StorePairStep,
  /// `imm` may be negative.
  AddImmediate,
  /// `imm` is the place in the routine to go to, or for a call the routine.
  BranchUnlessZero,
  Call,
  Return,
  OpcodeCount
};

enum Register { FramePointer = 29, Link, ZeroRegister, StackPointer };
enum Condition { CarrySet = 2, CarryClear = 3 };

constexpr int limbBytes = 8;
/// The `mode` of an access that saves or restores the caller's registers.
constexpr uint8_t callersRegisters = 1;
/// The `mode` of the SetPointer and AddImmediate that find a kernel's table.
constexpr uint8_t ownTable = 2;

/// A logical immediate: a run of ones, rotated right within a period, and
/// repeated over the register or its low half.
struct Pattern {
  int ones, rotation, period;
  bool isLow;

  /// To and from the `imm` of a MovPattern.
  int pack() const {
    return isLow << 15 | llvm::countr_zero(unsigned(period)) << 12 |
           rotation << 6 | ones;
  }
  static Pattern unpack(int imm) {
    return {imm & 63, imm >> 6 & 63, 1 << (imm >> 12 & 7), bool(imm >> 15)};
  }
};

void selectConstant(const LimbOp &op, MachineProgram &out);
/// Makes constants and shifts the immediates of the instructions that use them,
/// and leaves what is then dead.
void foldOperands(MachineProgram &program);

inline bool isLanes(int opcode) {
  return opcode >= FirstLanes && opcode < LoadPair;
}
inline const lanes::Info &lanesInfo(int opcode) {
  return lanes::infos[opcode - FirstLanes];
}
/// The instruction has vectors among its values, until `assignVectors` gives
/// those their registers and moves them into its `imm`.
void selectLanes(const LimbOp &op, MachineProgram &out);
void assignVectors(MachineProgram &program);
/// `limb` and `word` are the general register that it reads or writes, if any.
NativeInst nativeLanes(const MachineInst &inst, const NativeOperand &limb,
                       const NativeOperand &word);

/// The whole function less its return, one entry for each instruction. An
/// access names its base last, and every `imm` of the stack is in limbs.
std::vector<MachineInst> layOut(const AllocatedProgram &program,
                                const Target &target, RegisterSet callSaved);

/// Makes a pair of `first` and the access that follows it, if they can be one.
bool joinAccesses(MachineInst &first, const MachineInst &second);

/// When an access adds its `imm` to its base register.
enum class Indexing { Offset, Before, After };
Indexing indexingOf(const MachineInst &access);

/// One of `layOut`'s instructions, as a pipeline sees it.
TimedInst timedForm(const MachineInst &inst, const Target &target);
/// All that the first of these routines runs. A call past the last does
/// nothing.
llvm::Expected<Trace>
traceRoutines(llvm::ArrayRef<std::vector<MachineInst>> routines,
              const Target &target);

/// LLVM's form of one of `layOut`'s instructions. It has no opcode if there is
/// none.
NativeInst nativeForm(const MachineInst &inst);

/// Sets the target's `timing` and `cores`, and gives it lanes where they pay.
llvm::Error chooseCores(llvm::StringRef cpu, Target &target);

/// Which functions sign their return address, and with which key.
struct ReturnSigning {
  enum { Never, IfStored, Always } scope = Never;
  bool usesKeyB = false;
};

class AArch64Target : public Target, public RoutineTarget {
public:
  explicit AArch64Target(bool keepsFramePointer);

  int argumentRegister(int index) const override { return index; }
  bool clobbersCarry(const LimbOp &op, CarryUse use) const override;
  void select(const LimbOp &op, CarryUse use,
              MachineProgram &out) const override;
  void saveCarry(int mask, bool borrow, MachineProgram &out) const override;
  void restoreCarry(int mask, bool borrow, MachineProgram &out) const override;
  void combine(MachineProgram &program) const override;
  VectorUse vectorsOf(const MachineInst &inst) const override;
  void trace(const AllocatedProgram &program, bool withSaves,
             Trace &out) const override;
  llvm::Expected<NativeCode>
  lower(const AllocatedProgram &program) const override;
  int frameCycles(const FrameUse &frame) const override;
  std::vector<Requirement> requirements(const NativeCode &code) const override;
  const RoutineTarget *routines() const override { return this; }
  llvm::Expected<NativeCode>
  lowerRoutines(const RoutineProgram &program) const override;
  llvm::Expected<NativeCode>
  lowerPart(const RoutineProgram &program) const override;
  int linkRegister() const override { return Link; }

  /// Takes the value of the compilers' -mbranch-protection.
  llvm::Error protectBranches(llvm::StringRef kinds);
  /// Says what is known of the time that the cpu's multiplier takes.
  void describeMultiplier(llvm::StringRef cpuName, bool wantsConstantTime);

  /// Windows unwinds only a frame that is built at the start and released at
  /// the end, with neighbouring registers in each pair.
  bool hasWindowsFrames = false;
  /// The registers to save, in order to keep `changed`.
  RegisterSet savedFor(RegisterSet changed) const;

private:
  /// Appends what `layOut` gave, between its signing and its return. Only the
  /// kernel's own entry is a landing pad.
  llvm::Error writeFunction(llvm::ArrayRef<MachineInst> insts, bool isKernel,
                            NativeCode &code) const;
  llvm::Expected<NativeCode>
  writeRoutines(const RoutineProgram &program,
                llvm::ArrayRef<std::vector<MachineInst>> laidOut,
                bool isKernel) const;
  /// The figures of a whole call, from so many simulated ones.
  void addTiming(Trace whole, int simulatedCalls, NativeCode &code) const;

  ReturnSigning signing;
  /// `mul` and `umulh` take less time on small operands.
  bool multiplierEndsEarly = false;
  /// Every product is made from 32-bit `umull`.
  bool alwaysByHalves = false;
};

} // namespace karat::a64

#endif
