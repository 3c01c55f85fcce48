#include "Shipped.h"
#include "Program/Parameters.h"
#include "Reductions/Reductions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

bool karat::hasBranches(const MethodTree &tree) {
  return (tree.isKaratsuba() && tree.choices.variant == Variant::Branched) ||
         any_of(tree.children, hasBranches);
}

bool karat::hasLanes(const MethodTree &tree) {
  return tree.choices.inLanes || any_of(tree.children, hasLanes);
}

bool karat::usesLanes(const PlanFile &file) {
  const auto recipe =
      expectedToOptional(reductions::Recipe::parse(file.reduction));
  return (recipe && recipe->lanes) || any_of(file.plan.trees, hasLanes) ||
         any_of(file.parts, usesLanes);
}

bool karat::mayTakeStoredPlan(const SearchOptions &options) {
  return options.usesPlans && options.effort && !options.pinsMethod() &&
         options.chosenScheduler() == Scheduler::Z3 &&
         options.chosenAllocator() == Allocator::Z3;
}

/// The finished code's cycles, if the plan keeps its promise and the budgets.
/// For a target that stands for several cores, the product of its times.
static Score replayedCycles(const Request &request, const PlanFile &file) {
  const Target &target = request.target;
  const SearchOptions &options = request.options;
  Expected<Allocation> allocation =
      replay(file, Evaluator(request).select(file.plan), target);
  std::optional<NativeCode> code = expectedToOptional(
      allocation ? target.lower(allocation->program) : allocation.takeError());
  if (!code || code->bodyCycles > file.bodyCycles.value_or(INT32_MAX) ||
      errorToBool(
          checkLimits(*code, allocation->program.signature, target, options)))
    return impossible;
  const bool countsSaves = options.objective != Objective::BodyCycles;
  if (target.cores.size() > 1)
    return backend::Meter(target, countsSaves)
        .measure(allocation->program, backend::Fidelity::Exact)
        .timeProduct;
  return countsSaves ? code->cycles : code->bodyCycles;
}

PlanFile karat::fasterOf(const Request &request, const PlanFile &found,
                         const PlanFile &start) {
  return replayedCycles(request, start) < replayedCycles(request, found)
             ? start
             : found;
}

static std::vector<PlanFile> embeddedFor(StringRef kind, int limbs,
                                         const Request &request) {
  const Target &target = request.target;
  const std::string stem =
      formatv("{0}-{1}-{2}", target.timing, kind, limbs * target.limbBits());
  std::vector<PlanFile> files;
  for (const EmbeddedPlan &embedded : embeddedPlans())
    if (StringRef rest = embedded.fileName;
        rest.consume_front(stem) && StringRef(".-").contains(rest[0]))
      if (auto file = expectedToOptional(parsePlan(embedded.text, target));
          file && (request.options.usesVectors || !usesLanes(*file)))
        files.push_back(std::move(*file));
  return files;
}

std::optional<PlanFile> karat::findShippedReduction(const Request &request) {
  const auto &[program, target, options] =
      std::tie(request.program, request.target, request.options);
  const PlanKey key = keyFor(signatureOf(program, options.overlap), target);
  if (options.objective >= Objective::Registers || !options.reduction.empty())
    return std::nullopt;
  std::vector<PlanFile> files = embeddedFor("field", key.limbs[0], request);
  // One with lanes is shipped only where it beats the one without.
  std::ranges::stable_partition(files, usesLanes);
  for (PlanFile &file : files) {
    if (file.key != key || !file.solution)
      continue;
    const WideProgram reduced =
        cantFail(withReductionsOf(file, program, target));
    if (errorToBool(checkTrees(file.plan, reduced, target)))
      continue;
    const Request own{reduced, target, options, request.effort};
    Evaluator evaluator(own);
    if (file.solution->selected == backend::fingerprint(evaluator.problemOf(
                                       evaluator.select(file.plan))) &&
        replayedCycles(own, file) < impossible)
      return std::move(file);
  }
  return std::nullopt;
}

std::vector<PlanFile> karat::shippedPlansFor(Shape shape,
                                             const Request &request) {
  const Target &target = request.target;
  const SearchOptions &options = request.options;
  if (!mayTakeStoredPlan(options))
    return {};
  std::vector<PlanFile> files =
      embeddedFor(shape.isSquare() ? "sqr" : "mul", shape.a, request);
  erase_if(files, [&](const PlanFile &file) {
    const std::vector<MethodTree> &trees = file.plan.trees;
    return trees.size() != 1 || trees[0].shape != shape ||
           (!options.branched && hasBranches(trees[0]));
  });
  // The older core's plans compete too, without the figures of its timing.
  if (std::unique_ptr<Target> elder = target.elder())
    for (PlanFile &file : shippedPlansFor(
             shape, {request.program, *elder, options, request.effort})) {
      file.key.timing = target.timing;
      file.bodyCycles.reset();
      file.solver.reset();
      // Where a displacement costs more, the pointers should move otherwise.
      if (target.addressing.offsetCycles != elder->addressing.offsetCycles)
        file.solution = nullptr;
      files.push_back(std::move(file));
    }
  return files;
}

ShippedPlans karat::findShippedPlans(const Request &request) {
  const WideProgram &program = request.program;
  const Target &target = request.target;
  const SearchOptions &options = request.options;
  ShippedPlans shipped;
  // A product that is reduced starts from the plans of the bare one.
  const bool isBare = program.ops.size() == 1;
  auto product = find_if(program.ops, std::mem_fn(&WideOp::isProduct));
  if (product == program.ops.end() || (!isBare && !reduces(program)))
    return shipped;
  PlanKey key = keyFor(signatureOf(program, options.overlap), target);
  Score best = impossible;
  for (const PlanFile &file : shippedPlansFor(
           shapeOf(program, *product, target.limbBits()), request)) {
    if (errorToBool(checkTrees(file.plan, program, target)))
      continue;
    shipped.hints.push_back(file.plan);
    if (!isBare || file.key != key ||
        options.objective >= Objective::Registers ||
        !passesOnlyLimbs(program.parameters, target.limbBits()))
      continue;
    if (Score score = replayedCycles(request, file); score < best) {
      best = score;
      shipped.exact = file;
    }
  }
  return shipped;
}
