#include "PipelineSpace.h"
#include "Shipped.h"
#include "Space.h"

#include "karat/Methods/Catalog.h"
#include "karat/Methods/Chained.h"
#include "karat/Methods/LeafStyle.h"
#include "karat/Methods/Node.h"
#include "karat/Search/Heuristics.h"
#include "karat/Target/Core.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

template <typename Range> static auto pick(const Range &all, Random &random) {
  return std::begin(all)[random.below(int(std::size(all)))];
}
static int pick(std::initializer_list<int> all, Random &random) {
  return all.begin()[random.below(int(all.size()))];
}

/// Beyond these lengths, a leaf loses to a node on every core.
constexpr int longestLeaf = 12, longestArbitraryDegree = 5, longestByHalves = 4;

static StepOrder randomOrder(Random &random) {
  using namespace step;
  constexpr uint8_t a = DifferenceA, b = DifferenceB, outer = sum(1, 0);
  constexpr std::array<uint8_t, 6> orders[] = {
      {Low, High, outer, a, b, Middle}, {Low, High, a, b, outer, Middle},
      {Low, a, b, High, outer, Middle}, {Low, a, b, High, Middle, outer},
      {Low, High, a, b, Middle, outer}, {a, b, Low, High, outer, Middle},
      {a, b, Middle, Low, High, outer}, {Low, a, b, Middle, High, outer},
      {High, a, b, Low, outer, Middle}, {High, Low, a, b, outer, Middle}};
  return StepOrder(ArrayRef(orders[random.below(std::size(orders))]));
}

static std::string randomChains(Random &random) {
  std::string chains = "a";
  if (random.oneIn(2)) {
    chains.resize(random.between(1, 4));
    for (char &letter : chains)
      letter = pick(StringRef("aaajjAJ"), random);
  }
  return chains;
}

static void mutateScheduler(PipelinePolicy &policy, Random &random) {
  switch (random.below(6)) {
  case 0:
    policy.window = pick({0, 8, 16, 24, 32, 48, 64, 96}, random);
    break;
  case 1:
    policy.ahead = random.between(1, 14);
    break;
  case 2:
    policy.stall = pick({0, 0, 1, 2, 4, 8, 16, 64}, random);
    break;
  case 3:
    policy.slack = pick({0, 0, 1, 2, 4, 6, 10, 16}, random);
    break;
  case 4:
    policy.lead = pick({0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 40}, random);
    break;
  default:
    policy.pull = pick({0, 4, 8, 16, 32, 64, 128}, random);
  }
}

void PipelineSpace::mutateAllocator(PipelinePolicy &policy, Random &random) {
  switch (random.below(6)) {
  case 0:
    policy.registers = random.oneIn(2) ? 0 : 2 * random.between(9, 14);
    break;
  case 1:
  case 2:
    policy.loadLead = pick({0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32}, random);
    break;
  case 3:
    policy.pairReach = pick({4, 8, 16, 24, 32, 48, 64, 128, 256}, random);
    break;
  case 4:
    policy.holdsPointers ^= true;
    break;
  default:
    policy.pairsSpills ^= true;
  }
}

bool PipelineSpace::isUnpinned() const {
  const SearchOptions &options = request.options;
  return !options.needsKaratsuba && !options.levels && options.leaf.empty();
}

bool PipelineSpace::maySplit(Shape shape, int depth) const {
  std::optional<int> levels = request.options.levels;
  return suitsKaratsuba(shape) && canSplit(shape)
             ? depth < levels.value_or(INT_MAX)
             : shape.shorter() > 1 && levels != 0;
}

bool PipelineSpace::mustSplit(Shape shape, int depth) const {
  const SearchOptions &options = request.options;
  return depth < options.levels.value_or(options.needsKaratsuba) ||
         shape.shorter() > longestLeaf;
}

bool PipelineSpace::mayHaveLanes(Shape shape) const {
  return mayUseLanes(request.target, request.options) &&
         suitsLanes(shape, request.target.arithmetic);
}

const Leaf *PipelineSpace::randomLeaf(Shape shape, Random &random) const {
  StringRef method = request.options.leaf;
  if (!method.empty() && methodInfo(method).hasRows())
    return cantFail(getLeaf(request.target.arithmetic, shape,
                            pick(namedRecipes(request, shape), random)));
  if (method.empty())
    method = isUnpinned() && shape.a == shape.second() && shape.a > 1 &&
                     shape.a <= longestArbitraryDegree && random.oneIn(2)
                 ? arbitraryDegree
             : random.oneIn(8) ? operandScanning
                               : splitChains;
  LeafStyle style;
  if (method == splitChains && shape.longer() > 1) {
    style.order = pick(StringRef("rrrrceh"), random);
    style.chains = randomChains(random);
  }
  if (isUnpinned() && shape.isSquare() && shape.a <= longestByHalves &&
      random.oneIn(2))
    style.byHalves = shape.a;
  bool hasStyle = method == splitChains || method == arbitraryDegree;
  return cantFail(getLeaf(request.target.arithmetic, shape,
                          hasStyle ? style.recipe(method) : method.str()));
}

const Leaf *PipelineSpace::varyLeaf(const Leaf &leaf, Random &random) const {
  const Shape &shape = leaf.shape;
  auto [method, styled] = StringRef(leaf.recipe).split(':');
  if (styled.empty() || methodInfo(method).hasRows() || random.oneIn(3))
    return randomLeaf(shape, random);
  LeafStyle style = *LeafStyle::parse(leaf.recipe);
  bool hasChains = method == splitChains && shape.longer() > 1;
  if (isUnpinned() && shape.longer() <= longestByHalves &&
      (!hasChains || random.oneIn(3)))
    style.byHalves = random.below(shape.a + 2);
  else if (hasChains && random.oneIn(3))
    style.order = pick(LeafStyle::orderLetters, random);
  else if (hasChains)
    style.chains = randomChains(random);
  return cantFail(
      getLeaf(request.target.arithmetic, shape, style.recipe(method)));
}

PipelineSpace::Style PipelineSpace::randomStyle(Random &random) const {
  return {random.next(),
          pick({1, 2, 2, 3, 3, 4, 5, 6, 8, longestLeaf}, random)};
}

void PipelineSpace::grow(MethodTree &tree, int depth,
                         const Style &style) const {
  Shape shape = tree.shape;
  tree = {shape, nullptr, {}, {}};
  Random random(style.seed + 2 * shape.a + shape.isSquare());
  NodeChoices &choices = tree.choices;
  choices.scheme = pinnedScheme(request.options, shape, depth);
  if (!choices.scheme &&
      (!maySplit(shape, depth) ||
       (!mustSplit(shape, depth) && shape.shorter() <= style.longestLeaf))) {
    tree.leaf = randomLeaf(shape, random);
    return;
  }
  choices.chained = !choices.scheme && suitsKaratsuba(shape);
  if (choices.chained) {
    choices.crossed = isUnpinned() && shape.isSquare() && random.oneIn(2);
    choices.order = randomOrder(random);
    choices.absorbed = random.oneIn(2);
    choices.joinsCarries = shape.longer() > 4;
    choices.inLanes = mayHaveLanes(shape) && random.oneIn(2);
  }
  for (Shape child : childShapes(shape, choices)) {
    tree.children.emplace_back().shape = child;
    grow(tree.children.back(), depth + (choices.chained || choices.scheme),
         style);
  }
}

/// Follows a change in the addends of the tree's shape.
void PipelineSpace::refit(MethodTree &tree) const {
  if (tree.leaf) {
    if (tree.leaf->shape != tree.shape)
      tree.leaf = cantFail(
          getLeaf(request.target.arithmetic, tree.shape, tree.leaf->recipe));
    return;
  }
  for (auto [child, shape] :
       zip_equal(tree.children, childShapes(tree.shape, tree.choices))) {
    child.shape = shape;
    refit(child);
  }
}

void PipelineSpace::mutateNode(MethodTree &node, int depth,
                               Random &random) const {
  NodeChoices &choices = node.choices;
  if (choices.scheme && !random.oneIn(4))
    choices.slice = random.below(node.children[0].shape.a);
  else if (random.oneIn(4) || (!node.leaf && !choices.chained))
    grow(node, depth, randomStyle(random));
  else if (node.leaf)
    node.leaf = varyLeaf(*node.leaf, random);
  else if (random.oneIn(2))
    choices.order = randomOrder(random);
  else if (random.oneIn(2))
    choices.absorbed = !choices.absorbed;
  else
    choices.joinsCarries ^= true;
}

using Nodes = std::vector<std::pair<MethodTree *, int>>;

static void listNodes(MethodTree &tree, int depth, Nodes &nodes) {
  nodes.emplace_back(&tree, depth);
  for (MethodTree &child : tree.children)
    listNodes(child, depth + tree.splitsBoth(), nodes);
}

/// Changes one node, and half the time all its likes with it.
void PipelineSpace::mutateTree(MethodTree &tree, Random &random) const {
  Nodes nodes;
  listNodes(tree, 0, nodes);
  // Low nodes are many, and would otherwise get all the attention.
  int level = random.below(1 + max_element(nodes, less_second())->second);
  auto [node, depth] = pick(nodes, random);
  while (depth != level)
    std::tie(node, depth) = pick(nodes, random);
  mutateNode(*node, depth, random);
  if (random.oneIn(2)) {
    const MethodTree model = *node;
    auto spread = [&](auto &self, MethodTree &other, int otherDepth) -> void {
      Shape shape = other.shape;
      if (otherDepth == level && shape.a == model.shape.a &&
          shape.b == model.shape.b) {
        other = model;
        other.shape = shape;
        return;
      }
      for (MethodTree &child : other.children)
        self(self, child, otherDepth + other.splitsBoth());
    };
    spread(spread, tree, 0);
  }
  refit(tree);
}

Plan PipelineSpace::randomPlan(Random &random) const {
  Plan plan;
  Style style = randomStyle(random);
  for (const WideOp &op : request.program.ops)
    if (op.isProduct() && !op.leaf) {
      MethodTree &tree = plan.trees.emplace_back();
      tree.shape = shapeOf(request.program, op, request.target.limbBits());
      grow(tree, 0, style);
    }
  PipelinePolicy &policy = plan.pipeline.emplace();
  policy.ordersProducts = keepsProductOrder(request.options);
  policy.holdsPointers = random.oneIn(2);
  if (request.target.cores.back()->window == 0)
    policy.stall = 16;
  for (int changes = random.below(3); changes > 0; --changes)
    mutateScheduler(policy, random);
  chooseSolvers(plan);
  return plan;
}

void PipelineSpace::chooseSolvers(Plan &plan) const {
  const SearchOptions &options = request.options;
  plan.schedule = {};
  plan.pipeline->listSchedules = !consultsScheduler(options);
  plan.pipeline->allocatesInPairs = options.chosenAllocator() == Allocator::Z3;
  if (plan.pipeline->allocatesInPairs)
    return;
  plan.spills = startingPolicy(request);
  plan.spills.hold.fill(plan.pipeline->holdsPointers ? 256 : 0);
  plan.spills.byLastUse = plan.assignment.firstFit =
      options.allocator == Allocator::LinearScan;
}

bool PipelineSpace::hasLanes(const Plan &plan) const {
  return any_of(plan.trees, karat::hasLanes) ||
         any_of(request.program.ops,
                [](const WideOp &op) { return op.kind == WideKind::Pair; });
}

void PipelineSpace::mutate(Plan &plan, Random &random) const {
  do {
    int kind = random.below(10);
    if (kind < 5 && !plan.trees.empty())
      mutateTree(plan.trees[random.below(int(plan.trees.size()))], random);
    else if (kind == 5 && hasLanes(plan))
      plan.pipeline->vectorLead =
          pick({0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32}, random);
    else if (kind < 8)
      mutateScheduler(*plan.pipeline, random);
    else
      mutateAllocator(*plan.pipeline, random);
  } while (random.oneIn(3));
}
