#include "Polynomial.h"

#include "llvm/ADT/STLExtras.h"

#include <climits>

using namespace karat::proof;
using namespace llvm;

Factor::Factor(const Dyadic &number, const Selectors &selectors) {
  add(selectors, number);
}

void Factor::add(const Selectors &selectors, const Dyadic &number) {
  if (number.isZero())
    return;
  Term *at = partition_point(
      sorted, [&](const Term &term) { return term.first < selectors; });
  if (at == sorted.end() || at->first != selectors)
    at = sorted.insert(at, {selectors, {}});
  at->second += number;
  if (at->second.isZero())
    sorted.erase(at);
}

Dyadic Factor::constant() const {
  return !isZero() && sorted[0].first.empty() ? sorted[0].second : Dyadic();
}

int Factor::highestExponent() const {
  int highest = INT_MIN;
  for (const auto &[selectors, number] : sorted)
    highest = std::max(highest, number.highestExponent());
  return highest;
}

Factor Factor::below(int exponent) const {
  Factor result;
  for (const auto &[selectors, number] : sorted)
    result.add(selectors, number.below(exponent));
  return result;
}

Factor Factor::assuming(Value bit, bool set) const {
  Factor result;
  for (auto [selectors, number] : sorted) {
    if (!set && is_contained(selectors, bit))
      continue;
    erase(selectors, bit);
    result.add(selectors, number);
  }
  return result;
}

Factor &Factor::operator+=(const Factor &other) {
  for (const auto &[selectors, number] : other.sorted)
    add(selectors, number);
  return *this;
}

Factor Factor::operator*(const Factor &other) const {
  Factor result;
  for (const Term &x : sorted) {
    for (const Term &y : other.sorted) {
      Selectors both;
      std::ranges::set_union(x.first, y.first, std::back_inserter(both));
      result.add(both, x.second * y.second);
    }
  }
  return result;
}

Polynomial Polynomial::variable(Variable x) {
  Polynomial result;
  result.add({x, 0}, Factor::one());
  return result;
}

Factor Polynomial::linear(Variable x) const {
  auto term = sorted.find({x, 0});
  return term == sorted.end() ? Factor() : term->second;
}

std::set<Value> Polynomial::selectors() const {
  std::set<Value> all;
  for (const auto &[monomial, factor] : sorted)
    for (const Factor::Term &term : factor.terms())
      all.insert(term.first.begin(), term.first.end());
  return all;
}

void Polynomial::add(Monomial monomial, const Factor &factor) {
  if (factor.isZero())
    return;
  if (monomial.first < monomial.second)
    std::swap(monomial.first, monomial.second);
  auto term = sorted.try_emplace(monomial).first;
  term->second += factor;
  if (term->second.isZero())
    sorted.erase(term);
}

void Polynomial::add(const Polynomial &other, const Factor &times) {
  for (const auto &[monomial, factor] : other.sorted)
    add(monomial, factor * times);
}

void Polynomial::reduce(int exponent) {
  for (auto term = sorted.begin(); term != sorted.end();) {
    if (term->second.highestExponent() >= exponent)
      term->second = term->second.below(exponent);
    term = term->second.isZero() ? sorted.erase(term) : std::next(term);
  }
}

Polynomial Polynomial::assuming(Value bit, bool set) const {
  Polynomial result;
  for (const auto &[monomial, factor] : sorted)
    result.add(monomial, factor.assuming(bit, set));
  return result;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result;
  for (const auto &[x, left] : sorted) {
    for (const auto &[y, right] : other.sorted) {
      if (x.second || y.second)
        report_fatal_error("the prover multiplied a product");
      result.add({x.first, y.first}, left * right);
    }
  }
  return result;
}

bool Polynomial::operator<(const Polynomial &other) const {
  return std::lexicographical_compare(sorted.begin(), sorted.end(),
                                      other.sorted.begin(), other.sorted.end());
}
