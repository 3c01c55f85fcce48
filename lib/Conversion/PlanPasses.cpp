// `--karat-plan`, which runs the search, and `--karat-expand`, which rewrites
// products as the plan's trees say.

#include "FunctionPass.h"
#include "Locations.h"
#include "Plan/Replay.h"
#include "PlanAttribute.h"
#include "Search/Selected.h"
#include "karat/Search/Search.h"

namespace karat {
#define GEN_PASS_DEF_PLANPASS
#define GEN_PASS_DEF_EXPANDPASS
#include "karat/Conversion/Passes.h.inc"
} // namespace karat

using namespace karat;
using namespace mlir;

static FailureOr<PlanFile> searchWide(FuncOp function, const Target &target,
                                      const SearchOptions &options,
                                      decltype(findPlan) *find) {
  FailureOr<WideProgram> program = readWide(function, target);
  if (failed(program) ||
      failed(report(function, checkFeasible(*program, target, options))))
    return failure();
  return orReport(function, find(*program, target, options));
}

static FailureOr<PlanFile> searchSelected(FuncOp function, const Target &target,
                                          const SearchOptions &options) {
  FailureOr<MachineProgram> program = readSelected(function, target);
  if (failed(program))
    return failure();
  // The new plan's order is of the instructions as they now stand.
  function->removeAttr(scheduledAttribute);
  return orReport(function, findPlanForSelected(*program, target, options));
}

static LogicalResult makePlan(FuncOp function, const Target &target,
                              SearchOptions options, decltype(findPlan) *find) {
  options.overlap |= function->hasAttr(overlapAttribute);
  if (options.overlap)
    function->setAttr(overlapAttribute, UnitAttr::get(function.getContext()));
  FailureOr<PlanFile> file = stageOf(function) == Stage::Wide
                                 ? searchWide(function, target, options, find)
                                 : searchSelected(function, target, options);
  if (failed(file))
    return failure();
  writePlan(*file, function);
  return success();
}

namespace {
struct MakePlan : FunctionPass<MakePlan, karat::impl::PlanPassBase> {
  using FunctionPass::FunctionPass;

  static constexpr Stage lastStage = Stage::Scheduled;

  LogicalResult lower(FuncOp function, const Target &target) {
    if (effort < 0 || effort > 3)
      return function.emitError("the effort must be from 0 to 3");
    SearchOptions options;
    options.effort = effort;
    options.seed = seed;
    options.branched = branched;
    options.overlap = overlap;
    options.usesPlans = !noPlans;
    options.usesVectors = !noNeon;
    if (levels >= 0)
      options.levels = levels;
    if (maxBytes >= 0)
      options.maxBytes = maxBytes;
    if (maxStack >= 0)
      options.maxStack = maxStack;
    if (rows >= 0)
      options.rows = rows;
    NamedChoices names{minimize, method, variant, leaf, scheduler, allocator};
    if (failed(report(function, resolveChoices(names, target, options))))
      return failure();
    return makePlan(function, target, options, choosePlan);
  }
};

struct Expand : FunctionPass<Expand, karat::impl::ExpandPassBase> {
  using FunctionPass::FunctionPass;

  LogicalResult lower(FuncOp function, const Target &target) {
    SearchOptions heuristics;
    heuristics.effort = 0;
    if (!function->hasAttr(planAttribute) &&
        failed(makePlan(function, target, heuristics, findPlan)))
      return failure();
    FailureOr<WideProgram> program = readWide(function, target);
    if (failed(program))
      return failure();
    FailureOr<PlanFile> file = readUnrolledPlan(function, target);
    if (failed(file))
      return failure();
    FailureOr<WideProgram> reduced =
        orReport(function, withReductionsOf(*file, *program, target));
    if (failed(reduced) ||
        failed(report(function, exact
                                    ? checkTrees(file->plan, *reduced, target)
                                    : fitTrees(file->plan, *reduced, target))))
      return failure();
    WideProgram expanded;
    expandProducts(*reduced, file->plan.trees, target.limbBits(), expanded);
    writeWide(expanded, function,
              locateExpanded(*program, locationsOfWide(function), expanded));
    return success();
  }
};
} // namespace
