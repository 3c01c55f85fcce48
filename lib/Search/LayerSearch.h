// Finds the layerings that no other beats in cycles, bytes and stack at once. A
// *layering* is a kernel's layers from the outermost in, with the unrolled
// product that the last one calls. A layer's figures don't depend on its
// callee's, so they add up, and a dynamic program over the shapes finds them
// all. On a pipeline the sum of the cycles is only an estimate.

#ifndef KARAT_LIB_SEARCH_LAYERSEARCH_H
#define KARAT_LIB_SEARCH_LAYERSEARCH_H

#include "LeafLibrary.h"
#include "Plan/Routines.h"
#include "Unrolled.h"

#include <deque>
#include <map>

namespace karat {

/// An unrolled product, as a routine.
struct UnrolledCallee {
  Shape shape;
  PlanFile file;
  AllocatedProgram code;
  Figures figures;
  /// A search has had its turn.
  bool isFinal = false;
};

struct Layering {
  llvm::SmallVector<Layer, 4> layers;
  /// Null if no layer calls one.
  const UnrolledCallee *unrolled = nullptr;
  Figures figures;
  /// In the layering of a whole product: those that its routines give, which
  /// other layers may call too.
  std::vector<std::pair<Shape, Figures>> products = {};

  static Layering of(const UnrolledCallee &callee) {
    return {{}, &callee, callee.figures, {{callee.shape, callee.figures}}};
  }
  /// Null unless it is among the `products`.
  const Figures *figuresOf(Shape shape) const;
};

class LayerSearch {
public:
  /// Unrolled products that are sure to be longer than `mostBytes` are left
  /// out.
  LayerSearch(const Target &target, const SearchOptions &options,
              int mostBytes);

  /// Each with the figures of the whole kernel.
  std::vector<Layering> layerings(const LayerTask &task);
  /// Whether sums of the layers' figures can miss those of the whole kernel.
  bool onlyEstimates(const LayerTask &task) const {
    // A call may not reach so far as a compound op's must.
    return !target.cores.empty() || task.op != LayerTask::Product;
  }
  /// Replaces such sums by the figures of the whole kernel.
  llvm::Error measureWhole(const LayerTask &task, const Signature &signature,
                           Layering &layering) const;
  /// Searches the product, which may grow by so much, for later layerings.
  llvm::Error improve(const UnrolledCallee &callee, int bytes, int stack);

private:
  /// Layerings of which none beats another.
  using Front = std::vector<Layering>;

  static void keepUnbeaten(Front &front);
  /// Also drops those that are slower than another, and hardly smaller.
  static void keepDistinct(Front &front);

  Front ofProduct(const LayerTask &task);
  const Front &regular(Shape shape);
  void addRegular(Front &front, Shape shape);
  void addRagged(Front &front, Shape shape);
  void addLayer(Front &front, Layer::Kind kind, const LayerTask &task,
                Shape callee, const Front &callees);
  const Front &variants(Layer::Kind kind, const LayerTask &task, Shape callee);
  const std::deque<UnrolledCallee> &unrolledOf(Shape shape);
  void addUnrolled(Shape shape, PlanFile file, bool isFinal);
  std::optional<Figures> measure(const RoutineProgram &part) const;
  const Figures &abiOverhead(RegisterSet saved, bool makesCalls);

  // SchemeLayers.cpp
  void addScheme(Front &front, Scheme scheme, Shape shape);
  void addLikelySchemes(Front &front, Shape shape);
  Front ofNamedScheme(Scheme scheme, const LayerTask &task);

  // CompoundLayers.cpp
  Front ofCompound(const LayerTask &task);
  Front ofLowProduct(const LayerTask &task);
  Front ofMontgomery(const LayerTask &task);
  void addOnProducts(Front &front, Layer::Kind kind, const LayerTask &task,
                     Shape callee, Front choices);
  /// These leave out the layers and the bytes of `products`.
  Front onProducts(Layer::Kind kind, const LayerTask &task, Shape callee,
                   const Layering &products);
  Front lowHalves(const LayerTask &task, const Layering &products);

  const Target &target;
  const int mostBytes;
  const std::optional<Scheme> namedScheme;
  /// For unrolled products, and for their first plans.
  SearchOptions options, heuristics;
  const WideProgram noProgram;
  const Request leafRequest;
  LeafLibrary leaves;
  std::map<Shape, Front> fronts;
  std::map<std::tuple<Layer::Kind, LayerTask, Shape>, Front> knownVariants;
  std::map<Shape, std::deque<UnrolledCallee>> unrolled;
  std::map<std::pair<RegisterSet, bool>, Figures> knownOverheads;
};

} // namespace karat

#endif
