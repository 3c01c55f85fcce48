#include "Locator.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat::proof;
using namespace karat::proof::parts;
using namespace llvm;

/// How many words a simulation runs: for each limb of each step, and for each
/// pair of limbs if a step multiplies or reduces. That must not be all that
/// follows in a long program.
constexpr size_t wordsPerLimb = 150, wordsPerProduct = 100;
/// If that ends with nothing found, it runs so many times more.
constexpr size_t secondReach = 8;
/// A longer formula is left to the final lemma.
constexpr size_t maxSteps = 200;

Reach Locator::reachFor(ArrayRef<unsigned> steps, const Leaves &leaves) const {
  Reach reach{{}, 0, 0};
  size_t longest = 0;
  bool isHeavy = steps.empty();
  const bool hasElements = any_of(
      leaves, [&](const Held &leaf) { return formula[leaf.step].isElement(); });
  for (const auto &[step, holding] : leaves) {
    longest = std::max(longest, holding.words.size());
    isHeavy |= holding.most.getBitWidth() > alignTo(formula[step].bits, 64);
    if (formula[step].isElement() == hasElements)
      append_range(reach.from, holding.words);
  }
  for (unsigned index : steps) {
    const Step &step = formula[index];
    longest = std::max<size_t>(longest, limbs(step.bits));
    isHeavy |= is_contained({Kind::Multiply, Kind::Remainder, Kind::Element,
                             Kind::Number, Kind::NegatedInverse},
                            step.kind);
    reach.products += step.kind == Kind::Multiply;
    // A modulus that is no constant is a factor in every round.
    if (step.kind == Kind::NegatedInverse ||
        (step.kind == Kind::Remainder &&
         formula[step.operands[1]].kind != Kind::Constant))
      reach.products += 4 * limbs(step.bits) + 64;
  }
  reach.maxWords =
      longest * (wordsPerLimb * (std::min<size_t>(steps.size(), 8) + 1) +
                 isHeavy * wordsPerProduct * longest);
  return reach;
}

std::optional<Holding> Locator::proveAny(const Lemma &lemma,
                                         ArrayRef<Words> choices) {
  for (const Words &words : choices)
    if (std::optional<APInt> most = lemmas.prove(part.graph, lemma, words))
      return Holding{words, *most};
  return std::nullopt;
}

std::optional<Holding> Locator::findExact(Simulation &simulation,
                                          ArrayRef<unsigned> steps,
                                          const Leaves &leaves,
                                          unsigned shift) {
  Holding result{{}, APInt(), shift};
  std::optional<Lemma> lemma = formula.exactLemma(steps, leaves, result);
  if (!lemma)
    return std::nullopt;
  const Specification &exact = lemma->specification;
  // A whole product matters only where a routine leaves it for another.
  std::optional<Holding> found = proveAny(
      *lemma, simulation.findEqual(simulation.valuesOf(exact, exact.results[0]),
                                   limbs(result.most.getBitWidth()),
                                   /*onlyOutputs=*/formula[steps.back()].kind !=
                                       Kind::Select));
  if (!found)
    return std::nullopt;
  result.words = std::move(found->words);
  return result;
}

/// Code for any factors has a limb of their product that tight bounds make 0,
/// and simulation can't find such a limb. This drops those bounds.
std::optional<Leaves> Locator::withWholeProduct(const Step &root,
                                                Leaves leaves) const {
  if (root.kind != Kind::Multiply || leaves.size() > 2 ||
      limbs(leaves.front().holding.most.getActiveBits() +
            leaves.back().holding.most.getActiveBits()) >= 2 * limbs(root.bits))
    return std::nullopt;
  for (Held &leaf : leaves)
    if (formula[leaf.step].isElement())
      leaf.holding.most.setAllBits();
  return leaves;
}

/// A vector unit may leave a product folded, and a limb longer than an element.
/// The forms can bound the rest of the reduction only if they start from that.
std::optional<Holding> Locator::findFolded(Simulation &simulation,
                                           ArrayRef<unsigned> steps,
                                           const Leaves &leaves) {
  constexpr unsigned mostExtraBits = 46;
  const Step root = formula[steps.back()];
  if (root.kind != Kind::Multiply || part.graph.wordBits != 64)
    return std::nullopt;
  Lemma lemma = formula.lemma(steps, leaves, 0);
  Specification &goal = lemma.specification;
  const unsigned bits = goal.steps[goal.results[0]].bits += mostExtraBits;
  std::vector<Words> choices = simulation.findCongruent(
      simulation.valuesOf(goal, goal.results[0]), root.modulus.zext(bits));
  // Its top limb is the upper part of a column.
  erase_if(choices, [&](const Words &words) {
    const Node &top = part.graph[words.back()];
    return top.op != Op::High || isUInt<32>(top.ones);
  });
  return proveAny(lemma, choices);
}

std::optional<Holding> Locator::findIn(Simulation &simulation,
                                       ArrayRef<unsigned> steps,
                                       const Leaves &leaves) {
  const Step root = formula[steps.back()];
  auto numbersOf = [&](const Lemma &lemma) {
    return simulation.valuesOf(lemma.specification,
                               lemma.specification.results[0]);
  };
  if (!root.isElement()) {
    const Lemma lemma = formula.lemma(steps, leaves, 0);
    std::optional<Holding> found = proveAny(
        lemma, simulation.findEqual(numbersOf(lemma), limbs(root.bits), false));
    if (found)
      found->most = formula.most(steps.back());
    return found;
  }
  const bool isShifted =
      any_of(leaves, [](const Held &leaf) { return leaf.holding.shift; });
  if (auto folded =
          isShifted ? std::nullopt : findFolded(simulation, steps, leaves))
    return folded;
  for (unsigned shift : {isShifted * root.bits, !isShifted * root.bits}) {
    if (root.kind == Kind::Select)
      if (auto found = findExact(simulation, steps, leaves, shift))
        return found;
    const Lemma lemma = formula.lemma(steps, leaves, shift);
    const std::vector<Words> choices =
        simulation.findCongruent(numbersOf(lemma), root.modulus);
    std::optional<Holding> found = proveAny(lemma, choices);
    if (std::optional<Leaves> loose = withWholeProduct(root, leaves);
        loose && !found)
      found = proveAny(formula.lemma(steps, *loose, shift), choices);
    if (found) {
      found->shift = shift;
      return found;
    }
  }
  return root.kind == Kind::Multiply ? findExact(simulation, steps, leaves, 0)
                                     : std::nullopt;
}

std::optional<Holding> Locator::find(unsigned step) {
  const std::vector<unsigned> steps = formula.between(step);
  if (steps.size() > maxSteps)
    return std::nullopt;
  for (const Leaves &leaves : formula.leavesOf(steps)) {
    if (leaves.empty())
      continue;
    const Trials trials = lemmas.draw(
        part.graph, formula.lemma(steps, leaves, 0), Simulation::trialCount);
    Reach reach = reachFor(steps, leaves);
    for (int round = 0; round < 2; ++round, reach.maxWords *= secondReach) {
      Simulation simulation(part, uses, trials, reach);
      if (std::optional<Holding> found = findIn(simulation, steps, leaves))
        return found;
      if (!simulation.isCutShort)
        break;
    }
  }
  return std::nullopt;
}

std::optional<Holding> Locator::findOtherForm(unsigned step, Holding known,
                                              bool takesAny) {
  const Step element = formula[step];
  const bool isLong = known.words.size() > limbs(element.bits);
  const Leaves leaves{{step, known}};
  Simulation simulation(part, uses,
                        lemmas.draw(part.graph, formula.lemma({}, leaves, 0),
                                    Simulation::trialCount),
                        reachFor({}, leaves));
  for (unsigned shift : {0u, element.bits}) {
    const Lemma lemma = formula.lemma({}, leaves, shift);
    std::vector<Words> choices = simulation.findCongruent(
        simulation.valuesOf(lemma.specification,
                            lemma.specification.results[0]),
        element.modulus);
    // In the same form, a + p may be a mere step towards a - b.
    auto isUsed = [&](Value word) {
      return uses.outputs.contains(word) || part.graph.asConstant(word);
    };
    const bool isFirst =
        element.kind == Kind::Element && formula.holdings(step).size() == 1;
    erase_if(choices, [&](const Words &words) {
      return any_of(formula.holdings(step),
                    [&](const Holding &x) { return x.words == words; }) ||
             (shift == known.shift && !isLong && !isFirst && !takesAny &&
              !all_of(words, isUsed));
    });
    if (std::optional<Holding> found = proveAny(lemma, choices)) {
      found->shift = shift;
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Holding> Locator::findAmongOutputs(unsigned step) {
  if (!whole) {
    Lemma all{part.formula, {}};
    Reach reach{{}, UINT_MAX, SIZE_MAX};
    for (const Held &variable : part.variables) {
      all.arguments.push_back(variable.holding.words);
      append_range(reach.from, variable.holding.words);
    }
    all.specification.results = all.specification.arguments;
    whole.emplace(part, uses,
                  lemmas.draw(part.graph, all, Simulation::trialCount), reach);
    for (const std::vector<APInt> &arguments : whole->trials.numbers)
      values.push_back(part.formula.evaluate(arguments));
  }
  std::vector<APInt> numbers;
  for (std::vector<APInt> &trial : values) {
    while (trial.size() <= step)
      trial.push_back(formula[trial.size()].compute(trial));
    numbers.push_back(trial[step]);
  }
  std::vector<Words> choices =
      whole->findEqual(numbers, limbs(formula[step].bits), true);
  erase_if(choices, [&](const Words &words) {
    return none_of(words, [&](Value word) {
      return uses.outputs.contains(word) && part.graph[word].secret;
    });
  });
  for (const Words &words : choices)
    if (isIn(step, words, std::nullopt))
      return Holding{words, formula.most(step)};
  return std::nullopt;
}

bool Locator::isIn(unsigned step, ArrayRef<Value> words,
                   const std::optional<APInt> &modulus) {
  auto isJust = [&](const Holding &holding, unsigned shift) {
    return words.equals(holding.words) && holding.shift == shift;
  };
  const Step &own = formula[step];
  if (any_of(formula.holdings(step),
             [&](const Holding &holding) { return isJust(holding, 0); }))
    return true;
  if (own.kind == Kind::Number && modulus &&
      APInt::isSameValue(*modulus, own.modulus) &&
      any_of(formula.holdings(own.operands[0]), [&](const Holding &holding) {
        return isJust(holding, own.amount);
      }))
    return true;
  if (own.kind == Kind::Argument)
    return false;
  // The words that were found for an operand may not be those that lead here.
  std::vector<unsigned> steps;
  for (unsigned skips = 0; skips < 3; ++skips) {
    if (std::exchange(steps, formula.between(step, skips)) == steps)
      break;
    for (const Leaves &leaves : formula.leavesOf(steps)) {
      Lemma lemma = formula.lemma(steps, leaves, 0);
      Specification &goal = lemma.specification;
      if (modulus)
        goal.congruences = {{0, goal.appendConstant(*modulus)}};
      if (lemmas.prove(part.graph, lemma, words))
        return true;
    }
  }
  return false;
}
