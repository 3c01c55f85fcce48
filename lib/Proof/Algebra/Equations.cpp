#include "Equations.h"

using namespace karat::proof;
using namespace llvm;

/// Logic on more selectors than this allows is a new selector.
constexpr size_t maxSelectorTerms = 32;

Equations::Equations(const Graph &graph, const Ranges &ranges,
                     ArrayRef<Value> results, ArrayRef<GivenProduct> given,
                     bool scalesInSums)
    : graph(graph), ranges(ranges), scalesInSums(scalesInSums),
      live(graph.cone(results)), operands(graph.size()), exact(graph.size()),
      isSelector(graph.size()), stages(graph.size()) {
  for (Value result : results.drop_back())
    exact[result] = true;
  DenseMap<Value, const GivenProduct *> startsProduct;
  for (const GivenProduct &product : given) {
    startsProduct[product.result.front()] = &product;
    for (Value limb : concat<const Value>(product.a, product.b))
      operands[limb] = true;
  }
  findDoublings();
  for (Value value = graph.size(); value-- > 1;)
    if (live[value])
      classify(value);
  for (Value value = 1; value < graph.size(); ++value) {
    const Node &node = graph[value];
    stages[value] +=
        std::max({stages[node.a], stages[node.b], stages[node.c]}) +
        isProduct(node);
    if (const GivenProduct *product = startsProduct.lookup(value)) {
      unsigned below = 0;
      for (Value limb : concat<const Value>(product->a, product->b))
        below = std::max(below, stages[limb]);
      for (Value limb : product->result)
        stages[limb] = below + 1;
    }
  }
  findNegations();
}

/// x + x carries x's top bit, even if the carry is dropped. A square that
/// doubles its operand also selects by that bit, and the two must cancel.
void Equations::findDoublings() {
  DenseMap<Value, Value> topBits;
  for (Value value = 1; value < graph.size(); ++value)
    if (const Node &node = graph[value], &bit = graph[node.c];
        live[value] && node.op == Op::Select && bit.op == Op::High &&
        bit.imm == graph.wordBits - 1)
      topBits[bit.a] = node.c;
  for (Value value = 1; value < graph.size(); ++value)
    if (const Node &node = graph[value]; live[value] && node.op == Op::Sum &&
                                         node.a == node.b &&
                                         topBits.contains(node.a)) {
      selectors[value + 1] = Factor::selector(topBits[node.a]);
      live[value + 1] = isSelector[value + 1] = true;
    }
}

void Equations::findNegations() {
  for (Value value = 1; value < graph.size(); ++value) {
    const Node &node = graph[value], &x = graph[node.a], &mask = graph[node.b];
    if (node.op != Op::Difference || x.op != Op::Select ||
        mask.op != Op::Select || x.c != mask.c || !graph.asConstant(mask.a) ||
        graph.asConstant(x.a))
      continue;
    if (graph[node.c].op == Op::Borrow)
      negations.erase(node.c - 1);
    negations[value] = mask.c;
  }
}

void Equations::equate(Value high, Value bit) {
  Factor factor = term(bit).linear(0);
  selectors[high] = std::move(factor);
  isSelector[high] = true;
}

bool Equations::isProduct(const Node &node) const {
  return (node.op == Op::MulLow || node.op == Op::MulHigh) &&
         (!scalesInSums || (graph[node.a].secret && graph[node.b].secret));
}

bool Equations::isBitLogic(Value value) const {
  return graph.isBit(value) &&
         is_contained({Op::And, Op::Or, Op::Xor, Op::Select}, graph[value].op);
}

bool Equations::dropsCarry(Value value) const {
  auto drops = [&](Value low) {
    return is_contained({Op::Sum, Op::Difference, Op::Low}, graph[low].op) &&
           !live[low + 1];
  };
  const Node &node = graph[value];
  return node.op == Op::Select ? drops(node.a) && drops(node.b) : drops(value);
}

Value Equations::signedWord(Value bit) const {
  const Node &node = graph[bit];
  bool takesTop = (node.op == Op::Carry && node.a == node.b) ||
                  (node.op == Op::High && node.imm == graph.wordBits - 1);
  return takesTop && !live[bit - 1] ? node.a : 0;
}

/// Tells `value`'s operands how they are used. All its users came before.
void Equations::classify(Value value) {
  const Node &node = graph[value];
  if (node.op == Op::Select) {
    if (!graph.asConstant(node.a) || !graph.asConstant(node.b))
      isSelector[node.c] = true;
  } else if (isBitLogic(value) || (node.op == Op::Input && node.ones == 1)) {
    isSelector[value] = true;
  }
  bool passesOn = node.op == Op::Select || node.op == Op::Not;
  bool needsExact = !dropsCarry(value) &&
                    (!passesOn || (exact[value] && !signs.contains(value)));
  for (Value operand : {node.a, node.b, node.c}) {
    if (isProduct(node) || operands[value])
      operands[operand] = true;
    if (needsExact)
      exact[operand] = true;
    if (isSelector[value] && isBitLogic(value) && graph.isBit(operand))
      isSelector[operand] = true;
  }
  if (Value word = signedWord(value))
    signs[word].push_back(value);
}

ArrayRef<Value> Equations::signBits(Value word) const {
  auto found = signs.find(word);
  return found == signs.end() ? ArrayRef<Value>() : found->second;
}

void Equations::visit(Value value) {
  const Node &node = graph[value];
  if (!isSelector[value] || node.op == Op::Constant)
    return;
  Factor factor = Factor::selector(value);
  if (isBitLogic(value) && graph.isBit(node.a) && graph.isBit(node.b)) {
    Factor a = term(node.a).linear(0), b = term(node.b).linear(0);
    Factor logic = node.op == Op::And   ? a * b
                   : node.op == Op::Or  ? a + b - a * b
                   : node.op == Op::Xor ? a + b - a * b * Dyadic::power(1)
                                        : b + (a - b) * term(node.c).linear(0);
    if (logic.terms().size() <= maxSelectorTerms)
      factor = logic;
  }
  selectors.try_emplace(value, factor);
}

Role Equations::role(Value value) const {
  const Node &node = graph[value];
  if (isSelector[value])
    return Role::Opaque;
  if (isHighPart(node.op))
    return Role::Carry;
  if (isLowPart(node.op)) {
    if (!ranges.most(value + 1))
      return Role::Exact;
    if (!live[value + 1])
      return Role::Wrapped;
    // Until the selector has been visited, it may yet prove to be another.
    return selectors.contains(value + 1) ? Role::Masked : Role::Free;
  }
  if (dropsCarry(value) && (ranges.most(node.a + 1) || ranges.most(node.b + 1)))
    return Role::Wrapped;
  bool joins = node.op == Op::Or && !(graph[node.a].ones & graph[node.b].ones);
  return joins || is_contained({Op::Select, Op::Not, Op::Scale, Op::SignShift},
                               node.op)
             ? Role::Alias
             : Role::Opaque;
}

int Equations::radixBits(Value value) const {
  return graph[value].op == Op::Low ? graph[value].imm : graph.wordBits;
}

Polynomial Equations::term(Value value) const {
  if (std::optional<uint64_t> constant = graph.asConstant(value))
    return Factor(Dyadic::of(*constant));
  // A top limb that is zero still leads to the equation of the limbs below it.
  if (!ranges.most(value) && (isSelector[value] || isHighPart(graph[value].op)))
    return {};
  if (isSelector[value])
    return selectors.contains(value) ? selectors.at(value)
                                     : Factor::selector(value);
  return Polynomial::variable(value);
}

Polynomial Equations::unwrapped(Value value) const {
  const Node &node = graph[value];
  const Dyadic minus = Dyadic::power(0, true);
  int bits = graph.wordBits;
  Polynomial result;
  switch (node.op) {
  case Op::Sum:
  case Op::Difference:
  case Op::Or:
  case Op::Low:
    result = term(node.a);
    for (Value operand : {node.b, node.c})
      result.add(term(operand), Dyadic::power(0, node.op == Op::Difference));
    return result;
  case Op::MulLow:
    return term(node.a) * term(node.b);
  case Op::Scale:
    result.add(term(node.a), Dyadic::power(node.imm));
    return result;
  case Op::SignShift:
    result = term(node.c);
    result.add(term(node.b),
               Dyadic::power(bits) - Dyadic::power(bits - node.imm));
    return result;
  case Op::Not:
    result = Factor(Dyadic::of(graph.allOnes));
    result.add(term(node.a), minus);
    return result;
  case Op::Select: {
    Polynomial change = term(node.a);
    change.add(term(node.b), minus);
    result = term(node.c) * change;
    result.add(term(node.b));
    return result;
  }
  default:
    llvm_unreachable("the node is neither a low part nor an alias");
  }
}

Polynomial Equations::solve(Value value) const {
  Op op = graph[value].op;
  if (!isLowPart(op) && !isHighPart(op))
    return unwrapped(value);
  Value low = isLowPart(op) ? value : value - 1;
  bool subtracts = graph[low].op == Op::Difference;
  Polynomial rest = unwrapped(low);
  if (value == low) {
    rest.add(term(low + 1), Dyadic::power(radixBits(low), !subtracts));
    return rest;
  }
  rest.add(term(low), Dyadic::power(0, true));
  Polynomial high;
  high.add(rest, Dyadic::power(-radixBits(low), subtracts));
  return high;
}
