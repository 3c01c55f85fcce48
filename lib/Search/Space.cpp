#include "Space.h"
#include "Reductions/Reductions.h"
#include "Solvers/Spiller/Places.h"

#include "karat/Methods/Steps.h"
#include "karat/Search/NetworkSearch.h"
#include "karat/Solvers/Stages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

Space::Space(const Request &request, LeafLibrary &leaves)
    : request(request), target(request.target), options(request.options),
      leaves(leaves) {}

/// A square's leaf has half the products, so it may be longer.
static bool isWithin(Shape shape, int longestLeaf) {
  return shape.isSquare() ? shape.a * 5 <= longestLeaf * 8
                          : productsIn(shape) <= longestLeaf * longestLeaf;
}

bool Space::maySplit(Shape shape, int depth) const {
  if (!suitsKaratsuba(shape))
    return canSplit(shape) && options.levels != 0;
  return depth < options.levels.value_or(INT_MAX);
}

bool Space::mayBeLeaf(Shape shape, int depth) const {
  if (!maySplit(shape, depth))
    return true;
  if (shape.shorter() > 1 &&
      depth < options.levels.value_or(options.needsKaratsuba))
    return false;
  // Where a product clobbers the carry, long leaves never pay. One of odd
  // length pays a little longer, since its halves would be unequal.
  return options.levels || !target.arithmetic.productClobbersCarry ||
         isWithin(shape, target.longestLeaf + 1 + shape.longer() % 2);
}

/// The levels of nodes that a tree in this style has.
int Space::heightOf(Shape shape, int depth, const Style &style) const {
  if (!maySplit(shape, depth) ||
      (mayBeLeaf(shape, depth) &&
       (options.levels || isWithin(shape, style.longestLeaf))))
    return 0;
  return 1 + heightOf(childShapes(shape, {})[0], depth + suitsKaratsuba(shape),
                      style);
}

Variant Space::chooseVariant(Shape shape, int height, Random *random) const {
  bool byPaper = options.scheduler == Scheduler::Paper;
  Variant variant = Variant::Absolute;
  if (options.variant)
    variant = *options.variant;
  else if (byPaper || shape.isSquare())
    variant = Variant::Absolute;
  else if (random && (height == 1 || random->oneIn(2)))
    variant = random->oneIn(12) ? Variant::Additive : Variant(random->below(3));
  else if (!random && height == 1 && target.arithmetic.productClobbersCarry)
    variant = shape.longer() <= 8 ? Variant::Signed : Variant::Mixed;
  bool branches = options.branched && (byPaper || !random || !random->oneIn(4));
  return variant == Variant::Absolute && branches ? Variant::Branched : variant;
}

NodeChoices Space::makeChoices(Shape shape, int height, Random *random) const {
  NodeChoices choices;
  choices.variant = chooseVariant(shape, height, random);
  bool absorbs =
      choices.variant == Variant::Signed || choices.variant == Variant::Mixed;
  choices.reverseB = absorbs;
  choices.absorbed = absorbs && height == 1 ? 2 : 0;
  choices.pairCorrections = true;
  choices.terms = {{{"lcd"}, {"lcdmt"}, {"mpqth"}}};
  if (!absorbs)
    choices.terms[2] = "hmt";
  if (!random) {
    choices.order = orderByPressure(buildNodeGraph(shape, choices));
    return choices;
  }

  constexpr StringLiteral second[] = {"lcdmt", "lcdtm", "ltm", "mlt", "mtl"};
  constexpr StringLiteral third[] = {"mpqth", "hmpqt", "thmpq", "tmpqh"};
  choices.terms[1] = second[random->below(std::size(second))];
  choices.terms[2] = third[random->below(std::size(third))];
  if (random->oneIn(2))
    std::swap(choices.reverseA, choices.reverseB);
  if (absorbs && random->oneIn(4))
    choices.absorbed = random->below(3);
  using namespace step;
  constexpr std::array<uint8_t, 5> orders[] = {
      {Low, DifferenceA, DifferenceB, High, Middle},
      {Low, High, DifferenceA, DifferenceB, Middle},
      {Low, DifferenceA, High, DifferenceB, Middle},
      {Low, DifferenceB, High, DifferenceA, Middle},
      {DifferenceA, DifferenceB, Middle, Low, High},
      {Low, DifferenceA, DifferenceB, Middle, High},
  };
  const auto &main = orders[random->below(std::size(orders))];
  choices.order = orderAround(buildNodeGraph(shape, choices), main,
                              random->oneIn(2) ? 0 : random->below(16));
  return choices;
}

void Space::imposeOrder(MethodTree &node) const {
  if (!node.isKaratsuba() || options.searchesOrder())
    return;
  if (options.scheduler == Scheduler::Paper)
    return followPaper(node);
  NodeGraph graph = buildNodeGraph(node.shape, node.choices);
  node.choices.order = options.scheduler == Scheduler::Source
                           ? orderBySource(graph)
                           : orderByPressure(graph);
}

void Space::grow(MethodTree &tree, int depth, const Style &style,
                 uint64_t leafPick) {
  tree = {tree.shape, nullptr, {}, {}};
  const std::optional<Scheme> scheme = pinnedScheme(options, tree.shape, depth);
  int height = heightOf(tree.shape, depth, style);
  if (height == 0 && !scheme) {
    tree.leaf = leaves.pick(tree.shape, leafPick);
    return;
  }
  tree.choices.scheme = scheme;
  // A pass's slice shares the registers with its carries and its terms.
  if (scheme)
    tree.choices.slice = popcount(target.registers.allocatable) / 3;
  bool karatsuba = !scheme && suitsKaratsuba(tree.shape);
  if (karatsuba) {
    Random random(style.seed.value_or(0) + height);
    tree.choices =
        makeChoices(tree.shape, height, style.seed ? &random : nullptr);
  }
  for (Shape shape : childShapes(tree.shape, tree.choices)) {
    tree.children.emplace_back().shape = shape;
    grow(tree.children.back(), depth + (karatsuba || scheme), style, leafPick);
  }
  imposeOrder(tree);
}

/// Fits the children to the node's choices, keeping what it can of them.
void Space::mend(MethodTree &tree, int depth, uint64_t leafPick) {
  if (tree.leaf) {
    if (tree.leaf->shape != tree.shape)
      tree.leaf = leaves.pick(tree.shape, leafPick);
    return;
  }
  imposeOrder(tree);
  for (auto [child, shape] :
       zip_equal(tree.children, childShapes(tree.shape, tree.choices))) {
    if (child.shape == shape)
      continue;
    bool resized = child.shape.a != shape.a || child.shape.b != shape.b;
    child.shape = shape;
    if (resized)
      grow(child, depth + tree.splitsBoth(), {target.longestLeaf, {}},
           leafPick);
    else
      mend(child, depth + tree.splitsBoth(), leafPick);
  }
}

SpillPolicy karat::startingPolicy(const Request &request) {
  const Target &target = request.target;
  const RegisterFile &file = target.registers;
  SpillPolicy policy =
      defaultPolicy(signatureOf(request.program, false), target);
  // Fewer registers take less stack only if spills stay off it.
  int saved = request.stackLimit / (target.limbBits() / 8);
  if (policy.useResult && !target.addressing.pushes &&
      saved < popcount(file.allocatable & file.callSaved))
    policy.registers = popcount(file.allocatable & ~file.callSaved) + saved;
  return policy;
}

/// Whether there are several operands, and they would all fit in half the
/// registers that need no saving.
static bool fitsWithoutSaves(const Request &request) {
  const auto &[program, target] = std::tie(request.program, request.target);
  int limbs = 0;
  for (int argument : program.arguments)
    limbs += target.limbs(program.bits[argument]);
  const RegisterFile &file = target.registers;
  return program.arguments.size() > 1 &&
         2 * limbs <= popcount(file.allocatable & ~file.callSaved);
}

SmallVector<SpillPolicy, 4> karat::placesToSpill(const Request &request,
                                                 const SpillPolicy &policy) {
  SmallVector<SpillPolicy, 4> policies = {policy};
  if (canSpillPointers(request.target))
    policies.emplace_back(policy).spillsPointers ^= true;
  if (!request.target.addressing.pushes)
    return policies;
  policies.emplace_back(policy).fixedFrame ^= true;
  if (fitsWithoutSaves(request))
    policies.emplace_back(policy).sharesWindow = true;
  // Only a reduction has far more to spill than its result has room for.
  if (!reduces(request.program))
    return policies;
  const int all = popcount(request.target.registers.allocatable);
  for (int registers : {0, all - 1}) {
    SpillPolicy &favouring = policies.emplace_back(policy);
    favouring.favoursFrame = true;
    favouring.registers = registers;
  }
  return policies;
}

Plan Space::makePlan(const Style &style) {
  Plan plan;
  for (const WideOp &op : request.program.ops)
    if (op.isProduct() && !op.leaf) {
      MethodTree &tree = plan.trees.emplace_back();
      tree.shape = shapeOf(request.program, op, target.limbBits());
      grow(tree, 0, style, style.seed.value_or(0));
    }
  plan.spills = startingPolicy(request);
  plan.spills.useFlagBit = options.scheduler == Scheduler::Paper;
  if (isMethodAlone(options) && options.effort) {
    plan.spills.drainsPointers = true;
    plan.assignment.savesAhead = target.registers.copiesPairs;
  }
  plan.spills.byLastUse = plan.assignment.firstFit =
      options.allocator == Allocator::LinearScan;
  plan.assignment.countSaves = options.objective != Objective::BodyCycles;
  return plan;
}

Plan Space::heuristicPlan() {
  // The paper's leaves go up to six bytes.
  bool byPaper = options.scheduler == Scheduler::Paper;
  return makePlan({target.longestLeaf + byPaper, {}});
}

Plan Space::randomPlan(Random &random) {
  if (options.scheduler == Scheduler::Paper)
    return heuristicPlan();
  int longest = target.longestLeaf + random.between(-1, 1);
  if (!target.arithmetic.productClobbersCarry && random.oneIn(3))
    longest <<= random.between(1, 3);
  else if (target.arithmetic.productClobbersCarry &&
           longest > target.longestLeaf)
    ++longest;
  return makePlan({longest, random.next()});
}

Plan Space::planAround(const MethodTree &part, Random &random) {
  Plan plan = randomPlan(random);
  for (MethodTree &tree : plan.trees)
    for (MethodTree &child : tree.children)
      if (child.shape.a == part.shape.a && child.shape.b == part.shape.b) {
        Shape shape = child.shape;
        child = part;
        child.shape = shape;
        mend(child, 1, random.next());
      }
  return plan;
}
