// The way to the plan of an unrolled kernel: a shipped one if it fits, and
// otherwise the search that suits the target and the request.

#include "ChooseReduction.h"
#include "GeneralSearch.h"
#include "LikelyScheme.h"
#include "Lowering/Compounds.h"
#include "NamedSolver.h"
#include "PipelineSearch.h"
#include "Program/Parameters.h"
#include "Selected.h"
#include "Shipped.h"
#include "Start.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

static Expected<PlanFile> improveStart(const Request &request,
                                       LeafLibrary &leaves) {
  Expected<PlanFile> start = readStart(request);
  if (!start)
    return start;
  if (!start->plan.pipeline) {
    Expected<PlanFile> found = searchOnFrom(request, leaves, start->plan, 100);
    // Its settings have had their turn, but its solution may be better still.
    return found && start->solution ? fasterOf(request, *found, *start)
                                    : std::move(found);
  }
  Expected<std::optional<PlanFile>> found =
      searchPipeline(request, start->plan);
  if (!found)
    return found.takeError();
  return *found ? fasterOf(request, **found, *start)
                : searchAfresh(request, leaves, {});
}

static Expected<PlanFile> runSearch(const Request &request,
                                    std::vector<Plan> hints) {
  const SearchOptions &options = request.options;
  LeafLibrary leaves(request);
  if (options.start)
    return improveStart(request, leaves);

  if (suitsPipelineSearch(request)) {
    auto found = searchPipeline(request, hints);
    if (!found)
      return found.takeError();
    if (*found)
      return **found;
  }
  erase_if(hints, [](const Plan &hint) { return hint.pipeline; });
  // Earlier plans have done most of the work.
  constexpr int percentLeft = 30;
  std::vector<Plan> starts = findStarts(request, leaves);
  Expected<PlanFile> found =
      starts.empty() ? searchAfresh(request, leaves, hints)
                     : searchOnFrom(request, leaves, starts, percentLeft);
  if (!found || !options.branched || options.scheduler == Scheduler::Paper ||
      request.selected)
    return found;

  // Allowing branches must never cost anything.
  SearchOptions without = options;
  without.branched = false;
  Expected<PlanFile> branchFree =
      findPlan(request.program, request.target, without);
  Evaluator evaluator(request);
  if (branchFree &&
      evaluator.measure(found->plan) < evaluator.measure(branchFree->plan))
    return found;
  return branchFree;
}

static Error annealInTiers(const Request &request,
                           const backend::Problem &problem, PlanFile &file) {
  // By effort, from 1: the instructions that it evaluates.
  constexpr int64_t work[] = {60'000'000, 600'000'000, 4'000'000'000};
  constexpr int mostPasses[] = {200, 2000, 10000};
  const SearchOptions &options = request.options;
  const int64_t size = problem.size();
  const auto passes = int(std::min<int64_t>(
      work[options.effort - 1] / size / size, mostPasses[options.effort - 1]));
  // It knows no budget.
  if (!passes || options.maxStack || options.maxBytes)
    return Error::success();
  Expected<backend::Solution> better = solvers::annealTiers(
      problem, settingsOf(file.plan), file.solution->decisions,
      {passes, 0, options.seed, options.stop});
  if (!better)
    return better.takeError();
  file.solution = store(problem, std::move(*better));
  return Error::success();
}

/// The last solvers order the loads, the spills and the saves together with the
/// rest. They change the solution alone, and leave the hints as they are.
static Error scheduleAgain(const Request &request,
                           const backend::Problem &problem, PlanFile &file) {
  // By effort, from 1.
  constexpr int passes[] = {100, 400, 2000};
  constexpr unsigned budgets[] = {2'000'000, 8'000'000, 30'000'000};
  const SearchOptions &options = request.options;
  if (!options.effort || !options.searchesOrder() ||
      options.objective != Objective::Cycles || keepsProductOrder(options))
    return Error::success();
  if (solvers::allocatesInTiers(request.target, file.plan.spills))
    return annealInTiers(request, problem, file);
  // On a pipeline, Z3 would take most of the time of -O1, so it must be named.
  const bool isQuick = options.effort == 1 && !options.scheduler &&
                       !request.target.cores.empty();
  const unsigned budget = options.chosenScheduler() == Scheduler::Z3 && !isQuick
                              ? budgets[options.effort - 1]
                              : 0;
  // The joint model may save other registers, and it places every load.
  const bool isJoint = budget && options.chosenAllocator() == Allocator::Z3 &&
                       !options.maxStack && !options.maxBytes &&
                       solvers::suitsJointModel(problem);
  if (!isJoint && !solvers::issuesInOrder(request.target))
    return Error::success();

  const backend::Solution &start = file.solution->decisions;
  Expected<solvers::Rescheduled> better =
      isJoint ? solvers::solveJointly(problem, start, budget)
              : solvers::reschedule(problem, start,
                                    {passes[options.effort - 1], budget,
                                     options.seed, options.stop});
  if (!better)
    return better.takeError();
  file.solution = store(problem, std::move(better->solution));
  if (budget) {
    file.solver = file.solver.value_or(SolverReport());
    file.solver->orderGain += better->solverGain;
  }
  return Error::success();
}

static Expected<PlanFile> findSolvedPlan(const WideProgram &program,
                                         const MachineProgram *selected,
                                         const Target &target,
                                         const SearchOptions &options) {
  if (!options.solver.empty())
    return planBySolver(program, selected, target, options);
  // To simulate a pipeline takes about this much longer than to estimate.
  constexpr int simulationWeight = 6;
  Effort effort = efforts[options.effort];
  effort.work /= target.effortDivisor;
  if (target.effortDivisor > 1)
    effort.largestSpillModel /= 4;
  if (!target.cores.empty())
    effort.work /= simulationWeight;
  Request request{program, target, options, effort};
  request.selected = selected;
  if (int buffers = bufferBytes(signatureOf(program, false), target);
      target.ramBytes) {
    request.stackLimit = target.ramBytes - buffers;
    request.stackComfort = buffers + maxRegisters;
  }
  request.stackLimit =
      std::min(request.stackLimit, options.maxStack.value_or(INT32_MAX));

  ShippedPlans shipped =
      options.start ? ShippedPlans() : findShippedPlans(request);
  Expected<PlanFile> file = shipped.exact
                                ? *shipped.exact
                                : runSearch(request, std::move(shipped.hints));
  if (!file)
    return file;
  Evaluator evaluator(request);
  const MachineProgram &code = evaluator.select(file->plan);
  // If the plan has no solution, its replay will say why.
  if (errorToBool(settle(*file, code, target)) || shipped.exact)
    return file;
  if (Error error = scheduleAgain(request, evaluator.problemOf(code), *file))
    return error;

  SearchOptions pinned = options;
  pinned.progress = nullptr;
  pinned.scheme = likelyScheme(request);
  if (!pinned.scheme)
    return file;
  Expected<PlanFile> other = findSolvedPlan(program, selected, target, pinned);
  return other ? fasterOf(request, *file, *other) : std::move(other);
}

Expected<PlanFile> karat::findPlan(const WideProgram &program,
                                   const Target &target,
                                   const SearchOptions &options) {
  if (hasCompounds(program))
    return findPlan(expandCompounds(program, target), target, options);
  return hasReductions(program)
             ? planReductions(program, target, options)
             : findSolvedPlan(program, nullptr, target, options);
}

Expected<PlanFile> karat::findPlanForSelected(const MachineProgram &selected,
                                              const Target &target,
                                              const SearchOptions &options) {
  const Signature &signature = selected.signature;
  WideProgram outline;
  outline.name = signature.name;
  for (int buffer : seq(passedBuffers(signature)))
    (buffer < signature.results ? outline.results : outline.arguments)
        .push_back(outline.newValue(integerBits(signature, buffer)));
  SearchOptions own = options;
  own.overlap = signature.overlap;
  return findSolvedPlan(outline, &selected, target, own);
}
