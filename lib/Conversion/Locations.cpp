#include "Locations.h"

using namespace karat;
using namespace mlir;

Locations karat::locationsOfWide(FuncOp function) {
  Locations locations;
  for (Operation &op : function.front())
    locations.push_back(op.getLoc());
  return locations;
}

/// Gives each op without a location that of the next one with one.
static Locations fillGaps(ArrayRef<LocationAttr> known, Location last) {
  Locations found(known.size(), last);
  for (size_t index = known.size(); index-- > 0;)
    found[index] = last = known[index] ? Location(known[index]) : last;
  return found;
}

Locations karat::locateExpanded(const WideProgram &source,
                                const Locations &locations,
                                const WideProgram &expanded) {
  // The ops that replace one of the source end with the one that has its
  // result.
  DenseMap<int, LocationAttr> byResult;
  for (auto [op, location] : llvm::zip(source.ops, locations))
    byResult[op.result[0]] = location;
  std::vector<LocationAttr> known(expanded.ops.size() + 1);
  for (auto [location, op] : llvm::zip(known, expanded.ops))
    location = byResult.lookup(op.result[0]);
  return fillGaps(known, locations.back());
}

Locations karat::locateLimbs(ArrayRef<int> firstValues,
                             const Locations &locations, Location function,
                             const LimbProgram &limbs) {
  Locations found;
  for (const LimbOp &op : limbs.ops) {
    // Values past the last op's are made for the return, as stores are.
    size_t after = op.kind == LimbKind::Store
                       ? firstValues.size()
                       : llvm::upper_bound(firstValues, op.result[0]) -
                             firstValues.begin();
    found.push_back(after ? locations[after - 1] : function);
  }
  return found;
}

Locations karat::locateSelected(const LimbProgram &limbs,
                                const Locations &locations,
                                const MachineProgram &selected) {
  // Selection keeps the numbers of the values. An instruction whose result has
  // a new one, such as a comparison, is known by its operands.
  DenseMap<int, LocationAttr> byResult;
  DenseMap<std::pair<int, int>, LocationAttr> byOperands, byPlace;
  for (auto [op, location] : llvm::zip_equal(limbs.ops, locations)) {
    for (int result : op.result)
      if (result != none)
        byResult[result] = location;
    if (op.kind == LimbKind::Store)
      byPlace[{op.buffer, op.index}] = location;
    else if (op.operand[1] != none)
      byOperands[{op.operand[0], op.operand[1]}] = location;
  }
  std::vector<LocationAttr> known;
  for (const MachineInst &inst : selected.insts) {
    LocationAttr &location = known.emplace_back();
    if (inst.opcode == opcode::Output)
      location = byPlace.lookup({inst.mode, inst.imm});
    for (int def : inst.defs())
      location = byResult.lookup_or(def, location);
    if (!location && inst.numUses >= 2)
      location = byOperands.lookup({inst.use[0], inst.use[1]});
  }
  return fillGaps(known, locations.back());
}

Locations karat::locateScheduled(const MachineProgram &selected,
                                 const Locations &locations,
                                 const MachineProgram &scheduled) {
  // An order changes no value's number.
  auto identify = [](const MachineInst &inst) {
    return inst.numDefs ? std::tuple(none, inst.def[0], 0)
           : inst.opcode == opcode::Output
               ? std::tuple(int(inst.opcode), int(inst.mode), inst.imm)
               : std::tuple(int(inst.opcode), inst.use[0], inst.use[1]);
  };
  DenseMap<std::tuple<int, int, int>, LocationAttr> byInst;
  for (auto [inst, location] : llvm::zip_equal(selected.insts, locations))
    byInst.try_emplace(identify(inst), location);
  std::vector<LocationAttr> known;
  known.reserve(scheduled.insts.size());
  for (const MachineInst &inst : scheduled.insts)
    known.push_back(byInst.lookup(identify(inst)));
  return fillGaps(known, locations.back());
}

Locations karat::locateAllocated(const MachineProgram &scheduled,
                                 const Locations &locations,
                                 const AllocatedProgram &allocated) {
  // Allocation keeps the order of the target's own instructions.
  size_t next = 0;
  LocationAttr previous;
  std::vector<LocationAttr> known;
  for (const MachineInst &inst : allocated.insts) {
    while (next < scheduled.insts.size() &&
           scheduled.insts[next].opcode < opcode::FirstTarget)
      ++next;
    bool isOriginal = next < scheduled.insts.size() &&
                      scheduled.insts[next].opcode == inst.opcode;
    if (isOriginal)
      previous = locations[next++];
    bool stores = inst.opcode == opcode::Store || inst.opcode == opcode::Push;
    known.push_back(isOriginal || stores ? previous : LocationAttr());
  }
  return fillGaps(known, locations.back());
}
