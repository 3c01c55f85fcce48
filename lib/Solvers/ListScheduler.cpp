// Selection's order is good for registers and bad for the multiplier, which
// idles through each node's sums. So instructions move up from that order only
// where the pipeline gains, and only while few of their results are waiting.
//
// Vector instructions are a stream of their own, whose order is fixed. The next
// of them goes whenever it is nearly due, and scalar code fills the gaps.

#include "Solvers/Solvers.h"

#include "karat/Target/Core.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// Keeps the carry chains in their order. Everything else comes just before its
/// first use, and each output waits for that of the neighbouring limb.
static std::vector<int> orderOnDemand(const backend::Problem &problem) {
  const backend::Dependences &graph = problem.dependences();
  const std::vector<int> &bits = problem.code.signature.bits;
  std::vector<int> order;
  order.reserve(problem.size());
  std::vector<char> isWaiting(problem.size());
  auto demand = [&](auto &self, int index) -> void {
    if (index == none || !std::exchange(isWaiting[index], false))
      return;
    self(self, graph[index].afterProduct);
    for (int maker : graph[index].makers())
      self(self, maker);
    order.push_back(index);
  };
  auto supply = [&](int index) {
    demand(demand, graph[index].afterProduct);
    for (int maker : graph[index].makers())
      demand(demand, maker);
  };
  SmallDenseMap<std::pair<int, int>, int> outputs;
  for (int index = 0; index < problem.size(); ++index) {
    const MachineInst &inst = problem.code.insts[index];
    if (const backend::Constraints &rules = problem.constraints(inst);
        !rules.touchesCarry() && !rules.usesVectors && inst.numDefs == 1) {
      isWaiting[index] = true;
      continue;
    }
    int mate = index;
    if (inst.opcode == opcode::Output &&
        (inst.imm ^ 1) < problem.target.limbs(bits[inst.mode])) {
      mate =
          outputs.try_emplace({inst.mode, inst.imm / 2}, index).first->second;
      if (mate == index)
        continue;
    }
    supply(mate);
    supply(index);
    if (mate != index)
      order.push_back(mate);
    order.push_back(index);
  }
  // What nothing uses must still have a place.
  for (int index = 0; index < problem.size(); ++index)
    demand(demand, index);
  return order;
}

namespace {
class ListScheduler {
public:
  ListScheduler(const backend::Problem &problem, const PipelinePolicy &policy)
      : problem(problem), program(problem.code), core(*problem.target.cores[0]),
        policy(policy), graph(problem.dependences()),
        size(int(program.insts.size())), nodes(size), ready(size),
        unitsFreeAt(core.units.size()) {}

  std::vector<int> run() {
    link();
    while (int(order.size()) < size) {
      int chosen = choose();
      place(chosen);
      if (chosen + 1 < size && isSecondStore(chosen + 1))
        place(chosen + 1);
    }
    return std::move(order);
  }

private:
  /// Times count dispatch slots.
  struct Node {
    SmallVector<int, 4> followers;
    /// The nearest carry chains that it depends on.
    SmallVector<int, 4> chains;
    int missing = 0, readers = 0, readyAt = 0, doneAt = 0;
    /// In the first of a chain, the last.
    int chainEnd = none;
    /// Its place among the scalar instructions.
    int rank = 0;
    /// The last vector instruction that it depends on.
    int vector = none;
    bool feedsMultiplier = false, placed = false, isAhead = false;
  };

  const backend::Constraints &rules(int i) const {
    return problem.constraints(program.insts[i]);
  }
  bool isSecondStore(int i) const {
    return program.insts[i].opcode == opcode::Output && graph[i].group != i;
  }

  void require(int first, int second) {
    nodes[first].followers.push_back(second);
    ++nodes[second].missing;
  }

  static void inherit(Node &node, const Node &earlier) {
    node.vector = std::max(node.vector, earlier.vector);
    for (int chain : earlier.chains)
      if (!is_contained(node.chains, chain))
        node.chains.push_back(chain);
  }

  /// There is one flags register, so a chain opens only when no other chain
  /// stands between it and its end. Ordered products could put any chain there.
  void link() {
    int lastInChain = none;
    for (int i = 0; i < size; ++i) {
      Node &node = nodes[i];
      int head = graph[i].group;
      node.rank = i - int(vectors.size());
      for (int need : graph[i].makers()) {
        require(need, isSecondStore(i) ? head : i);
        ++nodes[need].readers;
        inherit(node, nodes[need]);
      }
      if (graph[i].afterProduct != none)
        require(graph[i].afterProduct, i);
      if (rules(i).usesVectors) {
        if (!vectors.empty())
          inherit(node, nodes[vectors.back()]);
        vectors.push_back(node.vector = i);
      }
      if (rules(i).touchesCarry()) {
        if (node.vector != none && i != head &&
            !is_contained(nodes[node.vector].chains, head))
          require(node.vector, head);
        if (int last = std::exchange(lastInChain, i);
            problem.ordersProducts && i == head && last != none)
          require(last, i);
        for (int chain : node.chains)
          if (chain != head)
            require(nodes[chain].chainEnd, head);
        node.chains = {head};
        if (i != head)
          require(nodes[head].chainEnd, i);
        nodes[head].chainEnd = i;
      }
    }
    for (int i = size - 1; i >= 0; --i) {
      Node &node = nodes[i];
      node.feedsMultiplier = rules(i).multiplies || rules(i).usesVectors ||
                             any_of(node.followers, [&](int next) {
                               return nodes[next].feedsMultiplier;
                             });
      ready[i] = !node.missing && !isSecondStore(i) && !rules(i).usesVectors;
    }
    advanceFront();
  }

  int startOf(int i) const {
    int start = std::max(clock, nodes[i].readyAt);
    return rules(i).multiplies ? std::max(start, multiplierFreeAt) : start;
  }

  int startOfVector(int i) const {
    const MachineInst &inst = program.insts[i];
    int start = startOf(i);
    for (int reg : problem.target.vectorsOf(inst).inputs)
      start = std::max(start, vectorsReadyAt[reg]);
    for (InstCost::Hold hold : core.costs[inst.opcode].holds)
      start = std::max(start, unitsFreeAt[hold.unit]);
    return start;
  }

  int choose() const {
    int vector = nextVector < vectors.size() ? vectors[nextVector] : none;
    if (vector != none && nodes[vector].missing)
      vector = none;
    if (vector != none &&
        startOfVector(vector) <= clock + policy.vectorLead * core.width)
      return vector;
    const int scalar = chooseScalar();
    return scalar == none ? vector : scalar;
  }

  int chooseScalar() const {
    bool hungry = multiplierFreeAt < clock + policy.lead * core.width;
    int best = none, bestScore = INT_MAX;
    for (int i = ready.find_first_in(front, size); i >= 0;
         i = ready.find_next(i)) {
      const int rank = nodes[i].rank;
      if (best != none &&
          (rank > nodes[front].rank + policy.window || ahead >= policy.ahead))
        break;
      if (openChain != none && rules(i).touchesCarry() &&
          graph[i].group != openChain)
        continue;
      int wait = std::max(0, startOf(i) - clock - policy.slack * core.width);
      int score = rank + policy.stall * wait / core.width -
                  (hungry && nodes[i].feedsMultiplier ? policy.pull : 0);
      if (score < bestScore)
        best = i, bestScore = score;
    }
    return best;
  }

  /// The dispatch slots for which a hold keeps others waiting.
  int occupancy(InstCost::Hold hold) const {
    return hold.cycles * core.width / core.units[hold.unit].copies;
  }

  /// Returns when it starts. A move into a vector may take the scalar
  /// multiplier's unit.
  int accountVector(int i, const InstCost &cost) {
    const int start = startOfVector(i);
    for (InstCost::Hold hold : cost.holds) {
      unitsFreeAt[hold.unit] = start + occupancy(hold);
      if (hold.unit == multiplier)
        multiplierFreeAt = std::max(multiplierFreeAt, clock) + occupancy(hold);
    }
    if (int reg = problem.target.vectorsOf(program.insts[i]).result;
        reg != none)
      vectorsReadyAt[reg] = start + cost.latency * core.width;
    ++nextVector;
    return start;
  }

  void account(int i) {
    const InstCost &cost = core.costs[program.insts[i].opcode];
    int start = rules(i).usesVectors ? accountVector(i, cost) : startOf(i);
    if (rules(i).multiplies) {
      multiplier = cost.holds[0].unit;
      multiplierFreeAt = start + occupancy(cost.holds[0]);
    }
    nodes[i].doneAt = start + cost.latency * core.width;
    if (!core.window)
      clock = start;
    else if (int oldest = int(order.size()) - core.window; oldest >= 0)
      clock = std::max(clock, nodes[order[oldest]].doneAt);
    clock += cost.microOps;
  }

  void settle(Node &node) { ahead -= std::exchange(node.isAhead, false); }

  void place(int i) {
    Node &node = nodes[i];
    account(i);
    order.push_back(i);
    node.placed = true;
    ready.reset(i);
    if (rules(i).touchesCarry())
      openChain = nodes[graph[i].group].chainEnd == i ? none : graph[i].group;
    for (int next : node.followers) {
      if (graph[next].afterProduct != i)
        nodes[next].readyAt = std::max(nodes[next].readyAt, node.doneAt);
      if (--nodes[next].missing == 0 && !rules(next).usesVectors)
        ready.set(next);
    }
    ahead += node.isAhead = node.readers > 0 && !rules(i).usesVectors;
    for (int need : graph[i].makers())
      if (--nodes[need].readers == 0)
        settle(nodes[need]);
    advanceFront();
  }

  void advanceFront() {
    for (; front < size && (nodes[front].placed || rules(front).usesVectors);
         ++front)
      settle(nodes[front]);
  }

  const backend::Problem &problem;
  const MachineProgram &program;
  const Core &core;
  const PipelinePolicy &policy;
  const backend::Dependences &graph;
  const int size;
  std::vector<Node> nodes;
  BitVector ready;
  std::vector<int> order;
  /// The first scalar instruction that is not placed.
  int front = 0;
  int ahead = 0, openChain = none, clock = 0;
  /// The scalar multiplier's unit, once it has been used.
  int multiplier = none, multiplierFreeAt = 0;
  std::vector<int> vectors;
  size_t nextVector = 0;
  /// As the vector instructions find them.
  std::vector<int> unitsFreeAt;
  std::array<int, maxRegisters> vectorsReadyAt = {};
};
} // namespace

std::vector<int> solvers::orderForPipeline(const Problem &problem,
                                           const PipelinePolicy &policy) {
  const std::vector<int> demanded = orderOnDemand(problem);
  MachineProgram code = problem.code;
  backend::arrange(problem.code, demanded, {}, code);
  std::vector<int> order = ListScheduler(problem.with(code), policy).run();
  for (int &place : order)
    place = demanded[place];
  return order;
}
