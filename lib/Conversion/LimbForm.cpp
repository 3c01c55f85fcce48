#include "Function.h"
#include "Locations.h"
#include "Program/Lanes.h"
#include "Program/Parameters.h"

#include "karat/Dialect/Limb.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace karat;
using namespace karat::limb;
using namespace mlir;

static constexpr StringLiteral keptAttribute = "karat.kept";

/// For any op of the dialect but a constant.
static LimbOp translate(Operation *source, const DenseMap<Value, int> &ids) {
  auto make = [&](LimbKind kind, ArrayRef<Value> operands) {
    LimbOp op{kind};
    for (auto [id, value] : llvm::zip(op.operand, operands))
      id = value ? ids.lookup(value) : none;
    return op;
  };
  auto plain = [&](LimbKind kind) {
    return make(kind, llvm::to_vector(source->getOperands()));
  };
  auto access = [](LimbOp flat, auto op) {
    flat.buffer = int16_t(bufferIndex(op.getBuffer()));
    flat.index = int16_t(op.getIndex());
    return flat;
  };
  return TypeSwitch<Operation *, LimbOp>(source)
      .Case([&](LoadOp op) { return access({LimbKind::Load}, op); })
      .Case([&](StoreOp op) {
        return access(make(LimbKind::Store, op.getValue()), op);
      })
      .Case([&](MulOp op) {
        LimbOp product = plain(LimbKind::Mul);
        product.byHalves = op.getHalves();
        return product;
      })
      .Case([&](MulAddOp) { return plain(LimbKind::MulAdd); })
      .Case<AddOp, SubOp>([&](auto op) {
        bool subtracts = isa<SubOp>(source);
        LimbOp sum =
            make(op.getFlip() ? LimbKind::Either
                 : subtracts  ? LimbKind::Sub
                              : LimbKind::Add,
                 {op.getLhs(), op.getRhs(), op.getCarry(), op.getFlip()});
        sum.inverted = op.getFlip() && subtracts;
        return sum;
      })
      .Case([&](MaskOp) { return plain(LimbKind::Mask); })
      .Case([&](TestOp) { return plain(LimbKind::Test); })
      .Case([&](AndOp) { return plain(LimbKind::And); })
      .Case([&](XorOp) { return plain(LimbKind::Xor); })
      .Case([&](OrOp) { return plain(LimbKind::Or); })
      .Case([&](HalveOp op) {
        return make(LimbKind::Halve, {op.getInput(), {}, op.getCarry()});
      })
      .Case([&](FunnelOp op) {
        LimbOp funnel = plain(LimbKind::Funnel);
        funnel.immediate = op.getShift();
        return funnel;
      })
      .Case([&](SignOp op) {
        LimbOp sign = plain(LimbKind::Sign);
        sign.bounded = op.getSmall();
        return sign;
      })
      .Case([&](LanesOp op) {
        return lanes::makeOp(lanes::kindNamed(op.getKind()),
                             plain(LimbKind::Lanes).operand,
                             int(op.getAmount().value_or(0)));
      })
      .DefaultUnreachable();
}

namespace {
class LimbReader {
public:
  LimbReader(const Signature &signature, const Target &target,
             Locations &locations)
      : program{signature, target.limbBits(), 1, {}},
        coverage(signature, target), target(target), locations(locations) {}

  LogicalResult read(Operation *source);

  LimbProgram program;
  ResultCoverage coverage;

private:
  void makeConstant(Value value, const APInt &number, Location location);
  LogicalResult checkTarget(Operation *source, const LimbOp &op) const;
  LogicalResult followVectors(LanesOp op, const lanes::Info &info);

  const Target &target;
  Locations &locations;
  /// The live vectors, each with its number of uses to come.
  DenseMap<Value, unsigned> vectors;
  DenseMap<Value, int> ids;
  DenseMap<std::pair<int, int>, int> loaded;
};
} // namespace

void LimbReader::makeConstant(Value value, const APInt &number,
                              Location location) {
  // A constant carry is the test of a constant mask.
  LimbOp constant{LimbKind::Constant};
  constant.immediate = number.sext(program.limbBits).getZExtValue();
  setKept(constant, value.getDefiningOp()->hasAttr(keptAttribute));
  int id = number.isZero() ? zeroLimb : program.append(constant);
  ids[value] =
      number.getBitWidth() == 1 ? program.append(LimbKind::Test, id) : id;
  locations.resize(program.ops.size(), location);
}

LogicalResult LimbReader::checkTarget(Operation *source,
                                      const LimbOp &op) const {
  if (op.kind == LimbKind::Either && !target.branchCycles)
    return source->emitOpError("needs balanced branches, which ")
           << target.name << " lacks";
  if (op.kind == LimbKind::MulAdd && !target.arithmetic.productAddends)
    return source->emitOpError("needs a multiplier with addends, which ")
           << target.name << " lacks";
  return success();
}

LogicalResult LimbReader::followVectors(LanesOp op, const lanes::Info &info) {
  if (!target.arithmetic.hasLanes)
    return op.emitOpError("needs lanes, which Karat does not use on ")
           << target.cpu;
  for (Value vector : op.getInputs().take_front(info.vectors))
    if (--vectors[vector] == 0)
      vectors.erase(vector);
  if (info.isTied && vectors.contains(op.getOperand(0)))
    return op.emitOpError("overwrites a vector that is used later");
  if (!info.givesLimb() && !op.use_empty())
    vectors[op] = op.getResult().getNumUses();
  if (vectors.size() > lanes::registers)
    return op.emitOpError("leaves more than ")
           << lanes::registers << " vectors live";
  return success();
}

LogicalResult LimbReader::read(Operation *source) {
  APInt number;
  bool isConstant = matchPattern(source, m_ConstantInt(&number));
  if (!isConstant && !isa_and_present<LimbDialect>(source->getDialect()))
    return source->emitOpError("is not an op of the limb dialect");
  for (Type type : source->getResultTypes())
    if (!type.isInteger(1) && !type.isInteger(target.limbBits()) &&
        !isa<LanesOp>(source))
      return source->emitOpError("needs limbs of ")
             << target.limbBits() << " bits for " << target.name;
  // `--canonicalize` hoists all constants to the top, where each would take a
  // register. Those wait for their first use.
  if (isConstant) {
    if (!program.ops.empty())
      makeConstant(source->getResult(0), number, source->getLoc());
    return success();
  }
  for (Value operand : source->getOperands())
    if (!ids.contains(operand) && matchPattern(operand, m_ConstantInt(&number)))
      makeConstant(operand, number, source->getLoc());

  LimbOp op = translate(source, ids);
  if (failed(checkTarget(source, op)) ||
      (op.kind == LimbKind::Store &&
       failed(coverage.write(source, op.buffer, op.index))))
    return failure();
  if (auto inLanes = dyn_cast<LanesOp>(source);
      inLanes &&
      failed(followVectors(inLanes, lanes::infos[lanes::kindOf(op)])))
    return failure();
  // An operand's limb is one value, however often it is loaded.
  if (op.kind == LimbKind::Load)
    if (auto [first, isNew] =
            loaded.try_emplace({op.buffer, op.index}, program.numValues);
        !isNew) {
      ids[source->getResult(0)] = first->second;
      return success();
    }
  for (auto [id, result] : llvm::zip(op.result, source->getResults()))
    id = ids[result] = program.newValue();
  program.ops.push_back(op);
  locations.push_back(source->getLoc());
  return success();
}

FailureOr<LimbProgram> karat::readLimbs(FuncOp function, const Target &target,
                                        Locations &locations) {
  FailureOr<Signature> signature = readSignature(function, target);
  if (failed(signature))
    return failure();
  LimbReader reader(*signature, target, locations);
  for (Operation &op : function.front().without_terminator())
    if (failed(reader.read(&op)))
      return failure();
  if (failed(reader.coverage.verifyComplete(function)))
    return failure();
  return std::move(reader.program);
}

FailureOr<LimbProgram> karat::readLimbs(FuncOp function, const Target &target) {
  Locations unused;
  return readLimbs(function, target, unused);
}

static Operation *create(ImplicitLocOpBuilder &builder, const LimbOp &op,
                         Type word, Value buffer, ArrayRef<Value> in) {
  switch (op.kind) {
  case LimbKind::Load:
    return LoadOp::create(builder, word, buffer, op.index);
  case LimbKind::Store:
    return StoreOp::create(builder, in[0], buffer, op.index);
  case LimbKind::Mul:
    return MulOp::create(builder, word, word, in[0], in[1], op.byHalves);
  case LimbKind::MulAdd:
    return MulAddOp::create(builder, word, word, in[0], in[1], in[2], in[3]);
  case LimbKind::Add:
  case LimbKind::Sub:
  case LimbKind::Either:
    if (op.kind == LimbKind::Sub || op.inverted)
      return SubOp::create(builder, in[0], in[1], in[2], in[3]);
    return AddOp::create(builder, in[0], in[1], in[2], in[3]);
  case LimbKind::Mask:
    return MaskOp::create(builder, word, in[0]);
  case LimbKind::Test:
    return TestOp::create(builder, in[0]);
  case LimbKind::And:
    return AndOp::create(builder, in[0], in[1]);
  case LimbKind::Xor:
    return XorOp::create(builder, in[0], in[1]);
  case LimbKind::Or:
    return OrOp::create(builder, in[0], in[1]);
  case LimbKind::Constant:
    return ConstantOp::create(
        builder, word,
        builder.getIntegerAttr(
            word, APInt(word.getIntOrFloatBitWidth(), op.immediate)));
  case LimbKind::Halve:
    return HalveOp::create(builder, word, builder.getI1Type(), in[0], in[2]);
  case LimbKind::Funnel:
    return FunnelOp::create(builder, word, in[0], in[1], op.immediate);
  case LimbKind::Sign:
    return SignOp::create(builder, in[0], op.bounded);
  case LimbKind::Lanes: {
    const lanes::Info &info = lanes::infos[lanes::kindOf(op)];
    return LanesOp::create(
        builder, info.givesLimb() ? word : VectorType::get(2, word),
        info.name(), in.take_front(info.vectors + info.takesLimb()),
        info.mostAmount ? builder.getI32IntegerAttr(lanes::amountOf(op))
                        : nullptr);
  }
  }
  llvm_unreachable("unknown kind");
}

void karat::writeLimbs(const LimbProgram &program, FuncOp function) {
  writeLimbs(program, function,
             Locations(program.ops.size(), function.getLoc()));
}

void karat::writeLimbs(const LimbProgram &program, FuncOp function,
                       const Locations &locations) {
  ImplicitLocOpBuilder builder = restart(function, program.signature);
  Type word = builder.getIntegerType(program.limbBits);
  std::vector<Value> values(program.numValues);
  values[zeroLimb] = ZeroOp::create(builder, word);
  auto valueOf = [&](int id) { return id == none ? Value() : values[id]; };
  for (auto [op, location] : llvm::zip_equal(program.ops, locations)) {
    builder.setLoc(location);
    Operation *made = create(builder, op, word, function.getArgument(op.buffer),
                             llvm::map_to_vector(op.operand, valueOf));
    if (op.kind == LimbKind::Constant && isKept(op))
      made->setAttr(keptAttribute, builder.getUnitAttr());
    for (auto [id, result] : llvm::zip(op.result, made->getResults()))
      values[id] = result;
  }
  func::ReturnOp::create(builder);
}
