// All that Karat knows of an instruction set and its ABI on one part: tables of
// instructions, registers and addressing, and hooks to select instructions and
// to finish a function. The methods, the solvers and the search work from
// these, and never ask which target they serve. docs/porting.md tells how to
// add one.

#ifndef KARAT_TARGET_TARGET_H
#define KARAT_TARGET_TARGET_H

#include "karat/Methods/Leaf.h"
#include "karat/Program/Machine.h"
#include "karat/Target/Native.h"

#include <memory>

namespace karat {

struct Core;
struct RoutineProgram;
struct Trace;

enum InstrTrait : uint16_t {
  ReadsCarry = 1,
  WritesCarry = 2,
  /// The first result takes the first operand's register.
  Tied = 4,
  Commutes = 8,
  /// The two results land in `RegisterFile::product` and the next register.
  FixedProduct = 16,
  /// Adds in one arm of a balanced branch on the flag bit, and subtracts in
  /// the other.
  TwoArmed = 32,
  HasImmediate = 64,
  Multiplies = 128,
  /// The two results take the first two operands' registers.
  TiedPair = 256,
  /// No result may take the register of the first factor, which is the last
  /// operand but one.
  SparesFactor = 512,
  /// Works on the vector registers that its immediate names. Those are not
  /// allocated, so such instructions keep their order among themselves.
  UsesVectors = 1024,
};

struct InstrInfo {
  /// The op's name in the machine dialects.
  llvm::StringRef name;
  uint16_t traits = 0;
  int cycles = 1;
  /// A shorter and slower form that calls a shared routine, as an opcode.
  int called = none;

  bool has(uint16_t trait) const { return traits & trait; }
};

struct RegisterFile {
  char prefix = 'r';
  /// Empty, or the ABI's name for each register.
  llvm::ArrayRef<llvm::StringLiteral> aliases;
  int count = maxRegisters;
  RegisterSet allocatable = 0, callSaved = 0;
  /// Those that a user can't take away.
  RegisterSet essential = 0;
  /// A register that always reads zero.
  int zero = none;
  int product = none;
  /// Where it is cheapest to put a constant, if that matters.
  RegisterSet takesConstants = 0;
  /// An even register and the next can be copied in one cycle.
  bool copiesPairs = false;
  /// The cycles that saving and restoring one call-saved register takes.
  int saveCycles = 0;
  /// Beside the allocatable ones, those that only copies read and write. A
  /// value waits there for less than in memory. Saving one takes two copies.
  RegisterSet spare = 0;

  RegisterSet usable() const { return allocatable | spare; }
};

/// Registers that can address memory.
struct PointerWindow {
  int reg = 0;
  /// The largest displacement. Without any, the pointer steps as it is used.
  int reach = 0;
};

/// The cycles that an access saves when it directly follows another of its
/// kind.
struct Bursts {
  int loadGain = 0, storeGain = 0;
  /// Only at the next address, and with a higher register.
  bool areInOrder = false;
};

struct Addressing {
  Bursts bursts;
  /// Registers per pointer.
  int pointerLimbs = 1;
  /// Empty where any register is a pointer with reach enough. Otherwise the
  /// result's, the frame's, and one more.
  llvm::SmallVector<PointerWindow, 3> windows;
  /// The offset from the stack pointer of the first limb in use.
  int firstSlot = 0;
  /// What a displacement or a pre-decrement adds to an access.
  int offsetCycles = 0;
  bool pushes = false;
  /// An access can step its pointer as it goes.
  bool stepsPointers = true;
  /// There is a flag that arithmetic leaves alone.
  bool hasFlagBit = false;
  /// Neighbouring pushes, pops, or accesses that step one pointer are one
  /// instruction if their registers rise with their addresses. Each after the
  /// first then saves a cycle.
  bool movesLists = false;
  /// Without windows: the largest displacement that costs nothing, or 0 for
  /// any.
  int freeReach = 0;
};

/// What a limb op needs of the carry flag.
struct CarryUse {
  bool in = false, out = false;
};

/// The vector registers that an instruction reads and writes.
struct VectorUse {
  llvm::SmallVector<int, 3> inputs;
  int result = none;
};

struct TargetOptions {
  std::string name, cpu, triple;
  std::vector<std::string> reserved;
  /// As the compilers' -mbranch-protection takes it, such as "standard".
  std::string branchProtection = {};
  /// Use no instruction whose time depends on its operands.
  bool constantTime = false;
  /// The kernel may keep values in the FPU's registers.
  bool fpu = false;
};

/// Something that a kernel needs of the build that it becomes part of.
struct Requirement {
  /// Completes "it needs ...". Plain words, without commas or quotes.
  std::string need;
  /// A preprocessor's condition on the compiler's predefined macros.
  std::string unmetIf;
  /// A part that doesn't meet it, but for which a linker would take the
  /// kernel's object. Empty if there is none.
  std::string linksFor = {};
  /// Unmet, it costs a protection, and the results are still right.
  bool onlyWarns = false;
  /// Rust's `target_feature` for it. Empty if stable Rust has none.
  std::string rustFeature = {};
};

/// The hooks of a target whose kernels may have loops and local calls.
class RoutineTarget {
public:
  /// Like `Target::lower`. Only the first routine keeps the ABI.
  virtual llvm::Expected<NativeCode>
  lowerRoutines(const RoutineProgram &program) const = 0;
  /// A part of a kernel, to be measured: nothing keeps the ABI, and a call to
  /// a product that isn't there costs only itself. On a pipeline, its cycles
  /// are those that it adds to code around it.
  virtual llvm::Expected<NativeCode>
  lowerPart(const RoutineProgram &program) const = 0;

  /// Where a call leaves its return address, or `none` for the stack.
  virtual int linkRegister() const { return none; }
  virtual RegisterSet overwrittenByMoveStack() const { return 0; }

protected:
  ~RoutineTarget() = default;
};

class Target {
public:
  virtual ~Target() = default;

  /// The first register of the pointer argument `index`.
  virtual int argumentRegister(int index) const = 0;

  virtual bool clobbersCarry(const LimbOp &op, CarryUse use) const = 0;
  /// Appends an arithmetic op's instructions. Unused results are `none`.
  /// Without a carry flag, carries are operands and results like any other,
  /// `Mask` and `Test` are arithmetic, and the next two hooks are never called.
  virtual void select(const LimbOp &op, CarryUse use,
                      MachineProgram &out) const = 0;
  /// Spreads the flag over `mask`, and keeps the flag.
  virtual void saveCarry(int mask, bool borrow, MachineProgram &out) const = 0;
  virtual void restoreCarry(int mask, bool borrow,
                            MachineProgram &out) const = 0;
  /// Joins selected instructions where one does the work of several.
  virtual void combine(MachineProgram &) const {}
  /// For an instruction that has `UsesVectors`.
  virtual VectorUse vectorsOf(const MachineInst &) const { return {}; }
  /// The cycles that `lower` will save, in a target that has `Bursts`.
  virtual int burstGain(const AllocatedProgram &) const { return 0; }
  /// The function as a pipeline sees it, for a target that has `cores`.
  virtual void trace(const AllocatedProgram &, bool /*withSaves*/,
                     Trace &) const {}

  /// Adds the ABI, and names LLVM's instructions.
  virtual llvm::Expected<NativeCode>
  lower(const AllocatedProgram &program) const = 0;
  /// The cycles that reserving and releasing a frame add to a call.
  virtual int frameCycles(const FrameUse &frame) const = 0;

  /// Null where kernels are always unrolled.
  virtual const RoutineTarget *routines() const { return nullptr; }
  /// The same part with the timing of an older core that runs the same code. A
  /// search starts from that one's best plan, so it never ends slower.
  virtual std::unique_ptr<Target> elder() const { return nullptr; }

  /// What these instructions need, which may be less than `cpu` offers.
  virtual std::vector<Requirement> requirements(const NativeCode &) const {
    return {};
  }
  /// Preprocessor lines that define `macro` as words that name the part which
  /// is being built for.
  virtual std::string definePartName(llvm::StringRef macro) const;

  const InstrInfo &info(const MachineInst &inst) const {
    return instrs[inst.opcode];
  }
  int cycles(const MachineInst &inst) const {
    bool accesses = inst.opcode == opcode::Load || inst.opcode == opcode::Store;
    bool offsets = accesses && (inst.imm || inst.mode == PreDecrement);
    return info(inst).cycles + offsets * addressing.offsetCycles;
  }
  int limbBits() const { return arithmetic.limbBits; }
  int limbs(int bits) const { return limbsFor(bits, limbBits()); }

  std::string name, cpu, triple;
  /// For LLVM: changes to the cpu's features, and directives for each file.
  std::string features, directives;
  /// Cores of one timing share their plans.
  std::string timing;
  /// The pipelines that a kernel is tuned for; the report speaks of the first.
  /// Empty where cycles simply add up.
  std::vector<const Core *> cores;
  Arithmetic arithmetic;
  /// By opcode.
  std::vector<InstrInfo> instrs;
  RegisterFile registers;
  Addressing addressing;
  /// The flag is clear after a borrow.
  bool invertsBorrow = false;
  /// What a balanced branch costs, or 0 if the target has none.
  int branchCycles = 0;
  /// Cycle counts are the hardware's, not a model's.
  bool exactCycles = false;
  /// The longest leaf that the heuristics choose, in limbs.
  int longestLeaf = 0;
  /// Cuts the search's budgets, where it has less to choose from than on AVR.
  int effortDivisor = 1;
  /// The part's memories in bytes, or 0 for no limit.
  int flashBytes = 0, ramBytes = 0;
  int instructionBytes = 0;
  /// LLVM's module flags for the protections that the object declares.
  std::vector<std::string> protections;
  /// A kernel whose time depends on its operands is refused.
  bool needsConstantTime = false;
  /// What a claim of constant time rests on besides the code, if anything.
  /// Completes "Constant-time ...".
  std::string timingCondition;
};

int codeBytes(const NativeCode &code, const Target &target);

/// The table's entries for the shared opcodes, given their cycles.
std::vector<InstrInfo> sharedInstrs(int load, int store, int advance);

/// Tells where balanced branches open. One runs from a two-armed instruction
/// to the last one before a product or a new condition.
class BranchTracker {
public:
  bool opens(const MachineInst &inst, const InstrInfo &info) {
    if (inst.opcode == opcode::Park || info.has(Multiplies))
      open = false;
    return info.has(TwoArmed) && !std::exchange(open, true);
  }

private:
  bool open = false;
};

/// Names are taken in any letter case.
llvm::Expected<std::unique_ptr<Target>> makeTarget(TargetOptions options);

} // namespace karat

#endif
