#include "Start.h"
#include "Arrangement.h"
#include "Evaluator.h"
#include "PipelineSearch.h"
#include "Shipped.h"
#include "Space.h"

#include "karat/Search/NetworkSearch.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

Expected<PlanFile> karat::readStart(const Request &request) {
  const Target &target = request.target;
  Expected<PlanFile> file = parsePlan(*request.options.start, target);
  // A plan for the older core replays to the same instructions.
  if (std::unique_ptr<Target> elder = target.elder(); elder && !file)
    if (auto older =
            expectedToOptional(parsePlan(*request.options.start, *elder))) {
      consumeError(file.takeError());
      file = std::move(*older);
    }
  if (!file)
    return file.takeError();
  if (!file->layers.empty())
    return badInput("--improve takes the plan of an unrolled kernel, and this "
                    "one has loops or calls");
  Plan &plan = file->plan;
  if (Error error = checkTrees(plan, request.program, target))
    return error;
  if (!request.options.branched && any_of(plan.trees, hasBranches))
    return badInput("the plan to start from has branches; allow them with "
                    "--branched");
  if (plan.pipeline && !suitsPipelineSearch(request))
    return badInput("the plan to start from is a pipeline's, which needs -O1 "
                    "or more and the least cycles as its aim");
  PlanKey key =
      keyFor(signatureOf(request.program, request.options.overlap), target);
  PlanFile start{key, std::move(plan), std::nullopt, std::nullopt};
  const MachineProgram selected = Evaluator(request).select(start.plan);
  if (Error error = orderInstructions(start, selected, target).takeError())
    return error;
  // Single registers are worth keeping only for the very same request.
  if (!start.plan.reassigned.empty() &&
      errorToBool(replay(start, selected, target).takeError()))
    start.plan.reassigned.clear();
  if (file->key == key)
    start.solution = file->solution;
  return start;
}

static void appendOrder(const Plan &plan, const Request &request,
                        Arrangement &arrangement) {
  Shape shape = plan.trees[0].shape;
  int limbBits = request.target.limbBits();
  WideProgram program =
      productProgram("part", shape.a * limbBits, shape.b * limbBits);
  Request part{program, request.target, request.options, request.effort};
  Evaluator evaluator(part);
  const MachineProgram &selected = evaluator.select(plan);
  const backend::Bundles bundles(evaluator.problemOf(selected));
  arrangement.append(selected, bundles,
                     bundles.admits(plan.schedule.order) ? plan.schedule
                                                         : InstSchedule());
}

/// A node's tuned order has no place for addends. They disturb it least if
/// they join L's low half at once, while that is still at hand.
/// `carries` is the second block's choice, or `none` to change nothing.
static MethodTree withAddendsFirst(MethodTree node, Shape shape, int carries) {
  int half = (shape.longer() + 1) / 2;
  int low = count_if(shape.addends, [](int limbs) { return limbs > 0; });
  int high = count_if(shape.addends, [&](int limbs) { return limbs > half; });
  if (!node.isKaratsuba() || !low || carries == none)
    return node;
  NodeChoices &choices = node.choices;
  StringRef first = "lcd";
  erase_if(choices.terms[1], [&](char term) { return first.contains(term); });
  choices.terms[1].insert(choices.terms[1].begin(), first.begin(), first.end());
  choices.carries[1] = carries;
  StepOrder order;
  for (uint8_t id : choices.order) {
    bool isShifted = id >= step::sum(1, 0) && id < step::sum(2, 0);
    order.push_back(id + (isShifted ? high : 0));
    for (int i = 0; id == step::Low && i < low + high; ++i)
      order.push_back(i < low ? step::sum(0, i) : step::sum(1, i - low));
  }
  choices.order = order;
  return node;
}

/// What the same request gives on the older core, if there is one and the
/// search is free to anneal.
static std::optional<PlanFile> eldersPlan(const Request &request) {
  const SearchOptions &options = request.options;
  std::unique_ptr<Target> elder = request.target.elder();
  if (!elder || !options.effort || options.scheduler || options.allocator ||
      options.objective == Objective::Registers || request.selected)
    return std::nullopt;
  // Any failure recurs in the search for this core, which reports it.
  return expectedToOptional(findPlan(request.program, *elder, options));
}

std::vector<Plan> karat::findStarts(const Request &request,
                                    LeafLibrary &leaves) {
  const SearchOptions &options = request.options;
  if (std::optional<PlanFile> older = eldersPlan(request))
    return {older->plan};
  if (options.objective == Objective::Registers || options.branched)
    return {};
  std::vector<std::optional<Plan>> models;
  int64_t covered = 0, products = 0;
  bool hasAddends = false;
  for (const WideOp &op : request.program.ops) {
    if (!op.isProduct() || op.leaf)
      continue;
    Shape shape = shapeOf(request.program, op, request.target.limbBits());
    std::vector<PlanFile> files = shippedPlansFor({shape.a, shape.b}, request);
    erase_if(files, [](const PlanFile &file) { return file.plan.pipeline; });
    products += productsIn(shape);
    covered += files.empty() ? 0 : productsIn(shape);
    hasAddends |= shape.addends[0] && !files.empty();
    models.emplace_back();
    if (!files.empty())
      models.back() = min_element(files, [](auto &a, auto &b) {
                        return a.bodyCycles.value_or(INT32_MAX) <
                               b.bodyCycles.value_or(INT32_MAX);
                      })->plan;
  }
  if (2 * covered <= products)
    return {};

  Space space(request, leaves);
  Plan plan = space.heuristicPlan();
  constexpr size_t mostPolicies = 3;
  std::vector<SpillPolicy> policies = {plan.spills};
  Arrangement arrangement;
  for (const std::optional<Plan> &model : models)
    if (model) {
      appendOrder(*model, request, arrangement);
      if (policies.size() < mostPolicies)
        policies.push_back(model->spills);
    }

  constexpr int carryChoices = 6;
  Evaluator evaluator(request);
  std::vector<Plan> starts;
  for (int carries = none; carries < (hasAddends ? carryChoices : 0);
       ++carries) {
    for (auto [tree, model] : zip_equal(plan.trees, models))
      if (model)
        space.imitate(tree,
                      withAddendsFirst(model->trees[0], tree.shape, carries));
    const MachineProgram &selected = evaluator.select(plan);
    plan.schedule = arrangement.adaptTo(
        selected, backend::Bundles(evaluator.problemOf(selected)));
    for (SpillPolicy policy : policies) {
      policy.fixedFrame = !request.target.addressing.pushes;
      for (const SpillPolicy &placed : placesToSpill(request, policy)) {
        plan.spills = placed;
        if (evaluator.estimate(evaluator.scheduled(plan), plan) < impossible)
          starts.push_back(plan);
      }
    }
  }
  return starts;
}
