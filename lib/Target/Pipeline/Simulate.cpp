// Out of order, the pipeline is that of llvm-mca, except that a load waits for
// the store that feeds it. A search can't afford LLVM's own simulator.

#include "Issue.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

namespace {
/// Longer than any latency or hold.
constexpr int horizon = 32;
constexpr int maxUnits = 64, nobody = -1;

class UnitPool {
public:
  explicit UnitPool(const Core &core) {
    for (auto [index, unit] : enumerate(core.units)) {
      State &state = states[index];
      state.spare = unit.copies;
      state.members = state.round = unit.members;
      state.choices = core.reach(int(index));
      for (uint64_t rest = unit.members; rest; rest &= rest - 1)
        states[countr_zero(rest)].groups |= uint64_t(1) << index;
    }
  }

  void startCycle(int cycle) {
    auto &due = releases[cycle % horizon];
    for (int unit : due) {
      ++states[unit].spare;
      available |= uint64_t(1) << unit;
    }
    due.clear();
  }

  /// A member that the instruction holds by name doesn't serve its group too.
  bool admits(const InstCost &cost) const {
    uint64_t named = 0;
    return all_of(cost.holds, [&](InstCost::Hold hold) {
      const State &asked = states[hold.unit];
      const uint64_t others = asked.choices & ~named;
      named |= asked.members ? 0 : asked.choices;
      return (others ? others : asked.choices) & available;
    });
  }

  void take(const InstCost &cost, int cycle) {
    for (InstCost::Hold hold : cost.holds) {
      State &asked = states[hold.unit];
      if (!(asked.choices & available))
        continue;
      int unit = asked.members ? choose(asked) : hold.unit;
      releases[(cycle + hold.cycles) % horizon].push_back(unit);
      if (--states[unit].spare == 0)
        markBusy(unit);
    }
  }

private:
  /// A group serves its members in rounds, from the last to the first. One that
  /// is taken after its turn sits out the next round.
  struct State {
    int spare = 0;
    uint64_t members = 0, choices = 0, groups = 0, round = 0, sittingOut = 0;

    void startRound() { round = members ^ std::exchange(sittingOut, 0); }
  };

  int choose(State &group) const {
    if (!(group.round & available))
      group.startRound();
    if (!(group.round & available))
      group.round = group.members;
    int unit = bit_width(group.round & available) - 1;
    group.round &= (uint64_t(2) << unit) - 1;
    return unit;
  }

  void markBusy(int unit) {
    uint64_t bit = uint64_t(1) << unit;
    available &= ~bit;
    for (uint64_t rest = states[unit].groups; rest; rest &= rest - 1) {
      State &group = states[countr_zero(rest)];
      if (bit > group.round)
        group.sittingOut |= bit;
      else if (group.round == bit)
        group.startRound();
      else
        group.round &= ~bit;
    }
  }

  std::array<State, maxUnits> states;
  uint64_t available = ~uint64_t(0);
  std::array<SmallVector<uint8_t, 24>, horizon> releases;
};

/// The instructions of calls back to back.
class Stream {
public:
  Stream(const Trace &trace, int calls)
      : trace(trace), setup(calls > 1 ? int(trace.setup.size()) : 0),
        length(setup + int(trace.insts.size())), size(length * calls) {}

  const TimedInst &peek() const {
    return place < setup ? trace.setup[place] : trace.insts[place - setup];
  }
  void advance() { place = place + 1 == length ? 0 : place + 1; }

  const Trace &trace;
  const int setup, length, size;

private:
  int place = 0;
};

class OutOfOrder {
public:
  OutOfOrder(const Core &core, Stream stream, int addresses)
      : core(core), stream(stream), units(core), writers(addresses, nobody) {
    flights.reserve(stream.size);
    edges.reserve(3 * stream.size);
    waking.fill(nobody);
  }

  std::vector<int> run() {
    std::vector<int> ends;
    for (int retired = 0, nextEnd = stream.length; retired < stream.size;
         ++cycle) {
      while (retired < int(flights.size()) && isComplete(flights[retired])) {
        inFlight -= flights[retired].cost->microOps;
        if (++retired == nextEnd) {
          ends.push_back(cycle + 1);
          nextEnd += stream.length;
        }
      }
      units.startCycle(cycle);
      issue();
      dispatch();
    }
    return ends;
  }

  /// After `run`.
  std::vector<int> issueCycles() const {
    std::vector<int> cycles;
    cycles.reserve(flights.size());
    for (const Flight &flight : flights)
      cycles.push_back(flight.issuedAt);
    return cycles;
  }

private:
  struct Flight {
    const InstCost *cost;
    int readyAt;
    /// The oldest goes first, but counts as older for each reader that waits.
    int rank;
    int issuedAt = nobody, missing = 0, firstEdge = nobody, nextWaking = nobody;
  };
  struct Edge {
    int to, delay, next;
  };
  struct Producer {
    int flight = nobody, latency = 0;
  };

  bool isComplete(const Flight &flight) const {
    return flight.issuedAt != nobody &&
           flight.issuedAt + flight.cost->latency < cycle;
  }

  void wake(int id) {
    Flight &flight = flights[id];
    if (flight.readyAt <= cycle)
      ready.push_back(id);
    else
      flight.nextWaking = std::exchange(waking[flight.readyAt % horizon], id);
  }

  void sortReady(size_t from) {
    for (size_t i = from + 1; i < ready.size(); ++i) {
      int id = ready[i];
      size_t place = i;
      for (; place > from &&
             std::pair(flights[id].rank, id) <
                 std::pair(flights[ready[place - 1]].rank, ready[place - 1]);
           --place)
        ready[place] = ready[place - 1];
      ready[place] = id;
    }
  }

  void issue() {
    for (int id = std::exchange(waking[cycle % horizon], nobody); id != nobody;
         id = flights[id].nextWaking)
      ready.push_back(id);
    sortReady(0);
    size_t kept = 0;
    for (size_t i = 0; i < ready.size(); ++i) {
      Flight &flight = flights[ready[i]];
      if (!units.admits(*flight.cost)) {
        ready[kept++] = ready[i];
        continue;
      }
      units.take(*flight.cost, cycle);
      flight.issuedAt = cycle;
      size_t before = ready.size();
      for (int edge = flight.firstEdge; edge != nobody;
           edge = edges[edge].next) {
        Flight &reader = flights[edges[edge].to];
        reader.readyAt = std::max(reader.readyAt, cycle + edges[edge].delay);
        if (--reader.missing == 0)
          wake(edges[edge].to);
      }
      if (ready.size() > before)
        sortReady(i + 1);
    }
    ready.resize(kept);
  }

  /// Makes the newest flight wait.
  void follow(int earlier, int delay) {
    if (earlier == nobody)
      return;
    Flight &first = flights[earlier], &second = flights.back();
    if (first.issuedAt != nobody) {
      second.readyAt = std::max(second.readyAt, first.issuedAt + delay);
      return;
    }
    ++second.missing;
    edges.push_back({int(flights.size()) - 1, delay,
                     std::exchange(first.firstEdge, int(edges.size()))});
  }

  void orderMemory(const TimedInst &inst, int id) {
    auto limbs = MutableArrayRef(writers).slice(inst.address, inst.limbs);
    if (inst.access == TimedInst::Loads) {
      for (int store : limbs)
        follow(store, core.forwarding - flights[id].cost->latency);
      sinceStore.push_back(id);
      return;
    }
    for (int earlier : sinceStore)
      follow(earlier, 0);
    sinceStore = {id};
    fill(limbs, id);
  }

  void dispatch() {
    int slots = core.width - std::exchange(overhang, 0);
    while (int(flights.size()) < stream.size) {
      const TimedInst &inst = stream.peek();
      const InstCost &cost = core.costs[inst.kind];
      if (std::min(cost.microOps, core.width) > slots ||
          inFlight + cost.microOps > core.window)
        return;
      overhang = std::max(0, cost.microOps - slots);
      slots -= cost.microOps;
      inFlight += cost.microOps;
      stream.advance();

      int id = int(flights.size());
      flights.push_back({&cost, cycle + 1, id});
      for (int use : inst.uses)
        if (use != TimedInst::absent && producers[use].flight != nobody) {
          --flights[producers[use].flight].rank;
          follow(producers[use].flight, producers[use].latency);
        }
      for (auto [def, latency] : zip(inst.defs, cost.latencies))
        producers[def] = {id, latency};
      if (inst.access)
        orderMemory(inst, id);
      if (!flights[id].missing)
        wake(id);
    }
  }

  const Core &core;
  Stream stream;
  UnitPool units;
  int cycle = 0, inFlight = 0, overhang = 0;
  std::vector<Flight> flights;
  std::vector<Edge> edges;
  std::vector<int> ready, writers;
  std::array<int, horizon> waking;
  std::array<Producer, TimedInst::registers> producers;
  /// The last store and the loads after it, which the next store can't pass.
  SmallVector<int, 32> sinceStore;
};

/// When registers and limbs of memory are ready, if only dependences count.
class Scoreboard {
public:
  Scoreboard(const Core &core, int addresses) : core(core), stored(addresses) {}

  int earliest(const TimedInst &inst) const {
    int cycle = 0;
    for (int use : inst.uses)
      if (use != TimedInst::absent)
        cycle = std::max(cycle, registers[use]);
    for (int i = 0; inst.access == TimedInst::Loads && i < inst.limbs; ++i)
      cycle = std::max(cycle, stored[inst.address + i] -
                                  core.costs[inst.kind].latency);
    return cycle;
  }

  void issue(const TimedInst &inst, int cycle) {
    const InstCost &cost = core.costs[inst.kind];
    for (auto [def, latency] : zip(inst.defs, cost.latencies))
      registers[def] = cycle + latency;
    for (int i = 0; inst.access == TimedInst::Stores && i < inst.limbs; ++i)
      stored[inst.address + i] = cycle + core.forwarding;
    end = std::max(end, cycle + cost.latency);
  }

  int end = 0;

private:
  const Core &core;
  std::array<int, TimedInst::registers> registers = {};
  std::vector<int> stored;
};
} // namespace

static int countAddresses(const Trace &trace) {
  int count = 0;
  for (const TimedInst &inst : trace.insts)
    count = std::max(count, inst.address + inst.limbs);
  return count;
}

static std::vector<int> runInOrder(const Core &core, Stream stream,
                                   int addresses,
                                   std::vector<int> *issues = nullptr) {
  UnitPool units(core);
  Scoreboard board(core, addresses);
  std::vector<int> ends;
  int cycle = 0, slots = core.width;
  for (int done = 1; done <= stream.size; ++done, stream.advance()) {
    const TimedInst &inst = stream.peek();
    const InstCost &cost = core.costs[inst.kind];
    for (int earliest = board.earliest(inst);
         cycle < earliest || cost.microOps > slots || !units.admits(cost);
         slots = core.width)
      units.startCycle(++cycle);
    slots -= cost.microOps;
    units.take(cost, cycle);
    board.issue(inst, cycle);
    if (issues)
      issues->push_back(cycle);
    if (done % stream.length == 0)
      ends.push_back(board.end);
  }
  return ends;
}

std::vector<int> karat::simulate(const Core &core, const Trace &trace,
                                 int calls) {
  if (trace.insts.empty())
    return std::vector<int>(calls);
  Stream stream(trace, calls);
  return core.window ? OutOfOrder(core, stream, countAddresses(trace)).run()
                     : runInOrder(core, stream, countAddresses(trace));
}

std::vector<int> karat::issueCycles(const Core &core, const Trace &trace) {
  if (core.window) {
    OutOfOrder pipeline(core, Stream(trace, 1), countAddresses(trace));
    pipeline.run();
    return pipeline.issueCycles();
  }
  std::vector<int> issues;
  runInOrder(core, Stream(trace, 1), countAddresses(trace), &issues);
  return issues;
}

/// A group is as busy as the work that only its members can do.
static void boundByUnits(const Core &core, const Trace &trace,
                         ModelledCycles &figures) {
  std::vector<int> work(core.units.size());
  int microOps = 0;
  for (const TimedInst &inst : trace.insts) {
    microOps += core.costs[inst.kind].microOps;
    for (InstCost::Hold hold : core.costs[inst.kind].holds)
      work[hold.unit] += hold.cycles;
  }
  auto offer = [&](StringRef name, int cycles, int copies) {
    if (int bound = (cycles + copies - 1) / copies; bound > figures.unitBound) {
      figures.unitBound = bound;
      figures.busiestUnit = name;
    }
  };
  for (auto [outer, unit] : enumerate(core.units)) {
    int cycles = 0;
    for (auto [inner, own] : enumerate(work))
      cycles += core.covers(int(outer), int(inner)) ? own : 0;
    offer(unit.name, cycles, std::max(unit.copies, 1));
  }
  offer("dispatch", microOps, core.width);
}

ModelledCycles karat::model(const Core &core, const Trace &trace,
                            int simulatedCalls) {
  ModelledCycles figures;
  figures.core = core.name;
  std::vector<int> ends = simulate(core, trace, simulatedCalls);
  figures.hundredCalls =
      ends.back() + (100 - simulatedCalls) * (ends.back() - ends.end()[-2]);
  boundByUnits(core, trace, figures);
  Scoreboard board(core, countAddresses(trace));
  for (const TimedInst &inst : trace.insts)
    board.issue(inst, board.earliest(inst));
  figures.pathBound = board.end;
  return figures;
}
