// What a user can ask of the search.

#ifndef KARAT_SEARCH_OPTIONS_H
#define KARAT_SEARCH_OPTIONS_H

#include "karat/Methods/Tree.h"

#include <atomic>
#include <functional>
#include <optional>

namespace karat {

class Target;

enum class Objective { Cycles, BodyCycles, Registers };
enum class Scheduler { Source, Paper, Pressure, Anneal, Z3 };
enum class Allocator { LinearScan, FurthestUse, Z3 };

constexpr llvm::StringLiteral objectiveNames[] = {"cycles", "body-cycles",
                                                  "registers"};
constexpr llvm::StringLiteral schedulerNames[] = {"source", "paper", "pressure",
                                                  "anneal", "z3"};
constexpr llvm::StringLiteral allocatorNames[] = {"linear-scan", "furthest-use",
                                                  "z3"};

/// The choices that are made by name, as the user wrote them. Empty is unset.
struct NamedChoices {
  std::string minimize, method, variant, leaf, scheduler, allocator;
};

struct SearchOptions {
  int effort = 2;
  uint64_t seed = 0;
  /// Changes how long the search takes, and never what it finds.
  int jobs = 1;
  Objective objective = Objective::Cycles;
  std::optional<Scheduler> scheduler;
  std::optional<Allocator> allocator;

  bool needsKaratsuba = false;
  std::optional<int> levels;
  std::optional<Variant> variant;
  std::string leaf;

  bool branched = false, overlap = false, usesPlans = true;
  std::optional<int> maxStack, maxBytes;

  /// Told the share of the work done, in percent, and the best cycles so far.
  std::function<void(int, int)> progress;
  /// Once set, the search ends with the best that it has.
  const std::atomic<bool> *stop = nullptr;

  Scheduler chosenScheduler() const {
    return scheduler.value_or(effort ? Scheduler::Z3 : Scheduler::Pressure);
  }
  Allocator chosenAllocator() const {
    return allocator.value_or(effort ? Allocator::Z3 : Allocator::FurthestUse);
  }
  /// Whether the order is the search's to choose.
  bool searchesOrder() const { return chosenScheduler() >= Scheduler::Anneal; }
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
