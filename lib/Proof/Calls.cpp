// The code runs once more, cut at its calls. A call's part of the graph is
// copied out, and tried on random limbs to guess whether it is a product. If so
// it is proved, unless an equal graph has been, and its caller's proof takes it
// as given. Any other call is simply a part of its caller.

#include "Calls.h"

#include "Division.h"
#include "Machine/Cuts.h"
#include "karat/Support/Random.h"

using namespace karat;
using namespace karat::proof;
using namespace llvm;

Value Cuts::cut(Value origin) {
  // The operands' own limbs have smaller numbers.
  constexpr unsigned firstCut = 1 << 20;
  Value value = graph.input(firstCut + origins.size(), graph.wordBits);
  origins[value] = origin;
  return value;
}

void Cuts::returnTo(uint64_t address, DenseMap<Cell, Value> &memory) {
  // A call that only makes room on the stack never returns.
  while (!open.empty() && open.back().returnsTo != address)
    open.pop_back();
  if (open.empty())
    return;
  LocalCall &call = calls.emplace_back();
  append_range(call.read, make_second_range(open.back().read));
  for (Cell cell : open.back().written)
    if (auto left = memory.find(cell);
        left != memory.end() && graph[left->second].secret)
      call.written.push_back(left->second = cut(left->second));
  open.pop_back();
}

Value Cuts::read(Cell cell, Value value) {
  // Pointers and counters must stay known. A zero may be an operand's padding.
  if (value && !graph[value].secret)
    return value;
  for (OpenCall &call : open) {
    if (call.written.contains(cell))
      continue;
    Value &known = call.read[cell];
    if (!known || origins.at(known) != value)
      known = cut(value);
    value = known;
  }
  return value;
}

void Cuts::write(Cell cell) {
  for (OpenCall &call : open)
    call.written.insert(cell);
}

namespace {
/// How many of the first words are one factor, and of the last the other.
using Factors = std::pair<size_t, size_t>;

class CallProver {
public:
  CallProver(const Graph &graph, const Cuts &cuts)
      : extractor(graph, &cuts.origins), cuts(cuts) {}

  /// False if it seems to be a product, but isn't proved.
  Expected<bool> visit(const Cuts::LocalCall &call);

  /// It is given the calls that are proved.
  Extractor extractor;
  SharedProducts counts;

private:
  std::vector<Value> originsOf(ArrayRef<Value> values) const;

  const Cuts &cuts;
  std::map<std::vector<uint64_t>, std::optional<Factors>> known;
};
} // namespace

std::vector<Value> CallProver::originsOf(ArrayRef<Value> values) const {
  std::vector<Value> all;
  for (Value value : values)
    all.push_back(cuts.origins.at(value));
  return all;
}

static std::optional<Factors> guessFactors(const Piece &piece) {
  Sample sample;
  for (unsigned input = 0; input < piece.inputCount; ++input)
    sample.inputs.push_back(mixBits(input + 1) & piece.graph.allOnes);
  const std::vector<uint64_t> values = piece.evaluate(sample);
  auto number = [&](ArrayRef<Value> limbs, size_t length) {
    return piece.number(limbs, values).zext(length * piece.graph.wordBits);
  };

  ArrayRef<Value> operands = piece.operands;
  const size_t length = piece.result.size();
  const APInt result = number(piece.result, length);
  for (size_t first = 1; first < length; ++first) {
    size_t second = length - first;
    // The factors are all that was read, and overlap only in a square.
    if ((length == operands.size() ||
         (first == operands.size() && second == first)) &&
        number(operands.take_front(first), length) *
                number(operands.take_back(second), length) ==
            result)
      return Factors(first, second);
  }
  return std::nullopt;
}

Expected<bool> CallProver::visit(const Cuts::LocalCall &call) {
  if (call.read.empty() || (call.written.size() != call.read.size() &&
                            call.written.size() != 2 * call.read.size()))
    return true;
  Piece piece = extractor.extract(call.read, originsOf(call.written));
  auto [entry, isNew] = known.try_emplace(piece.key());
  std::optional<Factors> &factors = entry->second;
  if (isNew)
    factors = guessFactors(piece);
  if (!factors)
    return true;
  if (isNew) {
    // The result has all the limbs of the product, so nothing is left out.
    Expected<bool> holds = isProduct(piece, factors->first, factors->second);
    if (!holds || !*holds)
      return holds;
    ++counts.proofs;
  }
  ++counts.calls;
  ArrayRef<Value> read = call.read;
  extractor.give({call.written, originsOf(read.take_front(factors->first)),
                  originsOf(read.take_back(factors->second))});
  return true;
}

Expected<std::optional<Piece>>
karat::proof::cutAtCalls(const Subject &subject, SharedProducts &counts) {
  Graph graph(subject.wordBits);
  Cuts cuts(graph);
  Call call = subject.call(graph, nullptr);
  call.cuts = &cuts;
  Run run = Machine(graph, subject.program, subject.isa, call).run();
  if (run.fault)
    return std::nullopt;

  CallProver prover(graph, cuts);
  for (const Cuts::LocalCall &local : cuts.calls) {
    Expected<bool> holds = prover.visit(local);
    if (!holds)
      return holds.takeError();
    if (!*holds)
      return std::nullopt;
  }
  if (!prover.counts.calls)
    return std::nullopt;
  counts = prover.counts;
  std::vector<Value> operands;
  for (size_t operand = 0; operand < subject.operands.size(); ++operand)
    append_range(operands, call.operands[operand].limbs);
  return prover.extractor.extract(operands, run.result);
}

Expected<std::optional<SharedProducts>>
karat::proof::proveByCalls(const Subject &subject) {
  SharedProducts counts;
  Expected<std::optional<Piece>> whole = cutAtCalls(subject, counts);
  if (!whole)
    return whole.takeError();
  if (!*whole)
    return std::nullopt;
  Expected<bool> holds = isProduct(**whole, subject.operands.front().count,
                                   subject.operands.back().count);
  if (!holds)
    return holds.takeError();
  return *holds ? std::optional(counts) : std::nullopt;
}
