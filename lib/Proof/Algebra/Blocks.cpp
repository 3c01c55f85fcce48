#include "Blocks.h"

#include <climits>

using namespace karat::proof;
using namespace llvm;

Blocks::Limbs Blocks::limbsOf(Variable x) const {
  return isBlock(x) ? *blocks[x - first] : Limbs{{x, Dyadic::power(0)}};
}

Polynomial Blocks::unfold(Variable x) const {
  Polynomial sum;
  for (const auto &[limb, weight] : limbsOf(x))
    sum.add({limb, 0}, weight);
  return sum;
}

Polynomial Blocks::unfoldLinear(const Polynomial &polynomial) const {
  Polynomial result;
  for (const auto &[monomial, factor] : polynomial.terms()) {
    if (isBlock(monomial.first) && !monomial.second)
      result.add(unfold(monomial.first), factor);
    else
      result.add(monomial, factor);
  }
  return result;
}

Variable Blocks::intern(const Limbs &limbs) {
  if (limbs.size() == 1 && limbs[0].second == Dyadic::power(0))
    return limbs[0].first;
  auto [entry, added] = index.try_emplace(limbs, first + blocks.size());
  if (added)
    blocks.push_back(&entry->first);
  return entry->second;
}

Polynomial Blocks::fold(const Polynomial &linear) {
  Polynomial result(linear.linear(0));
  std::map<Selectors, Limbs> groups;
  for (const auto &[monomial, factor] : linear.terms())
    if (monomial.first)
      for (const auto &[selectors, weight] : factor.terms())
        groups[selectors].emplace_back(monomial.first, weight);
  for (auto &[selectors, limbs] : groups) {
    int unit = INT_MAX;
    for (const auto &[limb, weight] : limbs)
      unit = std::min(unit, weight.lowestExponent());
    bool negative = limbs[0].second.isNegative();
    for (auto &[limb, weight] : limbs)
      weight = weight * Dyadic::power(-unit, negative);
    result.add({intern(limbs), 0}, {Dyadic::power(unit, negative), selectors});
  }
  return result;
}

Polynomial
Blocks::substituteInProducts(const Polynomial &polynomial,
                             function_ref<Polynomial(Variable)> image) const {
  std::map<Variable, Polynomial> images;
  auto imageOf = [&](Variable x) -> const Polynomial & {
    auto [entry, added] = images.try_emplace(x);
    if (added)
      entry->second = image(x);
    return entry->second;
  };
  Polynomial result;
  for (const auto &[monomial, factor] : polynomial.terms()) {
    if (monomial.second)
      result.add(imageOf(monomial.first) * imageOf(monomial.second), factor);
    else
      result.add(monomial, factor);
  }
  return result;
}

// If the derivatives by some limbs are multiples of one another, then the
// polynomial depends only on their weighted sum. So that sum may stand in for
// the lightest of them, and zero for the others.
Polynomial Blocks::regroupOnce(const Polynomial &polynomial, bool linearToo) {
  std::map<Variable, Polynomial> byVariable;
  for (const auto &[monomial, factor] : polynomial.terms()) {
    auto [x, y] = monomial;
    if (y || (x && linearToo))
      byVariable[x].add({y, 0}, factor);
    if (y)
      byVariable[y].add({x, 0}, factor);
  }
  std::map<Value, Polynomial> byLimb;
  for (const auto &[x, derivative] : byVariable)
    for (const auto &[limb, weight] : limbsOf(x))
      byLimb[limb].add(derivative, weight);

  std::map<Polynomial, Limbs> groups;
  for (const auto &[limb, derivative] : byLimb) {
    if (derivative.isZero())
      continue;
    const Dyadic &lead = derivative.terms().begin()->second.terms()[0].second;
    Polynomial shape;
    shape.add(derivative,
              Dyadic::power(-lead.highestExponent(), lead.isNegative()));
    groups[std::move(shape)].emplace_back(
        limb, Dyadic::power(lead.highestExponent(), lead.isNegative()));
  }
  DenseMap<Value, Variable> standIns;
  for (auto &[shape, limbs] : groups) {
    auto [lightest, unit] = *std::ranges::min_element(
        limbs, {}, [](const auto &l) { return l.second.highestExponent(); });
    for (auto &[limb, weight] : limbs)
      weight =
          weight * Dyadic::power(-unit.highestExponent(), unit.isNegative());
    standIns[lightest] = intern(limbs);
  }

  auto image = [&](Variable x) {
    Polynomial sum;
    for (const auto &[limb, weight] : limbsOf(x))
      if (Variable block = standIns.lookup(limb))
        sum.add({block, 0}, weight);
    return sum;
  };
  Polynomial products = substituteInProducts(polynomial, image);
  if (!linearToo)
    return products;
  Polynomial result;
  for (const auto &[monomial, factor] : products.terms())
    if (monomial.second || !monomial.first)
      result.add(monomial, factor);
  for (const auto &[monomial, factor] : polynomial.terms())
    if (monomial.first && !monomial.second)
      result.add(image(monomial.first), factor);
  return result;
}

Polynomial Blocks::regroup(Polynomial polynomial, bool linearToo) {
  // One pass splits blocks that overlap. Only then do terms cancel, so that the
  // next can join the pieces.
  for (int pass = 0; pass < 3; ++pass) {
    Polynomial next = regroupOnce(polynomial, linearToo);
    if (next == polynomial)
      break;
    polynomial = std::move(next);
  }
  return polynomial;
}
