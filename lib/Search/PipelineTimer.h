// The cost of a plan on the target's cores: one call's cycles times those of a
// call among many, so that a percent of either counts the same.

#ifndef KARAT_LIB_SEARCH_PIPELINETIMER_H
#define KARAT_LIB_SEARCH_PIPELINETIMER_H

#include "Evaluator.h"
#include "karat/Timing/Core.h"

#include <limits>

namespace karat {

constexpr double unfit = std::numeric_limits<double>::infinity();

/// How many calls are simulated. The others are extrapolated.
enum class Fidelity { Rough, Fine, Exact };

/// Keeps its buffers between plans, so each thread needs its own.
class PipelineTimer {
public:
  explicit PipelineTimer(const Problem &problem)
      : problem(problem), evaluator(problem) {}

  /// The plan's instructions as the list scheduler leaves them.
  MachineProgram listed(const Plan &plan);
  double cost(const MachineProgram &program, const PipelinePolicy &policy,
              Fidelity fidelity);
  double cost(const Plan &plan, Fidelity fidelity);

  /// Instructions made, allocated and simulated so far.
  int64_t work = 0;
  /// One call of the last program on the first core.
  int cycles = 0;

private:
  double costOn(const Core &core, Fidelity fidelity);
  double overBudget() const;

  const Problem &problem;
  Evaluator evaluator;
  AllocatedProgram allocated;
  Trace trace;
};

} // namespace karat

#endif
