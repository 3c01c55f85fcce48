#include "karat/Search/Options.h"
#include "NamedSolver.h"
#include "karat/Methods/Catalog.h"
#include "karat/Search/Heuristics.h"
#include "karat/Target/Target.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

Expected<int> karat::lookUpName(StringRef what, StringRef given,
                                ArrayRef<StringRef> names) {
  for (auto [index, name] : enumerate(names))
    if (given.equals_insensitive(name))
      return int(index);
  return badInput("unknown " + what + " " + quote(given) + "; choose from " +
                  join(names, ", "));
}

template <typename Enum, typename Member>
static Error choose(StringRef what, StringRef given,
                    ArrayRef<StringLiteral> names, Member &member) {
  if (given.empty())
    return Error::success();
  Expected<int> index = lookUpName(what, given, to_vector_of<StringRef>(names));
  if (index)
    member = Enum(*index);
  return index.takeError();
}

static Error resolveMethod(const NamedChoices &names, SearchOptions &options) {
  std::vector<StringRef> methods = leafMethods();
  if (!names.leaf.empty()) {
    Expected<int> leaf = lookUpName("leaf", names.leaf, methods);
    if (!leaf)
      return leaf.takeError();
    options.leaf = methods[*leaf];
  }
  bool byPaper = options.scheduler == Scheduler::Paper;
  options.needsKaratsuba = options.variant || options.levels > 0;
  if (names.method.empty()) {
    if (options.levels == 0 && options.variant)
      return badInput("--variant conflicts with --levels 0");
    options.needsKaratsuba |= byPaper && !options.levels;
    return Error::success();
  }

  methods.insert(methods.begin(), std::begin(schemeNames),
                 std::end(schemeNames));
  methods.insert(methods.begin(), karatsubaMethod);
  Expected<int> method = lookUpName("method", names.method, methods);
  if (!method)
    return method.takeError();
  if (*method == 0) {
    options.needsKaratsuba = true;
    return options.levels == 0
               ? badInput("--method karatsuba conflicts with --levels 0")
               : Error::success();
  }
  StringRef name = methods[*method];
  if (*method <= int(std::size(schemeNames))) {
    options.scheme = Scheme(*method - 1);
    if (!options.levels && !options.variant && !byPaper)
      return Error::success();
    return badInput("--method " + name + " conflicts with " +
                    (options.variant  ? "--variant"
                     : options.levels ? "--levels"
                                      : "--scheduler paper") +
                    ", which is for Karatsuba");
  }
  if (options.needsKaratsuba || byPaper ||
      (!options.leaf.empty() && options.leaf != name))
    return badInput("--method " + name + " conflicts with " +
                    (options.variant      ? "--variant"
                     : options.levels > 0 ? "--levels"
                     : byPaper            ? "--scheduler paper"
                                          : "--leaf") +
                    "; for Karatsuba over it, give --method karatsuba --leaf " +
                    name);
  options.levels = 0;
  options.leaf = name;
  return Error::success();
}

static Error checkRows(const SearchOptions &options) {
  if (!options.rows)
    return Error::success();
  if (*options.rows < 1 || *options.rows > maxRows)
    return badInput("--rows must be from 1 to " + Twine(maxRows));
  if (!options.leaf.empty() && methodInfo(options.leaf).hasRows())
    return Error::success();
  std::vector<StringRef> names = leafMethods();
  erase_if(names, [](StringRef name) { return !methodInfo(name).hasRows(); });
  return badInput("--rows needs a --method or --leaf that has rows: " +
                  join(names, ", "));
}

Error karat::resolveChoices(const NamedChoices &names, const Target &target,
                            SearchOptions &options) {
  // The branched variant is reached through --branched alone.
  ArrayRef<StringLiteral> variants = ArrayRef(variantNames).drop_back();
  if (Error error = choose<Objective>("objective", names.minimize,
                                      objectiveNames, options.objective))
    return error;
  if (Error error =
          choose<Variant>("variant", names.variant, variants, options.variant))
    return error;
  if (Error error =
          chooseHeuristic(workbench::Task::Schedule, names.scheduler, options))
    return error;
  if (Error error =
          chooseHeuristic(workbench::Task::Allocate, names.allocator, options))
    return error;
  if (Error error = chooseSolver(names.solver, options))
    return error;
  if (options.branched && !target.branchCycles)
    return badInput("--branched conflicts with --target " + target.name +
                    ", where branches can't be balanced");
  if (options.scheduler == Scheduler::Paper &&
      options.variant.value_or(Variant::Absolute) != Variant::Absolute)
    return badInput("--scheduler paper conflicts with --variant " +
                    variantNames[int(*options.variant)] +
                    "; the paper's variant is absolute");
  if (Error error = resolveMethod(names, options))
    return error;
  return checkRows(options);
}
