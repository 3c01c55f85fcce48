#include "Simulation.h"

#include "karat/Support/Random.h"
#include "llvm/ADT/STLExtras.h"

#include <queue>

using namespace karat;
using namespace karat::proof;
using namespace karat::proof::parts;
using namespace llvm;

/// How far back a word's other operands are followed. A shift on AVR is a
/// dozen deep.
constexpr unsigned maxSideDepth = 64;
constexpr size_t maxChoices = 6;

Uses::Uses(const Part &part) : users(part.graph.size()) {
  for (auto [value, isLive] : enumerate(part.graph.cone(part.outputs))) {
    const Node &node = part.graph[value];
    for (Value operand : {node.a, node.b, node.c})
      if (isLive && !part.graph.asConstant(operand))
        users[operand].push_back(value);
  }
  for (auto [index, word] : enumerate(part.outputs))
    outputs.try_emplace(word, index);
}

static uint64_t signatureOf(ArrayRef<uint64_t> lanes) {
  uint64_t signature = 0;
  for (uint64_t lane : lanes)
    signature = mixBits(signature + lane + 1);
  // DenseMap reserves the largest keys.
  return signature >> 1;
}

void Simulation::add(const Word &word) {
  indices[word.value] = words.size();
  bySignature[signatureOf(word.lanes)].push_back(words.size());
  words.push_back(word);
}

bool Simulation::admit(Value value, unsigned maxProducts, unsigned depth) {
  const Node &node = graph[value];
  if (node.op == Op::Constant || indices.contains(value))
    return true;
  if (isLeaf(node) || !depth || refused.contains(value))
    return false;
  Word word{value, {}};
  std::array<Lanes, 3> in;
  for (auto [operand, lanes] : zip(std::array{node.a, node.b, node.c}, in)) {
    if (!admit(operand, maxProducts, depth - 1)) {
      refused.insert(value);
      return false;
    }
    if (std::optional<uint64_t> constant = graph.asConstant(operand)) {
      lanes.fill(*constant);
      continue;
    }
    const Word &earlier = words[indices.at(operand)];
    lanes = earlier.lanes;
    word.products = std::max(word.products, earlier.products);
  }
  auto isFactor = [&](Value x) { return graph[x].secret && !graph.isBit(x); };
  word.products += (node.op == Op::MulLow || node.op == Op::MulHigh) &&
                   isFactor(node.a) && isFactor(node.b);
  if (word.products > maxProducts) {
    refused.insert(value);
    return false;
  }
  for (unsigned i = 0; i < trialCount; ++i)
    word.lanes[i] = graph.compute(node, in[0][i], in[1][i], in[2][i]);
  add(word);
  return true;
}

Simulation::Simulation(Part &part, const Uses &uses, Trials drawn,
                       const Reach &reach)
    : trials(std::move(drawn)), graph(part.graph), uses(uses) {
  Words given(trials.words.keys().begin(), trials.words.keys().end());
  sort(given);
  for (Value value : given) {
    Word word{value, {}};
    copy(trials.words.at(value), word.lanes.begin());
    add(word);
  }
  std::priority_queue<Value, Words, std::greater<>> pending;
  DenseSet<Value> met;
  auto follow = [&](Value value) {
    if (!graph.asConstant(value))
      for (Value user : uses.users[value])
        if (met.insert(user).second)
          pending.push(user);
  };
  for_each(reach.from, follow);
  const bool hasSides = any_of(
      given, [&](Value value) { return !is_contained(reach.from, value); });
  for (; !pending.empty() && words.size() < reach.maxWords;) {
    const Value value = pending.top();
    pending.pop();
    if (admit(value, reach.products, hasSides ? maxSideDepth : 1))
      follow(value);
  }
  isCutShort = !pending.empty();
}

std::vector<APInt> Simulation::valuesOf(const Specification &specification,
                                        unsigned step) const {
  std::vector<APInt> values;
  values.reserve(trials.numbers.size());
  for (const std::vector<APInt> &arguments : trials.numbers)
    values.push_back(specification.evaluate(arguments)[step]);
  return values;
}

std::vector<bool> Simulation::computedFrom(unsigned index) const {
  std::vector<bool> follows(words.size());
  for (Words pending{words[index].value}; !pending.empty();) {
    const Value value = pending.back();
    pending.pop_back();
    for (Value user : uses.users[value])
      if (auto found = indices.find(user);
          found != indices.end() && !follows[found->second]) {
        follows[found->second] = true;
        pending.push_back(user);
      }
  }
  return follows;
}

/// An earlier word may lack a rare carry, and a later one may belong to the
/// next op. Those mostly need the lowest limb, as the number's own hardly do.
std::optional<Words> Simulation::pick(ArrayRef<APInt> numbers, unsigned limbs,
                                      std::optional<unsigned> lowest,
                                      Taste taste, bool onlyOutputs) {
  const unsigned bits = graph.wordBits;
  std::vector<ArrayRef<unsigned>> alike;
  std::vector<std::optional<uint64_t>> constants;
  for (unsigned limb = 0; limb < limbs; ++limb) {
    Lanes lanes;
    for (auto [lane, number] : zip_equal(lanes, numbers))
      lane = number.extractBitsAsZExtValue(bits, limb * bits);
    auto found = bySignature.find(signatureOf(lanes));
    constants.push_back(all_equal(lanes) ? std::optional(lanes[0])
                                         : std::nullopt);
    if (found == bySignature.end() && !constants.back())
      return std::nullopt;
    alike.push_back(found == bySignature.end() ? ArrayRef<unsigned>()
                                               : found->second);
  }
  std::vector<bool> isSpoilt(words.size());
  if (lowest) {
    alike[0] = *lowest;
    isSpoilt = computedFrom(*lowest);
  }
  Words picked;
  for (auto [choices, constant] : zip(alike, constants)) {
    const unsigned nextOutput =
        picked.empty() ? ~0u : uses.outputs.lookup_or(picked.back(), ~1u) + 1;
    auto merit = [&](unsigned index) {
      const Value value = words[index].value;
      auto output = uses.outputs.find(value);
      const bool isOutput = output != uses.outputs.end();
      return std::tuple(isOutput && output->second == nextOutput,
                        isOutput && onlyOutputs, !isSpoilt[index], isOutput,
                        taste == Taste::Earliest ? ~value : value);
    };
    const unsigned *best = max_element(
        choices, [&](unsigned x, unsigned y) { return merit(x) < merit(y); });
    const bool isUsable =
        !choices.empty() &&
        (!onlyOutputs || uses.outputs.contains(words[*best].value) ||
         trials.words.contains(words[*best].value));
    if (constant && (!isUsable || (taste != Taste::LatestOverConstants &&
                                   !std::get<0>(merit(*best)))))
      picked.push_back(graph.constant(*constant));
    else if (isUsable)
      picked.push_back(words[*best].value);
    else
      return std::nullopt;
  }
  return picked;
}

static void offer(std::vector<Words> &choices, std::optional<Words> choice) {
  if (choice && !is_contained(choices, *choice) && choices.size() < maxChoices)
    choices.push_back(std::move(*choice));
}

std::vector<Words> Simulation::findEqual(ArrayRef<APInt> given, unsigned limbs,
                                         bool onlyOutputs) {
  std::vector<APInt> numbers;
  for (const APInt &number : given)
    numbers.push_back(number.zextOrTrunc(limbs * graph.wordBits));
  std::vector<Words> choices;
  std::optional<Words> first =
      pick(numbers, limbs, std::nullopt, Taste::Latest, onlyOutputs);
  if (!first)
    return choices;
  std::optional<unsigned> lowest;
  if (!graph.asConstant(first->front()))
    lowest = indices.at(first->front());
  for (Taste taste :
       {Taste::Latest, Taste::LatestOverConstants, Taste::Earliest})
    offer(choices, pick(numbers, limbs, lowest, taste, onlyOutputs));
  return choices;
}

// The number is x + k p with k below one limb, so its lowest limb decides k,
// and with that all the others.
std::vector<Words> Simulation::findCongruent(ArrayRef<APInt> numbers,
                                             const APInt &modulus) {
  const unsigned bits = graph.wordBits,
                 limbs = divideCeil(modulus.getBitWidth(), bits);
  const uint64_t inverse =
      modulus.trunc(bits).multiplicativeInverse().getZExtValue();
  Lanes low, mostTimes;
  for (auto [i, number] : enumerate(numbers)) {
    low[i] = number.extractBitsAsZExtValue(bits, 0);
    mostTimes[i] = (~number).udiv(modulus).getLimitedValue();
  }
  std::vector<unsigned> lowests;
  auto timesOf = [&](unsigned index, unsigned trial) {
    return (words[index].lanes[trial] - low[trial]) * inverse & graph.allOnes;
  };
  for (unsigned index = 0; index < words.size(); ++index)
    if (all_of(seq(trialCount), [&](unsigned trial) {
          return timesOf(index, trial) <= mostTimes[trial];
        }))
      lowests.push_back(index);
  sort(lowests,
       [&](unsigned x, unsigned y) { return words[x].value > words[y].value; });

  std::vector<Words> choices;
  for (Taste taste :
       {Taste::Latest, Taste::LatestOverConstants, Taste::Earliest}) {
    size_t found = 0;
    for (unsigned lowest : lowests) {
      std::vector<APInt> loose;
      for (auto [trial, number] : enumerate(numbers))
        loose.push_back(
            (number + modulus * timesOf(lowest, trial)).zext(limbs * bits));
      std::optional<Words> choice = pick(loose, limbs, lowest, taste, false);
      found += choice.has_value();
      offer(choices, std::move(choice));
      if (found == maxChoices / 2)
        break;
    }
    if (!found)
      break;
  }
  // The lowest limb may be a constant.
  return choices.empty() ? findEqual(numbers, limbs, false) : choices;
}
