// The model of a processor core with a pipeline: its execution units, and each
// instruction's latency and use of them. Simulating a kernel's instructions on
// it gives their cycles. docs/aarch64.md has the figures and their sources.

#ifndef KARAT_TARGET_CORE_H
#define KARAT_TARGET_CORE_H

#include "karat/Support/Error.h"
#include "karat/Target/Native.h"

#include <array>

namespace karat {

/// Some equal execution units, or a group of other units.
struct Unit {
  std::string name;
  /// In a group, those of all its members.
  int copies = 1;
  /// In a group, a bit for each member.
  uint64_t members = 0;
};

struct InstCost {
  struct Hold {
    int unit, cycles;
  };

  int microOps = 1;
  /// For each result, and until the instruction is complete.
  std::array<int, 3> latencies = {1, 1, 1};
  int latency = 1;
  llvm::SmallVector<Hold, 3> holds;
};

struct Core {
  std::string name;
  /// Micro-ops that enter the pipeline in a cycle.
  int width = 1;
  /// Micro-ops in flight, or 0 if the core issues in order.
  int window = 0;
  /// Cycles from a store until a load of the same limb has its result.
  int forwarding = 0;
  std::vector<Unit> units;
  /// By `TimedInst::kind`. The first kinds are the target's opcodes.
  std::vector<InstCost> costs;

  /// A bit for each unit that can serve a hold on this one.
  uint64_t reach(int unit) const {
    return units[unit].members ? units[unit].members : uint64_t(1) << unit;
  }
  bool covers(int outer, int inner) const {
    return !(reach(inner) & ~reach(outer));
  }
};

struct TimedInst {
  static constexpr uint8_t stackPointer = 32, flags = 33, absent = 34,
                           firstVector = 35, registers = firstVector + 32;
  enum Access : uint8_t { NoAccess, Loads, Stores };

  uint8_t kind = 0;
  std::array<uint8_t, 3> defs = {absent, absent, absent};
  std::array<uint8_t, 3> uses = {absent, absent, absent};
  Access access = NoAccess;
  uint8_t limbs = 0;
  /// Of the first limb; distinct limbs have distinct small numbers.
  int address = 0;
  /// As in `NativeInst`. A pair of accesses has that of the first.
  uint32_t origin = 0;
};

struct Trace {
  /// The function less its return.
  std::vector<TimedInst> insts;
  /// What a caller must redo between calls: the arguments that were changed.
  std::vector<TimedInst> setup;
};

/// When each of so many calls, back to back, is complete.
std::vector<int> simulate(const Core &core, const Trace &trace, int calls);

/// The figures for a report. It simulates at least two of the hundred calls,
/// and takes each of the rest to be as long as the last of those.
ModelledCycles model(const Core &core, const Trace &trace,
                     int simulatedCalls = 100);

/// Takes a core from LLVM's scheduling model, with a cost for each sample.
llvm::Expected<Core> readSchedulingModel(llvm::StringRef triple,
                                         llvm::StringRef cpu,
                                         llvm::ArrayRef<NativeInst> samples);

} // namespace karat

#endif
