// Adds the loops and calls that a plan may have around its unrolled code.

#include "Plan/Routines.h"
#include "Anatomy.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace karat::explain;
using namespace llvm;

static Purpose purposeOf(const MachineInst &inst, const Target &target) {
  switch (inst.opcode) {
  case opcode::Load:
    return Load;
  case opcode::Store:
    return Store;
  case opcode::Push:
    return Spill;
  case opcode::Pop:
    return Reload;
  default:
    return inst.opcode < opcode::FirstTarget   ? Move
           : target.info(inst).has(Multiplies) ? Multiply
                                               : Add;
  }
}

/// Numbers the routines' instructions, and counts how often everything runs.
static void followRoutines(std::vector<Routine> &routines, const Target &target,
                           Anatomy &anatomy) {
  std::vector<int> calls(routines.size() + 1);
  calls[0] = 1;
  for (auto [number, routine] : enumerate(routines)) {
    SmallVector<int> runs = {calls[number]};
    for (RoutineStep &step : routine.steps) {
      if (step.kind == RoutineStep::Loop)
        runs.push_back(runs.back() * step.amount);
      if (step.kind == RoutineStep::EndLoop)
        runs.pop_back();
      if (step.kind == RoutineStep::Call)
        calls[step.amount] += runs.back();
      if (step.kind != RoutineStep::Instruction)
        continue;
      Event &event = anatomy.looped.emplace_back();
      event.purpose = purposeOf(step.inst, target);
      event.cycles = target.cycles(step.inst);
      event.runs = runs.back();
      step.inst.advice =
          uint32_t(anatomy.events.size() + anatomy.looped.size());
    }
  }
  for (Event &event : anatomy.events)
    event.runs = calls.back();
}

std::string explain::describeLayer(const Layer &layer) {
  constexpr StringLiteral kinds[] = {"Karatsuba, in loops",
                                     "rows of products, in loops",
                                     "blocks of products, in loops",
                                     "copying through the stack",
                                     "a low half, by rows",
                                     "a low half, from its halves",
                                     "Montgomery's reduction, by rows",
                                     "Montgomery's reduction, by halves",
                                     "an inverse, by rows",
                                     "a sum by a modulus, in loops",
                                     "three-way Karatsuba, in loops",
                                     "Toom-3, in loops",
                                     "two levels of Karatsuba, in loops"};
  std::string text = kinds[layer.kind].str();
  return layer.callee.a ? text + ", calling " + describeShape(layer.callee)
                        : text;
}

Expected<Anatomy> explain::dissect(const WideProgram &source,
                                   const PlanFile &file, bool overlap,
                                   const Target &target) {
  Anatomy anatomy;
  RoutineProgram program{signatureOf(source, overlap), {}, {}};
  if (file.layers.empty()) {
    if (Error error = dissectUnrolled(source, file, overlap, target, anatomy)
                          .moveInto(program.core))
      return error;
  } else {
    if (Shape shape = layers::unrolledShapeOf(file.layers); shape.a)
      if (Error error = dissectUnrolled(
                            layers::unrolledProgram(source.name, shape, target),
                            file, false, target, anatomy)
                            .moveInto(program.core))
        return error;
    LayerTask task =
        layers::taskOf(source, target, overlap).value_or(LayerTask());
    if (Error error =
            replayLayers(file, task, target).moveInto(program.routines))
      return error;
    followRoutines(program.routines, target, anatomy);
  }
  if (Error error =
          (file.layers.empty() ? target.lower(*program.core)
                               : target.routines()->lowerRoutines(program))
              .moveInto(anatomy.code))
    return error;

  // The table's cycles are too few for an instruction that becomes several.
  for (const std::vector<NativeInst> &block : anatomy.code.blocks) {
    DenseMap<uint32_t, int> counts;
    for (const NativeInst &inst : block)
      if (inst.origin && inst.origin <= anatomy.events.size()) {
        int &cycles = anatomy.events[inst.origin - 1].cycles;
        cycles = std::max(cycles, ++counts[inst.origin]);
      }
  }
  return anatomy;
}
