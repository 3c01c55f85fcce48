#include "karat/Backend/Check.h"
#include "Backend/Problem.h"
#include "Program/Parameters.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace karat;
using namespace llvm;

namespace {
/// Equal numbers are equal expressions.
using Symbol = int;
constexpr Symbol garbage = 0;
constexpr int stackBuffer = maxBuffers;

/// The kinds of expression that no instruction computes.
enum Origin { OperandLimb = -1, PointerLimb = -2, Flags = -3, ZeroLimb = -4 };

class Symbols {
public:
  /// The opcode or origin, which result, the immediate, and the inputs.
  using Key = std::array<int, 5 + MachineInst::maxUses>;

  Symbol get(const Key &key) {
    auto [entry, isNew] = known.try_emplace(key, keys.size());
    if (isNew)
      keys.push_back(key);
    return entry->second;
  }
  const Key &operator[](Symbol symbol) const { return keys[symbol]; }

private:
  std::map<Key, Symbol> known;
  std::vector<Key> keys = {Key{}};
};

/// What both programs have: arithmetic, the carry, the flag bit and the vector
/// registers.
struct Machine {
  /// Returns the results, and updates the carry.
  std::array<Symbol, 2> compute(const MachineInst &inst,
                                ArrayRef<Symbol> inputs) {
    const backend::Constraints &rules = problem.constraints(inst);
    Symbols::Key key = {inst.opcode, 0, inst.imm,
                        rules.readsCarry ? carry : garbage,
                        rules.usesFlagBit   ? flagBit
                        : rules.usesVectors ? vectors
                                            : garbage};
    copy(inputs, key.begin() + 5);
    if (rules.commutes && key[5] > key[6])
      std::swap(key[5], key[6]);
    auto result = [&](int index) {
      key[1] = index;
      return symbols.get(key);
    };
    if (rules.writesCarry)
      carry = result(MachineInst::maxDefs);
    if (rules.usesVectors)
      vectors = result(MachineInst::maxDefs + 1);
    return {inst.numDefs > 0 ? result(0) : garbage,
            inst.numDefs > 1 ? result(1) : garbage};
  }

  const backend::Problem &problem;
  Symbols &symbols;
  Symbol carry = garbage, flagBit = garbage, vectors = garbage;
};

using Address = std::pair<int, int>;
using Memory = std::map<Address, Symbol>;

Memory runSource(const MachineProgram &source, Machine machine,
                 std::vector<Symbol> &values, std::vector<Symbol> &masks) {
  values.reserve(source.values.size());
  for (const MachineValue &value : source.values)
    values.push_back(
        value.buffer == none
            ? garbage
            : machine.symbols.get({OperandLimb, value.buffer, value.index}));
  values[zeroLimb] = machine.symbols.get({ZeroLimb});
  Memory results;
  for (const MachineInst &inst : source.insts) {
    auto inputs =
        map_to_vector(inst.uses(), [&](int id) { return values[id]; });
    if (inst.opcode == opcode::Output) {
      results[{inst.mode, inst.imm}] = inputs[0];
    } else if (inst.opcode == opcode::Park) {
      machine.flagBit = inputs[0];
    } else {
      for (auto [id, symbol] :
           zip(inst.defs(), machine.compute(inst, inputs))) {
        values[id] = symbol;
        if (source.values[id].isMask)
          masks.push_back(symbol);
      }
    }
  }
  return results;
}

class AllocatedRun {
public:
  AllocatedRun(const AllocatedProgram &program, Machine machine,
               ArrayRef<Symbol> masks)
      : program(program), signature(program.signature), machine(machine),
        target(machine.problem.target), symbols(machine.symbols), masks(masks) {
    for (int buffer = 0; buffer < signature.buffers(); ++buffer) {
      for (int i = 0; i < target.addressing.pointerLimbs; ++i)
        regs[target.argumentRegister(buffer) + i] = pointer({buffer, 0}, i);
      for (int i = 0; buffer >= signature.results && i < length(buffer); ++i)
        memory[{buffer, i}] = symbols.get({OperandLimb, buffer, i});
    }
    if (target.registers.zero != none)
      regs[target.registers.zero] = symbols.get({ZeroLimb});
  }

  /// Returns the broken rule, or nothing.
  StringRef step(const MachineInst &inst) {
    accessed.reset();
    checkRegisters(inst);
    if (!fault.empty())
      return fault;
    auto inputs =
        map_to_vector(inst.uses(), [&](int reg) { return regs[reg]; });
    for (auto [reg, symbol] : zip(inst.defs(), execute(inst, inputs)))
      regs[reg] = symbol;
    return fault;
  }

  Snapshot snapshot(const DenseMap<Symbol, int> &sourceValues) const {
    Snapshot state{{}, accessed};
    for (auto [holding, symbol] : zip_equal(state.registers, regs))
      if (symbols[symbol][0] == PointerLimb)
        holding.pointer = symbols[symbol][1];
      else if (symbol != garbage)
        holding.value = sourceValues.lookup_or(symbol, none);
    return state;
  }

  Memory memory;
  int depth = 0;

private:
  void require(bool holds, StringRef rule) {
    if (!holds && fault.empty())
      fault = rule;
  }
  void checkRegisters(const MachineInst &inst) {
    const backend::Constraints &rules = machine.problem.constraints(inst);
    auto isIn = [](int reg, const backend::Operand &operand) {
      return reg >= 0 && reg < maxRegisters &&
             operand.allowed & registerBit(reg);
    };
    for (auto [reg, result] : zip(inst.defs(), rules.results)) {
      require(isIn(reg, result), "writes a register outside its class");
      require(result.tiedTo == none || reg == inst.use[result.tiedTo],
              "breaks a tie");
      require(rules.lateInput == none || reg != inst.use[rules.lateInput],
              "overwrites an input that it has yet to read");
    }
    require(inst.numDefs < 2 || inst.def[0] != inst.def[1],
            "writes one register twice");
    for (auto [reg, input] : zip(inst.uses(), rules.inputs))
      require(isIn(reg, input) && regs[reg] != garbage,
              "reads a register that holds nothing");
  }
  int length(int buffer) const { return target.limbs(signature.bits[buffer]); }
  Symbol pointer(Address to, int limb) {
    return symbols.get({PointerLimb, to.first, to.second, limb});
  }

  Address readPointer(ArrayRef<int> holders) {
    if (holders.empty())
      return {stackBuffer, -depth};
    Symbols::Key key = symbols[regs[holders[0]]];
    Address to = {key[1], key[2]};
    require(int(holders.size()) == target.addressing.pointerLimbs,
            "has part of a pointer");
    for (auto [limb, reg] : enumerate(holders))
      require(regs[reg] == pointer(to, int(limb)) &&
                  reg == holders[0] + int(limb),
              "uses as a pointer what is not one");
    return fault.empty() ? to : Address{0, 0};
  }

  void movePointer(ArrayRef<int> holders, int distance) {
    Address to = readPointer(holders);
    to.second += distance;
    for (auto [limb, reg] : enumerate(holders))
      regs[reg] = pointer(to, int(limb));
  }

  Address locate(const MachineInst &inst, ArrayRef<int> holders) {
    const auto &windows = target.addressing.windows;
    require(windows.empty() || any_of(windows,
                                      [&](PointerWindow window) {
                                        return !holders.empty() &&
                                               window.reg == holders[0] &&
                                               inst.imm >= 0 &&
                                               inst.imm <= window.reach;
                                      }),
            "has an address that the target can't form");
    require(inst.mode == NoStep || inst.imm == 0,
            "has a displacement as well as a step");
    if (inst.mode == PreDecrement)
      movePointer(holders, -1);
    Address at = readPointer(holders);
    at.second += inst.imm;
    if (inst.mode == PostIncrement)
      movePointer(holders, 1);

    int bottom = target.addressing.firstSlot;
    require(at.first == stackBuffer
                ? at.second >= bottom - depth &&
                      at.second < bottom + program.frame.fixed
                : at.second >= 0 && at.second < length(at.first),
            "reaches outside its buffer or the frame");
    return accessed.emplace(at);
  }

  void store(Address at, Symbol symbol) {
    require(at.first < signature.results || at.first == stackBuffer,
            "writes to an operand");
    memory[at] = symbol;
    if (at.first < signature.results)
      for (int buffer : seq(signature.results, signature.buffers()))
        for (int limb :
             limbsAt(signature, target.limbBits(), at.first, at.second, buffer))
          memory.erase({buffer, limb});
  }

  Symbol load(Address at) {
    require(at.first >= signature.results ||
                !isNarrow(signature, at.first, target.limbBits()),
            "reads back a result that keeps only a byte of each limb");
    return memory[at];
  }

  Address stackTop() {
    return accessed.emplace(stackBuffer, target.addressing.firstSlot - depth);
  }

  void release(int limbs) {
    require(limbs > 0 && limbs <= depth, "releases what it has not pushed");
    for (; fault.empty() && limbs > 0; --limbs, --depth)
      memory[stackTop()] = garbage;
    accessed.reset();
  }

  std::array<Symbol, 2> execute(const MachineInst &inst,
                                ArrayRef<Symbol> inputs) {
    switch (inst.opcode) {
    case opcode::Output:
      require(false, "is not allocated");
      return {};
    case opcode::Borrow:
      return {};
    case opcode::Zero:
      return {symbols.get({ZeroLimb})};
    case opcode::Copy:
      return {inputs[0]};
    case opcode::CopyPair:
      require(inst.def[0] % 2 == 0 && inst.def[1] == inst.def[0] + 1 &&
                  inst.use[0] % 2 == 0 && inst.use[1] == inst.use[0] + 1,
              "copies a pair that is not aligned");
      return {inputs[0], inputs[1]};
    case opcode::Load:
      require(inst.mode == NoStep || !is_contained(inst.uses(), inst.def[0]),
              "loads into the pointer that it steps");
      return {load(locate(inst, inst.uses()))};
    case opcode::Store:
      require(inst.mode == NoStep ||
                  !is_contained(inst.uses().drop_front(), inst.use[0]),
              "stores the pointer that it steps");
      store(locate(inst, inst.uses().drop_front()), inputs[0]);
      return {};
    case opcode::Push:
      require(++depth <= program.frame.pushed, "pushes more than it declares");
      store(stackTop(), inputs[0]);
      return {};
    case opcode::Pop: {
      Symbol top = std::exchange(memory[stackTop()], garbage);
      require(--depth >= 0, "pops an empty stack");
      return {top};
    }
    case opcode::Advance:
      if (inst.numUses)
        movePointer(inst.uses(), inst.imm);
      else
        release(inst.imm);
      if (machine.problem.constraints(inst).writesCarry)
        machine.carry = garbage;
      return {};
    case opcode::StackPointer:
      return {pointer({stackBuffer, -depth}, 0),
              pointer({stackBuffer, -depth}, 1)};
    case opcode::SaveFlags:
      return {symbols.get({Flags, machine.carry, machine.flagBit})};
    case opcode::RestoreFlags:
      require(symbols[inputs[0]][0] == Flags, "restores what are not flags");
      machine.carry = symbols[inputs[0]][1];
      machine.flagBit = symbols[inputs[0]][2];
      return {};
    case opcode::Park:
      machine.flagBit = inputs[0];
      return {};
    case opcode::Unpark:
      require(is_contained(masks, machine.flagBit),
              "takes from the flag bit what is not a mask");
      machine.carry = garbage;
      return {machine.flagBit};
    default:
      return machine.compute(inst, inputs);
    }
  }

  const AllocatedProgram &program;
  const Signature &signature;
  Machine machine;
  const Target &target;
  Symbols &symbols;
  ArrayRef<Symbol> masks;
  std::array<Symbol, maxRegisters> regs = {};
  std::optional<Address> accessed;
  StringRef fault;
};
} // namespace

std::string karat::findFault(const MachineProgram &source,
                             const AllocatedProgram &allocated,
                             const Target &target,
                             std::vector<Snapshot> *snapshots) {
  const backend::Problem problem(source, target);
  Symbols symbols;
  std::vector<Symbol> values, masks;
  Memory expected = runSource(source, {problem, symbols}, values, masks);
  DenseMap<Symbol, int> sourceValues;
  for (size_t id = 0; snapshots && id < values.size(); ++id)
    sourceValues.try_emplace(values[id], id);
  AllocatedRun run(allocated, {problem, symbols}, masks);
  for (auto [index, inst] : enumerate(allocated.insts)) {
    if (StringRef fault = run.step(inst); !fault.empty())
      return formatv("the allocation's instruction {0}, {1}, {2}", index,
                     target.info(inst).name, fault);
    if (snapshots)
      snapshots->push_back(run.snapshot(sourceValues));
  }
  if (run.depth != allocated.frame.abandoned)
    return "the allocation leaves the stack unbalanced";
  for (auto [address, symbol] : expected)
    if (run.memory[address] != symbol)
      return formatv(
          "the allocation gives limb {0} of result {1} a wrong value",
          address.second, address.first);
  return "";
}

Error karat::checkAllocation(const MachineProgram &source,
                             const AllocatedProgram &allocated,
                             const Target &target,
                             std::vector<Snapshot> *snapshots) {
  std::string fault = findFault(source, allocated, target, snapshots);
  return fault.empty() ? Error::success() : internalError(fault);
}
