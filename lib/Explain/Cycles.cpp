// One call on a pipelined core, cycle by cycle: what issues, which units are
// busy, and what the core waits for when it stalls.

#include "Anatomy.h"
#include "Target/Pipeline/Issue.h"

#include "karat/Support/Markup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace karat::explain;
using namespace llvm;

namespace {
/// When an instruction's inputs are ready, and which instruction makes the
/// last.
struct Wait {
  int until = 0, maker = none;
  bool isForStore = false;
};

struct Cycle {
  std::vector<int> issued;
  /// The units that an earlier cycle's instructions still hold.
  std::vector<StringRef> held;
};
} // namespace

static std::vector<Wait> findWaits(const Core &core, const Trace &trace,
                                   ArrayRef<int> issues) {
  std::vector<Wait> waits(trace.insts.size());
  std::array<Wait, TimedInst::registers> registers;
  DenseMap<int, int> stores;
  for (auto [index, inst] : enumerate(trace.insts)) {
    const InstCost &cost = core.costs[inst.kind];
    Wait &wait = waits[index];
    for (int use : inst.uses)
      if (use != TimedInst::absent && registers[use].until > wait.until)
        wait = registers[use];
    for (int limb = inst.address; limb < inst.address + inst.limbs; ++limb) {
      int store = stores.lookup_or(limb, none);
      if (inst.access == TimedInst::Stores)
        stores[limb] = int(index);
      else if (store != none &&
               issues[store] + core.forwarding - cost.latency > wait.until)
        wait = {issues[store] + core.forwarding - cost.latency, store, true};
    }
    for (auto [def, latency] : zip(inst.defs, cost.latencies))
      registers[def] = {issues[index] + latency, int(index)};
  }
  return waits;
}

/// The instructions that a trace has. It lacks the return, and the hints that
/// protect branches.
static std::vector<std::string> tracedLines(StringRef assembly) {
  std::vector<std::string> lines;
  for (StringRef line : split(assembly, '\n')) {
    if (!line.consume_front("\t") || line.empty() || !isAlpha(line[0]))
      continue;
    auto [mnemonic, operands] = line.split('\t');
    if (mnemonic != "hint" && mnemonic != "ret")
      lines.push_back(
          escapeMarkup((mnemonic + " " + operands.split("//").first).str()));
  }
  return lines;
}

static std::vector<Cycle> listCycles(const Core &core, const Trace &trace,
                                     ArrayRef<int> issues) {
  std::vector<Cycle> cycles(simulate(core, trace, 1)[0]);
  for (auto [index, inst] : enumerate(trace.insts)) {
    const size_t start = issues[index];
    cycles.resize(std::max(cycles.size(), start + 1));
    cycles[start].issued.push_back(int(index));
    for (InstCost::Hold hold : core.costs[inst.kind].holds)
      for (size_t at = start + 1;
           at < std::min(start + hold.cycles, cycles.size()); ++at)
        cycles[at].held.emplace_back(core.units[hold.unit].name);
  }
  return cycles;
}

std::string explain::tabulateCycles(const Anatomy &anatomy, const Core &core,
                                    StringRef assembly,
                                    function_ref<StringRef(int)> styleOf) {
  const Trace &trace = anatomy.trace;
  const std::vector<std::string> lines = tracedLines(assembly);
  const std::vector<int> issues = issueCycles(core, trace);
  const std::vector<Wait> waits = findWaits(core, trace, issues);
  const std::vector<Cycle> cycles = listCycles(core, trace, issues);
  auto code = [&](int index) {
    return formatv("<code class={0}>{1}</code>",
                   styleOf(int(trace.insts[index].origin)),
                   size_t(index) < lines.size() ? lines[index] : "")
        .str();
  };
  // Why the oldest instruction that has yet to issue doesn't.
  auto explainStall = [&](int now, int oldest) -> std::string {
    const Wait &wait = waits[oldest];
    if (wait.until > now)
      return formatv("{0} waits for {1} of {2}", code(oldest),
                     wait.isForStore ? "the limb" : "the result",
                     code(wait.maker));
    for (InstCost::Hold hold : core.costs[trace.insts[oldest].kind].holds)
      if (StringRef unit = core.units[hold.unit].name;
          is_contained(cycles[now].held, unit))
        return code(oldest) + " waits for a unit: " + escapeMarkup(unit);
    return code(oldest) + (core.window ? " waits to be dispatched or for a unit"
                                       : " waits for a unit");
  };

  std::string rows;
  int stalls = 0, oldest = 0;
  for (auto [now, cycle] : enumerate(cycles)) {
    while (oldest < int(issues.size()) && issues[oldest] <= int(now))
      ++oldest;
    const bool isLeft = oldest < int(issues.size());
    const bool stalled = cycle.issued.empty() && isLeft;
    stalls += stalled;
    rows += formatv(
        "<tr{0}><td class=\"n dim\">{1}<td>{2}<td class=dim>{3}<td>{4}\n",
        stalled ? " class=stall" : "", now,
        join(map_range(cycle.issued, code), "<br>"),
        escapeMarkup(join(cycle.held, ", ")),
        stalled                ? explainStall(int(now), oldest)
        : cycle.issued.empty() ? "the last instructions complete"
                               : "");
  }
  return formatv("<p>The core stalls in {0} of {1} cycles.</p>\n"
                 "<div class=scroll><table class=cycles>\n<tr><th class=n>cycle"
                 "<th>issues<th>units still held<th>why nothing issues\n{2}"
                 "</table></div>\n",
                 stalls, cycles.size(), rows);
}
