// The order of instructions. It is chosen among units that no carry enters or
// leaves, so that only values constrain it.

#ifndef KARAT_SCHEDULE_ORDER_H
#define KARAT_SCHEDULE_ORDER_H

#include "karat/Target/Target.h"

namespace karat {

/// A plan's decisions about single instructions, which are numbered as
/// selection left them.
struct InstSchedule {
  /// A permutation of the units; empty for the order as it stands.
  std::vector<int> order;
  /// Empty, or each instruction's `advice`.
  std::vector<uint32_t> advice;
};

class Units {
public:
  Units(const MachineProgram &program, const Target &target);

  int size() const { return int(starts.size()) - 1; }
  /// Whether `schedule` is for this program, and keeps its dependences.
  bool admits(const InstSchedule &schedule) const;
  /// `out` must already have the program's signature and values.
  void arrange(const InstSchedule &schedule, MachineProgram &out) const;
  /// For each instruction as arranged, its number.
  std::vector<int> origins(const InstSchedule &schedule) const;

  const MachineProgram &program;
  /// Each unit's first instruction, then the end.
  std::vector<int> starts;
  std::vector<llvm::SmallVector<int, 6>> needs, neededBy;
};

} // namespace karat

#endif
