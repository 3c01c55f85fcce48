#include "GeneralSearch.h"
#include "Anneal.h"
#include "Finish.h"
#include "Race.h"
#include "Shipped.h"

#include "karat/Backend/Check.h"
#include "karat/Search/Heuristics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

namespace {
/// Shares of the work, in percent.
constexpr int treeShare = 56, instructionShare = 42, exactShare = 16;
/// Of the trees' share, this goes to the product of half the width.
constexpr int halfShare = 12;
/// What one instruction costs to evaluate, relative to an estimate's.
constexpr int selectWeight = 2, exactWeight = 12;
constexpr size_t finalists = 2;
/// A named method alone gets this many evaluations, doubled for each effort.
constexpr int64_t evaluationsAlone = 2000;

class Search {
public:
  Search(const Request &request, LeafLibrary &leaves)
      : request(request), options(request.options), leaves(leaves),
        space(request, leaves), evaluator(request), finisher(request),
        random(options.seed) {}

  Expected<PlanFile> run(ArrayRef<Plan> hints);
  Expected<PlanFile> improve(ArrayRef<Plan> starts, int percent);

private:
  Candidate bestSpilling(Plan plan);
  Candidate heuristic();
  std::vector<Candidate> exploreTrees(std::vector<Candidate> population);
  std::optional<MethodTree> searchHalf(const Candidate &start);
  void crossBreed(MutableArrayRef<Candidate> population);
  Candidate refine(std::vector<Candidate> population);
  Candidate measured(Plan plan);
  Expected<PlanFile> finish(Candidate &best);
  Error shedRegisters(Candidate &best);
  using Annealing = function_ref<void(Candidate &, CoolingBySteps)>;
  /// A race in which each round takes `percent` of the evaluations. One step
  /// of `anneal` counts as `weight` of them.
  void runRounds(std::vector<Candidate> &population, int rounds, int percent,
                 int weight, Annealing anneal, function_ref<size_t(int)> judge);
  /// One round for one candidate.
  void advance(Candidate &candidate, int percent, int weight, Annealing anneal);
  int64_t evaluationsFor(const Effort &effort) const {
    return std::min(effort.work / size, effort.evaluationsPerInst * size);
  }
  bool solvesOrder() const {
    return options.chosenScheduler() == Scheduler::Z3;
  }
  bool solvesAllocation() const {
    return options.chosenAllocator() == Allocator::Z3;
  }

  const Request &request;
  const SearchOptions &options;
  LeafLibrary &leaves;
  Space space;
  Evaluator evaluator;
  Finisher finisher;
  Random random;
  /// Instructions in the kernel, and evaluations of it in the whole search.
  int64_t size = 0, evaluations = 0;
  int percentDone = 0;
};
} // namespace

/// The best of a few ways to spill the plan's instructions.
Candidate Search::bestSpilling(Plan plan) {
  Candidate best{plan};
  const MachineProgram program = evaluator.scheduled(plan);
  size = int64_t(program.insts.size());
  const auto policies = placesToSpill(request, plan.spills);
  for (int hold : {0, 256})
    for (const SpillPolicy &policy : policies) {
      plan.spills = policy;
      plan.spills.hold.fill(hold);
      if (Score score = evaluator.measure(program, plan); score < best.score)
        best = {plan, score};
    }
  return best;
}

/// A limit on the stack makes the heuristics give up call-saved registers. If
/// that leaves too few, the kernel takes some back, and misses the limit.
Candidate Search::heuristic() {
  Plan plan = space.heuristicPlan();
  Candidate best = bestSpilling(plan);
  int most = popcount(request.target.registers.allocatable);
  if (best.score == impossible && plan.spills.registers)
    while (++plan.spills.registers <= most)
      best = std::min(best, bestSpilling(plan), scoresLower);
  return best;
}

void Search::runRounds(std::vector<Candidate> &population, int rounds,
                       int percent, int weight, Annealing anneal,
                       function_ref<size_t(int)> judge) {
  race(
      options, population, rounds, random,
      [&](Candidate &candidate, uint64_t seed) {
        int64_t steps =
            evaluations * percent / 100 / weight / int(population.size());
        anneal(candidate, {steps, perCycle / 2, seed});
      },
      [&](int round) {
        percentDone = std::min(percentDone + percent, 99);
        if (options.progress)
          options.progress(percentDone, cyclesIn(population[0].score));
        return judge(round);
      });
}

void Search::advance(Candidate &candidate, int percent, int weight,
                     Annealing anneal) {
  std::vector<Candidate> alone = {std::move(candidate)};
  runRounds(alone, 1, percent, weight, anneal, [](int) { return 1; });
  candidate = std::move(alone[0]);
}

/// The best tree for a product of half the width, if that is itself a node. It
/// is three times cheaper to evaluate, and has a third of the choices.
std::optional<MethodTree> Search::searchHalf(const Candidate &start) {
  const Plan &plan = start.state;
  if (plan.trees.size() != 1 || !plan.trees[0].splitsBoth() ||
      !plan.trees[0].children[0].isKaratsuba() || options.levels)
    return std::nullopt;
  Shape shape = plan.trees[0].children[0].shape;
  int limbBits = request.target.limbBits();
  WideProgram program =
      productProgram("half", shape.a * limbBits, shape.b * limbBits);
  SearchOptions inner = options;
  inner.scheme.reset();
  if (options.progress)
    inner.progress = [&](int percent, int) {
      options.progress(percent * halfShare / treeShare, cyclesIn(start.score));
    };
  Request half{program, request.target, inner, request.effort};
  Search search(half, leaves);
  Candidate first = search.heuristic();
  search.evaluations = evaluations * halfShare / treeShare * size / search.size;
  search.evaluations = std::min(search.evaluations, evaluations);
  percentDone = halfShare;
  return search.exploreTrees({first})[0].state.trees[0];
}

/// Tries in `best` each subtree that `donor` has in the same place. Subtrees
/// hardly affect each other, so each can come from the start that did it best.
static void borrowSubtrees(MethodTree &tree, const MethodTree &donor,
                           function_ref<bool()> improved) {
  for (auto [child, other] : zip(tree.children, donor.children)) {
    if (child.leaf || child.shape != other.shape)
      continue;
    MethodTree own = std::exchange(child, other);
    if (improved())
      continue;
    child = std::move(own);
    if (other.isKaratsuba() == child.isKaratsuba())
      borrowSubtrees(child, other, improved);
  }
}

void Search::crossBreed(MutableArrayRef<Candidate> population) {
  int64_t allowance = evaluations / 200;
  for (Candidate &best : population.take_front(finalists))
    for (const Candidate &donor : population)
      for (auto [tree, other] : zip_equal(best.state.trees, donor.state.trees))
        if (&best != &donor && tree.isKaratsuba() == other.isKaratsuba())
          borrowSubtrees(tree, other, [&] {
            if (allowance-- <= 0)
              return false;
            Score score =
                evaluator.estimate(evaluator.select(best.state), best.state);
            return score <
                   std::exchange(best.score, std::min(best.score, score));
          });
}

/// Anneals many starts briefly, and each round's better half for longer.
std::vector<Candidate> Search::exploreTrees(std::vector<Candidate> population) {
  // A long kernel affords few evaluations, and no start should get too few.
  int64_t starts = std::clamp<int64_t>(evaluations / size / 4, 2 * finalists,
                                       std::max(request.effort.starts, 4));
  std::optional<MethodTree> half = searchHalf(population[0]);
  for (int64_t start = 1; start < starts; ++start) {
    Plan plan = half && start % 4 ? space.planAround(*half, random)
                                  : space.randomPlan(random);
    plan.spills = population[0].state.spills;
    population.push_back({plan});
  }
  size_t survivors = std::clamp<size_t>(starts / 8, finalists, 8);
  int rounds = std::max(2u, Log2_64_Ceil(starts / survivors));
  runRounds(
      population, rounds, (treeShare - (half ? halfShare : 0)) / rounds,
      selectWeight,
      [&](Candidate &candidate, CoolingBySteps cooling) {
        cooling.heat *= 2;
        annealTrees(request, space, candidate, cooling);
      },
      [&](int) {
        crossBreed(population);
        return std::max(survivors, (population.size() + 1) / 2);
      });
  return population;
}

/// With the assignment's beam at the width that does best.
Candidate Search::measured(Plan plan) {
  constexpr int64_t beamWork = 4'000'000;
  MachineProgram program = evaluator.scheduled(plan);
  Candidate best{plan};
  int64_t widest =
      std::min<int64_t>(request.effort.assignWidth, beamWork / size);
  for (int width = 1; width == 1 || (width <= widest && !options.stopped());
       width *= 2) {
    plan.assignment.width = width;
    if (Score score = evaluator.measure(program, plan); score < best.score)
      best = {plan, score};
  }
  return best;
}

/// Anneals single instructions, each round's better half for longer. In a short
/// kernel a single unpaired copy matters, so it ends on measured costs.
Candidate Search::refine(std::vector<Candidate> population) {
  constexpr int longestExact = 700;
  Candidate best = measured(population[0].state);
  auto annealing = [&](bool exact) {
    return [this, exact](Candidate &candidate, CoolingBySteps cooling) {
      candidate.state.assignment.width = 1;
      cooling.heat /= 2;
      annealInstructions(request, space, candidate, cooling, exact);
    };
  };
  auto measureAll = [&] {
    for (const Candidate &candidate : population)
      best = std::min(best, measured(candidate.state), scoresLower);
    return population.size();
  };
  int rounds = std::max(1u, Log2_64_Ceil(population.size()));
  runRounds(population, rounds, instructionShare / rounds, 1, annealing(false),
            [&](int round) {
              if (round >= rounds - 2)
                measureAll();
              return std::max(finalists, population.size() / 2);
            });
  if (size <= longestExact)
    runRounds(population, 1, exactShare, exactWeight, annealing(true),
              [&](int) { return measureAll(); });
  return best;
}

Expected<PlanFile> Search::finish(Candidate &best) {
  if (consultsScheduler(options)) {
    if (Error error = finisher.consultScheduler(best.state))
      return error;
    best = bestSpilling(best.state);
  }
  if (Error error = solvesAllocation() ? finisher.placeSpills(best)
                                       : finisher.consultAllocator(best))
    return error;
  if (Error error =
          solvesAllocation() ? finisher.alignPairs(best) : Error::success())
    return error;
  if (Error error =
          solvesOrder() ? finisher.describeNodes(best.state) : Error::success())
    return error;
  if (options.objective == Objective::Registers &&
      (solvesAllocation() || options.boundsSpills))
    if (Error error = finisher.boundRegisters(best.state))
      return error;
  finisher.tryPipelineSolvers(best);
  PlanFile file{
      keyFor(signatureOf(request.program, options.overlap), request.target),
      best.state, std::nullopt, std::nullopt};
  if (solvesOrder() || solvesAllocation() || options.boundsSpills)
    file.solver = finisher.report;
  return file;
}

/// Trees and instructions take turns, and each keeps the other's gains.
Expected<PlanFile> Search::improve(ArrayRef<Plan> starts, int percent) {
  constexpr int rounds = 5, jointWeight = 3, pairWeight = 24;
  Candidate given{starts[0]};
  for (const Plan &start : starts)
    given = std::min(given, {start, evaluator.measure(start)}, scoresLower);
  size = int64_t(evaluator.select(given.state).insts.size());
  evaluations = evaluationsFor(request.effort) * percent / 100;
  // With few evaluations for each instruction, heat undoes more than it finds.
  int chill = evaluations < 200 * size ? 8 : 1;
  Candidate current = given, best{given.state};
  current.state.reassigned.clear();
  current.state.assignment.countSaves =
      options.objective != Objective::BodyCycles;
  for (int round = 0; round < rounds && !options.stopped(); ++round) {
    advance(current, 50 / rounds, jointWeight,
            [&](Candidate &candidate, CoolingBySteps cooling) {
              cooling.heat /= chill;
              annealUnderOrder(request, space, candidate, cooling);
            });
    advance(current, 50 / rounds, 1,
            [&](Candidate &candidate, CoolingBySteps cooling) {
              cooling.heat /= 2 * chill;
              annealInstructions(request, space, candidate, cooling, false);
            });
    if (round >= rounds - 3)
      best = std::min(best, measured(current.state), scoresLower);
  }
  if (best.score == impossible)
    best = measured(current.state);
  if (request.target.registers.copiesPairs && options.effort > 1) {
    advance(current, 50, pairWeight,
            [&](Candidate &candidate, CoolingBySteps cooling) {
              annealPairs(request, candidate, cooling);
            });
    best = std::min(best, current, scoresLower);
  }
  Expected<PlanFile> file = finish(best);
  if (!file || consultsScheduler(options) || consultsAllocator(options))
    return file;
  if (options.objective < Objective::Registers)
    return fasterOf(request, *file, {file->key, given.state, {}, {}});
  if (given.score < best.score)
    return PlanFile{file->key, given.state, std::nullopt, std::nullopt};
  return file;
}

/// Takes registers away while the kernel stays within a quarter more cycles:
/// first as it is, then annealed, and then with Z3.
Error Search::shedRegisters(Candidate &best) {
  constexpr int annealedPercent = 4;
  const Score allowance = best.score + best.score / 4;
  auto peak = [&] {
    evaluator.measure(best.state);
    return peakLiveRegisters(evaluator.workspace.allocated, request.target);
  };
  auto tightened = [&] {
    Plan plan = best.state;
    int limit = plan.spills.registers ? plan.spills.registers : maxRegisters;
    plan.spills.registers = std::max(1, std::min(limit - 1, peak()));
    return Candidate{plan, evaluator.measure(plan)};
  };
  for (int misses = 0; misses < 1;) {
    Candidate next = tightened();
    if (next.score > allowance && evaluations) {
      advance(next, annealedPercent, selectWeight,
              [&](Candidate &candidate, CoolingBySteps cooling) {
                annealTrees(request, space, candidate, cooling);
              });
      next.score = evaluator.measure(next.state);
    }
    if (next.score > allowance)
      ++misses;
    else
      best = next;
  }
  const int byHeuristics = peak();
  while (true) {
    Candidate next = tightened();
    next.state.schedule = {};
    next.score = evaluator.measure(next.state);
    Finisher trial(request);
    if (Error error = solvesOrder() ? trial.orderSteps(next) : Error::success())
      return error;
    if (Error error =
            solvesAllocation() ? trial.placeSpills(next) : Error::success())
      return error;
    if (next.score > allowance)
      break;
    best = next;
  }
  finisher.report.registerGain = std::max(0, byHeuristics - peak());
  return Error::success();
}

Expected<PlanFile> Search::run(ArrayRef<Plan> hints) {
  Candidate best = heuristic();
  // Annealing that is asked for by name gets the shortest budget.
  const Effort &effort =
      !options.effort && options.scheduler == Scheduler::Anneal
          ? efforts[1]
          : request.effort;
  evaluations = evaluationsFor(effort);
  if (isMethodAlone(options))
    evaluations = std::min(evaluations, evaluationsAlone << options.effort);
  bool sheds = options.objective == Objective::Registers;
  if (sheds)
    evaluations /= 2;

  std::vector<Candidate> population = {best};
  if (evaluations) {
    if (options.progress)
      options.progress(0, cyclesIn(best.score));
    for (const Plan &hint : hints) {
      population.push_back(best);
      population.back().state.trees = hint.trees;
    }
    population = exploreTrees(std::move(population));
    population[0].score = evaluator.measure(population[0].state);
  }
  if (sheds) {
    best = std::min(best, population[0], scoresLower);
    if (Error error =
            best.score < impossible ? shedRegisters(best) : Error::success())
      return error;
  } else {
    if (Error error = solvesOrder() ? finisher.orderSteps(population[0])
                                    : Error::success())
      return error;
    best = std::min(best, evaluations ? refine(population) : population[0],
                    scoresLower);
  }
  return finish(best);
}

Expected<PlanFile> karat::searchAfresh(const Request &request,
                                       LeafLibrary &leaves,
                                       ArrayRef<Plan> hints) {
  return Search(request, leaves).run(hints);
}

Expected<PlanFile> karat::searchOnFrom(const Request &request,
                                       LeafLibrary &leaves,
                                       ArrayRef<Plan> starts, int percent) {
  return Search(request, leaves).improve(starts, percent);
}
