#include "Backend/Problem.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace karat;
using namespace karat::backend;
using namespace llvm;

static bool arePairedOutputs(const MachineInst &x, const MachineInst &y) {
  return x.opcode == opcode::Output && y.opcode == opcode::Output &&
         x.mode == y.mode && (x.imm ^ y.imm) == 1;
}

Dependences::Dependences(const Problem &problem) : nodes(problem.size()) {
  const std::vector<MachineInst> &insts = problem.code.insts;
  std::vector<int> makerOf(problem.code.values.size(), none);
  int carryWriter = none, stateUser = none;
  for (int i = 0; i < size(); ++i) {
    const Constraints &rules = problem.constraints(insts[i]);
    Node &node = nodes[i];
    for (int use : insts[i].uses())
      if (makerOf[use] != none)
        node.maker[node.makerCount++] = makerOf[use];
    for (int def : insts[i].defs())
      makerOf[def] = i;
    node.group = i > 0 && arePairedOutputs(insts[i - 1], insts[i]) ? i - 1 : i;
    if (rules.readsCarry && carryWriter != none) {
      node.carryFrom = carryWriter;
      node.group = nodes[carryWriter].group;
    }
    node.writesCarry = rules.writesCarry;
    if (rules.writesCarry)
      carryWriter = i;
    if (rules.usesFlagBit || rules.usesVectors)
      node.afterState = std::exchange(stateUser, i);
  }
  if (problem.ordersProducts)
    orderProducts(problem);
}

/// Where a product takes two instructions, the second follows only the first.
void Dependences::orderProducts(const Problem &problem) {
  DenseMap<std::pair<int, int>, int> openedAt;
  int last = none;
  for (auto [index, inst] : enumerate(problem.code.insts)) {
    if (!problem.constraints(inst).multiplies)
      continue;
    auto [opener, isNew] =
        openedAt.try_emplace({inst.use[0], inst.use[1]}, index);
    nodes[index].afterProduct =
        isNew || inst.numDefs > 1 ? std::exchange(last, index) : opener->second;
  }
}

std::vector<int> Dependences::identity() const {
  std::vector<int> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

bool Dependences::admits(ArrayRef<int> order) const {
  std::vector<char> placed(nodes.size());
  auto isPlaced = [&](int other) { return other == none || placed[other]; };
  int carryWriter = none;
  for (int i : order) {
    if (i < 0 || i >= size() || placed[i])
      return false;
    const Node &node = nodes[i];
    if (!all_of(node.makers(), isPlaced) || !all_of(node.after(), isPlaced) ||
        (node.carryFrom != none && node.carryFrom != carryWriter))
      return false;
    placed[i] = true;
    if (node.writesCarry)
      carryWriter = i;
  }
  return order.size() == nodes.size();
}

void Dependences::move(std::vector<int> &order, int from, int to) const {
  // A group that reaches further than this is torn, and the order refused.
  constexpr int groupReach = 48;
  bool up = to < from;
  auto first = order.begin() + std::max(0, up ? to : from - groupReach);
  auto last = order.begin() +
              std::min(int(order.size()), 1 + (up ? from + groupReach : to));
  std::vector<char> moves(order.size());
  moves[nodes[order[from]].group] = true;
  bool grew = true;
  auto drag = [&](int later, int earlier) {
    if (earlier == none)
      return;
    char &leader = moves[nodes[up ? later : earlier].group];
    char &follower = moves[nodes[up ? earlier : later].group];
    if (leader && !follower)
      follower = grew = true;
  };
  while (std::exchange(grew, false))
    for (int i : make_range(first, last)) {
      for (int maker : nodes[i].makers())
        drag(i, maker);
      for (int earlier : nodes[i].after())
        drag(i, earlier);
    }
  std::stable_partition(
      first, last, [&](int i) { return bool(moves[nodes[i].group]) == up; });
}
