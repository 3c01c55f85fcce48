#include "Function.h"
#include "Locations.h"
#include "Methods/Pair.h"
#include "Parameters.h"

#include "karat/Dialect/Karatsuba.h"
#include "karat/Methods/Tree.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace karat;
using namespace karat::karatsuba;
using namespace mlir;

static Residue residueOf(ReduceOp op) {
  Residue residue{op.getModulus().getValue(),
                  op.getLimit().getValue(),
                  {APInt(), APInt()},
                  op.getMinus(),
                  int(op.getShift())};
  for (auto [bound, given] :
       llvm::zip(residue.bounds, op.getBounds().getAsRange<IntegerAttr>()))
    bound = given.getValue();
  return residue;
}

namespace {
class WideReader {
public:
  explicit WideReader(const Target &target) : target(target) {}

  FailureOr<WideProgram> read(FuncOp function) {
    if (failed(verifyStraight(function)))
      return failure();
    if (function.getNumResults() == 0 ||
        function.getNumResults() + function.getNumArguments() > maxBuffers)
      return function.emitError("a kernel needs a result, and at most ")
             << maxBuffers << " arguments and results together";
    program.name = function.getName();
    auto parameters = readParameters(function, target);
    if (failed(parameters))
      return failure();
    program.parameters = std::move(*parameters);
    for (Value argument : function.getArguments()) {
      if (failed(define(argument)))
        return failure();
      program.arguments.push_back(ids[argument]);
    }
    for (Operation &op : function.front().without_terminator())
      if (failed(read(&op)))
        return failure();
    if (work > mostWork && !hasLeaves)
      return function.emitError("the function has ")
             << work << " limb operations, past the limit of " << mostWork;
    for (Value result : function.front().getTerminator()->getOperands())
      program.results.push_back(ids[result]);
    return std::move(program);
  }

private:
  LogicalResult define(Value value) {
    auto type = dyn_cast<IntegerType>(value.getType());
    if (!type || !type.isSignless() || type.getWidth() == 0 ||
        type.getWidth() > maxValueBits)
      return emitError(value.getLoc(), "expected an integer of 1 to ")
             << maxValueBits << " bits, not " << value.getType();
    ids[value] = program.newValue(int(type.getWidth()));
    return success();
  }

  WideOp make(WideKind kind, ArrayRef<Value> operands,
              ValueRange addends = {}) const {
    WideOp op{kind};
    int *next = op.operand;
    for (Value value : operands)
      *next++ = value ? ids.lookup(value) : none;
    for (Value value : addends)
      *next++ = ids.lookup(value);
    return op;
  }

  std::optional<WideOp> translate(Operation *source) {
    auto plain = [&](WideKind kind) {
      return make(kind, llvm::to_vector(source->getOperands()));
    };
    return TypeSwitch<Operation *, std::optional<WideOp>>(source)
        .Case([&](MulOp) { return plain(WideKind::Mul); })
        .Case([&](SqrOp op) {
          return make(WideKind::Sqr, {op.getInput(), {}}, op.getAddends());
        })
        .Case([&](PairOp op) {
          WideOp pair = plain(WideKind::Pair);
          pair.offset = int(op.getFold().value_or(0));
          pair.leaf =
              &codeOfPair({widthOf(op.getOperand(0)) / PairShape::limbBits,
                           op.getNumOperands() == 2, pair.offset});
          return pair;
        })
        .Case([&](ZeroOp) { return plain(WideKind::Zero); })
        .Case([&](ConstantOp op) {
          WideOp constant{WideKind::Constant};
          constant.offset = int(program.constants.size());
          constant.home = op.getTable()  ? ConstantHome::Table
                          : op.getKept() ? ConstantHome::Kept
                                         : ConstantHome::Rebuilt;
          program.constants.push_back(op.getValue().getValue());
          return constant;
        })
        .Case([&](ReduceOp op) {
          WideOp reduce = plain(WideKind::Reduce);
          reduce.offset = int(program.residues.size());
          program.residues.push_back(residueOf(op));
          return reduce;
        })
        .Case([&](LowProductOp) { return plain(WideKind::LowProduct); })
        .Case([&](MontgomeryOp) { return plain(WideKind::Montgomery); })
        .Case([&](NegatedInverseOp) { return plain(WideKind::NegatedInverse); })
        .Case([&](AddModOp) { return plain(WideKind::AddMod); })
        .Case([&](SubModOp) { return plain(WideKind::SubMod); })
        .Case([&](AndOp) { return plain(WideKind::BitAnd); })
        .Case([&](OrOp) { return plain(WideKind::BitOr); })
        .Case([&](XorOp) { return plain(WideKind::BitXor); })
        .Case([&](SelectOp) { return plain(WideKind::Select); })
        .Case([&](SplitOp op) {
          WideOp split = plain(WideKind::Split);
          split.offset = int(op.getOffset());
          split.bounded = op.getExact();
          return split;
        })
        .Case([&](JoinOp) { return plain(WideKind::Join); })
        .Case([&](DifferenceOp) { return plain(WideKind::Difference); })
        .Case([&](AccumulateOp op) {
          WideOp sum =
              make(op.getFlip()    ? WideKind::Either
                   : op.getMinus() ? WideKind::Sub
                                   : WideKind::Add,
                   {op.getLhs(), op.getRhs(), op.getCarry(), op.getFlip()});
          sum.inverted = op.getFlip() && op.getMinus();
          return sum;
        })
        .Case([&](KeepOp) { return plain(WideKind::And); })
        .Case([&](InvertOp) { return plain(WideKind::Xor); })
        .Case([&](SpreadOp) { return plain(WideKind::Spread); })
        .Case([&](ExtendOp op) {
          WideOp extend = plain(WideKind::Extend);
          extend.bounded = op.getSmall();
          return extend;
        })
        .Default(std::nullopt);
  }

  LogicalResult readProduct(Operation *source, WideOp &op) const {
    Shape shape = shapeOf(program, op, target.limbBits());
    if (shape.longer() > target.limbs(maxOperandBits))
      return source->emitOpError("has an operand past the limit of ")
             << maxOperandBits << " bits";
    if (std::max(shape.addends[0], shape.addends[1]) > shape.longer() + 1)
      return source->emitOpError(
          "has an addend more than a limb longer than its operands");
    auto recipe = source->getAttrOfType<StringAttr>("leaf");
    if (!recipe)
      return success();
    llvm::Expected<const Leaf *> leaf =
        getLeaf(target.arithmetic, shape, recipe);
    if (!leaf)
      return source->emitError(toString(leaf.takeError()));
    op.leaf = *leaf;
    return success();
  }

  LogicalResult readCompound(Operation *source, const WideOp &op) {
    const int bits = program.bits[op.result[0]], limbs = target.limbs(bits);
    if (bits % target.limbBits() || bits > maxOperandBits)
      return source->emitOpError("needs a width of whole ")
             << target.limbBits() << "-bit limbs, and of at most "
             << maxOperandBits << " bits";
    if (op.kind != WideKind::AddMod && op.kind != WideKind::SubMod)
      work += int64_t(limbs) * (limbs - 1) *
              (op.kind == WideKind::Montgomery ? 4 : 1) / 2;
    return success();
  }

  LogicalResult read(Operation *source) {
    std::optional<WideOp> op = translate(source);
    if (!op)
      return source->emitOpError("is not supported in a kernel");
    for (auto [id, value] : llvm::zip(op->result, source->getResults())) {
      if (failed(define(value)))
        return failure();
      id = ids[value];
    }
    if (op->isProduct() && failed(readProduct(source, *op)))
      return failure();
    if (op->isCompound() && failed(readCompound(source, *op)))
      return failure();
    if (op->kind == WideKind::Reduce &&
        program.residues.back().shift % target.limbBits())
      return source->emitOpError("needs a shift of whole limbs");
    if (op->kind == WideKind::Either && !target.branchCycles)
      return source->emitOpError("needs balanced branches, which ")
             << target.name << " lacks";
    if (op->kind == WideKind::Pair && !target.arithmetic.hasLanes)
      return source->emitOpError("needs lanes, which Karat does not use on ")
             << target.cpu;
    Shape shape = shapeOf(program, *op, target.limbBits());
    work += op->isProduct() ? shape.a * shape.second()
                            : target.limbs(program.bits[op->result[0]]);
    if (op->kind == WideKind::Reduce)
      work +=
          int64_t(shape.a) *
          target.limbs(int(program.residues.back().modulus.getActiveBits()));
    hasLeaves |= op->leaf != nullptr;
    program.ops.push_back(*op);
    return success();
  }

  const Target &target;
  WideProgram program;
  DenseMap<Value, int> ids;
  /// Twice the largest product's. Expansion may pass it.
  static constexpr int64_t mostWork = 1 << 19;
  int64_t work = 0;
  bool hasLeaves = false;
};
} // namespace

FailureOr<WideProgram> karat::readWide(FuncOp function, const Target &target) {
  return WideReader(target).read(function);
}

Operation *karat::createReduce(ImplicitLocOpBuilder &builder, Type type,
                               Value x, Value y, const Residue &residue) {
  // With a bit to spare, they are printed as the positive numbers they are.
  auto number = [&](const APInt &value) {
    unsigned bits = value.getActiveBits() + 2;
    return builder.getIntegerAttr(builder.getIntegerType(bits),
                                  value.zextOrTrunc(bits));
  };
  SmallVector<Attribute, 2> bounds = {number(residue.bounds[0])};
  if (y)
    bounds.push_back(number(residue.bounds[1]));
  return ReduceOp::create(builder, type, x, y, residue.subtracts,
                          number(residue.modulus), number(residue.limit),
                          builder.getArrayAttr(bounds), residue.shift);
}

static Operation *create(ImplicitLocOpBuilder &builder,
                         const WideProgram &program, const WideOp &op,
                         ArrayRef<Value> in) {
  Type type = builder.getIntegerType(program.bits[op.result[0]]);
  SmallVector<Value, 2> addends;
  llvm::copy_if(in.drop_front(2), std::back_inserter(addends),
                [](Value value) { return bool(value); });
  StringAttr leaf = op.leaf ? builder.getStringAttr(op.leaf->recipe) : nullptr;
  switch (op.kind) {
  case WideKind::Zero:
    return ZeroOp::create(builder, type);
  case WideKind::Mul:
    return MulOp::create(builder, type, in[0], in[1], addends, leaf);
  case WideKind::Sqr:
    return SqrOp::create(builder, type, in[0], addends, leaf);
  case WideKind::Pair:
    return PairOp::create(builder, type, type, in.take_front(in[2] ? 4 : 2),
                          op.offset ? builder.getI32IntegerAttr(op.offset)
                                    : nullptr);
  case WideKind::Split:
    return SplitOp::create(builder, type, in[0], op.offset, op.bounded);
  case WideKind::Join:
    return JoinOp::create(builder, type, in[0], in[1]);
  case WideKind::Difference:
    return DifferenceOp::create(builder, in[0], in[1]);
  case WideKind::Add:
  case WideKind::Sub:
  case WideKind::Either:
    return AccumulateOp::create(builder, in[0], in[1], in[2], in[3],
                                op.kind == WideKind::Sub || op.inverted);
  case WideKind::And:
    return KeepOp::create(builder, in[0], in[1]);
  case WideKind::Xor:
    return InvertOp::create(builder, in[0], in[1]);
  case WideKind::Spread:
    return SpreadOp::create(builder, type, in[0]);
  case WideKind::Extend:
    return ExtendOp::create(builder, type, in[0], op.bounded);
  case WideKind::Constant:
    return ConstantOp::create(
        builder, type,
        builder.getIntegerAttr(type, program.constants[op.offset]),
        op.home == ConstantHome::Kept, op.home == ConstantHome::Table);
  case WideKind::Reduce:
    return createReduce(builder, type, in[0], in[1],
                        program.residues[op.offset]);
  case WideKind::LowProduct:
    return LowProductOp::create(builder, in[0], in[1]);
  case WideKind::Montgomery:
    return MontgomeryOp::create(builder, in[0], in[1], in[2], in[3]);
  case WideKind::NegatedInverse:
    return NegatedInverseOp::create(builder, in[0]);
  case WideKind::AddMod:
    return AddModOp::create(builder, in[0], in[1], in[2]);
  case WideKind::SubMod:
    return SubModOp::create(builder, in[0], in[1], in[2]);
  case WideKind::BitAnd:
    return AndOp::create(builder, in[0], in[1]);
  case WideKind::BitOr:
    return OrOp::create(builder, in[0], in[1]);
  case WideKind::BitXor:
    return XorOp::create(builder, in[0], in[1]);
  case WideKind::Select:
    return SelectOp::create(builder, in[0], in[1], in[2]);
  }
  llvm_unreachable("unknown kind");
}

void karat::writeWide(const WideProgram &program, FuncOp function) {
  writeWide(program, function,
            Locations(program.ops.size() + 1, function.getLoc()));
}

void karat::writeWide(const WideProgram &program, FuncOp function,
                      const Locations &locations) {
  FunctionType type = function.getFunctionType();
  ImplicitLocOpBuilder builder =
      restart(function, type.getInputs(), type.getResults());
  writeParameters(program.parameters, function);
  std::vector<Value> values(program.bits.size());
  auto valueOf = [&](int id) { return id == none ? Value() : values[id]; };
  for (auto [id, argument] :
       llvm::zip_equal(program.arguments, function.getArguments()))
    values[id] = argument;
  for (auto [op, location] : llvm::zip(program.ops, locations)) {
    builder.setLoc(location);
    Operation *made =
        create(builder, program, op, llvm::map_to_vector(op.operand, valueOf));
    for (auto [id, result] : llvm::zip(op.result, made->getResults()))
      values[id] = result;
  }
  func::ReturnOp::create(builder, locations.back(),
                         llvm::map_to_vector(program.results, valueOf));
}
