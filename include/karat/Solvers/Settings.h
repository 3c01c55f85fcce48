// What steers the built-in solvers. The search tunes these, and a plan keeps
// them as hints, so that a later search can go on from it. Any values give
// correct code, or none. docs/allocator.md describes the solvers.

#ifndef KARAT_SOLVERS_SETTINGS_H
#define KARAT_SOLVERS_SETTINGS_H

#include <array>
#include <cstdint>
#include <vector>

namespace karat {

/// Choices about single instructions.
struct InstSchedule {
  /// A permutation of the bundles, or of what the list scheduler gives if that
  /// runs. Empty is the order as it stands.
  std::vector<int> order;
  /// Empty, or each instruction's `advice`, in the order of selection.
  std::vector<uint32_t> advice;
};

/// For the spiller, which decides what waits in memory, and where.
struct SpillPolicy {
  /// The most registers to keep live; 0 for all.
  int registers = 0;
  /// Spill to a frame that is reserved on entry, rather than push.
  bool fixedFrame = false;
  /// Spill to result limbs that are not final yet.
  bool useResult = true;
  bool useFlagBit = false;
  /// Evict the value that dies last, rather than the one needed last.
  bool byLastUse = false;
  /// A value with the advice `EvictFirst` leaves even if there is room for it.
  bool evictsAtOnce = false;
  /// A bit for each operand that prefers the pointer without displacements.
  int stepped = 0;
  /// How readily these are evicted, where 16 is a value that must be stored.
  int cleanWeight = 32, pointerWeight = 16, zeroWeight = 48;
  /// How many instructions ahead a value may be fetched to keep order.
  int lookahead = 48;
  /// From this distance, pushing is preferred to the result.
  int pushFrom = 0;
  /// For two operands, the 256ths of the program through which the pointer is
  /// kept, so that resident limbs can be dropped and loaded again.
  std::array<int, 2> hold = {0, 0};
  /// Make room by loading an operand's last limb, which ends its pointer.
  bool drainsPointers = false;
  /// Of two values that are equally good to evict, the one that came last goes.
  bool evictsNewer = false;
  /// Where few registers can address memory, the frame keeps the best of them,
  /// and the first result takes turns with the operands.
  bool favoursFrame = false;
  /// Short operands are read whole, one after another, through the pointer
  /// without displacements. The other pointer then needs no saving.
  bool sharesWindow = false;
  /// Where any register can address memory, an idle pointer may wait in the
  /// frame all the same. Nothing then spills to the result.
  bool spillsPointers = false;
};

/// For the assigner, which gives a register to each value that the spiller
/// kept.
struct AssignOptions {
  /// How many partial assignments are kept at each choice; 1 is greedy.
  int width = 1;
  /// Take the first free register, without regard for pairs.
  bool firstFit = false;
  /// Each call-saved register that is used costs its saving and restoring.
  bool countSaves = true;
  /// Those that the peak needs in any case cost nothing. Otherwise the beam
  /// pays copies to put off their use.
  bool savesAhead = false;
};

/// For the list scheduler and the pair allocator, which serve pipelined cores.
struct PipelinePolicy {
  /// How many places an instruction may move up.
  int window = 48;
  /// How many results may be live before their turn.
  int ahead = 4;
  /// The places that a cycle of waiting is worth, after `slack` free cycles.
  int stall = 0, slack = 0;
  /// With work for fewer than `lead` cycles queued at the multiplier, whatever
  /// feeds it moves up by `pull` places.
  int lead = 8, pull = 48;
  /// Products stay in the order of their method.
  bool ordersProducts = false;

  /// The most registers to use; 0 for all.
  int registers = 0;
  /// How many instructions before its use a value is loaded.
  int loadLead = 4;
  /// A load brings its neighbour if that is needed within so many instructions.
  int pairReach = 48;
  /// Operands' pointers are kept, so that limbs can be loaded again.
  bool holdsPointers = false;
  bool pairsSpills = true;

  /// Without the list scheduler, the order is one of bundles. Without the pair
  /// allocator, the spiller and the assigner do its work.
  bool listSchedules = true, allocatesInPairs = true;
  /// How many cycles before it can start a vector instruction is dispatched.
  int vectorLead = 8;
};

} // namespace karat

#endif
