// The annealer's moves on trees. Most change every node of one depth in the
// same way, since what helps one node usually helps its likes.

#include "Solvers/Spiller/Places.h"
#include "Space.h"

#include "karat/Methods/Steps.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

void Space::listPlaces(MethodTree &tree, int depth, int role,
                       std::vector<Place> &places) {
  places.push_back({&tree, depth, role});
  for (auto [index, child] : enumerate(tree.children))
    listPlaces(child, depth + tree.splitsBoth(), int(index), places);
}

/// Moves a short run of `items` elsewhere.
template <typename List> static void moveRun(List &items, Random &random) {
  int size = int(items.size());
  if (size < 2)
    return;
  int length = random.oneIn(2) ? 1 : random.between(1, std::min(3, size - 1));
  int from = random.below(size - length + 1);
  int to = random.below(size - length);
  auto first = items.begin();
  if (to < from)
    std::rotate(first + to, first + from, first + from + length);
  else
    std::rotate(first + from, first + from + length, first + to + 1 + length);
}

void Space::mutateChoices(MethodTree &node, Random &random) const {
  NodeChoices &choices = node.choices;
  auto graph = [&] { return buildNodeGraph(node.shape, choices); };
  auto mainSteps = [&] {
    StepOrder main = choices.order;
    erase_if(main, [](uint8_t id) { return id >= step::FirstSum; });
    return main;
  };
  auto resum = [&](const StepOrder &main) {
    choices.order =
        orderAround(graph(), main, random.oneIn(2) ? 0 : random.below(16));
  };
  switch (random.below(12)) {
  case 0:
  case 1:
  case 2: {
    moveRun(choices.order, random);
    NodeGraph steps = graph();
    choices.order = orderSteps(steps, choices.order);
    for (uint8_t &index : choices.order)
      index = steps.steps[index].id;
    return;
  }
  case 3: {
    StepOrder main = mainSteps();
    moveRun(main, random);
    return resum(main);
  }
  case 4:
  case 5:
  case 6:
    // Both orders at once can keep the chains in step.
    for (int block : {1, 2})
      if (!random.oneIn(3))
        moveRun(choices.terms[block], random);
    break;
  case 7:
    choices.carries[random.between(1, 2)] = random.below(6);
    break;
  case 8:
    for (bool *flag :
         {&choices.reverseA, &choices.reverseB, &choices.swapOperands})
      *flag ^= random.oneIn(2);
    return;
  case 9:
    choices.absorbed = random.below(3);
    choices.pairCorrections ^= random.oneIn(3);
    break;
  case 10: {
    int half = (node.shape.longer() + 1) / 2;
    choices.slice = random.oneIn(3) ? 0 : random.between(1, half);
    // Slices need a block's sums side by side.
    if (choices.slice && random.oneIn(2))
      std::sort(find_if(reverse(choices.order),
                        [](uint8_t id) { return id < step::FirstSum; })
                    .base(),
                choices.order.end());
    return;
  }
  default:
    choices.variant = chooseVariant(node.shape, 1, &random);
    if (choices.variant == Variant::Signed || choices.variant == Variant::Mixed)
      choices.reverseB = !choices.reverseA;
  }
  if (random.oneIn(2))
    resum(mainSteps());
}

void Space::mutateNode(const Place &place, Random random) {
  MethodTree &node = *place.node;
  bool keepsShape = options.scheduler == Scheduler::Paper;
  if (!keepsShape && random.oneIn(node.leaf ? 40 : 24)) {
    int longest = node.leaf ? node.shape.longer() / 2
                            : node.shape.longer() >> random.below(2);
    if (!node.leaf && node.children[0].children.size() > 0)
      longest = target.longestLeaf + random.between(-1, 1);
    return grow(node, place.depth,
                {longest + node.shape.longer() % 2, random.next()},
                random.next());
  }
  if (node.leaf) {
    node.leaf = leaves.pick(node.shape, random.next());
  } else if (node.choices.scheme) {
    node.choices.slice = random.between(1, node.children[0].shape.a);
  } else if (node.isKaratsuba()) {
    // This seldom gains, so only the longest search spends time on it.
    if (options.effort == 3 && !node.children[0].leaf && random.oneIn(12)) {
      (random.oneIn(2) ? node.choices.residentA : node.choices.residentB) ^=
          true;
    } else if (random.oneIn(12)) {
      int height = node.children[0].leaf ? 1 : 2;
      node.choices = makeChoices(node.shape, height, &random);
    } else {
      do
        mutateChoices(node, random);
      while (random.oneIn(4));
    }
    mend(node, place.depth, random.next());
  }
}

void Space::mutateTrees(Plan &plan, Random &random) {
  std::vector<Place> places;
  for (MethodTree &tree : plan.trees)
    listPlaces(tree, 0, 0, places);
  if (places.empty() || random.oneIn(12) ||
      (isMethodAlone(options) && !random.oneIn(4)))
    return mutatePolicy(plan.spills, random);

  // Nodes are few but decide the most.
  Place chosen = places[random.below(int(places.size()))];
  for (int tries = 0; tries < 2 && chosen.node->leaf; ++tries)
    chosen = places[random.below(int(places.size()))];
  if (places.size() > 40 && random.oneIn(3))
    chosen = places[random.below(4)];
  int scope = random.below(8);
  std::vector<Place> likes;
  for (const Place &place : places)
    if (place.depth == chosen.depth &&
        place.node->children.size() == chosen.node->children.size() &&
        (scope == 0 || place.role == chosen.role))
      likes.push_back(place);

  if (scope == 7) {
    const MethodTree &model = *likes[random.below(int(likes.size()))].node;
    if (&model != chosen.node && model.shape == chosen.node->shape) {
      *chosen.node = model;
      return;
    }
  }
  // A lopsided node may lie within another of its depth.
  if (scope > 2 || chosen.node->children.size() == 2)
    likes = {chosen};
  Random same(random.next());
  for (const Place &place : likes)
    mutateNode(place, same);
}

void Space::mutatePolicy(SpillPolicy &policy, Random &random) const {
  auto scale = [&](int &value, int least, int most) {
    value =
        std::clamp((value + 2) * random.between(8, 26) / 16 - 1, least, most);
  };
  switch (random.below(10)) {
  case 0:
    return scale(policy.cleanWeight, 8, 1024);
  case 1:
    return scale(policy.pointerWeight, 0, 1024);
  case 2:
    return scale(policy.zeroWeight, 4, 1024);
  case 3:
    return scale(policy.lookahead, 0, 400);
  case 4:
    policy.pushFrom = random.oneIn(3) ? 0 : 1 << random.between(4, 12);
    return;
  case 5:
  case 6:
    policy.hold[random.below(2)] = random.oneIn(3) ? 0 : random.below(256);
    return;
  case 7:
    policy.stepped = random.below(4);
    return;
  case 8:
    if (canSpillPointers(target))
      policy.spillsPointers ^= true;
    else if (options.scheduler != Scheduler::Paper)
      policy.useFlagBit ^= true;
    return;
  default:
    (random.oneIn(2) && target.addressing.pushes ? policy.fixedFrame
                                                 : policy.useResult) ^= true;
  }
}
