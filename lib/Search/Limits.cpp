#include "Evaluator.h"
#include "Lowering/Compounds.h"
#include "Reductions/Reductions.h"
#include "Space.h"

#include "karat/Methods/Catalog.h"

#include "llvm/ADT/bit.h"

using namespace karat;
using namespace llvm;

int karat::bufferBytes(const Signature &signature, const Target &target) {
  int bytes = 0;
  for (int bits : signature.bits)
    bytes += target.limbs(bits) * target.limbBits() / 8;
  return bytes;
}

static Error checkCode(const Twine &takes, int64_t bytes,
                       const Target &target) {
  if (target.flashBytes && bytes > target.flashBytes)
    return doesNotFit(takes + " " + Twine(bytes) + " bytes of code, but " +
                      target.cpu + " has " + Twine(target.flashBytes) +
                      " of flash; choose a larger part with --cpu");
  return Error::success();
}

static Error checkData(const Twine &takes, int bytes, const Target &target) {
  if (target.ramBytes && bytes > target.ramBytes)
    return doesNotFit(takes + " " + Twine(bytes) + " bytes of RAM, but " +
                      target.cpu + " has " + Twine(target.ramBytes) +
                      "; choose a larger part with --cpu");
  return Error::success();
}

Error karat::checkBudgets(StringRef takes, int bytes, int stack,
                          const Signature &signature, const Target &target,
                          const SearchOptions &options) {
  if (options.maxBytes && bytes > *options.maxBytes)
    return doesNotFit(takes + " " + Twine(bytes) +
                      " bytes of code, but --max-bytes is " +
                      Twine(*options.maxBytes));
  if (Error error = checkCode(takes, bytes, target))
    return error;
  if (options.maxStack && stack > *options.maxStack)
    return doesNotFit(takes + " " + Twine(stack) +
                      " bytes of stack, but --max-stack is " +
                      Twine(*options.maxStack));
  return checkData(takes + ", with its buffers,",
                   stack + bufferBytes(signature, target), target);
}

Error karat::checkLimits(const NativeCode &code, const Signature &signature,
                         const Target &target, const SearchOptions &options) {
  return checkBudgets("the best kernel found takes", codeBytes(code, target),
                      code.stackBytes, signature, target, options);
}

static Error checkLevels(const WideProgram &program, const Target &target,
                         int levels) {
  for (const WideOp &op : program.ops) {
    if (!op.isProduct() || op.leaf)
      continue;
    int limbs = shapeOf(program, op, target.limbBits()).shorter();
    if (int most = int(Log2_32_Ceil(limbs)); levels > most)
      return badInput("--levels " + Twine(levels) + " is too deep for " +
                      Twine(limbs) + (limbs == 1 ? " limb" : " limbs") +
                      "; the most is " + Twine(most));
  }
  return Error::success();
}

static Error checkSquares(const WideProgram &program, StringRef method) {
  if (method.empty() || !methodInfo(method).onlySquares)
    return Error::success();
  for (const WideOp &op : program.ops)
    if (op.kind == WideKind::Mul && !op.leaf)
      return badInput(method + " is only for squares, but " +
                      quote(program.name) +
                      " multiplies two operands; see karat methods");
  return Error::success();
}

static Error checkScheme(const WideProgram &program, const Target &target,
                         Scheme scheme) {
  const std::string method = ("--method " + schemeNames[int(scheme)]).str();
  if (!schemes::suits(scheme, target.arithmetic))
    return badInput(method + " needs a carry flag, which " + target.name +
                    " lacks");
  const WideOp *only = program.ops.size() == 1 ? &program.ops[0] : nullptr;
  if (scheme == Scheme::Toom3 && (!only || only->operand[2] != none))
    return badInput(method + " is only for a product or a square alone, but " +
                    quote(program.name) + " does more");
  if (any_of(program.ops, [&](const WideOp &op) {
        return op.isProduct() &&
               schemes::suits(scheme, shapeOf(program, op, target.limbBits()));
      }))
    return Error::success();
  return badInput(method + " cuts both operands into " +
                  Twine(schemes::partsOf(scheme)) + " parts of one length" +
                  (scheme == Scheme::Toom3 ? ", at least 2 limbs" : "") +
                  ", but here a last part would be empty; try other widths");
}

Error karat::checkFeasible(const WideProgram &program, const Target &target,
                           const SearchOptions &options) {
  if (hasCompounds(program) && !mayHaveLayers(program, target, options))
    return checkFeasible(expandCompounds(program, target), target, options);
  if (Error error = checkSquares(program, options.leaf))
    return error;
  if (Error error = options.scheme
                        ? checkScheme(program, target, *options.scheme)
                        : Error::success())
    return error;
  if (Error error = checkLevels(program, target, options.levels.value_or(0)))
    return error;
  if (Error error =
          checkData("the buffers alone take",
                    bufferBytes(signatureOf(program, false), target), target))
    return error;

  // The code of a reduction is judged once its recipe is chosen.
  if (mayHaveLayers(program, target, options) || hasReductions(program))
    return Error::success();

  // The heuristics' kernel tells: no search shrinks its code by a quarter.
  Request request{program, target, options, efforts[0]};
  LeafLibrary leaves(request);
  Plan plan = Space(request, leaves).heuristicPlan();
  Evaluator evaluator(request);
  const MachineProgram &selected = evaluator.select(plan);
  auto roughly = [&](size_t insts) {
    return checkCode("the unrolled kernel takes at least",
                     int64_t(insts) * target.instructionBytes * 3 / 4, target);
  };
  if (Error error = roughly(selected.insts.size()))
    return error;
  for (const SpillPolicy &policy : placesToSpill(request, plan.spills)) {
    plan.spills = policy;
    if (evaluator.estimate(selected, plan) < impossible)
      return roughly(evaluator.cost.instructions);
  }
  return doesNotFit("the kernel does not fit in " +
                    Twine(popcount(target.registers.allocatable)) +
                    " registers; reserve fewer");
}
