#include "Shipped.h"
#include "Evaluator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

static bool hasBranches(const MethodTree &tree) {
  return (tree.isKaratsuba() && tree.choices.variant == Variant::Branched) ||
         any_of(tree.children, hasBranches);
}

static bool pinsNothing(const SearchOptions &options) {
  return !options.needsKaratsuba && !options.levels && options.leaf.empty() &&
         options.chosenScheduler() == Scheduler::Z3 &&
         options.chosenAllocator() == Allocator::Z3;
}

/// Whether the plan still replays to what it promises, within the budgets.
static bool serves(const Problem &problem, const PlanFile &file,
                   Evaluator &evaluator) {
  const Target &target = problem.target;
  const SearchOptions &options = problem.options;
  Expected<MachineProgram> program =
      applySchedule(file.plan, evaluator.select(file.plan), target);
  Expected<Allocation> allocation =
      program ? allocate(file.plan, *program, target) : program.takeError();
  Expected<NativeCode> code =
      allocation ? target.lower(allocation->program) : allocation.takeError();
  if (!code) {
    consumeError(code.takeError());
    return false;
  }
  return code->bodyCycles == file.bodyCycles &&
         !errorToBool(checkLimits(*code, allocation->program.signature, target,
                                  options));
}

ShippedPlans karat::findShippedPlans(const Problem &problem) {
  const WideProgram &program = problem.program;
  const Target &target = problem.target;
  const SearchOptions &options = problem.options;
  ShippedPlans shipped;
  if (!options.usesPlans || options.effort == 0 || !pinsNothing(options) ||
      program.ops.size() != 1 || !program.ops[0].isProduct())
    return shipped;
  Shape shape = shapeOf(program, program.ops[0], target.limbBits());
  std::string stem =
      formatv("{0}-{1}-{2}", target.timing, shape.isSquare() ? "sqr" : "mul",
              shape.a * target.limbBits());
  PlanKey key = keyFor(signatureOf(program, options.overlap), target);

  Evaluator evaluator(problem);
  Cost best = impossible;
  for (const EmbeddedPlan &embedded : embeddedPlans()) {
    StringRef rest = embedded.fileName;
    if (!rest.consume_front(stem) || !StringRef(".-").contains(rest[0]))
      continue;
    Expected<PlanFile> file = parsePlan(embedded.text, target);
    if (errorToBool(file ? checkTrees(file->plan, program, target)
                         : file.takeError()) ||
        (!options.branched && any_of(file->plan.trees, hasBranches)))
      continue;
    shipped.hints.push_back(file->plan);
    if (file->key != key || options.objective == Objective::Registers ||
        !serves(problem, *file, evaluator))
      continue;
    if (Cost cost = evaluator.measure(file->plan); cost < best) {
      best = cost;
      shipped.exact = *file;
    }
  }
  return shipped;
}
