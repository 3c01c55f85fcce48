#include "Division.h"

#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

namespace {
struct RunningSum {
  std::vector<Value> quotient, dividend;
};
} // namespace

/// The sum that this one adds to itself, with that one's carry; or 0.
static Value limbBelow(const Graph &graph, Value value) {
  const Node &node = graph[value];
  const Value below = node.c - 1;
  return node.op == Op::Sum && graph[node.c].op == Op::Carry &&
                 node.a != node.b && (node.a == below || node.b == below)
             ? below
             : 0;
}

/// The longest that is live. The lowest limb of the quotient is the dividend's
/// own, which is the low part of a product.
static std::optional<RunningSum> findRunningSum(const Graph &graph,
                                                ArrayRef<Value> words) {
  constexpr size_t shortest = 5;
  const std::vector<bool> live = graph.cone(words);
  std::vector<Value> longest;
  for (Value top = graph.size(); top-- > 1;) {
    std::vector<Value> chain;
    for (Value limb = live[top] ? top : 0; limb; limb = limbBelow(graph, limb))
      chain.push_back(limb);
    if (chain.size() >= shortest && chain.size() > longest.size())
      longest = std::move(chain);
  }
  if (longest.empty() || graph[longest.back()].c)
    return std::nullopt;
  const Node &second = graph[longest.back()];
  const Value lowest = graph[second.a].op == Op::MulLow ? second.a : second.b;
  RunningSum sum{{lowest}, {lowest}};
  for (Value limb : reverse(longest)) {
    sum.dividend.push_back(graph[limb].a ^ graph[limb].b ^ sum.quotient.back());
    sum.quotient.push_back(limb);
  }
  return sum;
}

bool karat::proof::divides(const Graph &graph, ArrayRef<Value> words) {
  return findRunningSum(graph, words).has_value();
}

/// Sets one third of each operand to 1 at a time. Empty if the guess might not
/// fit the quotient.
static std::vector<GivenProduct::Part>
guessParts(const Piece &piece, const GivenProduct &quotient) {
  const auto &[result, a, b, unknown] = quotient;
  const size_t limbs = divideCeil(std::max(a.size(), b.size()), 3);
  if (result.size() < 2 * limbs + 2 ||
      std::min(a.size(), b.size()) <= 2 * limbs)
    return {};
  auto valueAt = [&](Value x, Value y) {
    Sample sample{std::vector<uint64_t>(piece.inputCount)};
    sample.inputs[piece.graph[x].imm] = sample.inputs[piece.graph[y].imm] = 1;
    return piece.evaluate(sample)[result[0]];
  };
  // Each factor is below W, so nine of them are below W^2.
  std::vector<GivenProduct::Part> parts;
  for (size_t i = 0; i < a.size(); i += limbs)
    for (size_t j = a == b ? i : 0; j < b.size(); j += limbs) {
      uint64_t times = valueAt(a[i], b[j]);
      if (a == b && i != j)
        times -= valueAt(a[i], a[i]) + valueAt(a[j], a[j]);
      times &= piece.graph.allOnes;
      if (times)
        parts.push_back({times, i, j, limbs});
    }
  return parts;
}

static Expected<bool> holds(const Piece &piece, ProductGoal goal, bool scales) {
  goal.result = piece.result;
  goal.given = piece.given;
  goal.scalesInSums = scales;
  Expected<ProductProof> proof = proveProduct(piece.graph, goal);
  return proof ? Expected<bool>(proof->holds) : proof.takeError();
}

Expected<bool> karat::proof::isProduct(const Piece &piece, size_t limbsOfA,
                                       size_t limbsOfB) {
  auto factorsOf = [&](const Piece &own) {
    const ArrayRef<Value> operands = own.operands;
    return std::pair(operands.take_front(limbsOfA),
                     operands.take_back(limbsOfB));
  };
  auto isWholeProduct = [&](const Piece &own, bool scales) {
    const auto [a, b] = factorsOf(own);
    return holds(own, ProductGoal::of({}, a, b), scales);
  };
  const std::optional<RunningSum> sum =
      findRunningSum(piece.graph, piece.result);
  if (!sum)
    return isWholeProduct(piece, false);
  GivenProduct quotient{sum->quotient, factorsOf(piece).first,
                        factorsOf(piece).second};
  quotient.parts = guessParts(piece, quotient);
  if (quotient.parts.empty())
    return isWholeProduct(piece, false);

  Extractor extractor(piece);
  const Piece dividend = extractor.extract(piece.operands, sum->dividend);
  const auto [a, b] = factorsOf(dividend);
  const Dyadic divisor = Dyadic::of(1) - Dyadic::power(piece.graph.wordBits);
  ProductGoal goal;
  for (auto [times, firstOfA, firstOfB, limbs] : quotient.parts)
    goal.terms.push_back({Dyadic::of(times) * divisor,
                          a.drop_front(firstOfA).take_front(limbs),
                          b.drop_front(firstOfB).take_front(limbs)});
  if (Expected<bool> isExact = holds(dividend, goal, true);
      !isExact || !*isExact)
    return isExact;
  extractor.give(quotient);
  return isWholeProduct(extractor.extract(piece.operands, piece.result), true);
}
