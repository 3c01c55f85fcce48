#include "LikelyScheme.h"
#include "Evaluator.h"
#include "PipelineSearch.h"
#include "PipelineSpace.h"
#include "Space.h"
#include "Unrolled.h"

using namespace karat;
using namespace llvm;

static Score scoreOfHeuristics(const Request &request) {
  Evaluator evaluator(request);
  LeafLibrary leaves(request);
  const Plan plan = Space(request, leaves).heuristicPlan();
  const MachineProgram &code = evaluator.select(plan);
  Score best = impossible;
  for (const SpillPolicy &policy : placesToSpill(request, plan.spills))
    best = std::min(best, evaluator.estimate(code, {.spills = policy}));
  return best;
}

/// A pipeline's search has no heuristic plan, so this takes the best of a few
/// random ones, and then of a few changes to it.
static Score scoreOfShortSearch(const Request &request) {
  constexpr int randomPlans = 24, changedPlans = 24;
  Evaluator evaluator(request);
  Random random(request.options.seed);
  const PipelineSpace space(request);
  Candidate best{{}, impossible};
  auto offer = [&](Plan plan) {
    if (Score score = evaluator.measure(plan); score <= best.score)
      best = {std::move(plan), score};
  };
  for (int count = 0; count < randomPlans; ++count)
    offer(space.randomPlan(random));
  for (int count = 0; count < changedPlans; ++count) {
    Plan plan = best.state;
    space.mutate(plan, random);
    offer(std::move(plan));
  }
  return best.score;
}

static Score estimate(const Request &given, std::optional<Scheme> scheme) {
  const bool isPipelined = suitsPipelineSearch(given);
  SearchOptions options =
      isPipelined ? given.options : heuristicsOnly(given.options);
  options.scheme = scheme;
  const Request request{given.program, given.target, options, efforts[0]};
  return isPipelined ? scoreOfShortSearch(request) : scoreOfHeuristics(request);
}

std::optional<Scheme> karat::likelyScheme(const Request &request) {
  constexpr int shortestPart = 2;
  const SearchOptions &options = request.options;
  const std::vector<WideOp> &ops = request.program.ops;
  if (!options.effort || options.pinsMethod() || options.variant ||
      options.scheduler || options.allocator || options.start ||
      options.objective >= Objective::Registers || options.stopped() ||
      ops.size() != 1 || !ops[0].isProduct() || ops[0].leaf ||
      ops[0].operand[2] != none)
    return std::nullopt;
  const Shape shape =
      shapeOf(request.program, ops[0], request.target.limbBits());
  std::optional<Scheme> best;
  std::optional<Score> lowest;
  for (Scheme scheme : {Scheme::ThreeWay, Scheme::Toom3, Scheme::TwoLevel}) {
    if (schemes::partLimbs(scheme, shape) < shortestPart ||
        !schemes::suits(scheme, shape) ||
        !schemes::suits(scheme, request.target.arithmetic))
      continue;
    if (!lowest) {
      lowest = estimate(request, std::nullopt);
      // A pipeline's search takes more off a scheme, which has more spills.
      if (suitsPipelineSearch(request) && *lowest < impossible)
        *lowest += *lowest / 14;
    }
    if (Score own = estimate(request, scheme); own < *lowest) {
      best = scheme;
      lowest = own;
    }
  }
  return best;
}
