// A polynomial that is linear in a variable has its extremes at the two ends of
// that variable's range. Variables that several terms share are tried at both.

#include "Extremes.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace karat::proof;
using namespace llvm;

/// How many variables of one connected set of terms are tried at both ends.
constexpr int maxSplits = 6;
constexpr size_t maxTermsToSplit = 100;

static Interval operator*(const Interval &x, const Interval &y) {
  Dyadic corners[] = {x.least * y.least, x.least * y.most, x.most * y.least,
                      x.most * y.most};
  auto [least, most] = std::ranges::minmax(corners);
  return {least, most};
}

static void operator+=(Interval &x, const Interval &y) {
  x.least += y.least;
  x.most += y.most;
}

namespace {
/// Sorted products of selectors and variables alike, with their coefficients.
using Terms = std::map<SmallVector<Variable, 4>, Dyadic>;

struct Bounder {
  const Blocks &blocks;
  const Ranges &ranges;
  std::map<Variable, Interval> known;

  const Interval &rangeOf(Variable x) {
    auto [entry, added] = known.try_emplace(x);
    if (added)
      for (const auto &[limb, weight] : blocks.limbsOf(x))
        (weight.isNegative() ? entry->second.least : entry->second.most) +=
            weight * Dyadic::of(ranges.most(limb));
    return entry->second;
  }

  Interval termByTerm(const Terms &terms) {
    Interval total;
    for (const auto &[product, coefficient] : terms) {
      Interval term{coefficient, coefficient};
      for (size_t i = 0; i < product.size(); ++i) {
        Interval range = rangeOf(product[i]);
        if (i + 1 < product.size() && product[i + 1] == product[i]) {
          range = {{}, (range * range).most};
          ++i;
        }
        term = term * range;
      }
      total += term;
    }
    return total;
  }

  /// The variable in most terms, if that is several and it is never squared.
  static Variable mostShared(const Terms &terms) {
    std::map<Variable, int> counts;
    for (const auto &[product, coefficient] : terms)
      for (Variable x : product)
        counts[x] += count(product, x) == 1 ? 1 : -int(terms.size());
    auto best = std::ranges::max_element(
        counts, {}, [](const auto &entry) { return entry.second; });
    return best != counts.end() && best->second > 1 ? best->first : 0;
  }

  Interval connected(const Terms &terms, int splits) {
    Variable x =
        splits && terms.size() <= maxTermsToSplit ? mostShared(terms) : 0;
    if (!x)
      return termByTerm(terms);
    auto at = [&](const Dyadic &end) {
      Terms fixed;
      for (const auto &[product, coefficient] : terms) {
        SmallVector<Variable, 4> rest = product;
        erase(rest, x);
        fixed[rest] += rest == product ? coefficient : coefficient * end;
      }
      std::erase_if(fixed, [](const auto &t) { return t.second.isZero(); });
      return bound(fixed, splits - 1);
    };
    Interval low = at(rangeOf(x).least), high = at(rangeOf(x).most);
    return {std::min(low.least, high.least), std::max(low.most, high.most)};
  }

  Interval bound(const Terms &terms, int splits) {
    EquivalenceClasses<Variable> linked;
    for (const auto &[product, coefficient] : terms)
      for (Variable x : product)
        linked.unionSets(product[0], x);
    std::map<Variable, Terms> sets;
    for (const auto &term : terms)
      sets[term.first.empty() ? 0 : linked.getLeaderValue(term.first[0])]
          .insert(term);
    Interval total;
    for (const auto &[leader, set] : sets)
      total += connected(set, splits);
    return total;
  }
};
} // namespace

Interval karat::proof::extremes(const Polynomial &polynomial, Blocks &blocks,
                                const Ranges &ranges) {
  Polynomial grouped = blocks.regroup(polynomial, /*linearToo=*/true);
  Terms terms;
  for (const auto &[monomial, factor] : grouped.terms()) {
    for (const auto &[selectors, coefficient] : factor.terms()) {
      SmallVector<Variable, 4> product(selectors.begin(), selectors.end());
      product.append({monomial.first, monomial.second});
      erase(product, 0);
      sort(product);
      terms[product] += coefficient;
    }
  }
  return Bounder{blocks, ranges, {}}.bound(terms, maxSplits);
}
