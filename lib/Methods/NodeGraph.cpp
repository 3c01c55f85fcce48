// With x = W^half, L = Al Bl and H = Ah Bh, the subtractive variants compute
//
//   A B = (1 + x)(L + x H) + x M,   M = (Al - Ah)(Bh - Bl).
//
// L's high half enters H as an addend, so that L + x H has three blocks. With
// da and db the differences mod x, and sa and sb their borrows:
//
//   absolute  M = (-1)^s |da| |db|, s = sa xor sb, and -P = ~P + 1 - x^2
//   signed    M = da db - x (sb da + sa db) + x^2 sa sb
//   mixed     M = |da| db - x sb |da|, where db has taken da's sign
//   additive  A B = L + x (M' - L - H) + x^2 H, M' = (Al + Ah)(Bl + Bh),
//             with the sums' carries treated like the signed borrows
//
// The result is summed in four blocks, mod W^result, which it is known to fit.

#include "karat/Methods/Node.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

namespace {
using Terms = SmallVector<Term, 8>;
using Carries = SmallVector<Carry, 6>;

class GraphBuilder {
public:
  GraphBuilder(Shape given, const NodeChoices &choices, NodeGraph &graph)
      : choices(choices), graph(graph), shape(given), variant(choices.variant) {
    if (choices.swapOperands && !shape.isSquare())
      std::swap(shape.a, shape.b);
    if (shape.isSquare() &&
        (variant == Variant::Mixed || variant == Variant::Branched))
      variant = Variant::Absolute;
    half = graph.half = (shape.longer() + 1) / 2;
    graph.shape = shape;
    graph.variant = variant;
    graph.limbs.assign(word::FirstSum, 0);
    graph.producer.assign(word::FirstSum, none);
  }

  void build() {
    sizeWords();
    listTerms();
    absorbAddends();
    addProducts();
    for (int block = 0; block < 3; ++block)
      sumBlock(block);
    sumTopBlock();
  }

private:
  bool isAdditive() const { return variant == Variant::Additive; }

  /// Whether the middle product is added or subtracted.
  int middleSign() const {
    bool opposed = !shape.isSquare() && choices.reverseA != choices.reverseB;
    return isAdditive() || opposed ? 1 : -1;
  }

  void sizeWords() {
    auto &limbs = graph.limbs;
    int lowB = shape.isSquare() ? 0 : half;
    int highB = shape.isSquare() ? 0 : shape.b - half;
    graph.children = {
        Shape{half, lowB},
        Shape{shape.a - half, highB, {isAdditive() ? 0 : half, 0}},
        Shape{half, lowB}};
    for (int id : {word::LowA, word::DifferenceA, word::LowLow, word::LowHigh,
                   word::HighLow, word::MiddleLow, word::MiddleHigh})
      limbs[id] = half;
    limbs[word::HighA] = shape.a - half;
    limbs[word::LowB] = limbs[word::DifferenceB] = lowB;
    limbs[word::HighB] = highB;
    limbs[word::HighHigh] = graph.children[1].result() - half;
    for (int i = 0; i < 6; ++i)
      limbs[word::FirstAddend + i] =
          std::clamp(shape.addends[i / 3] - i % 3 * half, 0, half);
  }

  void listTerms() {
    int sign = middleSign(), outer = isAdditive() ? -1 : 1;
    terms[0] = {{'l', word::LowLow}};
    terms[1] = {{'m', word::MiddleLow, sign},
                {'l', word::LowLow, outer},
                {'t', word::HighLow, outer}};
    terms[2] = {{'m', word::MiddleHigh, sign},
                {'h', word::HighHigh, outer},
                {'t', word::HighLow}};
    if (isAdditive()) {
      terms[1].push_back({'u', word::LowHigh});
      terms[2].push_back({'u', word::LowHigh, -1});
    }
    listSignTerms(sign);
    for (int i = 0; i < 6; ++i)
      terms[i % 3].push_back({"cd"[i / 3], word::FirstAddend + i});

    for (auto [block, ranking] : zip_equal(terms, choices.terms)) {
      erase_if(block, [&](Term &term) { return !graph.limbs[term.word]; });
      auto *next = block.begin();
      for (char letter : ranking)
        if (auto *term = std::find_if(
                next, block.end(), [&](Term &t) { return t.letter == letter; });
            term != block.end())
          std::rotate(next++, term, term + 1);
    }
  }

  void listSignTerms(int sign) {
    bool square = shape.isSquare();
    if (variant == Variant::Absolute || variant == Variant::Branched) {
      if (square)
        return;
      bool branched = variant == Variant::Branched;
      for (int block : {1, 2}) {
        terms[block][0].masking = branched ? WideKind::Either : WideKind::Xor;
        terms[block][0].bit = word::SignsDiffer;
        // The arms absorb the direction, so the term itself is added.
        if (branched)
          terms[block][0].sign = 1;
      }
      if (!branched) {
        carries[1].push_back({word::SignsDiffer, sign});
        graph.counter.mask = {word::SignsDiffer, -sign};
      }
      return;
    }
    int correction = isAdditive() ? 1 : -sign;
    terms[2].insert(terms[2].begin() + 1,
                    {'p', word::DifferenceA, correction, WideKind::And,
                     square ? word::SignA : word::SignB});
    if (variant == Variant::Mixed)
      return;
    terms[2].insert(terms[2].begin() + 2,
                    {'q', square ? word::DifferenceA : word::DifferenceB,
                     correction, WideKind::And, word::SignA});
    graph.counter.mask = {square ? word::SignA : word::BothSigns, sign};
  }

  /// A middle product that is always added has room for two addends.
  void absorbAddends() {
    if (middleSign() < 0 || variant == Variant::Absolute ||
        variant == Variant::Branched)
      return;
    auto &absorbed = graph.middleAddends;
    erase_if(terms[1], [&](const Term &term) {
      if (term.letter == 'm' || term.sign < 0 ||
          int(absorbed.size()) >= std::min(choices.absorbed, 2))
        return false;
      graph.children[2].addends[absorbed.size()] = graph.limbs[term.word];
      absorbed.push_back(term.word);
      return true;
    });
  }

  void addStep(Step step) {
    auto absent = [&](int id) {
      return id == none || (id <= word::Zero && !graph.limbs[id]);
    };
    // The signs' combinations are made as soon as they are needed.
    for (int combined : {word::SignsDiffer, word::BothSigns})
      if (is_contained(step.uses, combined)) {
        erase(step.uses, combined);
        step.uses.append({word::SignA, word::SignB});
      }
    erase_if(step.uses, absent);
    erase_if(step.defs, absent);
    for (int id : step.defs)
      graph.producer[id] = int(graph.steps.size());
    graph.steps.push_back(std::move(step));
  }

  void addProducts() {
    using namespace word;
    auto add = [&](uint8_t id, ArrayRef<int> uses, ArrayRef<int> defs) {
      Step step;
      step.id = id;
      step.uses.assign(uses);
      step.defs.assign(defs);
      addStep(std::move(step));
    };
    add(step::Low, {LowA, LowB}, {LowLow, LowHigh});
    add(step::High, {HighA, HighB, isAdditive() ? none : LowHigh},
        {HighLow, HighHigh});
    add(step::DifferenceA, {LowA, HighA}, {DifferenceA, SignA});
    if (!shape.isSquare())
      add(step::DifferenceB,
          {LowB, HighB, variant == Variant::Mixed ? SignA : none},
          {DifferenceB, SignB});
    SmallVector<int, 4> middle = {DifferenceA, DifferenceB};
    append_range(middle, graph.middleAddends);
    add(step::Middle, middle, {MiddleLow, MiddleHigh});
  }

  int newValue(int limbs) {
    graph.limbs.push_back(limbs);
    graph.producer.push_back(none);
    return int(graph.limbs.size()) - 1;
  }

  /// Appends x + y to `sums`, and returns the term that stands for it.
  Term combine(Term x, Term y, SmallVectorImpl<Step> &sums) {
    if (x.sign < y.sign || x.masking == WideKind::Either)
      std::swap(x, y);
    Step &step = sums.emplace_back();
    step.x = x;
    step.y = y;
    step.kind = y.masking == WideKind::Either ? WideKind::Either
                : x.sign == y.sign            ? WideKind::Add
                                              : WideKind::Sub;
    step.carryOut = {newValue(0), step.kind == WideKind::Either ? 0 : y.sign};
    step.defs = {newValue(half), step.carryOut.bit};
    return {0, step.defs[0], x.sign};
  }

  void sumBlock(int block) {
    SmallVector<Step, 8> sums;
    Terms &list = terms[block];
    auto isCorrection = [](Term &t) { return t.masking == WideKind::And; };
    if (choices.pairCorrections && count_if(list, isCorrection) == 2) {
      auto *first = find_if(list, isCorrection);
      auto *second = std::find_if(first + 1, list.end(), isCorrection);
      *first = combine(*first, *second, sums);
      list.erase(second);
    }
    Term total = list[0];
    for (const Term &term : drop_begin(list))
      total = combine(total, term, sums);

    // Each carry from below enters a sum of its own sign. One that finds none
    // is rippled through the block.
    int choice = choices.carries[block];
    for (Carry carry : carries[block]) {
      SmallVector<int, 8> open;
      for (auto [index, sum] : enumerate(sums))
        if (sum.carryOut.sign == carry.sign && sum.carryIn == none)
          open.push_back(int(index));
      if (open.empty()) {
        open.push_back(int(sums.size()));
        total = combine(total, {0, word::Zero, carry.sign}, sums);
      }
      sums[open[choice % open.size()]].carryIn = carry.bit;
      choice /= int(open.size());
    }
    graph.result[block] = total.word;
    for (auto [index, sum] : enumerate(sums)) {
      sum.id = step::sum(block, int(index));
      sum.block = block;
      sum.uses = {sum.x.word, sum.x.bit, sum.y.word, sum.y.bit, sum.carryIn};
      carries[block + 1].push_back(sum.carryOut);
      addStep(sum);
    }
  }

  /// Counts each carry at its worst, with one exception. The signed middle
  /// product and its addends stay below x^2, so where it is all in the counter,
  /// sa sb never makes the counter positive.
  bool counterIsBounded(const Step &last) const {
    const TopCounter &counter = graph.counter;
    int up = 0, down = 0;
    for (Carry carry : counter.carries) {
      up += carry.sign * counter.sign >= 0;
      down += carry.sign * counter.sign <= 0;
    }
    auto isPlain = [](const Term &t) {
      return t.letter == 't' || t.letter == 'h';
    };
    bool cancels = variant == Variant::Signed && middleSign() > 0 &&
                   last.kind == WideKind::Add && isPlain(last.y);
    if (counter.mask && !cancels)
      ++(counter.mask->sign == counter.sign ? up : down);
    return up <= 1 && down <= 2;
  }

  void sumTopBlock() {
    int limbs = shape.result() - 3 * half;
    TopCounter &counter = graph.counter;
    if (limbs <= 0) {
      counter.mask.reset();
      return;
    }
    Step top;
    counter.carries = carries[3];
    if (Carry last = counter.carries.back(); last.sign) {
      counter.carries.pop_back();
      counter.sign = last.sign;
      top.carryIn = last.bit;
    }
    counter.bounded = counterIsBounded(graph.steps.back());
    top.id = step::sum(3, 0);
    top.block = 3;
    top.kind = counter.sign > 0 ? WideKind::Add : WideKind::Sub;
    top.x = {'h', word::HighHigh};
    top.uses = {word::HighHigh, counter.mask ? counter.mask->bit : none};
    for (Carry carry : carries[3])
      top.uses.push_back(carry.bit);
    top.defs = {graph.result[3] = newValue(limbs)};
    addStep(top);
  }

  const NodeChoices &choices;
  NodeGraph &graph;
  Shape shape;
  Variant variant;
  int half = 0;
  std::array<Terms, 3> terms;
  /// Into each block.
  std::array<Carries, step::blocks> carries;
};
} // namespace

NodeGraph karat::buildNodeGraph(Shape shape, const NodeChoices &choices) {
  NodeGraph graph;
  GraphBuilder(shape, choices, graph).build();
  return graph;
}

StepOrder karat::orderSteps(const NodeGraph &graph, const StepOrder &wanted) {
  StepOrder order;
  SmallVector<bool, 32> placed(graph.steps.size());
  auto isReady = [&](int id) {
    return graph.producer[id] == none || placed[graph.producer[id]];
  };
  auto place = [&](auto &self, int index) -> void {
    if (std::exchange(placed[index], true))
      return;
    for (int id : graph.steps[index].uses)
      if (!isReady(id))
        self(self, graph.producer[id]);
    order.push_back(index);
  };
  for (uint8_t id : wanted)
    for (auto [index, step] : enumerate(graph.steps))
      if (step.id == id)
        place(place, int(index));

  // The rest follow their carries, which then stay in the flag.
  for (size_t first = 0; first < graph.steps.size(); ++first) {
    int carry = none;
    for (size_t index = first; index < graph.steps.size(); ++index) {
      const Step &step = graph.steps[index];
      bool follows =
          carry != none && step.carryIn == carry && all_of(step.uses, isReady);
      if (!placed[index] && (index == first || follows)) {
        place(place, int(index));
        carry = step.carryOut.bit;
      }
    }
  }
  return order;
}
