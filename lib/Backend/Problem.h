// The back end's problem: to give one block of instructions an order and
// registers, on any target. A solver needs nothing else, and never asks which
// instruction or target it has before it. docs/allocator.md has the contract,
// and Routine.h has what is different where the code has loops and calls.

#ifndef KARAT_LIB_BACKEND_PROBLEM_H
#define KARAT_LIB_BACKEND_PROBLEM_H

#include "Backend/Dependences.h"

#include "karat/Target/Target.h"

namespace karat::backend {

/// What one result or input of an instruction asks of its register.
struct Operand {
  /// Its register class. A class of one register makes the operand fixed.
  RegisterSet allowed = 0;
  /// The part of the class in which it costs least, if that matters.
  RegisterSet preferred = 0;
  /// For a result: the input whose register it takes, or `none`.
  int8_t tiedTo = none;
  /// It takes the register after that of the operand before it.
  bool followsPrevious = false;
};

/// What every instruction of one opcode asks of its registers and flags. The
/// carry is a class of one register that can't be spilled, and so is the flag
/// bit, which some targets have and which arithmetic leaves alone.
struct Constraints {
  std::array<Operand, MachineInst::maxDefs> results;
  std::array<Operand, MachineInst::maxUses> inputs;
  /// How many results are tied, and how many are fixed. They are the first.
  int8_t ties = 0, fixedResults = 0;
  /// The input that is read after the results are written, or `none`. No result
  /// may take its register: LLVM would call them early-clobber.
  int8_t lateInput = none;
  /// The first two inputs may change places.
  bool commutes = false;
  bool readsCarry = false, writesCarry = false, usesFlagBit = false;
  bool multiplies = false;
  /// It reads and changes the vector registers, which count as one state.
  bool usesVectors = false;
  /// Registers beside the results in which no value survives it.
  RegisterSet overwrites = 0;

  bool touchesCarry() const { return readsCarry || writesCarry; }
  /// For one of the `fixedResults`.
  int fixedRegister(int result) const {
    return llvm::countr_zero(results[result].allowed);
  }
};

/// It refers to `code` and `target`, which must outlive it.
///
/// The limbs of the operands are live in, in memory, and so is a pointer to
/// each buffer, in the target's argument registers. Whatever an `Output`
/// instruction names is live out, in its result's buffer. The target's
/// `addressing` says where else a value can wait.
class Problem {
public:
  Problem(const MachineProgram &code, const Target &target);
  /// Other instructions for the same target. This is cheap enough for a search.
  Problem with(const MachineProgram &other) const { return {other, *this}; }
  /// The same instructions, whose multiplications must now stay in order if
  /// `ordered`, as those of a method that a user asks for by name.
  Problem withOrderedProducts(bool ordered) const;

  int size() const { return int(code.insts.size()); }
  const Constraints &constraints(const MachineInst &inst) const {
    return (*byOpcode)[inst.opcode];
  }
  /// The cycles until its results can be used, on the target's first core.
  int latency(const MachineInst &inst) const;
  /// Found at the first call, so `code` must not change after that.
  const Dependences &dependences() const;

  const MachineProgram &code;
  const Target &target;
  bool ordersProducts = false;

private:
  Problem(const MachineProgram &code, const Problem &like)
      : code(code), target(like.target), ordersProducts(like.ordersProducts),
        byOpcode(like.byOpcode) {}

  std::shared_ptr<const std::vector<Constraints>> byOpcode;
  mutable std::optional<Dependences> graph;
};

} // namespace karat::backend

#endif
