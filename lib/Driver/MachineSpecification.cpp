// What a function of instructions computes. Its values are followed through
// copies, flags and memory, and InstructionMeanings.h gives the arithmetic.

#include "InstructionMeanings.h"
#include "LaneMeanings.h"
#include "karat/Dialect/Machine.h"

#include "llvm/ADT/TypeSwitch.h"

#include <map>
#include <variant>

using namespace karat;
using namespace karat::machine;
using namespace mlir;

namespace {
/// A buffer and a limb. The stack counts as a buffer, from where its pointer
/// stands after the frame is reserved.
using Address = std::pair<int, int64_t>;
constexpr int stack = maxBuffers;

struct SavedFlags {
  std::optional<Step> carry;
  Step parked;
};

/// What a register, the flag or a limb of memory holds. Each register of a
/// pointer holds the whole address.
using Content = std::variant<std::monostate, Step, Address, SavedFlags>;

class Reader {
public:
  Reader(const Signature &signature, const Target &target)
      : words(signature, target), target(target), parked(words.bit(false)),
        results(signature.results) {}

  FailureOr<proof::Specification> read(FuncOp function);

private:
  template <typename T> std::optional<T> held(Value value) {
    const T *content = std::get_if<T>(&contents[value]);
    return content ? std::optional(*content) : std::nullopt;
  }
  LogicalResult readOp(Operation *op);
  LogicalResult compute(Operation *op);
  LogicalResult computeInLanes(Operation *op, const InstructionInputs &in);
  FailureOr<Address> advance(Operation *op, ValueRange pointer, int distance);
  template <typename AccessOp> FailureOr<Address> locate(AccessOp op);
  Address top() const { return {stack, target.addressing.firstSlot - pushed}; }
  LogicalResult define(ValueRange values, const Content &content) {
    for (Value value : values)
      contents[value] = content;
    return success();
  }

  WordSteps words;
  const Target &target;
  DenseMap<Value, Content> contents;
  std::map<Address, Content> memory;
  std::array<std::optional<TwoSteps>, maxRegisters> vectors;
  Step parked;
  int pushed = 0;
  const int results;
};
} // namespace

static int numberOf(Value buffer) {
  return int(cast<BlockArgument>(buffer).getArgNumber());
}

/// Moves a pointer in place, and gives where it then points.
FailureOr<Address> Reader::advance(Operation *op, ValueRange pointer,
                                   int distance) {
  if (pointer.empty())
    return Address{stack, -pushed};
  std::optional<Address> address = held<Address>(pointer[0]);
  if (!address)
    return op->emitOpError("uses as a pointer what is not one");
  address->second += distance;
  (void)define(pointer, *address);
  return *address;
}

template <typename AccessOp> FailureOr<Address> Reader::locate(AccessOp op) {
  uint32_t mode = op.getStep().value_or(NoStep);
  FailureOr<Address> address = advance(
      op, op.getPointer(), (mode == PostIncrement) - (mode == PreDecrement));
  if (succeeded(address))
    address->second += int(op.getImm()) - (mode == PostIncrement);
  return address;
}

LogicalResult Reader::compute(Operation *op) {
  InstructionInputs in{.carry = words.bit(false), .parked = parked};
  for (Value operand : op->getOperands()) {
    std::optional<Step> step = held<Step>(operand);
    if (!step)
      return op->emitOpError("reads ")
             << operand.getType() << ", which holds no number";
    if (isa<CarryType>(operand.getType()))
      in.carry = *step;
    else
      in.registers.push_back(*step);
  }
  if (isa<ParkOp>(op)) {
    parked = words.bitOf(in.registers[0], 0);
    return success();
  }
  if (auto imm = op->getAttrOfType<IntegerAttr>("imm"))
    in.imm = int(imm.getValue().getLimitedValue());
  if (op->getName().getStringRef().starts_with("a64.lanes_"))
    return computeInLanes(op, in);
  auto steps = meaningOfInstruction(op->getName().getStringRef(), in, words);
  if (!steps)
    return op->emitOpError("has no meaning to the prover");
  for (auto [result, step] : llvm::zip(op->getResults(), *steps))
    contents[result] = step;
  return success();
}

LogicalResult Reader::computeInLanes(Operation *op,
                                     const InstructionInputs &in) {
  const lanes::Kind kind =
      lanes::kindNamed(op->getName().getStringRef().split('_').second);
  const lanes::Info &info = lanes::infos[kind];
  const auto operands = lanes::Operands::unpack(in.imm);
  if (!operands.suit(info))
    return op->emitOpError("has no meaning to the prover");
  SmallVector<TwoSteps, 3> inputs;
  for (int reg : ArrayRef(operands.inputs).take_front(info.vectors))
    if (const std::optional<TwoSteps> &vector = vectors[reg])
      inputs.push_back(*vector);
    else
      return op->emitOpError("reads v") << reg << ", which holds no number";
  const TwoSteps result =
      meaningOfLanes(kind, inputs, info.takesLimb() ? in.registers[0] : 0,
                     operands.amount, words);
  if (!info.givesLimb())
    vectors[operands.result] = result;
  return define(op->getResults(), result.low);
}

LogicalResult Reader::readOp(Operation *source) {
  ValueRange out = source->getResults();
  // By value, since the map may grow.
  auto in = [&](int index) -> Content {
    return contents.lookup(source->getOperand(index));
  };
  auto store = [&](FailureOr<Address> address) {
    if (succeeded(address))
      memory[*address] = in(0);
    return LogicalResult(address);
  };
  return TypeSwitch<Operation *, LogicalResult>(source)
      .Case([&](InputOp op) {
        return define(out, memory[{numberOf(op.getBuffer()), op.getImm()}]);
      })
      .Case([&](OutputOp op) {
        return store(Address{numberOf(op.getBuffer()), op.getImm()});
      })
      .Case([&](ArgumentOp op) {
        return define(out, Address{numberOf(op.getBuffer()), 0});
      })
      .Case(
          [&](StackPointerOp) { return define(out, Address{stack, -pushed}); })
      .Case([&](machine::ZeroOp) { return define(out, words.word(0)); })
      .Case<CopyOp, CopyPairOp>([&](auto) {
        for (auto [index, result] : llvm::enumerate(out))
          (void)define(result, in(int(index)));
        return success();
      })
      .Case([&](machine::LoadOp op) {
        FailureOr<Address> address = locate(op);
        return failed(address) ? failure() : define(out, memory[*address]);
      })
      .Case([&](machine::StoreOp op) { return store(locate(op)); })
      .Case([&](PushOp) {
        ++pushed;
        return store(top());
      })
      .Case([&](PopOp) {
        Content popped = memory[top()];
        --pushed;
        return define(out, popped);
      })
      .Case([&](AdvanceOp op) -> LogicalResult {
        return advance(op, op.getPointer(), int(op.getImm()));
      })
      .Case([&](SaveFlagsOp op) {
        return define(out, SavedFlags{held<Step>(op.getCarry()), parked});
      })
      .Case([&](RestoreFlagsOp op) -> LogicalResult {
        std::optional<SavedFlags> flags = held<SavedFlags>(op.getSaved());
        if (!flags)
          return op.emitOpError("restores what are not flags");
        parked = flags->parked;
        return flags->carry ? define(out, *flags->carry) : success();
      })
      .Case([&](BorrowOp) { return success(); })
      .Case([&](UnparkOp) { return define(out[0], words.mask(parked)); })
      .Default([&](Operation *op) { return compute(op); });
}

FailureOr<proof::Specification> Reader::read(FuncOp function) {
  for (auto [buffer, limbs] : llvm::enumerate(words.buffers))
    for (auto [index, limb] : llvm::enumerate(limbs))
      if (limb)
        memory[{buffer, index}] = *limb;
  for (Operation &op : function.front().without_terminator()) {
    words.enter(&op);
    if (failed(readOp(&op)))
      return failure();
  }
  for (int buffer = 0; buffer < results; ++buffer)
    for (auto [index, limb] : llvm::enumerate(words.buffers[buffer]))
      if (const Step *step = std::get_if<Step>(&memory[{buffer, index}]))
        limb = *step;
  return words.finish(function);
}

FailureOr<proof::Specification>
karat::readMachineSpecification(FuncOp function, const Signature &signature,
                                const Target &target) {
  return Reader(signature, target).read(function);
}
