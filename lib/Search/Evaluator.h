// The cost of a plan is that of its allocated code.

#ifndef KARAT_LIB_SEARCH_EVALUATOR_H
#define KARAT_LIB_SEARCH_EVALUATOR_H

#include "Problem.h"

namespace karat {

/// In 256ths of a cycle, with penalties for breaking a budget.
using Cost = int64_t;
constexpr Cost costUnit = 256;
constexpr Cost impossible = INT64_MAX / 4;

struct Candidate {
  Plan plan;
  Cost cost = impossible;
};

/// Keeps its buffers between plans, so each thread needs its own.
class Evaluator {
public:
  explicit Evaluator(const Problem &problem) : problem(problem) {}

  /// The plan's trees as instructions, before any schedule.
  const MachineProgram &select(const Plan &plan);
  /// Places spills, and only guesses at how well registers will pair up. That
  /// is faster than `measure`, and changes less between similar programs.
  Cost estimate(const MachineProgram &program, const Plan &plan);
  Cost measure(const MachineProgram &program, const Plan &plan);
  /// All the way from the trees.
  Cost measure(const Plan &plan);
  MachineProgram scheduled(const Plan &plan);

  /// From the last call that got so far.
  SpilledProgram spilled;
  AllocatedProgram allocated;

private:
  Cost overheads(int instructions, int savedRegisters) const;

  const Problem &problem;
  WideProgram wide;
  LimbProgram limbs;
  MachineProgram selected;
  std::vector<int> lastUse;
};

} // namespace karat

#endif
