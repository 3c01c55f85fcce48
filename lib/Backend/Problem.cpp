#include "Backend/Problem.h"

#include "karat/Target/Core.h"

using namespace karat;
using namespace karat::backend;
using namespace llvm;

/// A target's table names the common patterns of constraints by a trait each.
/// This is the only place where the back end reads those.
static Constraints constraintsOf(const InstrInfo &info, int opcode,
                                 const RegisterFile &file) {
  Constraints rules;
  for (Operand &input : rules.inputs)
    input.allowed =
        file.allocatable | (file.zero == none ? 0 : registerBit(file.zero));
  rules.ties = info.has(TiedPair) ? 2 : info.has(Tied);
  rules.fixedResults = info.has(FixedProduct) ? 2 : 0;
  for (int index = 0; index < MachineInst::maxDefs; ++index) {
    Operand &result = rules.results[index];
    result.allowed = index < rules.fixedResults
                         ? registerBit(file.product + index)
                         : file.allocatable;
    result.tiedTo = int8_t(index < rules.ties ? index : none);
    if (opcode >= opcode::FirstTarget && info.has(HasImmediate) && !rules.ties)
      result.preferred = file.takesConstants;
  }
  if (opcode == opcode::Copy) {
    rules.results[0].allowed |= file.spare;
    rules.inputs[0].allowed |= file.spare;
  }
  // The factors follow the inputs that are tied.
  if (info.has(SparesFactor))
    rules.lateInput = rules.ties;
  rules.commutes = info.has(Commutes);
  rules.readsCarry = info.has(ReadsCarry);
  rules.writesCarry = info.has(WritesCarry);
  rules.usesFlagBit = info.has(TwoArmed) || opcode == opcode::Park;
  rules.multiplies = info.has(Multiplies);
  rules.usesVectors = info.has(UsesVectors);
  return rules;
}

Problem::Problem(const MachineProgram &code, const Target &target)
    : code(code), target(target) {
  std::vector<Constraints> table;
  table.reserve(target.instrs.size());
  for (auto [opcode, info] : enumerate(target.instrs))
    table.push_back(constraintsOf(info, int(opcode), target.registers));
  byOpcode = std::make_shared<std::vector<Constraints>>(std::move(table));
}

Problem Problem::withOrderedProducts(bool ordered) const {
  Problem other = with(code);
  other.ordersProducts = ordered;
  return other;
}

int Problem::latency(const MachineInst &inst) const {
  // An output stands for the store that it will become.
  int code = inst.opcode == opcode::Output ? opcode::Store : inst.opcode;
  return target.cores.empty() ? target.instrs[code].cycles
                              : target.cores[0]->costs[code].latency;
}

const Dependences &Problem::dependences() const {
  if (!graph)
    graph.emplace(*this);
  return *graph;
}
