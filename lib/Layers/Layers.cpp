// Which layer suits which task.

#include "Layers/Passes.h"
#include "Methods/Schemes/Schemes.h"
#include "Program/Parameters.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

static bool suitsCompound(const Layer &layer, const LayerTask &task) {
  const int limbs = task.shape.a;
  const Shape &callee = layer.callee, whole{limbs, limbs};
  const bool isLow =
      task.op == LayerTask::LowProduct || task.op == LayerTask::AddLowProduct;
  const bool isMontgomery = task.op == LayerTask::Montgomery;
  switch (layer.kind) {
  case Layer::LowRows:
    return isLow && callee == Shape();
  case Layer::LowHalves:
    return isLow && callee.a == callee.b && callee.a <= limbs &&
           limbs <= 2 * callee.a;
  case Layer::MontgomeryRows:
    return isMontgomery && callee == task.shape;
  case Layer::MontgomeryHalves:
    return isMontgomery && callee == whole && limbs % 2 == 0;
  case Layer::InverseRows:
    return task.op == LayerTask::NegatedInverse && callee == Shape();
  case Layer::ModularSum:
    return task.op >= LayerTask::AddMod && callee == Shape();
  default:
    return false;
  }
}

static bool suits(const Layer &layer, const LayerTask &task,
                  Arithmetic arithmetic) {
  const Shape &shape = task.shape, &callee = layer.callee;
  const bool isAlike = callee.a > 0 && callee.isSquare() == shape.isSquare();
  if (task.op != LayerTask::Product)
    return suitsCompound(layer, task);
  if (layers::isScheme(layer.kind)) {
    const Scheme scheme = layers::schemeOf(layer.kind);
    const int parts = schemes::partsOf(scheme);
    return isAlike && !task.needsPadding() && shape.a == shape.second() &&
           shape == Shape{parts * callee.a, parts * callee.b} &&
           layer.kept <= callee.a && schemes::suits(scheme, shape) &&
           schemes::suits(scheme, arithmetic);
  }
  if (!shape.a || layer.kind > Layer::Padding)
    return false;
  if (layer.kind == Layer::Padding)
    return isAlike && callee.a >= shape.a && callee.b >= shape.b;
  if (task.needsPadding())
    return false;
  if (layer.kind == Layer::Karatsuba)
    return isAlike && shape.a == shape.second() && 2 * callee.a == shape.a &&
           2 * callee.b == shape.b && layer.kept <= callee.a;
  if (layer.kind == Layer::Rows)
    return callee == Shape() ||
           (isAlike && callee.a <= shape.a && callee.b <= shape.b);
  auto cuts = [](int whole, int block) {
    return block > 0 && block < whole && whole % block == 0;
  };
  return (cuts(shape.a, callee.a) && callee.b == shape.second()) ||
         (cuts(shape.second(), callee.b) && callee.a == shape.a);
}

std::optional<MachineProgram> layers::writeRoutine(const Layer &layer,
                                                   const LayerTask &task,
                                                   const Target &target) {
  // By `Layer::Kind`.
  constexpr decltype(writeRows) *methods[] = {
      writeKaratsuba,      writeRows,
      writeBlocks,         writePadding,
      writeLowRows,        writeLowHalves,
      writeMontgomeryRows, writeMontgomeryHalves,
      writeInverseRows,    writeModularSum,
      writeScheme,         writeScheme,
      writeScheme};
  const int link = target.routines()->linkRegister();
  const bool canCall =
      link == none || target.registers.usable() & registerBit(link);
  if (!suits(layer, task, target.arithmetic) || (layer.callee.a && !canCall))
    return std::nullopt;
  RoutineBuilder builder(target, layer);
  methods[layer.kind](builder, task);
  return builder.finish();
}

static LayerTask::Op taskOpOf(WideKind kind) {
  switch (kind) {
  case WideKind::LowProduct:
    return LayerTask::LowProduct;
  case WideKind::Montgomery:
    return LayerTask::Montgomery;
  case WideKind::NegatedInverse:
    return LayerTask::NegatedInverse;
  case WideKind::AddMod:
    return LayerTask::AddMod;
  case WideKind::SubMod:
    return LayerTask::SubMod;
  default:
    return LayerTask::Product;
  }
}

std::optional<LayerTask> layers::taskOf(const WideProgram &program,
                                        const Target &target, bool overlap) {
  if (!target.routines() || program.ops.size() != 1 ||
      !passesOnlyLimbs(program.parameters, target.limbBits()))
    return std::nullopt;
  const WideOp &op = program.ops[0];
  SmallVector<int, 4> operands(op.operand, op.operand + 4);
  erase(operands, none);
  // A square takes one pointer for both factors.
  if (op.isCompound() && op.operand[0] == op.operand[1])
    operands.erase(operands.begin());
  if (!equal(operands, program.arguments) ||
      !equal(program.results, ArrayRef(op.result[0])))
    return std::nullopt;
  const int bits = program.bits[op.result[0]];
  if (op.isCompound()) {
    const int limbs = target.limbs(bits);
    const bool isSquare = op.operand[0] == op.operand[1];
    return LayerTask::of(taskOpOf(op.kind), {limbs, isSquare ? 0 : limbs},
                         overlap);
  }
  if (!op.isProduct() || op.leaf || op.operand[2] != none)
    return std::nullopt;
  if (bits != program.bits[operands.front()] + program.bits[operands.back()])
    return std::nullopt;
  return LayerTask{shapeOf(program, op, target.limbBits()), target.limbs(bits),
                   overlap};
}

WideProgram layers::unrolledProgram(std::string name, Shape shape,
                                    const Target &target) {
  return productProgram(std::move(name), shape.a * target.limbBits(),
                        shape.b * target.limbBits());
}
