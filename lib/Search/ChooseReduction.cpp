#include "ChooseReduction.h"
#include "Reductions/Pairs.h"
#include "Shipped.h"
#include "Space.h"
#include "Support/Cache.h"
#include "Unrolled.h"

#include "karat/Support/Files.h"
#include "karat/Target/Core.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/InterleavedRange.h"

#include <map>

using namespace karat;
using namespace llvm;
using reductions::Recipe;

namespace {
/// Scores recipes under the heuristics' trees.
class RecipeScale {
public:
  RecipeScale(const WideProgram &program, const Target &target,
              const SearchOptions &given)
      : program(program), options(heuristicsOnly(given)),
        request{expanded, target, options, efforts[0]}, leaves(request) {}

  Score operator()(const Recipe &recipe) {
    auto [known, isNew] = scores.try_emplace(recipe);
    if (isNew)
      known->second = measure(recipe);
    return known->second;
  }

  /// The first recipe that gave each list of instructions.
  std::map<uint64_t, Scored<Recipe>> byCode;

private:
  const Plan &planWith(int lanes) {
    const Target &target = request.target;
    auto [known, isNew] = plans.try_emplace(lanes);
    Plan &plan = known->second;
    if (!isNew)
      return plan;
    expanded = reductions::pairProducts(program, lanes, target.arithmetic);
    plan = Space(request, leaves).heuristicPlan();
    if (!target.cores.empty())
      plan.pipeline.emplace().stall = target.cores.back()->window ? 0 : 16;
    return plan;
  }

  Score measure(const Recipe &recipe) {
    const Plan &plan = planWith(recipe.lanes);
    expanded = expandReductions(program, recipe, request.target.arithmetic);
    Evaluator evaluator(request);
    const MachineProgram &code = evaluator.select(plan);
    auto [known, isNew] = byCode.try_emplace(
        backend::fingerprint(evaluator.problemOf(code)), recipe);
    Score &score = known->second.score;
    if (isNew && plan.pipeline)
      score = evaluator.weigh(plan, backend::Fidelity::Fine);
    else if (isNew)
      for (const SpillPolicy &policy : placesToSpill(request, plan.spills))
        score = std::min(score, evaluator.estimate(code, {.spills = policy}));
    return score;
  }

  const WideProgram &program;
  SearchOptions options;
  WideProgram expanded;
  const Request request;
  LeafLibrary leaves;
  /// By the products that are in lanes.
  std::map<int, Plan> plans;
  std::map<Recipe, Score> scores;
};
} // namespace

/// From each start, changes one choice at a time for as long as that gains.
std::vector<Scored<Recipe>> karat::rankRecipes(const WideProgram &program,
                                               const Target &target,
                                               const SearchOptions &options) {
  RecipeScale scale(program, target, options);
  auto starts = reductions::startsFor(target.arithmetic);
  if (scale(starts[1]) < scale(starts[0]))
    std::swap(starts[0], starts[1]);
  const int sweeps = options.effort ? 4 : 1;
  const int pairs = mayUseLanes(target, options)
                        ? reductions::countPairs(program, target.arithmetic)
                        : 0;
  for (Recipe best : ArrayRef(starts).take_front(options.effort ? 2 : 1)) {
    auto offer = [&](int Recipe::*member, int value) {
      Recipe other = best;
      other.*member = value;
      if (scale(other) < scale(best))
        best = other;
    };
    for (int sweep = 0; sweep < sweeps && !options.stopped(); ++sweep) {
      // Neighbouring candidates may share a product, so one may have to give
      // way.
      for (int pair : seq(pairs)) {
        const int toggled = best.lanes ^ 1 << pair;
        offer(&Recipe::lanes, toggled & ~(5u << pair >> 1));
        offer(&Recipe::lanes, toggled);
      }
      for (const auto &[member, values] :
           reductions::knobsFor(target.arithmetic))
        for (int value : values)
          offer(member, value);
    }
  }
  std::vector<Scored<Recipe>> ranked;
  append_range(ranked, make_second_range(scale.byCode));
  sort(ranked, [](const Scored<Recipe> &a, const Scored<Recipe> &b) {
    return std::tie(a.score, a.state) < std::tie(b.score, b.state);
  });
  return ranked;
}

/// What the user has pinned, or else the best few.
static Expected<std::vector<Recipe>> finalists(const WideProgram &program,
                                               const Target &target,
                                               const SearchOptions &options) {
  std::string pinned = options.reduction;
  if (options.start)
    if (auto file = expectedToOptional(parsePlan(*options.start, target)))
      pinned = file->reduction;
  std::vector<Recipe> recipes;
  if (!pinned.empty()) {
    if (Error error = Recipe::parse(pinned).moveInto(recipes.emplace_back()))
      return error;
    return recipes;
  }
  // By effort. Where a search is long, the heuristics' ranking must do.
  constexpr size_t counts[] = {1, 1, 3, 8};
  const size_t count = target.arithmetic.productClobbersCarry
                           ? std::max(options.effort - 1, 1)
                           : counts[options.effort];
  for (const Scored<Recipe> &ranked : rankRecipes(program, target, options))
    if (recipes.size() < count)
      recipes.push_back(ranked.state);
  return recipes;
}

/// By the finished code. On a pipeline, calls in a row count as much as one.
static Score finalScore(const Request &request, const PlanFile &file) {
  Expected<AllocatedProgram> allocated = replay(request, file);
  std::optional<NativeCode> code = expectedToOptional(
      allocated ? request.target.lower(*allocated) : allocated.takeError());
  if (!code || errorToBool(checkLimits(*code, allocated->signature,
                                       request.target, request.options)))
    return impossible;
  if (request.options.objective == Objective::Bytes)
    return codeBytes(*code, request.target);
  return Score(code->cycles) *
         (code->modelled ? code->modelled->hundredCalls : 1);
}

static Expected<PlanFile> search(const WideProgram &program,
                                 const Target &target,
                                 const SearchOptions &options) {
  Expected<std::vector<Recipe>> recipes = finalists(program, target, options);
  if (!recipes)
    return recipes.takeError();
  std::optional<Scored<PlanFile>> best;
  for (const Recipe &recipe : *recipes) {
    const WideProgram expanded =
        expandReductions(program, recipe, target.arithmetic);
    if (Error error =
            best ? Error::success() : checkFeasible(expanded, target, options))
      return error;
    Expected<PlanFile> file = choosePlan(expanded, target, options);
    if (!file)
      return file;
    file->reduction = recipe.text();
    Score score = finalScore({expanded, target, options, efforts[0]}, *file);
    if (!best || score < best->score)
      best = {std::move(*file), score};
    if (options.stopped())
      break;
  }
  return std::move(best->state);
}

/// All that the search's outcome depends on, if it pins nothing.
static std::string questionFor(const WideProgram &program, const Target &target,
                               const SearchOptions &options) {
  std::string text;
  raw_string_ostream os(text);
  auto list = [&](auto &&numbers) { os << llvm::interleaved(numbers) << ";"; };
  os << target.triple << " " << target.features << " " << target.cpu << " "
     << target.timing << " " << options.reduction << ";";
  list(std::initializer_list<int64_t>{
      target.registers.usable(), target.needsConstantTime, options.effort,
      int64_t(options.seed), int(options.objective), options.branched,
      options.overlap, options.usesVectors, options.maxBytes.value_or(none),
      options.maxStack.value_or(none)});
  for (const std::vector<int> *values :
       {&program.bits, &program.arguments, &program.results})
    list(*values);
  for (const Parameter &parameter : program.parameters)
    os << int(parameter.passing) << " " << parameter.bits << ";";
  for (const WideOp &op : program.ops) {
    list(concat<const int>(op.operand, op.result));
    list(std::array{int(op.kind), op.offset, int(op.bounded), int(op.inverted),
                    int(op.home)});
    os << (op.leaf ? op.leaf->recipe : "") << ";";
  }
  list(program.constants);
  for (const auto &[modulus, limit, bounds, subtracts, shift] :
       program.residues) {
    list(std::array{modulus, limit, bounds[0], bounds[1]});
    os << subtracts << " " << shift << ";";
  }
  return text;
}

Expected<PlanFile> karat::planReductions(const WideProgram &program,
                                         const Target &target,
                                         const SearchOptions &options) {
  const Request request{program, target, options, efforts[0]};
  if (!mayTakeStoredPlan(options) || options.start || !options.solver.empty() ||
      options.variant || options.boundsSpills)
    return search(program, target, options);
  if (std::optional<PlanFile> shipped = findShippedReduction(request))
    return std::move(*shipped);

  static const std::string build = buildIdentity(ownFile());
  std::optional<Expected<PlanFile>> found;
  CacheEntry entry = throughCache(
      options.cacheFolder, build, questionFor(program, target, options), [&] {
        Expected<PlanFile> &file =
            found.emplace(search(program, target, options));
        return file ? CacheEntry{printPlan(*file), !options.stopped()}
                    : CacheEntry();
      });
  return found ? std::move(*found) : parsePlan(entry.text, target);
}
