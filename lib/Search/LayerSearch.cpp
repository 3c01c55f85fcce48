#include "LayerSearch.h"
#include "Evaluator.h"
#include "LayerSettings.h"
#include "Shipped.h"
#include "Space.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace karat;
using namespace llvm;

/// An unrolled product is called many times, and its registers are saved once.
static SearchOptions forCallees(SearchOptions options) {
  options.overlap = false;
  options.scheme.reset();
  options.maxBytes = options.maxStack = std::nullopt;
  if (options.objective != Objective::Bytes)
    options.objective = Objective::BodyCycles;
  return options;
}

LayerSearch::LayerSearch(const Target &target, const SearchOptions &options,
                         int mostBytes)
    : target(target), mostBytes(mostBytes), namedScheme(options.scheme),
      options(forCallees(options)), heuristics(heuristicsOnly(this->options)),
      leafRequest{noProgram, target, heuristics, efforts[0]},
      leaves(leafRequest) {}

std::optional<Figures> LayerSearch::measure(const RoutineProgram &part) const {
  std::optional<NativeCode> code =
      expectedToOptional(target.routines()->lowerPart(part));
  if (!code)
    return std::nullopt;
  return Figures{code->cycles, codeBytes(*code, target), code->stackBytes,
                 writtenRegisters(part) & target.registers.callSaved};
}

void LayerSearch::addUnrolled(Shape shape, PlanFile file, bool isFinal) {
  WideProgram program = layers::unrolledProgram("callee", shape, target);
  RoutineProgram part;
  part.core =
      expectedToOptional(replay({program, target, options, efforts[0]}, file));
  if (std::optional<Figures> figures = part.core ? measure(part) : std::nullopt)
    unrolled[shape].push_back(
        {shape, std::move(file), std::move(*part.core), *figures, isFinal});
}

const std::deque<UnrolledCallee> &LayerSearch::unrolledOf(Shape shape) {
  constexpr int mostLimbs = 32;
  auto [known, isNew] = unrolled.try_emplace(shape);
  if (!isNew || shape.a * shape.second() > mostLimbs * mostLimbs ||
      shape.longer() > 2 * mostLimbs ||
      leastUnrolledBytes(shape, target) > mostBytes)
    return known->second;
  WideProgram program = layers::unrolledProgram("callee", shape, target);
  if (std::optional<PlanFile> shipped =
          findShippedPlans({program, target, options, efforts[0]}).exact) {
    addUnrolled(shape, *shipped, /*isFinal=*/true);
    return known->second;
  }
  PlanFile file;
  Request request{program, target, heuristics, efforts[0]};
  file.plan = Space(request, leaves).heuristicPlan();
  for (int attempt = 0; attempt < 2 && known->second.empty(); ++attempt) {
    addUnrolled(shape, file, /*isFinal=*/false);
    file.plan.spills.fixedFrame ^= true;
  }
  return known->second;
}

/// What it adds to a routine that it is the kernel, which keeps the ABI.
const Figures &LayerSearch::abiOverhead(RegisterSet saved, bool makesCalls) {
  auto [known, isNew] = knownOverheads.try_emplace({saved, makesCalls});
  if (!isNew)
    return known->second;
  RoutineProgram stub{{}, std::vector<Routine>(1 + makesCalls), {}};
  for (int reg : listRegisters(saved))
    stub.routines.back().steps.push_back({.inst = {opcode::Zero, {reg}, {}}});
  if (makesCalls)
    stub.routines[0].steps.push_back({RoutineStep::Call, {}, 1});
  // A pipeline's model needs something to time.
  if (stub.routines[0].steps.empty())
    stub.routines[0].steps.push_back({RoutineStep::ClearCarry});
  NativeCode kernel = cantFail(target.routines()->lowerRoutines(stub));
  NativeCode part = cantFail(target.routines()->lowerPart(stub));
  return known->second = {kernel.cycles - part.cycles,
                          codeBytes(kernel, target) - codeBytes(part, target),
                          kernel.stackBytes - part.stackBytes};
}

Error LayerSearch::measureWhole(const LayerTask &task,
                                const Signature &signature,
                                Layering &layering) const {
  if (!onlyEstimates(task))
    return Error::success();
  RoutineProgram whole{signature, {}, {}};
  if (!tryLayers(layering.layers, task, target, whole.routines))
    return internalError("the search's layers do not fit together");
  if (layering.unrolled)
    whole.core = layering.unrolled->code;
  Expected<NativeCode> code = target.routines()->lowerRoutines(whole);
  if (code)
    layering.figures = {code->cycles, codeBytes(*code, target),
                        code->stackBytes, layering.figures.saved};
  return code.takeError();
}

Error LayerSearch::improve(const UnrolledCallee &callee, int bytes, int stack) {
  // The search counts the saving of registers, which the figures leave out.
  const Figures &abi = abiOverhead(callee.figures.saved, /*makesCalls=*/false);
  SearchOptions limited = options;
  limited.maxBytes = callee.figures.bytes + bytes + abi.bytes;
  limited.maxStack = callee.figures.stack + stack + abi.stack;
  Expected<PlanFile> file = findPlan(
      layers::unrolledProgram("callee", callee.shape, target), target, limited);
  if (!file)
    return file.takeError();
  addUnrolled(callee.shape, std::move(*file), /*isFinal=*/true);
  fronts.clear();
  return Error::success();
}

const Figures *Layering::figuresOf(Shape shape) const {
  for (const auto &[own, figures] : products)
    if (own == shape)
      return &figures;
  return nullptr;
}

void LayerSearch::keepUnbeaten(Front &front) {
  auto key = [](const Layering &layering) {
    const Figures &f = layering.figures;
    return std::tuple(f.cycles, f.bytes, f.stack, popcount(f.saved));
  };
  stable_sort(front, [&](const Layering &x, const Layering &y) {
    return key(x) < key(y);
  });
  std::vector<Layering> kept;
  for (Layering &layering : front)
    if (none_of(reverse(kept), [&](const Layering &faster) {
          const Figures &x = faster.figures, &y = layering.figures;
          return x.bytes <= y.bytes && x.stack <= y.stack &&
                 popcount(x.saved) <= popcount(y.saved);
        }))
      kept.push_back(std::move(layering));
  front = std::move(kept);
}

void LayerSearch::keepDistinct(Front &front) {
  keepUnbeaten(front);
  if (front.empty())
    return;
  auto leastOf = [&](int Figures::*figure) {
    return std::ranges::min(map_range(front, [&](const Layering &layering) {
      return layering.figures.*figure;
    }));
  };
  const int leastBytes = leastOf(&Figures::bytes);
  const int leastStack = leastOf(&Figures::stack);
  Front kept;
  for (Layering &layering : front) {
    const Figures &y = layering.figures;
    // The smallest must stay, so that the least budget can be met.
    const int bytes = y.bytes + (y.bytes > leastBytes ? y.bytes / 32 : 0);
    const int stack = y.stack + (y.stack > leastStack ? y.stack / 8 : 0);
    if (none_of(reverse(kept), [&](const Layering &faster) {
          return faster.figures.bytes <= bytes && faster.figures.stack <= stack;
        }))
      kept.push_back(std::move(layering));
  }
  front = std::move(kept);
}

const LayerSearch::Front &
LayerSearch::variants(Layer::Kind kind, const LayerTask &task, Shape callee) {
  auto [known, isNew] = knownVariants.try_emplace({kind, task, callee});
  Front &front = known->second;
  if (!isNew)
    return front;
  for (Layer layer : settingsToTry(kind, task.shape, callee, target)) {
    RoutineProgram part;
    // Parking costs cycles and bytes, so it is only a way to make a layer fit.
    while (!tryLayer(layer, task, target, part.routines) &&
           layer.parked < mostParked(kind, target))
      ++layer.parked;
    if (part.routines.empty())
      continue;
    if (std::optional<Figures> figures = measure(part))
      front.push_back({{layer}, nullptr, *figures});
  }
  keepUnbeaten(front);
  return front;
}

void LayerSearch::addLayer(Front &front, Layer::Kind kind,
                           const LayerTask &task, Shape callee,
                           const Front &callees) {
  if (callees.empty())
    return;
  for (const Layering &outer : variants(kind, task, callee)) {
    const auto calls = layers::calleesOf(outer.layers[0], task);
    for (Layering layering : callees) {
      layering.layers.insert(layering.layers.begin(), outer.layers[0]);
      const Figures &own = outer.figures, inner = layering.figures;
      layering.figures = {own.cycles, own.bytes + inner.bytes,
                          own.stack + inner.stack, own.saved | inner.saved};
      for (const layers::Callee &call : calls)
        layering.figures.cycles +=
            call.runs * layering.figuresOf(call.task.shape)->cycles;
      layering.products.emplace_back(task.shape, layering.figures);
      front.push_back(std::move(layering));
    }
  }
  keepUnbeaten(front);
}

/// The layers that cut a shape into equal parts, and rows alone.
void LayerSearch::addRegular(Front &front, Shape shape) {
  auto add = [&](Layer::Kind kind, Shape callee) {
    addLayer(front, kind, {shape}, callee, regular(callee));
  };
  addLayer(front, Layer::Rows, {shape}, {}, {Layering()});
  const int shorter = shape.shorter(), longer = shape.longer();
  if (longer == shorter && shorter % 2 == 0)
    add(Layer::Karatsuba, {shape.a / 2, shape.b / 2});
  if (longer > shorter && longer % shorter == 0)
    add(Layer::Blocks, {shorter, shorter});
  addLikelySchemes(front, shape);
}

const LayerSearch::Front &LayerSearch::regular(Shape shape) {
  auto [known, isNew] = fronts.try_emplace(shape);
  Front &front = known->second;
  if (!isNew)
    return front;
  for (const UnrolledCallee &callee : unrolledOf(shape))
    front.push_back(Layering::of(callee));
  addRegular(front, shape);
  return front;
}

/// Shapes near this one that halve well, once the longer side is cut into
/// blocks: those within it, or those around it.
static std::set<Shape> roundedShapes(Shape shape, bool up) {
  std::set<Shape> shapes;
  auto add = [&](int blocks, int block) {
    Shape rounded = shape.isSquare()    ? Shape{block}
                    : shape.a > shape.b ? Shape{blocks * block, block}
                                        : Shape{block, blocks * block};
    auto [small, large] =
        std::minmax({shape.a * shape.second(), rounded.a * rounded.second()});
    if (rounded != shape && 2 * large <= 3 * small)
      shapes.insert(rounded);
  };
  for (int grain = 1; grain <= shape.shorter(); grain *= 2) {
    int down = shape.shorter() / grain * grain;
    if (!up) {
      add(shape.longer() / down, down);
      continue;
    }
    for (int blocks : {shape.longer() / shape.shorter(),
                       divideCeilSigned(shape.longer(), shape.shorter())})
      add(blocks,
          int(alignTo(std::max(shape.shorter(),
                               divideCeilSigned(shape.longer(), blocks)),
                      grain)));
  }
  return shapes;
}

/// Also rows that finish what a smaller product began.
void LayerSearch::addRagged(Front &front, Shape shape) {
  addRegular(front, shape);
  for (Shape part : roundedShapes(shape, /*up=*/false))
    addLayer(front, Layer::Rows, {shape}, part, regular(part));
}

LayerSearch::Front LayerSearch::ofProduct(const LayerTask &task) {
  if (namedScheme)
    return ofNamedScheme(*namedScheme, task);
  Front front;
  addRagged(front, task.shape);
  if (task.needsPadding()) {
    Front callees = std::exchange(front, {});
    append_range(callees, regular(task.shape));
    keepUnbeaten(callees);
    addLayer(front, Layer::Padding, task, task.shape, callees);
  }
  for (Shape whole : roundedShapes(task.shape, /*up=*/true))
    addLayer(front, Layer::Padding, task, whole, regular(whole));
  return front;
}

std::vector<Layering> LayerSearch::layerings(const LayerTask &task) {
  Front front =
      task.op == LayerTask::Product ? ofProduct(task) : ofCompound(task);
  for (Layering &layering : front) {
    Figures &figures = layering.figures;
    const Figures &abi =
        abiOverhead(figures.saved, layering.layers[0].callee.a);
    figures.cycles += abi.cycles;
    figures.bytes += abi.bytes;
    figures.stack += abi.stack;
  }
  return front;
}
