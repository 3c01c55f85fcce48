// Z3's three models. docs/allocator.md describes them. None claims anything
// that Z3 did not settle within its budget.

#ifndef KARAT_SCHEDULE_MODELS_H
#define KARAT_SCHEDULE_MODELS_H

#include "karat/Methods/Node.h"
#include "karat/Schedule/Assign.h"

namespace karat {

/// One node's steps, with a word in registers or not as a whole.
struct StepProblem {
  const NodeGraph &graph;
  /// Registers per pointer.
  int pointerLimbs = 0;
  /// A bit for each product that needs all registers for itself.
  unsigned opaque = 0;
  /// For each query.
  unsigned budget = 0;
};

struct StepSolution {
  StepOrder order;
  /// Limbs loaded or stored beyond the operands' and the result's own.
  int traffic = 0;
  bool optimal = false;
};

/// The order with the least traffic in `registers`, or in the fewest that hold
/// every step. With `countCarries`, saving a carry counts as one access.
llvm::Expected<std::optional<StepSolution>>
minimizeTraffic(const StepProblem &problem, int registers, bool countCarries);

/// The fewest registers in which some order has at most `traffic`, if proved.
llvm::Expected<std::optional<int>> minimizeRegisters(const StepProblem &problem,
                                                     int traffic);

struct SpillSolution {
  /// No placement for this order and these pointers costs fewer cycles.
  int bound = 0;
  /// For each instruction: `EvictFirst` where the optimum evicts.
  std::vector<uint32_t> advice;
};

llvm::Expected<std::optional<SpillSolution>>
solveSpills(const MachineProgram &program, const Target &target,
            llvm::ArrayRef<PointerLoad> pointers, unsigned budget);

/// Reassigns the values around each product that leaves its registers by two
/// copies, so that one does. Makes at most `queries` attempts.
llvm::Error alignPairs(AssignedProgram &program, const Target &target,
                       int queries, unsigned budget);

} // namespace karat

#endif
