#include "karat/Dialect/Karatsuba.h"
#include "karat/Methods/Leaf.h"

using namespace mlir;
using namespace karat::karatsuba;

#include "karat/Dialect/KaratsubaDialect.cpp.inc"
#define GET_OP_CLASSES
#include "karat/Dialect/KaratsubaOps.cpp.inc"

void KaratsubaDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "karat/Dialect/KaratsubaOps.cpp.inc"
      >();
}

static int width(Value value) {
  return int(value.getType().getIntOrFloatBitWidth());
}

static LogicalResult verifyProduct(Operation *op, Value lhs, Value rhs,
                                   ValueRange addends) {
  // A shape's rule for its result holds in bits as it does in limbs.
  karat::Shape shape{width(lhs), width(rhs)};
  if (addends.size() > shape.addends.size())
    return op->emitOpError("takes at most two addends");
  for (auto [bits, addend] : llvm::zip(shape.addends, addends)) {
    bits = width(addend);
    if (bits > shape.a + shape.b)
      return op->emitOpError("has an addend that is wider than the product");
  }
  if (width(op->getResult(0)) < shape.result())
    return op->emitOpError("needs a result of at least ")
           << shape.result() << " bits";
  return success();
}

LogicalResult MulOp::verify() {
  return verifyProduct(*this, getLhs(), getRhs(), getAddends());
}

LogicalResult SqrOp::verify() {
  return verifyProduct(*this, getInput(), getInput(), getAddends());
}

LogicalResult JoinOp::verify() {
  int both = width(getLow()) + width(getHigh());
  if (width(getResult()) != both)
    return emitOpError("needs a result of ") << both << " bits";
  return success();
}

LogicalResult ExtendOp::verify() {
  if (width(getResult()) < width(getInput()))
    return emitOpError("needs a result at least as wide as its input");
  return success();
}
