// The plans in the folder `plans`, which the build embeds. One that fits a
// request is used as it is, and others for the same product give a search its
// start.

#ifndef KARAT_LIB_SEARCH_SHIPPED_H
#define KARAT_LIB_SEARCH_SHIPPED_H

#include "Evaluator.h"

namespace karat {

struct EmbeddedPlan {
  /// Starts with "<timing>-<mul, sqr or field>-<bits>", then "." or "-".
  llvm::StringRef fileName, text;
};

llvm::ArrayRef<EmbeddedPlan> embeddedPlans();

/// By the finished code, since a search's scores miss what peepholes save.
PlanFile fasterOf(const Request &request, const PlanFile &found,
                  const PlanFile &start);

bool hasBranches(const MethodTree &tree);
bool hasLanes(const MethodTree &tree);
bool usesLanes(const PlanFile &file);

struct ShippedPlans {
  /// The best that serves the request as it is.
  std::optional<PlanFile> exact;
  /// Those for the same product, from whose trees a search can start.
  std::vector<Plan> hints;
};

ShippedPlans findShippedPlans(const Request &request);

/// Whether the options leave the choice to the search that made stored plans.
bool mayTakeStoredPlan(const SearchOptions &options);

/// For a function with reductions: the plan that was made for its instructions.
std::optional<PlanFile> findShippedReduction(const Request &request);

/// The plans that the request allows for a product of `shape`.
std::vector<PlanFile> shippedPlansFor(Shape shape, const Request &request);

} // namespace karat

#endif
