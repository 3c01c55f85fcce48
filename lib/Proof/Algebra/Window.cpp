#include "Window.h"

using namespace karat::proof;
using namespace llvm;

constexpr size_t maxCaseSelectors = 2;

WindowProof::WindowProof(Window window, const Polynomial &first)
    : window(std::move(window)) {
  std::set<Value> all = first.selectors();
  if (all.size() <= maxCaseSelectors)
    selectors.assign(all.begin(), all.end());
  cases.resize(1 << selectors.size());
  for (auto [number, entry] : enumerate(cases)) {
    entry.indicator = Factor::one();
    for (auto [i, bit] : enumerate(selectors)) {
      Factor set = Factor::selector(bit);
      entry.indicator =
          entry.indicator * (number >> i & 1 ? set : Factor::one() - set);
    }
  }
}

void WindowProof::bound(const Polynomial &polynomial, Blocks &blocks,
                        const Ranges &ranges) {
  for (auto [number, entry] : enumerate(cases)) {
    if (entry.slide)
      continue;
    Polynomial fixed = polynomial;
    for (auto [i, bit] : enumerate(selectors))
      fixed = fixed.assuming(bit, number >> i & 1);
    // Its coefficients are fractions, but its value is an integer.
    Interval found = extremes(fixed, blocks, ranges);
    found = {found.least.ceil(), found.most.floor()};
    if (entry.values)
      found.intersect(*entry.values);
    entry.values = found;

    Dyadic slide;
    if (window.slides)
      slide = -(found.least - window.first).floor(window.bits);
    if (found.least + slide >= window.first &&
        found.most + slide < window.first + Dyadic::power(window.bits))
      entry.slide = slide;
  }
}

Factor WindowProof::open() const {
  Factor sum;
  for (const Case &entry : cases)
    if (!entry.slide)
      sum += entry.indicator;
  return sum;
}

bool WindowProof::isComplete() const {
  return all_of(cases, [](const Case &c) { return c.slide.has_value(); });
}

bool WindowProof::hasProgress() const {
  return any_of(cases, [](const Case &c) { return c.slide.has_value(); });
}

Factor WindowProof::slide() const {
  Factor sum;
  for (const Case &entry : cases)
    if (entry.slide)
      sum += entry.indicator * *entry.slide;
  return sum;
}

Dyadic WindowProof::most() const {
  Dyadic most = window.first;
  for (const Case &entry : cases)
    most = std::max(most, entry.values->most + *entry.slide);
  return most;
}
