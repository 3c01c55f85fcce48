// The prover's own statement of what each op of the `limb` dialect means.

#include "LaneMeanings.h"
#include "karat/Dialect/Limb.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace karat;
using namespace karat::limb;
using namespace mlir;

using Kind = WordSteps::Kind;
using Steps = SmallVector<Step, 2>;

static Steps both(TwoSteps steps) { return {steps.low, steps.high}; }

/// The steps of the results of an op that computes.
static Steps meaningOf(Operation *source, ArrayRef<Step> in, WordSteps &words,
                       const Target &target) {
  auto logic = [&](Kind kind) {
    return [&, kind](auto) -> Steps { return {words.apply(kind, in)}; };
  };
  return TypeSwitch<Operation *, Steps>(source)
      .Case([&](MulOp) { return both(words.product(in[0], in[1])); })
      .Case([&](MulAddOp) {
        // Either order of the sums is right. The proof is quicker in the one
        // that a multiplier with fewer addends must take.
        if (target.arithmetic.productAddends > 1)
          return both(words.product(in[0], in[1], in.drop_front(2)));
        auto [low, carry] = words.sum(false, in[2], in[3], words.bit(false));
        return both(words.product(in[0], in[1], words.join(low, carry)));
      })
      .Case<AddOp, SubOp>([&](auto op) {
        bool subtracts = isa<SubOp>(source);
        Step carry = op.getCarry() ? in[2] : words.bit(false);
        if (!op.getFlip())
          return both(words.sum(subtracts, in[0], in[1], carry));
        Step flip = words.bitOf(in.back(), 0);
        return both(words.sumOrDifference(subtracts ? words.invert(flip) : flip,
                                          in[0], in[1], carry));
      })
      .Case([&](MaskOp) -> Steps { return {words.mask(in[0])}; })
      .Case([&](TestOp) -> Steps { return {words.bitOf(in[0], 0)}; })
      .Case<AndOp>(logic(Kind::And))
      .Case<OrOp>(logic(Kind::Or))
      .Case<XorOp>(logic(Kind::Xor))
      .Case([&](HalveOp op) -> Steps {
        return {
            words.funnel(in[0], op.getCarry() ? in[1] : words.bit(false), 1),
            words.bitOf(in[0], 0)};
      })
      .Case([&](FunnelOp op) -> Steps {
        return {words.funnel(in[0], in[1], op.getShift())};
      })
      .Case([&](SignOp op) -> Steps {
        // The one promise that is trusted, since in a Karatsuba node it follows
        // only from the whole product. Where it holds, this shift is the sign.
        if (op.getSmall() && words.wordBits == 8)
          return {words.shiftRightSigned(in[0], 1)};
        return {words.mask(words.topBit(in[0]))};
      })
      .Default(Steps());
}

FailureOr<proof::Specification>
karat::readLimbSpecification(FuncOp function, const Signature &signature,
                             const Target &target) {
  WordSteps words(signature, target);
  DenseMap<Value, Step> steps;
  // The ops' verifiers have checked the index.
  auto limbOf = [&](auto access) -> std::optional<Step> & {
    auto buffer = cast<BlockArgument>(access.getBuffer());
    return words.buffers[buffer.getArgNumber()][access.getIndex()];
  };
  DenseMap<Value, TwoSteps> vectors;
  for (Operation &op : function.front().without_terminator()) {
    if (auto inLanes = dyn_cast<LanesOp>(op)) {
      const lanes::Kind kind = lanes::kindNamed(inLanes.getKind());
      const ValueRange inputs = inLanes.getInputs();
      words.enter(&op);
      vectors[inLanes] = meaningOfLanes(
          kind,
          llvm::map_to_vector(inputs.take_front(lanes::infos[kind].vectors),
                              [&](Value value) { return vectors.at(value); }),
          steps.lookup(inputs.back()), inLanes.getAmount().value_or(0), words);
      steps[inLanes] = vectors[inLanes].low;
      continue;
    }
    for (Type type : op.getResultTypes())
      if (!type.isInteger(1) && !type.isInteger(words.wordBits))
        return op.emitOpError("needs limbs of ")
               << words.wordBits << " bits for " << target.name;
    words.enter(&op);
    Steps results;
    if (auto store = dyn_cast<StoreOp>(op)) {
      limbOf(store) = steps.at(store.getValue());
      continue;
    }
    if (auto load = dyn_cast<LoadOp>(op)) {
      results = {*limbOf(load)}; // NOLINT(bugprone-unchecked-optional-access)
    } else if (APInt number; matchPattern(&op, m_ConstantInt(&number))) {
      results = {number.getBitWidth() == 1 ? words.bit(number.isOne())
                                           : words.word(number.getZExtValue())};
    } else if (isa_and_present<LimbDialect>(op.getDialect())) {
      results = meaningOf(
          &op,
          llvm::map_to_vector(op.getOperands(),
                              [&](Value value) { return steps.at(value); }),
          words, target);
    }
    if (results.empty())
      return op.emitOpError("has no meaning to the prover");
    for (auto [result, step] : llvm::zip_equal(op.getResults(), results))
      steps[result] = step;
  }
  return words.finish(function);
}
