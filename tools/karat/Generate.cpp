// `karat mul`, `sqr`, `field` and `compile`. Everything that can be checked is
// checked before the search starts, and nothing is written until all has
// succeeded.

#include "Generate.h"
#include "Driver/FieldSet.h"
#include "Driver/MontgomerySet.h"
#include "Driver/Sources.h"
#include "FileChecks.h"
#include "Progress.h"
#include "Support/Cache.h"
#include "Target/Infer.h"

#include "karat/Driver/Output.h"
#include "karat/Explain/Explain.h"
#include "karat/Methods/Catalog.h"
#include "karat/Search/Heuristics.h"
#include "karat/Smt/Smt.h"
#include "karat/Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace karat;
using namespace llvm;

static Expected<Source> readSource(const Arguments &arguments) {
  Source source;
  if (arguments.command == ForCompile) {
    if (Error error = arguments.input().moveInto(source.name))
      return error;
    if (Error error = readText(source.name).moveInto(source.text))
      return error;
    return source;
  }
  if (!arguments.has(OPT_bits_a))
    return badInput("no width; give --bits, as in --bits 256");
  if (Error error = arguments.read(OPT_bits_a, 1, maxOperandBits, source.bitsA))
    return error;
  bool squares = arguments.command == ForSqr;
  source.bitsB = squares ? 0 : source.bitsA;
  if (Error error = arguments.read(OPT_bits_b, 1, maxOperandBits, source.bitsB))
    return error;
  source.name = formatv("karat_{0}_{1}", squares ? "sqr" : "mul", source.bitsA);
  if (!squares && source.bitsB != source.bitsA)
    source.name += "x" + std::to_string(source.bitsB);
  if (arguments.has(OPT_name))
    source.name = arguments.text(OPT_name);
  return source;
}

template <typename Set>
static Expected<Generator> generatorOf(Expected<Set> set,
                                       const Arguments &arguments) {
  if (!set)
    return set.takeError();
  if (arguments.has(OPT_save_plan) && set->size() > 1)
    return badInput("a plan is for one function; name it with --ops");
  return std::bind_front(&Set::compile, std::move(*set));
}

Expected<Generator> karat::readGenerator(const Arguments &arguments,
                                         const Target &target,
                                         const std::string &form) {
  if (arguments.command != ForField) {
    Expected<Source> source = readSource(arguments);
    if (!source)
      return source.takeError();
    return [&target, source = *source](const CompileRequest &request) {
      return compile(source, target, request);
    };
  }
  const FieldChoices choices{arguments.text(OPT_prime), form,
                             arguments.text(OPT_ops), arguments.text(OPT_name)};
  if (!arguments.has(OPT_bits_a) && !arguments.has(OPT_prime))
    return badInput("no prime; give --prime, as in --prime 2^255-19, or --bits "
                    "for a modulus that comes at run time");
  if (!arguments.has(OPT_bits_a))
    return generatorOf(FieldSet::make(choices, target), arguments);
  for (FlagId flag : {OPT_prime, OPT_reduction})
    if (arguments.has(flag))
      return badInput("--bits conflicts with " + Arguments::spelling(flag) +
                      ", since it is for a modulus that comes at run time");
  int bits = 0;
  if (Error error = arguments.read(OPT_bits_a, 1, maxOperandBits, bits))
    return error;
  return generatorOf(makeMontgomerySet(bits, choices, target), arguments);
}

/// A cpu, an architecture or a triple may turn it off too, as in
/// "neoverse-n1+nosimd" and Rust's "aarch64-unknown-none-softfloat".
static bool allowsNeon(const Arguments &arguments) {
  for (FlagId flag : {OPT_cpu, OPT_march, OPT_target, OPT_triple}) {
    const std::string name = StringRef(arguments.text(flag)).lower();
    SmallVector<StringRef> words;
    SplitString(name, words, "+-");
    for (StringRef word : {"nosimd", "nofp", "softfloat"})
      if (is_contained(words, word))
        return false;
  }
  return !arguments.has(OPT_no_neon);
}

Error karat::readSearch(const Arguments &arguments, const Target &target,
                        SearchOptions &options) {
  options.jobs = int(hardware_concurrency().compute_thread_count());
  options.branched = arguments.has(OPT_branched);
  options.overlap = arguments.has(OPT_overlap);
  options.usesPlans = !arguments.has(OPT_no_plans);
  options.usesVectors = allowsNeon(arguments);
  if (Error error = arguments.read(OPT_effort, 0, 3, options.effort))
    return error;
  if (Error error = arguments.read(OPT_jobs, 1, 256, options.jobs))
    return error;
  for (auto [flag, limit] : {std::pair(OPT_levels, &options.levels),
                             {OPT_max_bytes, &options.maxBytes},
                             {OPT_max_stack, &options.maxStack}})
    if (Error error = arguments.read(flag, 0, INT32_MAX, *limit))
      return error;
  if (Error error = arguments.read(OPT_rows, 1, maxRows, options.rows))
    return error;
  if (Error error = loadPlugins(arguments, options))
    return error;
  NamedChoices names;
  names.minimize = arguments.text(OPT_minimize);
  names.variant = arguments.text(OPT_variant);
  names.leaf = arguments.text(OPT_leaf);
  if (arguments.command == ForSweep) {
    // It conflicts with having no method, which only the points know.
    options.rows.reset();
    return resolveChoices(names, target, options);
  }
  if (Error error = arguments.read(OPT_seed, 0, INT64_MAX, options.seed))
    return error;
  options.boundsSpills = arguments.has(OPT_bound);
  options.reduction = arguments.text(OPT_reduction);
  // The cache knows a core by its name.
  if (!arguments.has(OPT_core_model))
    options.cacheFolder = defaultCacheFolder();
  names.method = arguments.text(OPT_method);
  names.scheduler = arguments.text(OPT_scheduler);
  names.allocator = arguments.text(OPT_allocator);
  names.solver = arguments.text(OPT_solver);
  return resolveChoices(names, target, options);
}

/// Meets --registers by reserving more: first those that a call must save.
Expected<std::unique_ptr<Target>> karat::readTarget(const Arguments &arguments,
                                                    TargetOptions &options) {
  // Modules and problem files store the options, so they get the plain names.
  inferTarget(options);
  if (Error error = loadCoreModel(arguments, options))
    return error;
  int budget = maxRegisters;
  if (Error error = arguments.read(OPT_registers, 1, maxRegisters, budget))
    return error;
  Expected<std::unique_ptr<Target>> whole = makeTarget(options);
  if (!whole || popcount((*whole)->registers.allocatable) <= budget)
    return whole;
  const RegisterFile &file = (*whole)->registers;
  int left = popcount(file.allocatable);
  for (RegisterSet kind : {file.callSaved, ~file.callSaved})
    for (int reg = maxRegisters - 1; reg >= 0 && left > budget; --reg)
      if (file.allocatable & ~file.essential & kind & registerBit(reg)) {
        options.reserved.push_back(file.prefix + std::to_string(reg));
        --left;
      }
  if (left > budget)
    return doesNotFit("--registers " + Twine(budget) + " is too few; " +
                      (*whole)->cpu + " needs at least " + Twine(left));
  return makeTarget(options);
}

/// The folders that fill as the search goes, and stay if it fails.
static Error openDumps(const Arguments &arguments, SearchOptions &options) {
  if (arguments.has(OPT_dump_problems) && !consultsScheduler(options) &&
      !consultsAllocator(options) && options.solver.empty())
    return badInput(
        "--dump-problems has nothing to keep, since this search "
        "poses no problem; give --solver, --scheduler critical-path, "
        "--allocator linear-scan or your own");
  for (FlagId flag : {OPT_dump_problems, OPT_dump_smt}) {
    std::string folder = arguments.text(flag);
    if (folder.empty())
      continue;
    std::error_code failure = sys::fs::create_directories(folder);
    if (failure || !sys::fs::is_directory(folder))
      return badInput("cannot make the folder " + quote(folder) + ": " +
                      (failure ? failure.message() : "it is a file"));
  }
  options.problemFolder = arguments.text(OPT_dump_problems);
  keepQueriesIn(arguments.text(OPT_dump_smt));
  return Error::success();
}

static Error readPlan(const Arguments &arguments, CompileRequest &request) {
  bool replays = arguments.has(OPT_plan);
  FlagId given = replays ? OPT_plan : OPT_improve;
  if (!arguments.has(given))
    return Error::success();
  if (replays && arguments.has(OPT_improve))
    return badInput("--plan conflicts with --improve; give one of them");
  for (FlagId flag : {OPT_method, OPT_levels, OPT_variant, OPT_leaf, OPT_rows,
                      OPT_scheduler, OPT_allocator, OPT_solver, OPT_reduction})
    if (arguments.has(flag))
      return badInput(Arguments::spelling(given) + " conflicts with " +
                      Arguments::spelling(flag) +
                      ", since the plan has made that choice");
  return readText(arguments.text(given))
      .moveInto(replays ? request.plan : request.search.start);
}

Expected<OutputKind> karat::readKind(const Arguments &arguments,
                                     StringRef path) {
  std::optional<OutputKind> implied = outputKindOf(path);
  if (!arguments.has(OPT_emit)) {
    if (!implied && sys::path::has_extension(path))
      return badInput(
          "cannot tell what " + quote(path) +
          " should hold; use .S, .o, .mir, .h, .c or .rs, or give --emit");
    return implied.value_or(OutputKind::Assembly);
  }
  Expected<int> index =
      lookUpName("kind of output", arguments.text(OPT_emit),
                 {"asm", "obj", "mir", "header", "c", "rust"});
  if (!index)
    return index.takeError();
  auto kind = OutputKind(*index);
  if (implied.value_or(kind) != kind)
    return badInput("--emit " + arguments.text(OPT_emit) +
                    " conflicts with the extension of " + quote(path));
  if (kind == OutputKind::Object && path == "-" && outs().is_displayed())
    return badInput("an object is not for the terminal; give -o FILE");
  return kind;
}

TargetOptions karat::targetWithLimbs(int limbBits) {
  if (limbBits == 8)
    return {"avr", "atmega1284p", "", {}};
  return {limbBits == 32 ? "arm" : "aarch64", "", "", {}};
}

/// Whether the output has machine code. Portable code alone needs no target.
static Expected<Body> readBody(const Arguments &arguments, OutputKind kind,
                               CompileRequest &request) {
  const TargetOptions &named = request.target;
  const bool namesTarget =
      !named.name.empty() || !named.cpu.empty() || !named.triple.empty();
  const bool isPortable =
      kind == OutputKind::C || (kind == OutputKind::Rust && !namesTarget);
  if (arguments.has(OPT_limb_bits) && (namesTarget || !isPortable))
    return badInput("--limb-bits is for C or Rust with no target");
  if (!isPortable)
    return Body::Kernel;
  for (FlagId flag :
       {OPT_report, OPT_explain, OPT_plan, OPT_improve, OPT_save_plan})
    if (arguments.has(flag))
      return badInput(Arguments::spelling(flag) +
                      " needs a kernel; for portable C beside one, give "
                      "--fallback FILE");
  request.isPortable = true;
  request.proves = false;
  if (namesTarget)
    return Body::Portable;
  int limbBits = 32;
  if (Error error = arguments.read(OPT_limb_bits, 8, 64, limbBits))
    return error;
  if (!is_contained({8, 32, 64}, limbBits))
    return badInput("--limb-bits must be 8, 32 or 64");
  request.target = targetWithLimbs(limbBits);
  return Body::Portable;
}

Error karat::runGenerate(const Arguments &arguments) {
  if (arguments.has(OPT_library))
    return runLibrary(arguments);
  CompileRequest request;
  request.target = arguments.targetOptions();
  request.proves = !arguments.has(OPT_no_proof);
  std::string output =
      arguments.has(OPT_output) ? arguments.text(OPT_output) : "-";
  Expected<OutputKind> kind = readKind(arguments, output);
  Expected<Body> body =
      kind ? readBody(arguments, *kind, request) : kind.takeError();
  if (!body)
    return body.takeError();
  Expected<std::unique_ptr<Target>> made =
      readTarget(arguments, request.target);
  if (!made)
    return made.takeError();
  const Target &target = **made;
  Expected<Generator> generate =
      readGenerator(arguments, target, arguments.text(OPT_form));
  if (!generate)
    return generate.takeError();
  request.namesLines = arguments.command == ForCompile;
  if (Error error = readSearch(arguments, target, request.search))
    return error;
  if (Error error = readPlan(arguments, request))
    return error;
  if (Error error = checkFiles(arguments, output))
    return error;

  if (Error error = openDumps(arguments, request.search))
    return error;

  Expected<std::vector<Kernel>> kernels = [&] {
    SearchConsole console(request.search);
    return (*generate)(request);
  }();
  if (!kernels)
    return kernels.takeError();
  if (arguments.has(OPT_save_plan) && kernels->size() > 1)
    return badInput("a plan is for one function, and the input has several");
  for (const Kernel &kernel : *kernels) {
    if (arguments.has(OPT_save_plan) && kernel.plan.key.limbs.empty())
      return badInput("--save-plan has nothing to save, since the function has "
                      "its registers already");
    if (arguments.has(OPT_explain) && kernel.composition)
      return badInput("--explain shows one unrolled block, and " +
                      quote(kernel.signature.name) + " is composed of parts");
    if (arguments.has(OPT_explain) && kernel.source.results.empty())
      return badInput("--explain needs functions on whole integers, and " +
                      quote(kernel.signature.name) +
                      " is in limbs or instructions");
  }

  std::vector<OutputFile> files;
  auto add = [&](const std::string &path, Expected<std::string> contents) {
    return std::move(contents).moveInto(files.emplace_back(path).contents);
  };
  if (Error error = add(output, *kind == OutputKind::Rust
                                    ? renderRust(*kernels, target, *body)
                                    : render(*kernels, target, *kind)))
    return error;
  if (arguments.has(OPT_header))
    if (Error error = add(arguments.text(OPT_header),
                          renderHeader(*kernels, target, *body)))
      return error;
  if (arguments.has(OPT_fallback))
    if (Error error =
            add(arguments.text(OPT_fallback), renderC(*kernels, target)))
      return error;
  if (arguments.has(OPT_report))
    if (Error error =
            add(arguments.text(OPT_report), renderReport(*kernels, target)))
      return error;
  if (arguments.has(OPT_explain))
    if (Error error =
            add(arguments.text(OPT_explain),
                renderExplanation(*kernels, target, arguments.text(OPT_INPUT))))
      return error;
  if (arguments.has(OPT_save_plan))
    files.push_back(
        {arguments.text(OPT_save_plan), printPlan((*kernels)[0].plan)});
  if (Error error = writeFiles(files))
    return error;
  if (*body == Body::Portable)
    return Error::success();
  if (std::string hint = formatHint(request.target, target); !hint.empty())
    errs() << "karat: note: " << hint << "\n";
  if (SearchConsole::wasInterrupted())
    errs() << "karat: interrupted; the search ended with its best kernel so "
              "far\n";
  for (const Kernel &kernel : *kernels)
    for (const std::string &warning :
         warningsFor(kernel, target, *kind, output))
      errs() << "karat: warning: " << warning << "\n";
  return Error::success();
}
