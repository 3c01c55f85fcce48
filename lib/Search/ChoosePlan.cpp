// The entry to the search: decides whether a kernel may have layers, and falls
// back on a lower effort if the result misses a limit.

#include "Budgets.h"
#include "ChooseReduction.h"
#include "Layers/Layers.h"
#include "Lowering/Compounds.h"
#include "Unrolled.h"

using namespace karat;
using namespace llvm;

bool karat::mayHaveLayers(const WideProgram &program, const Target &target,
                          const SearchOptions &options) {
  const std::optional<LayerTask> task =
      layers::taskOf(program, target, options.overlap);
  // Where code has no limit, a product is unrolled.
  const bool hasBudget = target.flashBytes || options.maxBytes ||
                         options.maxStack ||
                         options.objective == Objective::Bytes;
  return task && (hasBudget || task->op >= LayerTask::Montgomery) &&
         !options.needsKaratsuba && !options.levels && options.leaf.empty() &&
         (!options.scheme || task->op == LayerTask::Product) &&
         options.ownScheduler.empty() && options.ownAllocator.empty() &&
         options.solver.empty() && !options.start &&
         options.objective != Objective::Registers;
}

/// An unrolled kernel that this gives may still miss a limit.
static Expected<PlanFile> chooseAtOneEffort(const WideProgram &program,
                                            const Target &target,
                                            const SearchOptions &options) {
  if (mayHaveLayers(program, target, options))
    return chooseWithinBudgets(
        program, target, options,
        *layers::taskOf(program, target, options.overlap));
  if (!options.maxBytes && !canCallProducts(target))
    return findPlan(program, target, options);
  Expected<MeasuredPlan> found =
      options.maxBytes ? findUnrolledWithin(program, target, options)
                       : findUnrolled(program, target, options);
  if (!found)
    return found.takeError();
  return found->file;
}

static bool meetsLimits(const Request &request, const PlanFile &file) {
  // The chooser has refused layers that miss one.
  if (!file.layers.empty())
    return true;
  auto figures = expectedToOptional(figuresOf(request, file));
  return figures &&
         !errorToBool(checkBudgets("", figures->bytes, figures->stack,
                                   signatureOf(request.program, false),
                                   request.target, request.options));
}

Expected<PlanFile> karat::choosePlan(const WideProgram &program,
                                     const Target &target,
                                     const SearchOptions &options) {
  if (hasCompounds(program) && !mayHaveLayers(program, target, options))
    return choosePlan(expandCompounds(program, target), target, options);
  if (hasReductions(program))
    return planReductions(program, target, options);
  const WideProgram unrolled = expandCompounds(program, target);
  const Request request{unrolled, target, options, efforts[0]};
  Expected<PlanFile> first = chooseAtOneEffort(program, target, options);
  if (options.effort == 0 || (first && meetsLimits(request, *first)))
    return first;
  std::string refusal;
  if (Error error = unlessRefused(first.takeError(), &refusal))
    return error;

  // A search only leans towards the limits, so a shorter one may meet them
  // where a longer one does not.
  SearchOptions shorter = options;
  --shorter.effort;
  Expected<PlanFile> second = choosePlan(program, target, shorter);
  if (second && meetsLimits(request, *second))
    return second;
  if (Error error = unlessRefused(second.takeError()))
    return error;
  return refusal.empty() ? std::move(first) : doesNotFit(refusal);
}
