// Writes the steps of a Karatsuba node (Node.h) in the order that it asks for.

#include "Methods/Expander.h"
#include "karat/Methods/Node.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::expansion;
using namespace llvm;

namespace {
class NodeWriter {
public:
  NodeWriter(Expander &expander, const MethodTree &tree, Operands operands,
             LoadNotice notice)
      : expander(expander), out(expander.out), tree(tree), notice(notice),
        choices(tree.choices), graph(buildNodeGraph(tree.shape, choices)),
        half(graph.half), values(graph.limbs.size(), none) {
    if (choices.swapOperands && !tree.shape.isSquare())
      std::swap(operands[0], operands[1]);
    setHalves(word::LowA, operands[0]);
    setHalves(word::LowB, operands[1]);
    for (int i = 0; i < 6; ++i)
      values[word::FirstAddend + i] =
          expander.part(operands[2 + i / 3], i % 3 * half,
                        graph.limbs[word::FirstAddend + i]);
    uncounted = int(graph.counter.carries.size());
    maskPending = graph.counter.mask.has_value();
  }

  int write() {
    StepOrder order = orderSteps(graph, choices.order);
    for (ArrayRef<uint8_t> rest = order; !rest.empty();) {
      const Step &first = graph.steps[rest[0]];
      size_t count = 1;
      expander.enter({&tree, first.id});
      if (first.block == none) {
        writeMainStep(first.id, rest.drop_front());
      } else if (first.block == 3) {
        writeTopSum(first);
      } else {
        while (count < rest.size() &&
               graph.steps[rest[count]].block == first.block)
          ++count;
        writeSums(rest.take_front(count));
      }
      rest = rest.drop_front(count);
    }
    int result = none;
    for (int id : graph.result)
      if (id != none)
        result = out.join(result, values[id]);
    return result;
  }

private:
  void setHalves(int low, int whole) {
    values[low] = expander.part(whole, 0, graph.limbs[low]);
    values[low + 1] = expander.part(whole, half, graph.limbs[low + 1]);
  }

  int bit(int id) {
    if (id == none)
      return none;
    if (values[id] == none)
      values[id] =
          out.mask(id == word::BothSigns ? WideKind::And : WideKind::Xor,
                   values[word::SignA], values[word::SignB]);
    return values[id];
  }

  /// Whether this difference comes before any further outer product, and is to
  /// be taken within the one that is now written.
  bool isResident(bool ofB, ArrayRef<uint8_t> later) const {
    if (!(ofB ? choices.residentB : choices.residentA) ||
        (ofB && graph.variant == Variant::Mixed))
      return false;
    const uint8_t own = step::DifferenceA + ofB;
    const auto *next = find_if(later, [&](uint8_t index) {
      return is_contained<uint8_t>({step::Low, step::High, own},
                                   graph.steps[index].id);
    });
    return next != later.end() && graph.steps[*next].id == own;
  }

  void writeMainStep(uint8_t id, ArrayRef<uint8_t> later) {
    using namespace word;
    if (id == step::DifferenceA || id == step::DifferenceB)
      return writeDifference(id == step::DifferenceB);
    Operands operands = {values[LowA], values[LowB], none, none};
    if (id == step::High)
      operands = {values[HighA], values[HighB],
                  graph.children[id].addends[0] ? values[LowHigh] : none, none};
    if (id == step::Middle) {
      operands = {values[DifferenceA], values[DifferenceB], none, none};
      for (auto [index, addend] : enumerate(graph.middleAddends))
        operands[2 + index] = values[addend];
    }
    if (notice && id != step::Middle)
      notice(id == step::Low ? half : tree.shape.longer());
    auto takeDifferences = [&](int end) {
      for (bool ofB : {false, true})
        if (id != step::Middle && isResident(ofB, later))
          extendDifference(ofB, end);
    };
    setHalves(LowLow + 2 * id,
              expander.expand(tree.children[id], operands, takeDifferences));
  }

  std::pair<int, int> halvesToSubtract(bool ofB) {
    int low = ofB ? word::LowB : word::LowA;
    int x = values[low], y = expander.part(values[low + 1], 0, half);
    return (ofB ? choices.reverseB : choices.reverseA) ? std::pair(y, x)
                                                       : std::pair(x, y);
  }

  /// Takes the plain difference, or the sum, of the halves up to the limb
  /// `end`.
  void extendDifference(bool ofB, int end) {
    auto &[made, carry] = partial[ofB];
    const int first = made == none ? 0 : out.bits[made] / expander.limbBits;
    if (end <= first)
      return;
    const OpOrigin outer = expander.enter({&tree, step::DifferenceA + ofB});
    const auto [x, y] = halvesToSubtract(ofB);
    const int left = expander.part(x, first, end - first);
    const auto [piece, next] = out.accumulate(
        graph.variant == Variant::Additive ? WideKind::Add : WideKind::Sub,
        left, expander.part(y, first, end - first), carry);
    partial[ofB] = {out.join(made, piece), next};
    expander.enter(outer);
  }

  void writeDifference(bool ofB) {
    const bool keepsSign =
        graph.variant == Variant::Additive || graph.variant == Variant::Signed;
    std::pair<int, int> result;
    if (keepsSign || partial[ofB].first != none) {
      extendDifference(ofB, half);
      result = partial[ofB];
      if (const auto [raw, sign] = result; !keepsSign) {
        const int flipped = out.mask(WideKind::Xor, raw, sign);
        result = out.accumulate(WideKind::Sub, flipped,
                                out.spread(sign, out.bits[raw]));
      }
    } else if (const auto [x, y] = halvesToSubtract(ofB);
               graph.variant == Variant::Mixed && ofB) {
      // ~(x - y - 1) is y - x.
      int sign = values[word::SignA];
      auto [raw, borrow] = out.accumulate(WideKind::Sub, x, y, sign);
      result.first = out.mask(WideKind::Xor, raw, sign);
      result.second = out.mask(WideKind::Xor, borrow, sign);
    } else {
      result = out.appendWithBit({WideKind::Difference, {x, y, none, none}});
    }
    std::tie(values[word::DifferenceA + ofB], values[word::SignA + ofB]) =
        result;
    bool multipliesSigns = graph.variant == Variant::Absolute ||
                           graph.variant == Variant::Branched;
    if (multipliesSigns && values[word::SignA] != none &&
        values[word::SignB] != none)
      bit(word::SignsDiffer);
  }

  /// The sums of one block that follow each other, slice by slice.
  void writeSums(ArrayRef<uint8_t> indices) {
    int length = indices.size() > 1 && choices.slice > 0 ? choices.slice : half;
    SmallVector<int, 8> carries(indices.size());
    SmallVector<std::pair<int, int>, 8> slices;
    for (int first = 0; first < half; first += length) {
      int count = std::min(length, half - first);
      slices.clear();
      auto operand = [&](const Term &term) {
        auto *fresh = find_if(
            slices, [&](auto &made) { return made.first == term.word; });
        if (fresh != slices.end())
          return fresh->second;
        if (term.word == word::Zero)
          return out.zero(count * expander.limbBits);
        int value = expander.part(values[term.word], first, count);
        if (term.masking == WideKind::And || term.masking == WideKind::Xor)
          return out.mask(term.masking, value, bit(term.bit));
        return value;
      };
      for (auto [index, carry] : zip_equal(indices, carries)) {
        const Step &step = graph.steps[index];
        int carryIn = first ? carry : bit(step.carryIn);
        int x = operand(step.x), y = operand(step.y), sum = none;
        std::tie(sum, carry) = accumulate(step.kind, x, y, carryIn);
        slices.emplace_back(step.defs[0], sum);
        values[step.defs[0]] = out.join(values[step.defs[0]], sum);
        if (first + count == half)
          noteCarry(step.carryOut, carry);
      }
    }
  }

  /// Counts a carry while it is still in the flag, if it is the counter's.
  void noteCarry(Carry carry, int value) {
    values[carry.bit] = value;
    const TopCounter &plan = graph.counter;
    if (none_of(plan.carries, [&](Carry c) { return c.bit == carry.bit; }))
      return;
    int sign = carry.sign * plan.sign, width = expander.limbBits;
    // A mask is minus its bit, so it rides along with a carry of the other
    // sign, or else seeds the counter.
    int maskSign = maskIsReady() ? plan.mask->sign * plan.sign : 0;
    if (counter == none && sign < 0) {
      counter = out.spread(value, width);
    } else {
      if (counter == none)
        counter = maskSign < 0 ? takeMask() : out.zero(width);
      int rider = maskIsReady() && sign && maskSign == -sign ? takeMask()
                                                             : out.zero(width);
      WideKind kind = !sign      ? WideKind::Either
                      : sign > 0 ? WideKind::Add
                                 : WideKind::Sub;
      counter = accumulate(kind, counter, rider, value).first;
    }
    if (--uncounted == 0 && (!maskPending || maskIsReady()))
      closeCounter();
  }

  std::pair<int, int> accumulate(WideKind kind, int x, int y, int carry) {
    WideOp op{kind, {x, y, carry, none}};
    if (kind == WideKind::Either) {
      op.operand[3] = bit(word::SignsDiffer);
      op.inverted = choices.reverseA == choices.reverseB;
    }
    return out.appendWithBit(op);
  }

  bool maskIsReady() const {
    return maskPending && values[word::SignA] != none &&
           (graph.shape.isSquare() || values[word::SignB] != none);
  }

  int takeMask() {
    maskPending = false;
    return out.spread(bit(graph.counter.mask->bit), expander.limbBits);
  }

  /// Done early, because it clobbers the carry of the chain that follows.
  void closeCounter() {
    if (maskPending) {
      bool adds = graph.counter.mask->sign == graph.counter.sign;
      if (counter == none)
        counter = out.zero(expander.limbBits);
      int mask = takeMask();
      counter =
          out.accumulate(adds ? WideKind::Sub : WideKind::Add, counter, mask)
              .first;
    }
    int width = graph.limbs[graph.result[3]] * expander.limbBits;
    WideOp extend{WideKind::Extend, {counter, none, none, none}};
    extend.bounded = graph.counter.bounded;
    extended = counter == none ? out.zero(width) : out.append(extend, width);
  }

  void writeTopSum(const Step &step) {
    if (extended == none)
      closeCounter();
    int high = values[word::HighHigh], limbs = graph.limbs[step.defs[0]];
    high = high == none ? out.zero(limbs * expander.limbBits)
                        : expander.part(high, 0, limbs);
    values[step.defs[0]] =
        out.accumulate(step.kind, high, extended, bit(step.carryIn)).first;
  }

  Expander &expander;
  WideProgram &out;
  const MethodTree &tree;
  LoadNotice notice;
  const NodeChoices &choices;
  const NodeGraph graph;
  const int half;
  SmallVector<int, 64> values;
  /// For A and B: the limbs of the plain difference so far, and their borrow.
  std::pair<int, int> partial[2] = {{none, none}, {none, none}};
  int counter = none, extended = none, uncounted = 0;
  bool maskPending = false;
};
} // namespace

int Expander::expandSteps(const MethodTree &tree, Operands operands,
                          LoadNotice notice) {
  return NodeWriter(*this, tree, operands, notice).write();
}
