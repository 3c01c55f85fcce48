#include "karat/Conversion/Passes.h"
#include "karat/Dialect/Karatsuba.h"
#include "karat/Dialect/Machine.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/PatternMatch.h"

namespace karat {
#define GEN_PASS_DEF_RAISEARITHPASS
#include "karat/Conversion/Passes.h.inc"
} // namespace karat

using namespace karat;
using namespace mlir;

static unsigned width(Value value) {
  return value.getType().getIntOrFloatBitWidth();
}

static Value unextended(Value value) {
  while (auto extension = value.getDefiningOp<arith::ExtUIOp>())
    value = extension.getIn();
  return value;
}

static Value multiply(ImplicitLocOpBuilder &builder, Type type, Value x,
                      Value y) {
  if (x == y)
    return karatsuba::SqrOp::create(builder, type, x, ValueRange(), nullptr);
  return karatsuba::MulOp::create(builder, type, x, y, ValueRange(), nullptr);
}

/// The op's results in the karatsuba dialect, or nothing.
static SmallVector<Value, 2> raise(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type type = op->getResult(0).getType();
  if (isa<arith::ExtUIOp>(op))
    return {
        karatsuba::SplitOp::create(builder, type, op->getOperand(0), 0, true)};
  Value x = unextended(op->getOperand(0)), y = unextended(op->getOperand(1));
  unsigned bits = width(op->getResult(0));
  if (isa<arith::MulIOp>(op)) {
    if (width(x) + width(y) <= bits)
      return {multiply(builder, type, x, y)};
    op->emitOpError("may overflow, and Karat takes only full products; widen "
                    "both operands with arith.extui");
    return {};
  }
  Value product = multiply(builder, builder.getIntegerType(2 * bits), x, y);
  return {karatsuba::SplitOp::create(builder, type, product, 0, false),
          karatsuba::SplitOp::create(builder, type, product, bits, true)};
}

namespace {
struct RaiseArith : karat::impl::RaiseArithPassBase<RaiseArith> {
  void runOnOperation() override {
    SmallVector<Operation *> found;
    getOperation().walk([&](Operation *op) {
      if (isa<arith::ExtUIOp, arith::MulIOp, arith::MulUIExtendedOp>(op) &&
          op->getResult(0).getType().isSignlessInteger())
        found.push_back(op);
    });
    // Backward, so that a product still sees its operands' extensions.
    for (Operation *op : llvm::reverse(found)) {
      if (!op->use_empty()) {
        SmallVector<Value, 2> results = raise(op);
        if (results.empty())
          return signalPassFailure();
        op->replaceAllUsesWith(results);
      }
      op->erase();
    }
  }
};
} // namespace
