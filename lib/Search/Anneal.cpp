#include "Anneal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

#include <numeric>

using namespace karat;
using namespace llvm;

template <typename Mutate, typename Evaluate>
static void anneal(const SearchOptions &options, Candidate &best,
                   Cooling cooling, Mutate mutate, Evaluate evaluate) {
  Random random(cooling.seed);
  best.cost = evaluate(best.plan);
  Candidate current = best, next;
  for (int64_t left = cooling.steps; left > 0 && !options.stopped(); --left) {
    next.plan = current.plan;
    mutate(next.plan, random);
    next.cost = evaluate(next.plan);
    // Nearly exponential, in integers so that every host agrees.
    Cost luck = countr_zero(random.next()) * 256 + random.below(256);
    if (next.cost >
        current.cost + cooling.heat * left / cooling.steps * luck / 256)
      continue;
    std::swap(current, next);
    if (current.cost < best.cost)
      best = current;
  }
}

void karat::annealTrees(const Problem &problem, Space &space,
                        Candidate &candidate, Cooling cooling) {
  Evaluator evaluator(problem);
  candidate.plan.schedule = {};
  anneal(
      problem.options, candidate, cooling,
      [&](Plan &plan, Random &random) { space.mutateTrees(plan, random); },
      [&](const Plan &plan) {
        return evaluator.estimate(evaluator.select(plan), plan);
      });
}

/// Moves a few units past others, dragging along those that they depend on or
/// that depend on them. Returns whether anything moved.
static bool moveUnits(const Units &units, std::vector<int> &order,
                      Random &random) {
  int size = int(order.size()), from = random.below(size);
  int distance = 1 + random.below(1 << random.between(1, 6));
  int seeds = random.oneIn(2) ? 1 : random.between(1, 8);
  int direction = random.oneIn(2) ? 1 : -1;
  const auto &ties = direction > 0 ? units.needs : units.neededBy;
  SmallVector<int, 32> moving, staying;
  int place = from;
  for (; place >= 0 && place < size && int(staying.size()) < distance;
       place += direction) {
    int unit = order[place];
    bool dragged =
        int(moving.size()) < seeds ||
        any_of(ties[unit], [&](int u) { return is_contained(moving, u); });
    if (dragged && moving.size() >= 24)
      break;
    (dragged ? moving : staying).push_back(unit);
  }
  for (int unit : concat<int>(staying, moving))
    order[from] = unit, from += direction;
  return !staying.empty();
}

static void adviseOne(const MachineProgram &program,
                      std::vector<uint32_t> &advice, Random &random) {
  int index = random.below(int(advice.size()));
  const MachineInst &inst = program.insts[index];
  int pick = random.below(inst.numDefs + inst.numUses);
  int operand =
      pick < inst.numDefs ? pick : MachineInst::maxDefs + pick - inst.numDefs;
  constexpr uint32_t kinds[] = {EvictFirst, EvictFirst, EvictLast, OtherPlace,
                                EvictFirst | OtherPlace};
  int shift = MachineInst::adviceBits * operand;
  advice[index] = kinds[random.below(std::size(kinds))] << shift;
}

void karat::annealInstructions(const Problem &problem, const Space &space,
                               Candidate &candidate, Cooling cooling,
                               bool exact) {
  Evaluator evaluator(problem);
  const MachineProgram selected = evaluator.select(candidate.plan);
  MachineProgram arranged = selected;
  Units units(selected, problem.target);
  InstSchedule &schedule = candidate.plan.schedule;
  if (schedule.order.empty()) {
    schedule.order.resize(units.size());
    std::iota(schedule.order.begin(), schedule.order.end(), 0);
  }
  schedule.advice.resize(selected.insts.size());

  bool reorders = problem.options.searchesOrder();
  auto mutate = [&](Plan &plan, Random &random) {
    int kind = random.below(32);
    if (kind == 0)
      return space.mutatePolicy(plan.spills, random);
    if (kind < 8 || !reorders)
      return adviseOne(selected, plan.schedule.advice, random);
    for (int tries = 0; tries < 8; ++tries)
      if (moveUnits(units, plan.schedule.order, random))
        return;
  };
  // Advice must earn its keep, or it piles up and gets in the way.
  auto evaluate = [&](const Plan &plan) {
    constexpr Cost perAdvice = costUnit / 4;
    const std::vector<uint32_t> &advice = plan.schedule.advice;
    units.arrange(plan.schedule, arranged);
    return (exact ? evaluator.measure(arranged, plan)
                  : evaluator.estimate(arranged, plan)) +
           perAdvice * Cost(advice.size() - count(advice, 0u));
  };
  anneal(
      problem.options, candidate, cooling,
      [&](Plan &plan, Random &random) {
        std::vector<uint32_t> &advice = plan.schedule.advice;
        auto given =
            std::find_if(advice.begin() + random.below(int(advice.size())),
                         advice.end(), [](uint32_t a) { return a; });
        if (random.oneIn(4) && given != advice.end())
          *given = 0;
        else
          mutate(plan, random);
      },
      evaluate);
}
