#include "Fallbacks.h"
#include "Reductions/Recipe.h"
#include "Search/Request.h"

using namespace karat;
using namespace llvm;

/// What to try in turn, after `given` has ended in `failure`. None changes a
/// choice that `given` pins.
static std::vector<CompileRequest> fallbacksFrom(const CompileRequest &given,
                                                 ExitCode failure,
                                                 SourceTraits traits,
                                                 const Target &target) {
  const SearchOptions &pinned = given.search;
  const bool hasPlan = given.plan || pinned.start;
  std::vector<CompileRequest> all;
  // A plan doesn't say whether it comes from the fallback for signs.
  if (hasPlan && failure != ExitCode::Refused && traits.hasSigns)
    all.emplace_back(given).hasUnsignedProducts = true;
  if (hasPlan || failure != ExitCode::NotProved)
    return all;

  if (mayUseLanes(target, pinned) && pinned.reduction.empty())
    all.emplace_back(given).search.usesVectors = false;
  if (traits.hasReductions && pinned.reduction.empty())
    for (const reductions::Recipe &recipe :
         reductions::fallbacksFor(target.arithmetic))
      all.emplace_back(given).search.reduction = recipe.text();

  // Where an operand's limbs are alike, as copies of a sign are, simulation
  // can't tell a product's words from Karatsuba's differences, nor from a
  // sign's corrections.
  CompileRequest plainest = given;
  const bool isFree = !pinned.pinsMethod();
  if (isFree) {
    plainest.search.levels = 0;
    plainest.search.leaf = "operand-scanning";
  }
  if (traits.hasSigns)
    all.emplace_back(plainest).hasUnsignedProducts = true;
  if (isFree)
    all.push_back(std::move(plainest));
  return all;
}

Expected<std::vector<Kernel>>
karat::compileWithFallbacks(const CompileRequest &given, const Target &target,
                            CompileOnce compileOnce) {
  SourceTraits traits;
  Expected<std::vector<Kernel>> first = compileOnce(given, traits);
  if (first)
    return first;
  std::vector<Kernel> kernels;
  auto fallBack = [&](std::unique_ptr<Failure> failure) -> Error {
    for (const CompileRequest &request :
         fallbacksFrom(given, failure->code, traits, target))
      if (!errorToBool(compileOnce(request, traits).moveInto(kernels)))
        return Error::success();
    return {std::move(failure)};
  };
  if (Error error = handleErrors(first.takeError(), fallBack))
    return error;
  return kernels;
}
