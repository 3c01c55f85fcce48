// A list scheduler for the ops of a vector unit. The sum of one column waits
// for each of its products in turn, so several columns must be under way. The
// back end keeps this order, and only fits the scalar code around it.

#include "Methods/Pair.h"
#include "Program/Lanes.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"

using namespace karat;
using namespace karat::lanes;
using namespace llvm;

/// Roughly, on every core that has lanes.
static int latencyOf(const LimbOp &op) {
  if (op.kind != LimbKind::Lanes)
    return 1;
  const Unit unit = infos[kindOf(op)].unit;
  return unit == Multiplier || unit == Inward || kindOf(op) == CarryLimbs ? 4
                                                                          : 2;
}

namespace {
class LaneScheduler {
public:
  /// Only the oldest waiting op may take the last `spared` registers.
  LaneScheduler(const LimbProgram &code, int spared);

  /// Empty if the registers ran out.
  std::vector<LimbOp> run();

private:
  ArrayRef<int> vectors(int index) const {
    return ops[index].kind == LimbKind::Lanes ? vectorsOf(ops[index])
                                              : ArrayRef<int>();
  }
  Unit unitOf(int index) const {
    return ops[index].kind == LimbKind::Lanes ? infos[kindOf(ops[index])].unit
                                              : Outward;
  }
  bool mustFollow(int index, int other, int value) const;
  bool isReady(int index) const;
  bool isBusy(Unit unit) const;
  int growthBy(int index) const;
  void issue(int index);

  const ArrayRef<LimbOp> ops;
  const int spared;
  /// By value: the ops that have yet to read it, and the cycle that it is
  /// ready.
  std::vector<SmallVector<int>> readers;
  std::vector<int> readyAt;
  /// In this cycle.
  std::array<int, UnitCount> issued = {};
  std::vector<LimbOp> order;
  int cycle = 0, lastIssue = 0, live = 0;
};
} // namespace

LaneScheduler::LaneScheduler(const LimbProgram &code, int spared)
    : ops(code.ops), spared(spared), readers(code.numValues),
      readyAt(code.numValues) {
  for (int index : seq(int(ops.size()))) {
    readyAt[ops[index].result[0]] = INT_MAX;
    for (int value : vectors(index))
      if (!is_contained(readers[value], index))
        readers[value].push_back(index);
  }
}

/// Of two ops that read `value`. A column gives up its carry before it is cut
/// elsewhere, since the prover follows a word's first cut best.
bool LaneScheduler::mustFollow(int index, int other, int value) const {
  return other != index && ((infos[kindOf(ops[index])].isTied &&
                             ops[index].operand[0] == value) ||
                            kindOf(ops[other]) == CarryLimbs);
}

bool LaneScheduler::isReady(int index) const {
  for (int value : ops[index].operand)
    if (value != none && readyAt[value] > cycle)
      return false;
  for (int value : vectors(index))
    for (int other : readers[value])
      if (mustFollow(index, other, value))
        return false;
  return true;
}

int LaneScheduler::growthBy(int index) const {
  int growth = unitOf(index) != Outward;
  for (auto [place, value] : enumerate(vectors(index)))
    growth -= readers[value].size() == 1 &&
              !is_contained(vectors(index).take_front(place), value);
  return growth;
}

/// The core has two vector pipes, and one way in from its general registers.
bool LaneScheduler::isBusy(Unit unit) const {
  constexpr int pipes = 2;
  if (unit == Inward)
    return issued[Inward];
  return issued[Outward] + issued[Any] + issued[Shifter] + issued[Multiplier] ==
             pipes ||
         (unit > Any && issued[unit]);
}

void LaneScheduler::issue(int index) {
  live += growthBy(index);
  ++issued[unitOf(index)];
  lastIssue = cycle;
  readyAt[ops[index].result[0]] = cycle + latencyOf(ops[index]);
  for (int value : vectors(index))
    erase(readers[value], index);
  order.push_back(ops[index]);
}

std::vector<LimbOp> LaneScheduler::run() {
  // After so long, whatever is ready can only be waiting for a register.
  constexpr int longestStall = 8;
  SmallVector<int> waiting = to_vector(seq(int(ops.size())));
  auto hasRoom = [&](int index) {
    return growthBy(index) <= std::max(0, registers - spared - live) ||
           index == waiting.front() || cycle - lastIssue >= longestStall;
  };
  for (; !waiting.empty(); ++cycle, issued = {})
    for (int index : SmallVector<int>(waiting)) {
      if (isBusy(unitOf(index)) || !isReady(index) || !hasRoom(index))
        continue;
      issue(index);
      erase(waiting, index);
      if (live > registers)
        return {};
    }
  return order;
}

void karat::orderLanes(LimbProgram &code) {
  for (int spared : seq_inclusive(0, registers))
    if (std::vector<LimbOp> order = LaneScheduler(code, spared).run();
        !order.empty()) {
      code.ops = std::move(order);
      return;
    }
  llvm_unreachable("a valid pair fits in the order in which it was written");
}
