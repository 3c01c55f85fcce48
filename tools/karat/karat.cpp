// The `karat` command.

#include "Arguments.h"
#include "Progress.h"

#include "karat/Methods/Catalog.h"
#include "karat/Smt/Smt.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace karat;
using namespace llvm;

namespace {
struct CommandEntry {
  StringRef name, operands, summary;
  Command command;
  Error (*run)(const Arguments &);
};
} // namespace

static Error listMethods(const Arguments &arguments) {
  if (arguments.has(OPT_INPUT))
    return badInput("karat methods takes no arguments");
  auto print = [](const MethodInfo &method) {
    outs() << formatv("{0,-31}{1,-9}{2,-8}{3}{4}\n", method.name,
                      method.onlySquares ? "sqr" : "mul sqr",
                      method.hasRows() ? "--rows" : "", method.summary,
                      method.onlyByName ? "; only if named" : "");
  };
  print({karatsubaMethod,
         "three half-size products; --leaf names a method below"});
  constexpr StringLiteral schemeSummaries[] = {
      "six third-size products", "five third-size products, and a division",
      "nine quarter-size products, whose sums are shared"};
  for (auto [name, summary] : zip_equal(schemeNames, schemeSummaries))
    print({name, summary});
  for (StringRef name : leafMethods())
    print(methodInfo(name));
  return Error::success();
}

static Error printTarget(const Arguments &arguments) {
  Expected<std::unique_ptr<Target>> target =
      makeTarget(arguments.targetOptions());
  if (target)
    outs() << formatv("target: {0}\ncpu: {1}\ntriple: {2}\nlimb bits: {3}\n",
                      (*target)->name, (*target)->cpu, (*target)->triple,
                      (*target)->limbBits());
  return target.takeError();
}

static constexpr CommandEntry commands[] = {
    {"mul", "--target NAME --bits N", "Generate a multiplication", ForMul,
     runGenerate},
    {"sqr", "--target NAME --bits N", "Generate a squaring", ForSqr,
     runGenerate},
    {"field", "(--prime P | --bits N) --target NAME",
     "Generate arithmetic by a prime, or by a modulus given at run time",
     ForField, runGenerate},
    {"compile", "FILE.mlir --target NAME", "Compile the functions of a file",
     ForCompile, runGenerate},
    {"verify", "FILE --target NAME --op NAME --bits N",
     "Prove your own assembly or object", ForVerify, runVerify},
    {"optimize", "FILE --target NAME", "Reschedule your own assembly or object",
     ForOptimize, runOptimize},
    {"target", "--cpu NAME",
     "Show which target, cpu and triple some flags mean", ForTarget,
     printTarget},
    {"methods", "", "List the methods for --method and --leaf", ForMethods,
     listMethods},
    {"heuristics", "", "List the schedulers and allocators", ForHeuristics,
     runHeuristics},
    {"sweep", "[FILE...] --target NAME --bits LIST",
     "Compare kernels, for lists of widths, files, heuristics and more",
     ForSweep, runSweep},
    {"solve", "PROBLEM.json", "Find an order and registers for a problem",
     ForSolve, runSolve},
    {"check", "PROBLEM.json SOLUTION.json", "Check and measure a solution",
     ForCheck, runCheck},
    {"core-model", "--target NAME --cpu NAME",
     "Print a core's timing table, for --core-model", ForCoreModel,
     runCoreModel},
};

static void printOverview() {
  outs() << "Karat, a superoptimizing compiler for multiprecision "
            "multiplication\n\n";
  for (const CommandEntry &entry : commands)
    outs() << formatv("  karat {0,-12}{1}\n", entry.name, entry.summary);
  outs() << "\nFor example: karat mul --target avr --bits 256 -o mul256.S\n"
            "Each command lists its flags under --help.\n";
}

static Error printVersion() {
  Expected<std::string> z3 = solverVersion();
  if (z3)
    outs() << "Karat " KARAT_VERSION ", LLVM " LLVM_VERSION_STRING ", Z3 "
           << *z3 << "\n";
  return z3.takeError();
}

static Error run(ArrayRef<const char *> words) {
  if (words.empty())
    return badInput("no command; see karat --help");
  StringRef name = words.consume_front();
  if (name == "--version")
    return printVersion();
  if (name == "--help" || name == "-h" || name == "help") {
    printOverview();
    return Error::success();
  }
  for (const CommandEntry &entry : commands) {
    if (!name.equals_insensitive(entry.name))
      continue;
    Expected<Arguments> arguments =
        Arguments::parse(entry.command, entry.name, words);
    if (!arguments)
      return arguments.takeError();
    if (!arguments->has(OPT_help))
      return entry.run(*arguments);
    Arguments::printHelp(
        entry.command,
        formatv("karat {0} {1} [flags]", entry.name, entry.operands).str(),
        entry.summary);
    return Error::success();
  }
  return badInput("unknown command " + quote(name) + "; see karat --help");
}

/// Makes every failed write an error that Karat can report.
static void guardStandardStreams() {
  // The next file to be opened would take the place of a closed stream, and get
  // its text. This fills the place, and still fails when it is used.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  // Unlike SIG_IGN, a handler is not passed on to other programs.
  std::signal(SIGPIPE, [](int) {});
}

/// A result that nobody could read overrides the command's own outcome.
static Error checkStandardOutput(Error outcome) {
  outs().flush();
  std::error_code failure = outs().error();
  if (!failure)
    return outcome;
  outs().clear_error();
  consumeError(std::move(outcome));
  return badInput("cannot write '-': " + failure.message());
}

int main(int argc, const char **argv) {
  guardStandardStreams();
  ExitCode code = ExitCode::Done;
  handleAllErrors(
      checkStandardOutput(run(ArrayRef(argv, argc).drop_front())),
      [&](const Failure &failure) {
        errs() << "karat: error: " << failure.cause << "\n";
        code = failure.code;
      },
      [&](const ErrorInfoBase &other) {
        errs() << "karat: error: " << oneLine(other.message()) << "\n";
        code = ExitCode::BadInput;
      });
  // What a search that was cut short has failed at says nothing of the input.
  if (code != ExitCode::Done && SearchConsole::wasInterrupted()) {
    errs() << "karat: interrupted, with no kernel to write\n";
    std::raise(SIGINT);
  }
  // LLVM would exit with 1 if a message could not be shown.
  errs().clear_error();
  return int(code);
}
