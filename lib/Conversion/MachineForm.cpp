// One translation serves every target: an op has its instruction's name, and
// the carry comes last among its operands and results.

#include "Function.h"

#include "karat/Dialect/Machine.h"

using namespace karat;
using namespace karat::machine;
using namespace mlir;

static constexpr StringLiteral frameAttribute = "karat.frame";

namespace {
class InstWriter {
public:
  InstWriter(FuncOp function, const Signature &signature, const Target &target,
             size_t valueCount)
      : builder(restart(function, signature)), values(valueCount),
        function(function), target(target) {}

  Operation *write(const MachineInst &inst, function_ref<Type(int)> typeOf) {
    const InstrInfo &info = target.info(inst);
    OperationState state(builder.getLoc(), info.name);
    for (int id : inst.uses())
      state.addOperands(values[id]);
    for (int id : inst.defs())
      state.addTypes(typeOf(id));
    if (inst.opcode == opcode::Output)
      state.addOperands(function.getArgument(inst.mode));
    else if (inst.mode)
      state.addAttribute("step", builder.getI32IntegerAttr(inst.mode));
    if (info.has(ReadsCarry))
      state.addOperands(carry);
    if (info.has(WritesCarry))
      state.addTypes(builder.getType<CarryType>());
    if (info.has(HasImmediate))
      state.addAttribute("imm", builder.getI32IntegerAttr(inst.imm));
    if (inst.advice)
      state.addAttribute("advice", builder.getI32IntegerAttr(int(inst.advice)));

    Operation *op = builder.create(state);
    for (auto [id, result] : llvm::zip(inst.defs(), op->getResults()))
      values[id] = result;
    if (info.has(WritesCarry))
      carry = op->getResults().back();
    return op;
  }

  ImplicitLocOpBuilder builder;
  std::vector<Value> values;

private:
  FuncOp function;
  const Target &target;
  Value carry;
};

class InstReader {
public:
  explicit InstReader(const Target &target) : target(target) {
    for (auto [opcode, info] : llvm::enumerate(target.instrs))
      opcodes[info.name] = uint8_t(opcode);
  }

  /// Every register must be of the type `RegType`.
  template <typename RegType>
  FailureOr<MachineInst> read(Operation *op, function_ref<int(Value)> idOf) {
    auto known = opcodes.find(op->getName().getStringRef());
    if (known == opcodes.end())
      return op->emitOpError("is not an instruction of ") << target.name;
    MachineInst inst;
    inst.opcode = known->second;
    auto number = [&](StringRef name) {
      auto attribute = op->getAttrOfType<IntegerAttr>(name);
      return attribute ? int(attribute.getValue().getLimitedValue()) : 0;
    };
    inst.imm = number("imm");
    inst.mode = number("step");
    inst.advice = number("advice");

    auto collect = [&](ValueRange all, MutableArrayRef<int> ids,
                       uint8_t &count) {
      for (Value value : all)
        if (isa<RegType>(value.getType()) && count < ids.size())
          ids[count++] = idOf(value);
        else if (isa<limb::ResultType>(value.getType()))
          inst.mode = bufferIndex(value);
        else if (!isa<CarryType>(value.getType()))
          return false;
      return true;
    };
    if (!collect(op->getOperands(), inst.use, inst.numUses) ||
        !collect(op->getResults(), inst.def, inst.numDefs))
      return op->emitOpError("has registers of the wrong kind for this pass");
    return inst;
  }

private:
  const Target &target;
  llvm::StringMap<uint8_t> opcodes;
};
} // namespace

void karat::writeMachine(const MachineProgram &program, const Target &target,
                         FuncOp function) {
  InstWriter writer(function, program.signature, target, program.values.size());
  ImplicitLocOpBuilder &builder = writer.builder;
  Type type = builder.getType<machine::VirtualType>();
  for (const MachineInst &inst : program.insts) {
    for (int id : inst.uses()) {
      const MachineValue &value = program.values[id];
      if (!writer.values[id] && id == zeroLimb)
        writer.values[id] = machine::ZeroOp::create(builder, type);
      else if (!writer.values[id])
        writer.values[id] = InputOp::create(
            builder, type, function.getArgument(value.buffer), value.index);
    }
    Operation *op = writer.write(inst, [&](int) { return type; });
    if (inst.numDefs && program.values[inst.def[0]].isMask)
      op->setAttr("mask", builder.getUnitAttr());
  }
  func::ReturnOp::create(builder);
}

FailureOr<MachineProgram> karat::readMachine(FuncOp function,
                                             const Target &target) {
  FailureOr<Signature> signature = readSignature(function);
  if (failed(signature))
    return failure();
  MachineProgram program{*signature, {{}}, {}};
  ResultCoverage coverage(*signature, target);
  InstReader reader(target);
  DenseMap<Value, int> ids;
  DenseMap<std::pair<int, int>, int> inputs;
  auto idOf = [&](Value value) -> int {
    auto [entry, isNew] = ids.try_emplace(value);
    return isNew ? entry->second = program.newValue() : entry->second;
  };
  for (Operation &op : function.front().without_terminator()) {
    if (auto zero = dyn_cast<machine::ZeroOp>(op)) {
      ids[zero] = zeroLimb;
    } else if (auto input = dyn_cast<InputOp>(op)) {
      int buffer = bufferIndex(input.getBuffer());
      if (input.getImm() >= unsigned(target.limbs(signature->bits[buffer])))
        return op.emitOpError("reaches past its buffer");
      int &id = inputs[{buffer, input.getImm()}];
      if (!id)
        id = program.newValue();
      program.values[id] = {int16_t(buffer), int16_t(input.getImm())};
      ids[input] = id;
    } else {
      FailureOr<MachineInst> inst =
          reader.read<machine::VirtualType>(&op, idOf);
      if (failed(inst) || (inst->opcode == opcode::Output &&
                           failed(coverage.write(&op, inst->mode, inst->imm))))
        return failure();
      if (inst->opcode == opcode::StackPointer ||
          inst->opcode == opcode::Advance)
        return op.emitOpError("can only follow allocation");
      if (inst->numDefs)
        program.values[inst->def[0]].isMask = op.hasAttr("mask");
      program.insts.push_back(*inst);
    }
  }
  if (failed(coverage.verifyComplete(function)))
    return failure();
  return program;
}

void karat::writeAllocated(const AllocatedProgram &program,
                           const Target &target, FuncOp function) {
  InstWriter writer(function, program.signature, target, maxRegisters);
  ImplicitLocOpBuilder &builder = writer.builder;
  auto typeOf = [&](int reg) -> Type {
    return builder.getType<PhysicalType>(reg);
  };
  for (auto [index, buffer] : llvm::enumerate(function.getArguments())) {
    int first = target.argumentRegister(int(index));
    auto regs = llvm::seq(first, first + target.addressing.pointerLimbs);
    auto argument =
        ArgumentOp::create(builder, llvm::map_to_vector(regs, typeOf), buffer);
    llvm::copy(argument.getResults(), writer.values.begin() + first);
  }
  if (int zero = target.registers.zero; zero != none)
    writer.values[zero] = machine::ZeroOp::create(builder, typeOf(zero));
  for (const MachineInst &inst : program.insts)
    writer.write(inst, typeOf);
  func::ReturnOp::create(builder);
  const FrameUse &frame = program.frame;
  function->setAttr(frameAttribute,
                    builder.getDenseI32ArrayAttr(
                        {frame.fixed, frame.pushed, frame.abandoned}));
}

FailureOr<AllocatedProgram> karat::readAllocated(FuncOp function,
                                                 const Target &target) {
  FailureOr<Signature> signature = readSignature(function);
  if (failed(signature))
    return failure();
  auto frame = function->getAttrOfType<DenseI32ArrayAttr>(frameAttribute);
  if (!frame || frame.size() != 3)
    return function.emitError("expected the output of --karat-allocate");
  AllocatedProgram program{*signature, {}, {frame[0], frame[1], frame[2]}};
  InstReader reader(target);
  for (Operation &op : function.front().without_terminator()) {
    if (isa<ArgumentOp>(op))
      continue;
    FailureOr<MachineInst> inst =
        reader.read<PhysicalType>(&op, [](Value value) {
          return int(cast<PhysicalType>(value.getType()).getNumber());
        });
    if (failed(inst))
      return failure();
    if (inst->opcode != opcode::Zero || inst->def[0] != target.registers.zero)
      program.insts.push_back(*inst);
  }
  return program;
}
