#include "Finish.h"
#include "Conversion/Locations.h"
#include "Program/Parameters.h"
#include "Solvers/Solvers.h"
#include "karat/Backend/Check.h"
#include "karat/Conversion/Passes.h"
#include "karat/Dialect/Machine.h"
#include "karat/Search/Search.h"

using namespace karat;
using namespace mlir;
using llvm::Error;
using llvm::Expected;

FailureOr<SmallVector<FuncOp>> karat::kernelsOf(ModuleOp module) {
  SmallVector<FuncOp> kernels;
  SmallVector<FuncOp> parts;
  for (Operation &op : *module.getBody()) {
    auto function = dyn_cast<FuncOp>(op);
    if (!function)
      return op.emitOpError("is not a function");
    if (llvm::is_contained(parts, function))
      continue;
    if (Error error = checkSymbol(function.getName()))
      return function.emitError(toString(std::move(error)));
    if (function->hasAttr(routineAttribute))
      parts = functionsOfKernel(function);
    kernels.push_back(function);
  }
  return kernels;
}

/// The op writes only registers that the kernel may use, and calls only what
/// comes later in the module, so that no call is recursive.
static LogicalResult checkOp(Operation *op, const Target &target) {
  const RegisterFile &file = target.registers;
  SmallVector<Type> written(op->getResultTypes());
  for (Region &region : op->getRegions())
    llvm::append_range(written, region.getArgumentTypes());
  for (Type type : written) {
    auto physical = dyn_cast<machine::PhysicalType>(type);
    if (!physical)
      continue;
    unsigned number = physical.getNumber();
    if (isa<machine::ZeroOp>(op) && int(number) == file.zero)
      continue;
    if (number >= unsigned(file.count) ||
        !(file.usable() & registerBit(int(number))))
      return op->emitOpError("writes ")
             << file.prefix << number << ", which a kernel for " << target.cpu
             << " with these flags may not use";
  }
  if (auto call = dyn_cast<machine::CallOp>(op)) {
    Operation *callee =
        SymbolTable::lookupNearestSymbolFrom(op, call.getCalleeAttr());
    auto caller = op->getParentOfType<FuncOp>();
    if (callee->getBlock() != caller->getBlock() ||
        !caller->isBeforeInBlock(callee))
      return op->emitOpError("may only call a function that comes later");
  }
  return success();
}

FailureOr<RoutineProgram> karat::readFinished(FuncOp function,
                                              const Target &target) {
  for (FuncOp part : functionsOfKernel(function)) {
    if (!part.getBody().hasOneBlock())
      return part.emitError("a kernel needs a body of one block");
    if (part.walk(
                [&](Operation *op) { return WalkResult(checkOp(op, target)); })
            .wasInterrupted())
      return failure();
  }
  FailureOr<RoutineProgram> program = readRoutines(function, target);
  if (failed(program) || !program->core)
    return program;
  constexpr int mostLimbs = 1 << 20;
  const FrameUse &frame = program->core->frame;
  for (int limbs : {frame.fixed, frame.pushed, frame.abandoned})
    if (limbs < 0 || limbs > mostLimbs)
      return function.emitError("karat.frame needs counts from 0 to ")
             << mostLimbs;
  if (program->core->insts.empty())
    return function.emitError("a kernel needs an instruction");
  return program;
}

/// "name:line", to stand in a block comment. Without its folders, the name is
/// the same on every machine, and has no slash that could end the comment.
static std::string commentFor(FileLineColLoc place) {
  constexpr size_t longestName = 100;
  StringRef path = place.getFilename();
  StringRef name = path.substr(path.rfind('/') + 1);
  return oneLine(name.take_front(longestName)) + ":" +
         std::to_string(place.getLine());
}

/// Numbers each instruction by its source line, in the `advice` that lowering
/// passes on as the native instruction's `origin`. Gives each number's comment.
static std::vector<std::string>
numberByLine(AllocatedProgram &program, FuncOp function, const Target &target) {
  Locations locations;
  (void)readAllocated(function, target, locations);
  std::vector<std::string> comments;
  DenseMap<std::pair<StringAttr, unsigned>, uint32_t> numbers;
  for (auto [inst, location] : llvm::zip_equal(program.insts, locations)) {
    inst.advice = 0;
    if (auto place = location->findInstanceOf<FileLineColLoc>()) {
      auto [entry, isNew] = numbers.try_emplace(
          {place.getFilename(), place.getLine()}, comments.size() + 1);
      if (isNew)
        comments.push_back(commentFor(place));
      inst.advice = entry->second;
    }
  }
  return comments;
}

/// Z3 bounds what a search has just found, and a replayed plan if it is asked
/// to.
static unsigned budgetForBound(const SearchOptions &options,
                               const Kernel &kernel) {
  constexpr unsigned budget = 16'000'000;
  bool isSearched = kernel.searchWork && options.effort &&
                    options.chosenScheduler() == Scheduler::Z3 &&
                    (options.solver.empty() || options.solver == "z3");
  return options.boundsSpills || (isSearched && !options.stopped()) ? budget
                                                                    : 0;
}

static bool usesVectors(const RoutineProgram &program, const Target &target) {
  for (size_t number = 0; number <= program.routines.size(); ++number)
    if (const AllocatedProgram *code = unrolledAt(program, number))
      for (const MachineInst &inst : code->insts)
        if (target.info(inst).has(UsesVectors))
          return true;
  return false;
}

Error karat::finishKernel(RoutineProgram program, FuncOp function,
                          const Target &target, const CompileRequest &request,
                          Kernel &kernel) {
  if (!program.routines.empty() && !target.routines())
    return badInput("a kernel for " + target.name +
                    " can't have loops or calls");
  std::optional<AllocatedProgram> &core = program.core;
  FuncOp unrolled = functionsOfKernel(function).back();
  std::vector<std::string> comments;
  if (core && request.namesLines)
    comments = numberByLine(*core, unrolled, target);
  Expected<NativeCode> code = program.routines.empty()
                                  ? target.lower(*core)
                                  : target.routines()->lowerRoutines(program);
  if (!code)
    return code.takeError();
  // A pipeline's model may be corrected, and the same code then counts more.
  if (int promised = kernel.plan.bodyCycles.value_or(code->bodyCycles);
      target.cores.empty() && promised < code->bodyCycles)
    return badInput(
        "the plan is stale or damaged: it promises " + Twine(promised) +
        " body cycles but gives " + Twine(code->bodyCycles) +
        "; make it again, or delete its body_cycles to accept that");
  if (target.needsConstantTime && code->cycleRange)
    return doesNotFit("no constant-time kernel for " + target.cpu +
                      ", whose multiplier ends early on small operands");
  kernel.hasBranches =
      core && llvm::any_of(core->insts, [&](const MachineInst &inst) {
        return target.info(inst).has(TwoArmed);
      });
  if (kernel.hasBranches && !request.search.branched)
    return badInput("the kernel branches on its operands; allow that with "
                    "--branched");
  if (!request.search.usesVectors && usesVectors(program, target))
    return badInput("--no-neon conflicts with the plan or the source, which "
                    "has products in NEON");
  if (Error error =
          checkLimits(*code, program.signature, target, request.search))
    return error;

  auto count = [&](StringRef name) {
    auto figure = unrolled->getAttrOfType<IntegerAttr>(name);
    return figure ? int(figure.getValue().getLimitedValue(INT32_MAX)) : 0;
  };
  kernel.signature = program.signature;
  kernel.plan.bodyCycles = code->bodyCycles;
  kernel.peakLiveRegisters = core ? peakLiveRegisters(*core, target)
                                  : llvm::popcount(writtenRegisters(program));
  kernel.spills = count(spillsAttribute);
  kernel.reloads = count(reloadsAttribute);
  if (Error error =
          solvers::boundCycles(program, {kernel.spills, kernel.reloads}, *code,
                               target, budgetForBound(request.search, kernel))
              .moveInto(kernel.cyclesBound))
    return error;
  kernel.function = {kernel.signature.name, passedBuffers(kernel.signature),
                     std::move(*code), std::move(comments)};
  return Error::success();
}
