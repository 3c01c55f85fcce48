// What one search is asked for, and the budgets that its effort gives. Budgets
// count work, never seconds, so a command gives the same bytes on every
// machine.

#ifndef KARAT_LIB_SEARCH_REQUEST_H
#define KARAT_LIB_SEARCH_REQUEST_H

#include "Methods/Schemes/Schemes.h"

#include "karat/Methods/LeafStyle.h"
#include "karat/Search/Search.h"

namespace karat {

struct Effort {
  /// Instructions evaluated, over the whole search.
  int64_t work;
  /// A small kernel stops earlier, at this many evaluations per instruction.
  int evaluationsPerInst;
  int starts;
  /// Beam searches for each shape of leaf, and their width.
  int leafSeeds, leafWidth;
  int assignWidth;
  /// Z3: how many kinds of node it orders, the longest program whose spills it
  /// places, and how many pairs it tries to align.
  int stepModels, largestSpillModel, pairQueries;
};

constexpr Effort efforts[] = {
    {0, 0, 1, 4, 12, 1, 6, 2000, 12},
    {50'000'000, 30, 16, 12, 16, 32, 1, 900, 2},
    {600'000'000, 400, 64, 48, 30, 256, 6, 4500, 12},
    {4'000'000'000, 2000, 128, 160, 40, 1024, 13, 4500, 40},
};

/// The order of products is the method's if the user named one that has one.
inline bool keepsProductOrder(const SearchOptions &options) {
  return !options.leaf.empty() && options.leaf != splitChains;
}

/// A named method with no Karatsuba above it, which leaves little to choose.
inline bool isMethodAlone(const SearchOptions &options) {
  return !options.leaf.empty() && options.levels == 0;
}

/// Only Karat's own solvers for pipelines can interleave vector instructions.
inline bool mayUseLanes(const Target &target, const SearchOptions &options) {
  return target.arithmetic.hasLanes && options.usesVectors && options.effort &&
         options.objective < Objective::Registers && !options.needsKaratsuba &&
         !options.levels && options.leaf.empty() && !options.variant &&
         !options.scheduler && !options.allocator && options.solver.empty();
}

/// The scheme that the user has named, if it applies to this node.
inline std::optional<Scheme> pinnedScheme(const SearchOptions &options,
                                          Shape shape, int depth) {
  return options.scheme && depth == 0 && schemes::suits(*options.scheme, shape)
             ? options.scheme
             : std::nullopt;
}

struct Request {
  const WideProgram &program;
  const Target &target;
  const SearchOptions &options;
  const Effort &effort;
  /// In bytes: what the part or the user allows, and what costs nothing.
  int stackLimit = INT32_MAX, stackComfort = INT32_MAX;
  /// If set, these are the instructions, and `program` has only the buffers.
  const MachineProgram *selected = nullptr;
};

} // namespace karat

#endif
