#include "karat/Driver/Compile.h"
#include "Conversion/Function.h"
#include "Conversion/PlanAttribute.h"
#include "Conversion/Stage.h"
#include "Fallbacks.h"
#include "Finish.h"
#include "Meaning.h"
#include "ParameterNames.h"
#include "Places.h"
#include "Plan/Replay.h"
#include "Proof.h"
#include "Search/Selected.h"
#include "Search/Unrolled.h"
#include "SourceLimits.h"
#include "WholeProgram.h"
#include "karat/Conversion/Passes.h"
#include "karat/Conversion/Translate.h"
#include "karat/Dialect/Registry.h"
#include "karat/Search/Search.h"
#include "karat/Smt/Smt.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringSet.h"

using namespace karat;
using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace {
/// One function on its way to a kernel.
struct Job {
  FuncOp function;
  Stage stage;
  Signature signature = {};
  /// Between the stages `Limb` and `Scheduled`.
  MachineProgram selected = {};
  /// The function came with a plan that serves the request.
  bool isPlanned = false;
  proof::Specification meaning = {};
  Kernel kernel = {};
};

class Compilation {
public:
  Compilation(const Target &target, const CompileRequest &request,
              llvm::StringSet<> tooLong = {})
      : target(target), request(request), tooLong(std::move(tooLong)),
        context(MLIRContext::Threading::DISABLED),
        handler(&context,
                [this](Diagnostic &diagnostic) { note(diagnostic); }) {
    DialectRegistry registry;
    registerDialects(registry);
    context.appendDialectRegistry(registry);
    context.loadAllAvailableDialects();
    context.printOpOnDiagnostic(false);
  }

  Expected<std::vector<Kernel>> run(const Source &source);
  Expected<proof::Specification> specify(const Source &source,
                                         std::string &name);

  /// The function that was last worked on as one block, if it could be composed
  /// of parts instead.
  std::string divisible;
  SourceTraits traits;

private:
  void note(Diagnostic &diagnostic);
  Error reported() { return llvm::make_error<Failure>(code, cause); }
  OwningOpRef<ModuleOp> makeModule(const Source &source);
  Expected<Job> prepare(FuncOp function);
  Error keepAttachedPlan(Job &job);
  Expected<PlanFile> replayedPlan(const Job &job) const;
  Error plan(Job &job);
  Expected<std::vector<Job>> prepareAll(ModuleOp module);
  Expected<std::vector<WholeProgram>> takeWholePrograms(ModuleOp module);
  Expected<std::vector<Kernel>> compileBlocks(ModuleOp module,
                                              std::vector<Job> jobs);
  void turnTo(const Job &job);

  const Target &target;
  const CompileRequest &request;
  /// The functions that did not fit as one block.
  const llvm::StringSet<> tooLong;
  MLIRContext context;
  ScopedDiagnosticHandler handler;
  /// The target that the source itself names, if it is one.
  std::unique_ptr<Target> sourceTarget;
  /// The first error.
  std::string cause;
  ExitCode code = ExitCode::BadInput;
};
} // namespace

void Compilation::note(Diagnostic &diagnostic) {
  if (!cause.empty() || diagnostic.getSeverity() != DiagnosticSeverity::Error)
    return;
  if (std::string place = describePlace(diagnostic.getLocation());
      !place.empty())
    cause = place + ": ";
  cause = oneLine(cause + diagnostic.str());
  for (const Diagnostic &attached : diagnostic.getNotes())
    for (ExitCode other : {ExitCode::Refused, ExitCode::NotProved})
      if (attached.str() == exitCodeNote(other))
        code = other;
}

OwningOpRef<ModuleOp> Compilation::makeModule(const Source &source) {
  if (source.text) {
    auto module =
        parseSourceString<ModuleOp>(*source.text, &context, source.name);
    if (module)
      nameArguments(*module, source.name, *source.text);
    return module;
  }
  OpBuilder builder(&context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder.getUnknownLoc());
  builder.setInsertionPointToEnd(module->getBody());
  createWide(builder, builder.getUnknownLoc(),
             productProgram(source.name, source.bitsA, source.bitsB));
  return module;
}

/// Whether the request asks for something that a stored plan may not give.
static bool asksForSearch(const SearchOptions &options) {
  return options.pinsMethod() || options.variant || options.scheduler ||
         options.allocator || options.objective != Objective::Cycles ||
         options.maxBytes || options.maxStack || options.start ||
         !options.usesPlans || !options.usesVectors || !options.solver.empty();
}

/// Gives the plan a solution for the job's instructions, unless it has one.
static Error settleFor(const Job &job, PlanFile &file, const Target &target) {
  return job.stage == Stage::Wide ? settle(file, job.kernel.source, target)
                                  : settle(file, job.selected, target);
}

Error Compilation::keepAttachedPlan(Job &job) {
  if (!job.function->hasAttr(planAttribute) || request.plan ||
      asksForSearch(request.search))
    return Error::success();
  // A plan for the source's own target is sound, but of no use for another.
  if (std::optional<std::string> text = planTextOf(job.function);
      text && sourceTarget && sourceTarget->timing != target.timing &&
      !errorToBool(parsePlan(*text, *sourceTarget).takeError()))
    return Error::success();
  FailureOr<PlanFile> file = readPlan(job.function, target);
  if (failed(file))
    return reported();
  if (file->key != keyFor(job.signature, target))
    return Error::success();
  // Upstream passes may have changed the function since it was planned.
  file->bodyCycles.reset();
  if (job.stage == Stage::Wide && file->layers.empty()) {
    auto reduced = withReductionsOf(*file, job.kernel.source, target);
    if (Error error = reduced ? fitTrees(file->plan, *reduced, target)
                              : reduced.takeError())
      return error;
  }
  // A plan of format 1 can't follow such changes, and gives way to the search.
  if (job.stage != Stage::Scheduled &&
      errorToBool(settleFor(job, *file, target)))
    return Error::success();
  job.kernel.plan = std::move(*file);
  job.isPlanned = true;
  return Error::success();
}

void Compilation::turnTo(const Job &job) {
  const bool isPinned = request.plan || request.search.start || job.isPlanned;
  const WideProgram &program = job.kernel.source;
  divisible = program.ops.size() > 1 && !isPinned ? program.name : "";
}

/// No search could make its products short enough.
static bool outgrowsBudget(const WideProgram &program, const Target &target,
                           const SearchOptions &options) {
  int64_t bytes = 0;
  for (const WideOp &op : program.ops)
    if (op.isProduct())
      bytes +=
          leastUnrolledBytes(shapeOf(program, op, target.limbBits()), target);
  return options.maxBytes && bytes > *options.maxBytes;
}

/// Reads the function, and refuses what can be refused before any search.
Expected<Job> Compilation::prepare(FuncOp function) {
  Job job{function, stageOf(function)};
  std::string name = quote(function.getName());
  bool isMarked = function->hasAttr(overlapAttribute);
  if (isMarked && !request.search.overlap)
    return badInput(name + " is marked " + overlapAttribute +
                    "; give --overlap");
  if (job.stage == Stage::Allocated) {
    if (request.plan || request.search.start)
      return badInput(name + " has its registers already, so no plan applies");
    if (request.search.overlap && !isMarked)
      return badInput(name + " got its registers without --overlap");
    if (!function->hasAttr(routineAttribute) &&
        failed(readFinished(function, target)))
      return reported();
    return job;
  }
  if (request.search.overlap)
    function->setAttr(overlapAttribute, UnitAttr::get(&context));
  if (job.stage == Stage::Wide) {
    FailureOr<WideProgram> program = readWide(function, target);
    if (failed(program))
      return reported();
    job.signature = signatureOf(*program, request.search.overlap);
    job.kernel.source = *program;
    if (request.isPortable)
      return job;
    traits.hasReductions |= !program->residues.empty();
    turnTo(job);
    if (!divisible.empty() && outgrowsBudget(*program, target, request.search))
      return doesNotFit(name + " has more products than --max-bytes can hold");
    if (Error error = checkFeasible(*program, target, request.search))
      return error;
  } else {
    FailureOr<MachineProgram> selected = readSelected(function, target);
    if (failed(selected))
      return reported();
    job.signature = selected->signature;
    job.selected = std::move(*selected);
    if (job.stage == Stage::Limb)
      job.kernel.limbSource = readLimbs(function, target);
  }
  if (Error error = keepAttachedPlan(job))
    return error;
  return job;
}

/// Takes them out of the module, and the private functions that only they call.
Expected<std::vector<WholeProgram>>
Compilation::takeWholePrograms(ModuleOp module) {
  SymbolTableCollection tables;
  const SymbolUserMap users(tables, module);
  SmallVector<FuncOp> helpers;
  std::vector<WholeProgram> programs;
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (function.isPrivate() && !users.useEmpty(function)) {
      helpers.push_back(function);
    } else if (tooLong.contains(function.getName()) ||
               compose::needsComposing(function)) {
      FailureOr<WholeProgram> program =
          WholeProgram::read(function, target, request);
      if (failed(program))
        return reported();
      programs.push_back(std::move(*program));
      helpers.push_back(function);
    }
  }
  if (programs.empty())
    return programs;
  for (FuncOp function : module.getOps<FuncOp>())
    function.setVisibility(llvm::is_contained(helpers, function)
                               ? SymbolTable::Visibility::Private
                               : SymbolTable::Visibility::Public);
  PassManager passes(&context);
  passes.addPass(createSymbolDCEPass());
  if (failed(passes.run(module)))
    return reported();
  return programs;
}

Expected<std::vector<Job>> Compilation::prepareAll(ModuleOp module) {
  if (failed(inlineCalls(module)))
    return reported();
  // The proof is against what the user wrote, before any pass.
  OwningOpRef<ModuleOp> original = module.clone();
  sourceTarget = expectedToOptional(targetOf(module)).value_or(nullptr);
  setTarget(module, request.target);
  PassManager passes(&context);
  passes.addPass(createRaiseArithPass());
  if (failed(passes.run(module)))
    return reported();
  FailureOr<SmallVector<FuncOp>> functions = kernelsOf(module);
  if (failed(functions))
    return reported();
  std::vector<Job> jobs;
  SymbolTable originals(*original);
  for (FuncOp function : *functions) {
    Expected<Job> job = prepare(function);
    if (!job)
      return job.takeError();
    if (request.proves) {
      FailureOr<proof::Specification> meaning =
          readMeaning(originals.lookup<FuncOp>(function.getName()), target);
      if (failed(meaning))
        return reported();
      job->meaning = std::move(*meaning);
    }
    jobs.push_back(std::move(*job));
  }
  return jobs;
}

Expected<PlanFile> Compilation::replayedPlan(const Job &job) const {
  Expected<PlanFile> file = parsePlan(*request.plan, target);
  if (!file)
    return file;
  PlanKey key = keyFor(job.signature, target);
  if (file->key != key)
    return badInput(Twine("the plan is for ") +
                    (file->key.limbs != key.limbs ? "other widths"
                     : file->key.overlap != key.overlap
                         ? "the other setting of --overlap"
                         : "other reserved registers") +
                    "; make one for this kernel with --save-plan");
  if (Error error = settleFor(job, *file, target))
    return error;
  return file;
}

/// Leaves the plan on the function, for the passes to replay.
Error Compilation::plan(Job &job) {
  if (job.stage == Stage::Allocated)
    return Error::success();
  Kernel &kernel = job.kernel;
  if (!job.isPlanned) {
    std::atomic<int64_t> work = 0;
    SearchOptions counted = request.search;
    counted.work = &work;
    int64_t solvedBefore = solverWork();
    Expected<PlanFile> file =
        request.plan ? replayedPlan(job)
        : job.stage == Stage::Wide
            ? choosePlan(kernel.source, target, counted)
            : findPlanForSelected(job.selected, target, counted);
    if (!file)
      return file.takeError();
    kernel.plan = std::move(*file);
    kernel.searchWork = work;
    kernel.solverWork = solverWork() - solvedBefore;
    // This plan's order is of the instructions as they now stand.
    job.function->removeAttr(scheduledAttribute);
  }
  writePlan(kernel.plan, job.function);
  return withReductionsOf(kernel.plan, kernel.source, target)
      .moveInto(kernel.source);
}

Expected<std::vector<Kernel>>
Compilation::compileBlocks(ModuleOp module, std::vector<Job> jobs) {
  std::vector<Kernel> kernels;
  if (request.isPortable) {
    for (Job &job : jobs) {
      job.signature.name = job.function.getName();
      job.kernel.signature = job.signature;
      kernels.push_back(std::move(job.kernel));
    }
    return kernels;
  }
  for (Job &job : jobs) {
    turnTo(job);
    if (Error error = plan(job))
      return error;
  }
  PassManager passes(&context);
  addLoweringPasses(passes, {.exact = request.plan.has_value()});
  if (failed(passes.run(module)))
    return reported();
  for (Job &job : jobs) {
    turnTo(job);
    FailureOr<RoutineProgram> program = readFinished(job.function, target);
    if (failed(program))
      return reported();
    if (Error error = finishKernel(std::move(*program), job.function, target,
                                   request, job.kernel))
      return error;
  }
  for (Job &job : jobs) {
    if (request.proves)
      if (Error error = proveKernel(std::move(job.meaning), target, job.kernel))
        return error;
    kernels.push_back(std::move(job.kernel));
  }
  return kernels;
}

Expected<std::vector<Kernel>> Compilation::run(const Source &source) {
  OwningOpRef<ModuleOp> module = makeModule(source);
  if (!module)
    return reported();
  llvm::StringMap<size_t> places;
  for (FuncOp function : module->getOps<FuncOp>()) {
    places.try_emplace(function.getName(), places.size());
    if (request.hasUnsignedProducts)
      function->setAttr(unsignedProductsAttribute, UnitAttr::get(&context));
  }
  traits.hasSigns =
      module
          ->walk([](Operation *op) {
            return isa<arith::ExtSIOp, arith::ShRSIOp, arith::MulSIExtendedOp>(
                       op)
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
  Expected<std::vector<WholeProgram>> programs = takeWholePrograms(*module);
  if (!programs)
    return programs.takeError();
  Expected<std::vector<Job>> jobs = prepareAll(*module);
  if (!jobs)
    return jobs.takeError();
  const size_t count = programs->size() + jobs->size();
  if (!count)
    return badInput("the input has no function");
  if (request.plan && count > 1)
    return badInput("a plan is for one function, and the input has several");

  Expected<std::vector<Kernel>> kernels =
      compileBlocks(*module, std::move(*jobs));
  if (!kernels)
    return kernels;
  divisible.clear();
  for (const WholeProgram &program : *programs) {
    traits.hasReductions |= program.hasElements();
    FailureOr<Kernel> kernel = program.compile(target, request);
    if (failed(kernel))
      return reported();
    kernels->push_back(std::move(*kernel));
  }
  std::ranges::sort(*kernels, {}, [&](const Kernel &kernel) {
    return places.lookup(kernel.signature.name);
  });
  return kernels;
}

Expected<proof::Specification> Compilation::specify(const Source &source,
                                                    std::string &name) {
  OwningOpRef<ModuleOp> module = makeModule(source);
  if (!module)
    return reported();
  if (llvm::none_of(module->getOps<FuncOp>(), compose::needsComposing) &&
      failed(inlineCalls(*module)))
    return reported();
  auto functions = llvm::to_vector(module->getOps<FuncOp>());
  llvm::erase_if(functions, [&](FuncOp function) {
    return function.isPrivate() && !function.symbolKnownUseEmpty(*module);
  });
  if (name.empty() && !llvm::hasSingleElement(functions))
    return badInput(quote(source.name) +
                    (functions.empty()
                         ? " has no function"
                         : " has several functions; give --name"));
  if (name.empty())
    name = functions[0].getName();
  auto function = module->lookupSymbol<FuncOp>(name);
  if (!function)
    return badInput(quote(source.name) + " has no function " + quote(name));
  FailureOr<proof::Specification> meaning = readMeaning(function, target);
  if (failed(meaning))
    return reported();
  return std::move(*meaning);
}

/// A function that doesn't fit as one block is cut into parts.
static Expected<std::vector<Kernel>> compileToFit(const Source &source,
                                                  const Target &target,
                                                  const CompileRequest &request,
                                                  SourceTraits &traits) {
  for (llvm::StringSet<> tooLong;;) {
    Compilation compilation(target, request, tooLong);
    Expected<std::vector<Kernel>> kernels = compilation.run(source);
    traits = compilation.traits;
    if (kernels || compilation.divisible.empty())
      return kernels;
    if (Error error = unlessRefused(kernels.takeError()))
      return error;
    tooLong.insert(compilation.divisible);
  }
}

Expected<std::vector<Kernel>> karat::compile(const Source &source,
                                             const Target &target,
                                             const CompileRequest &given) {
  if (Error error =
          source.text ? checkSourceLimits(source) : checkSymbol(source.name))
    return error;
  if (SourceTraits unused; !source.text)
    return compileToFit(source, target, given, unused);
  return compileWithFallbacks(
      given, target, [&](const CompileRequest &request, SourceTraits &traits) {
        return compileToFit(source, target, request, traits);
      });
}

Expected<proof::Specification>
karat::specify(const Source &source, const Target &target, std::string &name) {
  if (Error error = checkSourceLimits(source))
    return error;
  return Compilation(target, {}).specify(source, name);
}
