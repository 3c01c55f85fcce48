#include "karat/Dialect/Karatsuba.h"
#include "Inlining.h"
#include "Methods/Pair.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace karat::karatsuba;

#include "karat/Dialect/KaratsubaDialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "karat/Dialect/KaratsubaAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "karat/Dialect/KaratsubaOps.cpp.inc"

void KaratsubaDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "karat/Dialect/KaratsubaOps.cpp.inc"
      >();
  addAttributes<PlanAttr>();
  addInterfaces<karat::InlinesAnywhere>();
}

int karat::karatsuba::productBits(Value lhs, Value rhs, ValueRange addends) {
  // A shape's rule for its result holds in bits as it does in limbs, unless
  // the addends together can pass the product.
  Shape shape{widthOf(lhs), widthOf(rhs)};
  for (auto [bits, addend] : llvm::zip(shape.addends, addends))
    bits = widthOf(addend);
  auto [small, large] = std::minmax(shape.addends[0], shape.addends[1]);
  return shape.result() +
         (large == shape.a + shape.b && small > shape.longer());
}

static LogicalResult verifyProduct(Operation *op, Value lhs, Value rhs,
                                   ValueRange addends) {
  if (addends.size() > 2)
    return op->emitOpError("takes at most two addends");
  for (Value addend : addends)
    if (widthOf(addend) > widthOf(lhs) + widthOf(rhs))
      return op->emitOpError("has an addend that is wider than the product");
  if (int bits = productBits(lhs, rhs, addends);
      widthOf(op->getResult(0)) < bits)
    return op->emitOpError("needs a result of at least ") << bits << " bits";
  return success();
}

LogicalResult MulOp::verify() {
  return verifyProduct(*this, getLhs(), getRhs(), getAddends());
}

LogicalResult SqrOp::verify() {
  return verifyProduct(*this, getInput(), getInput(), getAddends());
}

LogicalResult PairOp::verify() {
  if (getNumOperands() != 2 && getNumOperands() != 4)
    return emitOpError("needs four factors, or two to square");
  const int bits = widthOf(getOperand(0));
  const PairShape shape{bits / PairShape::limbBits, getNumOperands() == 2,
                        int(getFold().value_or(0))};
  if (bits % PairShape::limbBits || !shape.isValid())
    return emitOpError("needs factors of 3 to 8 whole limbs of 64 bits; to "
                       "fold, at most 4, and a weight of at most 2^28");
  if (int wanted = shape.resultLimbs() * PairShape::limbBits;
      widthOf(getFirst()) != wanted)
    return emitOpError("needs results of ") << wanted << " bits";
  return success();
}

LogicalResult ReduceOp::verify() {
  const APInt &modulus = getModulus().getValue(),
              &limit = getLimit().getValue();
  if (modulus.ule(1) || (getShift() && !modulus[0]))
    return emitOpError("needs a modulus above 1, and with a shift an odd one");
  unsigned bits = std::max(modulus.getBitWidth(), limit.getBitWidth());
  if (limit.zext(bits).ult(modulus.zext(bits) - 1) ||
      int(limit.getActiveBits()) > widthOf(getResult()))
    return emitOpError("needs a limit of at least the modulus less 1, which "
                       "fits its result");
  if (getBounds().size() != getNumOperands() || (getMinus() && !getRhs()))
    return emitOpError("needs a bound for each operand, and two to subtract");
  for (auto [operand, bound] :
       llvm::zip_equal(getOperands(), getBounds().getAsRange<IntegerAttr>()))
    if (int(bound.getValue().getActiveBits()) > widthOf(operand))
      return emitOpError("has a bound that is wider than its operand");
  return success();
}

LogicalResult JoinOp::verify() {
  int both = widthOf(getLow()) + widthOf(getHigh());
  if (widthOf(getResult()) != both)
    return emitOpError("needs a result of ") << both << " bits";
  return success();
}

LogicalResult ExtendOp::verify() {
  if (widthOf(getResult()) < widthOf(getInput()))
    return emitOpError("needs a result at least as wide as its input");
  return success();
}
