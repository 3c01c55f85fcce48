// The plans that the search for pipelined cores chooses among, within what the
// request allows: how to draw one at random, and how to change one a little.

#ifndef KARAT_LIB_SEARCH_PIPELINESPACE_H
#define KARAT_LIB_SEARCH_PIPELINESPACE_H

#include "Request.h"
#include "karat/Support/Random.h"

namespace karat {

class PipelineSpace {
public:
  explicit PipelineSpace(const Request &request) : request(request) {}

  /// Products of one shape are treated alike.
  Plan randomPlan(Random &random) const;
  /// Gives the plan the solvers that the request names, and no order.
  void chooseSolvers(Plan &plan) const;
  void mutate(Plan &plan, Random &random) const;
  static void mutateAllocator(PipelinePolicy &policy, Random &random);

private:
  /// What a random tree decides once.
  struct Style {
    uint64_t seed;
    int longestLeaf;
  };

  Style randomStyle(Random &random) const;
  bool mustSplit(Shape shape, int depth) const;
  bool maySplit(Shape shape, int depth) const;
  /// Whether the user left the method open, so that any may serve.
  bool isUnpinned() const;
  bool mayHaveLanes(Shape shape) const;
  bool hasLanes(const Plan &plan) const;
  const Leaf *randomLeaf(Shape shape, Random &random) const;
  const Leaf *varyLeaf(const Leaf &leaf, Random &random) const;
  void grow(MethodTree &tree, int depth, const Style &style) const;
  void refit(MethodTree &tree) const;
  void mutateNode(MethodTree &node, int depth, Random &random) const;
  void mutateTree(MethodTree &tree, Random &random) const;

  const Request &request;
};

} // namespace karat

#endif
