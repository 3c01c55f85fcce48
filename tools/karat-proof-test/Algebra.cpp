// Random polynomials and carry chains, evaluated with plain integers.

#include "Checks.h"

#include "Algebra/Extremes.h"
#include "karat/Support/Random.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

static Dyadic fromInteger(int64_t value) {
  return value < 0 ? -Dyadic::of(-value) : Dyadic::of(value);
}

static bool dyadicsMatchIntegers(Random &random) {
  auto pick = [&] { return int64_t(random.next()) >> random.between(34, 63); };
  int64_t x = pick(), y = pick();
  int shift = random.below(32);
  Dyadic p = fromInteger(x), q = fromInteger(y);
  uint64_t word = random.next() | -uint64_t(random.oneIn(2)) << 60;
  return p + q == fromInteger(x + y) && p - q == fromInteger(x - y) &&
         p * q == fromInteger(x * y) && (p < q) == (x < y) &&
         p.shifted(-shift).floor() == fromInteger(x >> shift) &&
         p.shifted(-shift).ceil() == fromInteger(-(-x >> shift)) &&
         (x - int64_t(p.below(shift).toWord())) % (int64_t(1) << shift) == 0 &&
         Dyadic::of(word).toWord() == word;
}

static Sample edgeSample(const Graph &graph, unsigned inputs, Random &random) {
  Sample sample;
  for (Value value = 1; value <= inputs; ++value) {
    uint64_t choices[] = {0, ~uint64_t(0), ~uint64_t(0), random.next()};
    sample.inputs.push_back(choices[random.below(4)] & graph[value].ones);
  }
  return sample;
}

static Dyadic evaluate(const Polynomial &polynomial, const Blocks &blocks,
                       ArrayRef<uint64_t> values) {
  auto valueOf = [&](Variable x) {
    Dyadic sum = Dyadic::of(!x);
    for (const auto &[limb, weight] : blocks.limbsOf(x))
      sum += weight * Dyadic::of(values[limb]);
    return sum;
  };
  Dyadic total;
  for (const auto &[monomial, factor] : polynomial.terms())
    for (const auto &[selectors, coefficient] : factor.terms())
      if (all_of(selectors, [&](Value bit) { return values[bit]; }))
        total +=
            coefficient * valueOf(monomial.first) * valueOf(monomial.second);
  return total;
}

static bool regroupingAndExtremesHold(Random &random) {
  constexpr unsigned bits = 2, words = 6;
  Graph graph(8);
  for (unsigned i = 0; i < bits + words; ++i)
    graph.input(i, i < bits ? 1 : random.between(2, 8));
  Blocks blocks(graph);
  auto factor = [&] {
    Factor scale = Dyadic::power(random.between(-8, 8), random.oneIn(2));
    return random.oneIn(3) ? scale * Factor::selector(random.between(1, bits))
                           : scale;
  };
  auto number = [&] {
    Polynomial sum = random.oneIn(4) ? factor() : Factor();
    for (int i = random.below(words), e = random.between(i, words); i < e; ++i)
      sum.add({1 + bits + i, 0}, Dyadic::power(8 * i));
    return random.oneIn(2) ? blocks.fold(sum) : sum;
  };
  Polynomial polynomial;
  for (int i = random.between(1, 4); i--;) {
    Polynomial left = number();
    Polynomial term = random.oneIn(3) ? left : left * number();
    polynomial.add(blocks.unfoldLinear(term), factor());
  }
  Interval range = extremes(polynomial, blocks, Ranges(graph));
  for (int i = 0; i < 30; ++i) {
    std::vector<uint64_t> values;
    graph.evaluateAll(edgeSample(graph, bits + words, random), values);
    Dyadic value = evaluate(polynomial, blocks, values);
    if (value < range.least || value > range.most ||
        value != evaluate(blocks.regroup(polynomial, i % 2), blocks, values))
      return false;
  }
  return true;
}

static bool rangesHold(Random &random) {
  constexpr unsigned inputs = 4;
  Graph graph(8);
  SmallVector<std::vector<Value>> numbers;
  for (unsigned i = 0; i < inputs; ++i)
    numbers.push_back({graph.input(i, random.between(5, 8))});
  for (int i = 0; i < 4; ++i) {
    Value x = random.between(1, inputs);
    auto [low, high] = graph.multiply(x, random.between(1, inputs));
    numbers.push_back({low, high});
  }
  auto pick = [&] {
    ArrayRef<Value> whole = numbers[random.below(numbers.size())];
    std::vector<Value> limbs(random.below(2));
    append_range(limbs, whole.drop_front(random.below(whole.size())));
    limbs.resize(8);
    return limbs;
  };
  for (int i = 0; i < 12; ++i) {
    std::vector<Value> x = pick(), y = pick(), sum;
    Value carry = 0;
    for (int j = 0, length = random.between(1, 4); j < length; ++j) {
      Parts parts = graph.add(x[j], y[j], carry);
      sum.push_back(parts.low);
      carry = parts.high;
    }
    if (random.oneIn(2))
      sum.push_back(carry);
    numbers.push_back(sum);
  }
  Ranges ranges(graph);
  for (Value value = 1; value < graph.size(); ++value)
    ranges.visit(value);
  for (int i = 0; i < 100; ++i) {
    std::vector<uint64_t> values;
    graph.evaluateAll(edgeSample(graph, inputs, random), values);
    for (Value value = 0; value < graph.size(); ++value)
      if (values[value] > ranges.most(value))
        return false;
  }
  return true;
}

int karat::proof::checkAlgebra(uint64_t seed, unsigned count) {
  Random random(seed);
  for (auto [name, holds] : {std::pair("dyadics", &dyadicsMatchIntegers),
                             std::pair("blocks", &regroupingAndExtremesHold),
                             std::pair("ranges", &rangesHold)}) {
    for (unsigned i = 0; i < count; ++i) {
      if (!holds(random)) {
        errs() << name << ": case " << i << " fails\n";
        return 1;
      }
    }
    outs() << name << ": " << count << " cases hold\n";
  }
  return 0;
}
