#include "IssueGraph.h"
#include "Program/Parameters.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace karat;
using namespace karat::solvers;
using namespace llvm;

namespace {
/// Something that nodes write and read in turn: a register, the flags, the
/// stack pointer, or a limb of memory.
struct Cell {
  int writer = none, delay = 0;
  SmallVector<int, 4> readers;
};

class GraphBuilder {
public:
  explicit GraphBuilder(ProgramGraph &graph)
      : graph(graph), target(graph.problem.target) {
    valueIn.fill(none);
  }

  void add(const TimedInst &timed);

private:
  /// Memory is named by the register that points to it, or by one of these.
  enum Area { Frame = -1, SavedRegisters = -2 };

  int self() const { return graph.size() - 1; }
  IssueGraph::Node &node() { return graph.nodes.back(); }
  void need(int from, int delay, bool isChosen = false) {
    if (from != none && from != self())
      node().needs.push_back({from, delay, isChosen});
  }
  void read(Cell &cell, int sooner = 0) {
    need(cell.writer, std::max(0, cell.delay - sooner));
    cell.readers.push_back(self());
  }
  /// The cell keeps its place, so the write must wait for all earlier uses.
  void overwrite(Cell &cell, int delay, bool isChosen) {
    need(cell.writer, 0, isChosen);
    for (int reader : cell.readers)
      need(reader, 0, isChosen);
    cell = {self(), delay, {}};
  }
  void access(int area, int limb, bool loads);
  void readWhereResultsMayLie(int operand, int limb);
  int readRegister(int reg);
  int writeRegister(int reg, const TimedInst &timed, bool isTied);
  void addInstruction(MachineInst inst, const TimedInst &timed);
  void addSaveOrRestore(const TimedInst &timed);
  void followFlags(const TimedInst &timed);
  int latencyOf(int reg, const TimedInst &timed) {
    return node().cost->latencies[find(timed.defs, reg) - timed.defs.begin()];
  }

  ProgramGraph &graph;
  const Target &target;
  std::array<int, maxRegisters> valueIn;
  std::array<Cell, TimedInst::registers> cells;
  std::map<std::pair<int, int>, Cell> memory;
  int lastSave = none, lastInChain = none;
};
} // namespace

void GraphBuilder::access(int area, int limb, bool loads) {
  Cell &cell = memory[{area, limb}];
  if (loads)
    read(cell, node().cost->latency);
  else
    overwrite(cell, graph.core.forwarding, /*isChosen=*/true);
}

void GraphBuilder::readWhereResultsMayLie(int operand, int limb) {
  const Signature &signature = graph.program.signature;
  for (int result : seq(signature.results))
    for (int at : limbsAt(signature, target.limbBits(), operand, limb, result))
      memory[{target.argumentRegister(result), at}].readers.push_back(self());
}

int GraphBuilder::readRegister(int reg) {
  if (reg == target.registers.zero)
    return ProgramGraph::zeroValue;
  if (valueIn[reg] == none) {
    valueIn[reg] = int(graph.values.size());
    graph.values.push_back({none, reg, {}});
  }
  read(cells[reg]);
  if (!is_contained(node().reads, valueIn[reg])) {
    node().reads.push_back(valueIn[reg]);
    graph.values[valueIn[reg]].readers.push_back(self());
  }
  return valueIn[reg];
}

/// A tied result goes on as the value that it overwrites.
int GraphBuilder::writeRegister(int reg, const TimedInst &timed, bool isTied) {
  if (!isTied) {
    cells[reg] = {};
    node().writes.push_back(valueIn[reg] = int(graph.values.size()));
    graph.values.push_back({self(), none, {}});
  }
  overwrite(cells[reg], latencyOf(reg, timed), /*isChosen=*/true);
  return valueIn[reg];
}

void GraphBuilder::addInstruction(MachineInst inst, const TimedInst &timed) {
  const Signature &signature = graph.program.signature;
  const bool loads = inst.opcode == opcode::Load;
  if (loads || inst.opcode == opcode::Store) {
    // Each buffer's pointer stays in the register that it arrives in.
    int area = inst.numUses > !loads ? inst.uses().back() : Frame;
    access(area, inst.imm, loads);
    for (int operand : seq(signature.results, signature.buffers()))
      if (signature.overlap && area == target.argumentRegister(operand))
        readWhereResultsMayLie(operand, inst.imm);
  }
  for (int &use : MutableArrayRef(inst.use, inst.numUses))
    use = readRegister(use);
  const backend::Constraints &rules = graph.problem.constraints(inst);
  for (int i = 0; i < inst.numDefs; ++i)
    inst.def[i] = writeRegister(inst.def[i], timed, i < rules.ties);
  node().insts.push_back(inst);
}

/// Saves keep their order, since that decides which registers share a pair.
void GraphBuilder::addSaveOrRestore(const TimedInst &timed) {
  const bool restores = timed.access == TimedInst::Loads;
  for (int reg : restores ? timed.defs : timed.uses) {
    if (reg >= maxRegisters)
      continue;
    access(SavedRegisters, reg, restores);
    (restores ? node().restores : node().saves) |= registerBit(reg);
    if (restores)
      graph.values[writeRegister(reg, timed, false)].isLiveOut = true;
    else
      readRegister(reg);
  }
  if (node().saves)
    need(std::exchange(lastSave, self()), 0, /*isChosen=*/true);
  graph.registers |= node().saves;
}

/// A chain's last node stays its last, so that it can mark the end.
void GraphBuilder::followFlags(const TimedInst &timed) {
  Cell &flags = cells[TimedInst::flags];
  const bool reads = is_contained(timed.uses, TimedInst::flags);
  const bool writes = is_contained(timed.defs, TimedInst::flags);
  if (!reads && !writes)
    return;
  node().chain = self();
  node().endsChain = true;
  if (reads && lastInChain != none) {
    node().chain = graph.nodes[lastInChain].chain;
    graph.nodes[lastInChain].endsChain = false;
    need(lastInChain, 0, /*isChosen=*/true);
    read(flags);
  } else {
    flags = {};
  }
  if (writes)
    overwrite(flags, latencyOf(TimedInst::flags, timed), /*isChosen=*/false);
  lastInChain = self();
}

void GraphBuilder::add(const TimedInst &timed) {
  graph.nodes.emplace_back().cost = &graph.core.costs[timed.kind];
  if (timed.origin) {
    node().place = int(timed.origin) - 1;
    for (const MachineInst &inst :
         ArrayRef(graph.program.insts)
             .slice(node().place, std::max<int>(timed.limbs, 1)))
      addInstruction(inst, timed);
  } else if (timed.access) {
    addSaveOrRestore(timed);
  } else if (int reg = timed.defs[0]; reg < maxRegisters) {
    // The kernel finds its table, whose pointer otherwise counts as given.
    overwrite(cells[reg], latencyOf(reg, timed), /*isChosen=*/false);
  }
  followFlags(timed);
  Cell &stackPointer = cells[TimedInst::stackPointer];
  if (is_contained(timed.uses, TimedInst::stackPointer))
    read(stackPointer);
  if (is_contained(timed.defs, TimedInst::stackPointer))
    overwrite(stackPointer, latencyOf(TimedInst::stackPointer, timed),
              /*isChosen=*/false);
}

/// A unit with a copy for each issue slot, held one cycle at a time, is never
/// what an instruction waits for.
void IssueGraph::listResources() {
  int copies = 0;
  for (int unit = 0; unit < int(core.units.size()); ++unit) {
    auto cyclesOn = [&](const Node &node) {
      int cycles = 0;
      for (InstCost::Hold hold : node.cost->holds)
        cycles += core.covers(unit, hold.unit) * hold.cycles;
      return cycles;
    };
    int harmless = core.units[unit].copies >= core.width;
    if (all_of(nodes,
               [&](const auto &node) { return cyclesOn(node) <= harmless; }))
      continue;
    // Only a wide core that issues out of order has more.
    copies += core.units[unit].copies;
    if (copies > mostCopies)
      break;
    for (Node &node : nodes)
      if (int cycles = cyclesOn(node))
        node.holds.push_back({int(resources.size()), cycles});
    resources.push_back(core.units[unit].copies);
  }
}

bool IssueGraph::keepsChainsApart(ArrayRef<int> order, int open) const {
  for (int index : order) {
    const Node &node = nodes[index];
    if (node.chain == none)
      continue;
    if (open != (node.chain == index ? none : node.chain))
      return false;
    open = node.endsChain ? none : node.chain;
  }
  return true;
}

ProgramGraph::ProgramGraph(const backend::Problem &problem,
                           const AllocatedProgram &program)
    : IssueGraph(*problem.target.cores[0]), problem(problem), program(program) {
  const Target &target = problem.target;
  registers = target.registers.allocatable & ~target.registers.callSaved;
  AllocatedProgram numbered = program;
  for (auto [place, inst] : enumerate(numbered.insts))
    inst.advice = uint32_t(place + 1);
  Trace trace;
  target.trace(numbered, /*withSaves=*/true, trace);
  GraphBuilder builder(*this);
  for (const TimedInst &timed : trace.insts)
    builder.add(timed);
  listResources();
}
