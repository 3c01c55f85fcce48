// What a user can ask of the search: its effort, what to minimize, budgets, and
// any method, scheduler or allocator that is to be used whatever it costs.
// docs/cli.md has the flags that these come from.

#ifndef KARAT_SEARCH_OPTIONS_H
#define KARAT_SEARCH_OPTIONS_H

#include "karat/Methods/Tree.h"

#include <atomic>
#include <functional>
#include <optional>

namespace karat {

class Target;

enum class Objective { Cycles, BodyCycles, Registers, Bytes };
/// `Own` is a user's, and has no name here.
enum class Scheduler { Source, Paper, Pressure, CriticalPath, Anneal, Z3, Own };
enum class Allocator { LinearScan, FurthestUse, Z3, Own };

constexpr llvm::StringLiteral objectiveNames[] = {"cycles", "body-cycles",
                                                  "registers", "bytes"};
constexpr llvm::StringLiteral schedulerNames[] = {
    "source", "paper", "pressure", "critical-path", "anneal", "z3"};
constexpr llvm::StringLiteral allocatorNames[] = {"linear-scan", "furthest-use",
                                                  "z3"};

/// The choices that are made by name, as the user wrote them. Empty is unset.
struct NamedChoices {
  std::string minimize, method, variant, leaf, scheduler, allocator;
  std::string solver = {};
};

struct SearchOptions {
  int effort = 2;
  uint64_t seed = 0;
  /// Changes how long the search takes, and never what it finds.
  int jobs = 1;
  Objective objective = Objective::Cycles;
  std::optional<Scheduler> scheduler;
  std::optional<Allocator> allocator;
  /// For `Own`: "exec:PATH" or a plugin's name for it, and how long it may run.
  std::string ownScheduler, ownAllocator;
  int heuristicSeconds = 60;
  /// Where to keep the problems that heuristics are given, if anywhere.
  std::string problemFolder;
  /// Z3 bounds the spills' cost even if it doesn't place them.
  bool boundsSpills = false;

  bool needsKaratsuba = false;
  std::optional<int> levels;
  std::optional<Variant> variant;
  std::string leaf;
  std::optional<int> rows;

  bool branched = false, overlap = false, usesPlans = true;
  std::optional<int> maxStack, maxBytes;
  /// The text of a plan to search on from.
  std::optional<std::string> start;

  /// Told the share of the work done, in percent, and the best cycles so far.
  std::function<void(int, int)> progress;
  /// Once set, the search ends with the best that it has.
  const std::atomic<bool> *stop = nullptr;
  /// Counts the instructions that the search evaluates.
  std::atomic<int64_t> *work = nullptr;
  /// If set, this one solver gives the instructions their order and registers:
  /// one that `karat heuristics` lists, or "exec:PATH".
  std::string solver = {};
  /// If set, pins the recipe of the function's reductions: docs/reductions.md.
  std::string reduction = {};
  /// If set, the plans of functions with reductions are kept in this folder.
  std::string cacheFolder = {};
  /// If set, pins the method at the top of each product.
  std::optional<Scheme> scheme = std::nullopt;
  /// The kernel may use vector registers.
  bool usesVectors = true;

  /// Whether the user has named any part of the method.
  bool pinsMethod() const {
    return needsKaratsuba || levels || !leaf.empty() || scheme;
  }
  Scheduler chosenScheduler() const {
    return scheduler.value_or(effort ? Scheduler::Z3 : Scheduler::Pressure);
  }
  Allocator chosenAllocator() const {
    return allocator.value_or(effort ? Allocator::Z3 : Allocator::FurthestUse);
  }
  /// Whether the order is the search's to choose.
  bool searchesOrder() const {
    return chosenScheduler() == Scheduler::Anneal ||
           chosenScheduler() == Scheduler::Z3;
  }
  void count(size_t instructions) const {
    if (work)
      *work += int64_t(instructions);
  }
  bool stopped() const { return stop && *stop; }
};

/// Completes `options`, whose other members are set, and refuses choices that
/// are unknown or in conflict.
llvm::Error resolveChoices(const NamedChoices &names, const Target &target,
                           SearchOptions &options);

/// The place of `given` among `names`, in any letter case.
llvm::Expected<int> lookUpName(llvm::StringRef what, llvm::StringRef given,
                               llvm::ArrayRef<llvm::StringRef> names);

} // namespace karat

#endif
