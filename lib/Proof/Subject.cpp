#include "Subject.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat::proof;
using namespace llvm;

// Room for looped schoolbook code, and for a product by shifts and additions.
constexpr uint64_t baseSteps = 100'000, stepsPerLimbProduct = 100;
constexpr uint64_t maxSteps = 6'000'000;

Subject::Subject(const Claim &claim, const Program &program, const Isa &isa,
                 Aliasing aliasing)
    : claim(claim), program(program), isa(isa), aliasing(aliasing),
      wordBits(isa.traits.wordBits) {
  SmallVector<unsigned, 2> widths{claim.bitsA};
  if (claim.op == Operation::Mul)
    widths.push_back(claim.bitsB);
  resultLimbs = divideCeil(widths.front() + widths.back(), wordBits);
  bool shared = aliasing.a && aliasing.b;
  for (unsigned bits : widths) {
    unsigned first = shared ? 0 : inputBits.size();
    unsigned count = divideCeil(bits, wordBits);
    operands.push_back({first, count});
    inputBits.resize(std::max<size_t>(inputBits.size(), first + count),
                     wordBits);
    unsigned &top = inputBits[first + count - 1];
    top = std::min(top, bits - wordBits * (count - 1));
  }
}

Call Subject::call(Graph &graph, const Sample *sample) const {
  Call call{
      .resultLimbs = resultLimbs, .branched = claim.branched, .sample = sample};
  for (auto [which, span] : enumerate(operands)) {
    bool aliased = which ? aliasing.b : aliasing.a;
    Call::Operand &operand = call.operands.emplace_back();
    operand.region = aliased ? Region::Result : which ? Region::B : Region::A;
    for (unsigned i = span.first; i < span.first + span.count; ++i)
      operand.limbs.push_back(sample ? graph.constant(sample->inputs[i])
                                     : graph.input(i, inputBits[i]));
  }
  call.maxSteps =
      std::min(maxSteps, baseSteps + stepsPerLimbProduct * operands[0].count *
                                         operands.back().count);
  return call;
}

APInt Subject::number(const Sample &sample, Span span) const {
  APInt value(resultLimbs * wordBits, 0);
  for (unsigned i = 0; i < span.count; ++i)
    value.insertBits(sample.inputs[span.first + i], i * wordBits, wordBits);
  return value;
}

std::vector<uint64_t> Subject::expected(const Sample &sample) const {
  APInt product =
      number(sample, operands.front()) * number(sample, operands.back());
  std::vector<uint64_t> limbs(resultLimbs);
  for (unsigned i = 0; i < resultLimbs; ++i)
    limbs[i] = product.extractBitsAsZExtValue(wordBits, i * wordBits);
  return limbs;
}

std::string Subject::describe(const Sample &sample) const {
  std::string text;
  for (auto [which, span] : enumerate(operands))
    text += (which ? ", b = 0x" : "a = 0x") +
            StringRef(toString(number(sample, span), 16, false)).lower();
  return text;
}
