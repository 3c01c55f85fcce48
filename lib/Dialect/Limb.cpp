#include "karat/Dialect/Limb.h"
#include "Inlining.h"
#include "Program/Lanes.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace karat::limb;

#include "karat/Dialect/LimbDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "karat/Dialect/LimbTypes.cpp.inc"
#define GET_OP_CLASSES
#include "karat/Dialect/LimbOps.cpp.inc"

void LimbDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "karat/Dialect/LimbTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "karat/Dialect/LimbOps.cpp.inc"
      >();
  addInterfaces<karat::InlinesAnywhere>();
}

template <typename AccessOp>
static LogicalResult verifyIndex(AccessOp op, Value limb) {
  unsigned bits = op.getBuffer().getType().getBits();
  if (uint64_t(op.getIndex()) * limb.getType().getIntOrFloatBitWidth() >= bits)
    return op.emitOpError("reaches past the buffer's ") << bits << " bits";
  return success();
}

LogicalResult LoadOp::verify() { return verifyIndex(*this, getResult()); }
LogicalResult StoreOp::verify() { return verifyIndex(*this, getValue()); }

LogicalResult FunnelOp::verify() {
  if (getShift() >= getType().getIntOrFloatBitWidth())
    return emitOpError("must shift by less than a limb");
  return success();
}

LogicalResult LanesOp::verify() {
  const lanes::Kind kind = lanes::kindNamed(getKind());
  if (kind == lanes::KindCount)
    return emitOpError("has the unknown kind ") << getKindAttr();
  const lanes::Info &info = lanes::infos[kind];
  SmallVector<bool> areVectors(info.vectors, true);
  areVectors.append(info.takesLimb(), false);
  areVectors.push_back(!info.givesLimb());
  SmallVector<Type> types(getOperandTypes());
  types.push_back(getType());
  if (!llvm::equal(areVectors,
                   llvm::map_range(types, llvm::IsaPred<VectorType>)))
    return emitOpError("of this kind takes ")
           << info.vectors << " vectors"
           << (info.takesLimb() ? " and a limb" : "") << ", and gives a "
           << (info.givesLimb() ? "limb" : "vector");
  if (info.admits(int(getAmount().value_or(0))))
    return success();
  if (!info.mostAmount)
    return emitOpError("of this kind takes no amount");
  return emitOpError("needs an amount from 1 to ") << info.mostAmount;
}
