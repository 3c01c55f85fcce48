// The 64-bit Arm architecture.

#ifndef KARAT_LIB_TARGET_AARCH64_AARCH64_H
#define KARAT_LIB_TARGET_AARCH64_AARCH64_H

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
};

enum Register { FramePointer = 29, Link = 30, ZeroRegister = 31 };
enum Condition { CarrySet = 2, CarryClear = 3 };

class AArch64Target : public Target {
public:
  explicit AArch64Target(bool keepsFramePointer);

  int argumentRegister(int index) const override { return index; }
  bool clobbersCarry(const LimbOp &op, CarryUse use) const override;
  void select(const LimbOp &op, CarryUse use,
              MachineProgram &out) const override;
  void saveCarry(int mask, bool borrow, MachineProgram &out) const override;
  void restoreCarry(int mask, bool borrow, MachineProgram &out) const override;
  llvm::Expected<NativeCode>
  lower(const AllocatedProgram &program) const override;
  int frameCycles(const FrameUse &frame) const override;
};

} // namespace karat::a64

#endif
