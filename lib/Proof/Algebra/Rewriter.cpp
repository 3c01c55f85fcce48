#include "Rewriter.h"

using namespace karat::proof;
using namespace llvm;

constexpr size_t maxFactorTerms = 512;

static bool isLinear(const Polynomial &polynomial) {
  return none_of(polynomial.terms(),
                 [](const auto &term) { return term.first.second; });
}

/// A vector unit's factor, which is put together from pieces of limbs.
bool Rewriter::isDigit(const Node &node) const {
  return graph.wordBits == 64 && isUInt<32>(node.ones) &&
         (node.op == Op::Or || node.op == Op::Scale);
}

bool Rewriter::isOperand(const Form &form, Value value) const {
  const Node &node = graph[value];
  bool isMask = node.op == Op::Select && graph.asConstant(node.a) &&
                graph.asConstant(node.b);
  if (isMask || node.op == Op::Carry || node.op == Op::Borrow)
    return false;
  return equations.role(value) == Role::Masked ||
         (equations.feedsProduct(value) && equations.stage(value) < form.stage);
}

/// Most of the lower limbs that the lemma would cancel aren't there.
bool Rewriter::isAddend(const Polynomial &polynomial,
                        const Lemma &lemma) const {
  int missing = 0;
  for (const auto &[monomial, factor] : lemma.value.terms())
    if (monomial.first && !monomial.second && factor.constant().isNegative() &&
        graph[monomial.first].ones > 1)
      missing += polynomial.hasLinear(monomial.first) ? -1 : 1;
  return missing > 0;
}

std::optional<Polynomial> Rewriter::carryRule(Value carry) const {
  Value word = equations.signedWord(carry);
  auto lemma = lemmas.find(word);
  if (lemma == lemmas.end() || !lemma->second.isSigned)
    return equations.solve(carry);
  // The word's lemma has taken this equation's place.
  Value sign = equations.signBits(word).front();
  if (sign == carry)
    return std::nullopt;
  return equations.term(sign);
}

/// What to write for `value`, whose coefficient is `times`. If the rule is only
/// for a part of the coefficient, `times` becomes that part.
std::optional<Polynomial> Rewriter::rule(Form &form, Value value, Factor &times,
                                         Reach reach) {
  if (isOperand(form, value))
    return std::nullopt;
  Role role = equations.role(value);
  bool heavy = times.highestExponent() >= reach.lightest;
  if (role == Role::Carry) {
    bool alone =
        graph[value].op == Op::MulHigh && !form.polynomial.hasLinear(value - 1);
    return reach.carries && (heavy || !alone) ? carryRule(value) : std::nullopt;
  }

  // The part of the coefficient under which a wrap would go unnoticed.
  Factor blind;
  if (form.modulus && (role == Role::Wrapped || role == Role::Free))
    blind = times - times.below(*form.modulus - equations.radixBits(value));
  if (role == Role::Wrapped && blind != times && heavy) {
    demand(value);
    role = equations.role(value);
  }
  auto found = lemmas.find(value);
  if (found != lemmas.end() && (found->second.unless * times).isZero()) {
    const Lemma &lemma = found->second;
    if (graph[value].op == Op::SignShift ||
        (heavy && (reach.addends || !isAddend(form.polynomial, lemma))))
      return lemma.value;
    return std::nullopt;
  }
  bool isJoin = role == Role::Wrapped && graph[value].op == Op::Select;
  if (role == Role::Alias || ((role == Role::Exact || isJoin) && heavy))
    return equations.solve(value);
  if (blind.isZero() ||
      !(reach.truncated || (role == Role::Wrapped && blind == times)))
    return std::nullopt;
  times = blind;
  return equations.unwrapped(value);
}

bool Rewriter::rewriteSums(Form &form, Reach reach) {
  // Latest first, so that a coefficient is whole before it is passed on. High
  // halves of products wait until it is known whether the low halves are there.
  std::set<std::pair<bool, Value>> pending;
  auto enqueue = [&](const Polynomial &polynomial) {
    for (const auto &[monomial, factor] : polynomial.terms())
      if (monomial.first && !monomial.second)
        pending.emplace(graph[monomial.first].op != Op::MulHigh,
                        monomial.first);
  };
  enqueue(form.polynomial);
  bool changed = false;
  while (!pending.empty() && --budget > 0) {
    Value value = pending.extract(std::prev(pending.end())).value().second;
    Factor times = form.polynomial.linear(value);
    if (form.modulus && times.highestExponent() >= *form.modulus) {
      Factor rest = times.below(*form.modulus);
      form.polynomial.add({value, 0}, rest - times);
      times = rest;
    }
    if (times.isZero())
      continue;
    // Each further selector would double it.
    if (times.terms().size() > maxFactorTerms) {
      budget = 0;
      break;
    }
    std::optional<Polynomial> replacement = rule(form, value, times, reach);
    if (!replacement)
      continue;
    form.polynomial.add({value, 0}, -times);
    form.polynomial.add(*replacement, times);
    budget -= replacement->size() * times.terms().size();
    enqueue(*replacement);
    changed = true;
  }
  return changed;
}

/// A word of an operand as a sum of the words that it was made from, with the
/// carries of its own chain rewritten. Null if there is no such sum.
const Polynomial *Rewriter::operandRule(Value value) {
  if (auto known = operandRules.find(value); known != operandRules.end())
    return &known->second;
  if (equations.role(value) == Role::Wrapped)
    demand(value);
  Role role = equations.role(value);
  std::optional<Polynomial> sum;
  if (auto lemma = lemmas.find(value);
      lemma != lemmas.end() && lemma->second.unless.isZero())
    sum = lemma->second.value;
  else if (role == Role::Carry)
    sum = carryRule(value);
  else if (role == Role::Alias || role == Role::Exact || role == Role::Masked)
    sum = equations.solve(value);
  if (!sum)
    return nullptr;
  // No word counts as heavy, and all that feed products as operands.
  Form form{*sum, std::nullopt, UINT_MAX};
  rewriteSums(form, {.lightest = INT_MAX});
  if (!isLinear(form.polynomial))
    return nullptr;
  return &(operandRules[value] = std::move(form.polynomial));
}

bool Rewriter::rewriteCutOperands(Form &form) {
  unsigned stage = std::exchange(form.stage, 0);
  bool changed =
      rewriteSums(form, {.lightest = 0, .addends = true, .truncated = true});
  form.stage = stage;
  return changed;
}

bool Rewriter::rewriteOperands(Form &form, bool all) {
  std::set<Value> factors, candidates;
  for (const auto &[monomial, factor] : form.polynomial.terms()) {
    if (monomial.second) {
      for (Variable x : {monomial.first, monomial.second})
        for (const auto &[limb, weight] : blocks.limbsOf(x))
          factors.insert(limb);
    } else if (monomial.first && isOperand(form, monomial.first)) {
      candidates.insert(monomial.first);
    }
  }
  candidates.insert(factors.begin(), factors.end());
  std::set<Value> selectors = form.polynomial.selectors();
  budget -= candidates.size() + form.polynomial.size();

  // The steps that bring in the least come first.
  std::map<Value, const Polynomial *> ranked[3];
  for (Value value : candidates) {
    const Polynomial *sum = operandRule(value);
    if (!sum)
      continue;
    Value whole = graph[value].op == Op::High ? graph[value].a : 0;
    bool merges = all_of(sum->terms(), [&](const auto &term) {
      Value limb = term.first.first;
      return !limb || limb == whole || factors.contains(limb);
    });
    bool masked = any_of(sum->selectors(), [&](Value bit) {
      return graph[bit].op != Op::Input && selectors.contains(bit);
    });
    ranked[merges || isDigit(graph[value]) ? 0 : masked ? 1 : 2][value] = sum;
  }
  auto *chosen = find_if(ranked, [](const auto &r) { return !r.empty(); });
  if (chosen - ranked >= (all ? 3 : 2) || budget <= 0)
    return false;

  Polynomial result =
      blocks.substituteInProducts(form.polynomial, [&](Variable x) {
        Polynomial sum;
        for (const auto &[limb, weight] : blocks.limbsOf(x)) {
          auto step = chosen->find(limb);
          if (step == chosen->end())
            sum.add({limb, 0}, weight);
          else
            sum.add(*step->second, weight);
        }
        return blocks.fold(sum);
      });
  for (const auto &[value, sum] : reverse(*chosen)) {
    Factor times = form.polynomial.linear(value);
    result.add({value, 0}, -times);
    result.add(*sum, times);
  }
  budget -= result.size();
  form.polynomial =
      blocks.regroup(blocks.unfoldLinear(result), /*linearToo=*/false);
  return true;
}

std::optional<Polynomial> Rewriter::flatRule(Value value) const {
  Role role = equations.role(value);
  // Of a pair, the low part is solved for, unless that is a selector.
  if (role == Role::Opaque ||
      (role == Role::Carry && equations.role(value - 1) != Role::Opaque))
    return std::nullopt;
  return equations.solve(value);
}

void Rewriter::flatten(Polynomial &polynomial, int modulus) {
  for (Value above = graph.size(); !polynomial.isZero() && budget > 0;) {
    Value latest = 0;
    for (const auto &[monomial, factor] : polynomial.terms())
      for (Variable x : {monomial.first, monomial.second})
        latest = x < above ? std::max(latest, x) : latest;
    if (!latest)
      return;
    above = latest;
    budget -= polynomial.size() / 8 + 1;
    std::optional<Polynomial> rule = flatRule(latest);
    if (!rule)
      continue;
    Polynomial change;
    for (const auto &[monomial, factor] : polynomial.terms()) {
      auto [x, y] = monomial;
      if ((x != latest && y != latest) || (y && !isLinear(*rule)))
        continue;
      Polynomial other = x == y ? *rule : Polynomial::variable(x ^ y ^ latest);
      change.add(monomial, -factor);
      change.add(y ? *rule * other : *rule, factor);
    }
    budget -= change.size();
    polynomial.add(change);
    polynomial.reduce(modulus);
  }
}
