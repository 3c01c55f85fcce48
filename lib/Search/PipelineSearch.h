// The search for pipelined cores. docs/aarch64.md describes it.

#ifndef KARAT_LIB_SEARCH_PIPELINESEARCH_H
#define KARAT_LIB_SEARCH_PIPELINESEARCH_H

#include "Problem.h"

namespace karat {

/// Whether the target has a pipeline and the request leaves the way open.
bool suitsPipelineSearch(const Problem &problem);

/// Gives nothing if no plan fits the registers.
llvm::Expected<std::optional<PlanFile>>
searchPipeline(const Problem &problem, llvm::ArrayRef<Plan> hints);

} // namespace karat

#endif
