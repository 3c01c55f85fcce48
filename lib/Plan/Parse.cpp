#include "Format.h"
#include "Methods/Schemes/Schemes.h"
#include "Replay.h"
#include "SolutionText.h"
#include "karat/Methods/Chained.h"
#include "karat/Methods/Node.h"
#include "karat/Support/Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace karat;
using namespace llvm;

namespace {
constexpr size_t maxPlanBytes = 32 << 20, maxLayers = 32;
constexpr int maxInstructions = 1 << 21, maxNesting = 64;

/// Reads one object's fields. Only the first complaint is kept, so reading goes
/// on without checks in between.
class Fields {
public:
  Fields(const json::Value *value, std::string &complaint)
      : object(value ? value->getAsObject() : &empty), complaint(complaint) {
    if (!object) {
      complain("it has something else where an object belongs");
      object = &empty;
    }
  }
  ~Fields() {
    std::set<StringRef> unknown;
    for (const auto &entry : *object)
      if (!is_contained(known, StringRef(entry.first)))
        unknown.insert(entry.first);
    if (!unknown.empty())
      complain("it has the unknown key " + quote(*unknown.begin()));
  }

  void complain(const Twine &why) {
    if (complaint.empty())
      complaint = why.str();
  }
  void require(bool holds, StringRef key) {
    if (!holds)
      complain("its " + quote(key) + " is missing or not valid");
  }
  const json::Value *get(StringRef key) {
    known.push_back(key);
    return object->get(key);
  }

  void operator()(StringRef key, bool &member) {
    if (const json::Value *value = get(key)) {
      require(value->getAsBoolean().has_value(), key);
      member = value->getAsBoolean().value_or(false);
    }
  }
  template <typename Number>
  void operator()(StringRef key, Number &member, int64_t least, int64_t most) {
    if (const json::Value *value = get(key))
      member = number(*value, key, least, most);
  }
  StringRef text(StringRef key) {
    const json::Value *value = get(key);
    require(!value || value->getAsString(), key);
    return value ? value->getAsString().value_or("") : "";
  }
  ArrayRef<json::Value> list(StringRef key) {
    const json::Value *value = get(key);
    const json::Array *array = value ? value->getAsArray() : nullptr;
    require(array, key);
    return array ? ArrayRef(array->data(), array->size())
                 : ArrayRef<json::Value>();
  }
  std::vector<int> numbers(StringRef key, int most) {
    std::vector<int> all;
    for (const json::Value &value : list(key))
      all.push_back(int(number(value, key, 0, most)));
    return all;
  }
  /// Words of the form "first<separator>second", or "first" for both.
  std::vector<std::pair<int, int>> pairs(StringRef key, char separator,
                                         unsigned most) {
    std::vector<std::pair<int, int>> all;
    SmallVector<StringRef> words;
    SplitString(text(key), words);
    for (StringRef word : words) {
      auto [left, right] = word.split(separator);
      unsigned first = 0, second = 0;
      bool valid = !left.getAsInteger(10, first) && first < maxInstructions &&
                   !(word == left ? left : right).getAsInteger(10, second) &&
                   second < most;
      require(valid, key);
      if (valid)
        all.emplace_back(first, second);
    }
    return all;
  }
  /// As `printOrder` writes it.
  std::vector<int> order(StringRef key) {
    std::vector<int> all;
    for (auto [first, last] : pairs(key, '-', maxInstructions))
      for (int next = first; next <= last && all.size() < maxInstructions;
           ++next)
        all.push_back(next);
    return all;
  }

private:
  int64_t number(const json::Value &value, StringRef key, int64_t least,
                 int64_t most) {
    int64_t given = value.getAsInteger().value_or(least - 1);
    require(given >= least && given <= most, key);
    return std::clamp(given, least, most);
  }

  const json::Object empty, *object;
  std::string &complaint;
  SmallVector<StringRef, 20> known;
};

class PlanReader {
public:
  explicit PlanReader(const Target &target) : target(target) {}

  PlanFile read(const json::Value &root, int64_t version) {
    PlanFile file;
    Fields fields(&root, complaint);
    for (StringRef checked : {"format", "version", "timing"})
      fields.get(checked);
    file.key.timing = target.timing;
    file.key.limbs = fields.numbers("buffers", maxOperandBits);
    fields("allocatable", file.key.allocatable, 0, UINT32_MAX);
    fields("overlap", file.key.overlap);
    fields("body_cycles", file.bodyCycles, 0, INT32_MAX);
    if (fields.get("cut")) {
      file.cut = fields.text("cut");
      for (const json::Value &part : fields.list("parts"))
        file.parts.push_back(read(part, version));
      return file;
    }
    fields("called_products", file.plan.calledProducts, 0, maxInstructions);
    if (fields.get("reduction"))
      file.reduction = fields.text("reduction");
    if (fields.get("layers"))
      for (const json::Value &layer : fields.list("layers"))
        readLayer(layer, file);
    fields.require(file.layers.size() <= maxLayers, "layers");
    for (const json::Value &product : fields.list("products"))
      readProduct(product, file.plan);
    // Format 1 has no solution, and what are now hints stand beside the rest.
    if (version == 1) {
      readHints(fields, file.plan);
    } else {
      Fields hints(fields.get("hints"), complaint);
      readHints(hints, file.plan);
      if (const json::Value *solution = fields.get("solution"))
        file.solution = readSolution(solution);
    }
    if (const json::Value *solver = fields.get("solver"))
      readSolver(solver, file.solver.emplace());
    return file;
  }

  std::string complaint;

private:
  void readHints(Fields &fields, Plan &plan) {
    Fields allocator(fields.get("allocator"), complaint);
    forEachAllocatorSetting(plan, std::ref(allocator));
    if (const json::Value *value = fields.get("pipeline")) {
      Fields pipeline(value, complaint);
      pipeline.require(!target.cores.empty(), "pipeline");
      forEachPipelineSetting(plan.pipeline.emplace(), std::ref(pipeline));
    }
    readInstructionHints(fields.get("instructions"), plan);
  }

  std::shared_ptr<StoredSolution> readSolution(const json::Value *value) {
    constexpr int largestFrame = 1 << 16;
    auto stored = std::make_shared<StoredSolution>();
    backend::Solution &solution = stored->decisions;
    Fields fields(value, complaint);
    fields.require(!fields.text("selected").getAsInteger(16, stored->selected),
                   "selected");
    fields.require(
        !fields.text("scheduled").getAsInteger(16, stored->scheduled),
        "scheduled");
    solution.order = fields.order("order");
    std::vector<int> frame = fields.numbers("frame", largestFrame);
    fields.require(frame.size() == 3, "frame");
    frame.resize(3);
    solution.frame = {frame[0], frame[1], frame[2]};
    for (const json::Value &line : fields.list("steps"))
      fields.require(line.getAsString() &&
                         parseSteps(*line.getAsString(), solution.steps),
                     "steps");
    return stored;
  }

  void readLayer(const json::Value &value, PlanFile &file) {
    Layer &layer = file.layers.emplace_back();
    Fields fields(&value, complaint);
    const auto *kind = find(layerNames, fields.text("kind"));
    fields.require(kind != std::end(layerNames), "kind");
    layer.kind = Layer::Kind(kind - layerNames);
    // Padding may reach past the longest operand.
    std::vector<int> limbs =
        fields.numbers("calls", 2 * target.limbs(maxOperandBits));
    fields.require(limbs.size() == 2, "calls");
    limbs.resize(2);
    layer.callee = {limbs[0], limbs[1]};
    forEachLayerSetting(layer, std::ref(fields));
    const json::Value *solution = fields.get("solution");
    file.layerSolutions.push_back(solution ? readSolution(solution) : nullptr);
  }

  void readProduct(const json::Value &value, Plan &plan) {
    Fields fields(&value, complaint);
    std::vector<int> limbs =
        fields.numbers("limbs", target.limbs(maxOperandBits));
    const json::Value *tree = fields.get("tree");
    fields.require(tree, "tree");
    fields.require(limbs.size() == 4 && limbs[0] > 0 &&
                       std::max(limbs[2], limbs[3]) <=
                           std::max(limbs[0], limbs[1]) + 1,
                   "limbs");
    if (complaint.empty())
      plan.trees.push_back(
          readTree(*tree, {limbs[0], limbs[1], {limbs[2], limbs[3]}}));
  }

  void readChoices(Fields &fields, NodeChoices &choices) const {
    const auto *variant = find(variantNames, fields.text("variant"));
    choices.variant = Variant(variant - variantNames);
    fields.require(
        variant != std::end(variantNames) &&
            (choices.variant != Variant::Branched || target.branchCycles),
        "variant");
    SmallVector<StringRef> words;
    SplitString(fields.text("steps"), words);
    for (StringRef word : words) {
      int id = 0;
      while (id < step::count && stepName(id) != word)
        ++id;
      fields.require(id < step::count, "steps");
      choices.order.push_back(id);
    }
    StringRef rest = fields.text("terms");
    for (auto &terms : choices.terms) {
      std::tie(terms, rest) = rest.split('/');
      fields.require(all_of(terms, isLower), "terms");
    }
    forEachChoice(choices, std::ref(fields));
  }

  static void readScheme(Fields &fields, Shape shape, NodeChoices &choices) {
    const auto *name = find(schemeNames, fields.text("scheme"));
    const auto scheme = Scheme(name - schemeNames);
    fields.require(name != std::end(schemeNames) &&
                       schemes::suits(scheme, shape),
                   "scheme");
    choices.scheme = scheme;
    fields("slice", choices.slice, 0, maxOperandBits);
  }

  MethodTree readTree(const json::Value &value, Shape shape) {
    Fields fields(&value, complaint);
    MethodTree tree;
    tree.shape = shape;
    if (fields.get("leaf")) {
      Expected<const Leaf *> leaf =
          getLeaf(target.arithmetic, shape, fields.text("leaf"));
      if (leaf)
        tree.leaf = *leaf;
      else
        fields.complain(toString(leaf.takeError()));
      return tree;
    }
    ArrayRef<json::Value> children = fields.list("children");
    fields.require(canSplit(shape), "children");
    if (fields.get("scheme"))
      readScheme(fields, shape, tree.choices);
    else if (suitsKaratsuba(shape))
      readChoices(fields, tree.choices);
    const NodeChoices &choices = tree.choices;
    fields.require(!choices.chained || choices.variant == Variant::Absolute,
                   "variant");
    fields.require(!choices.crossed || (choices.chained && shape.isSquare()),
                   "crossed");
    fields.require(!choices.inLanes || (choices.chained &&
                                        suitsLanes(shape, target.arithmetic)),
                   "in_lanes");
    if (!complaint.empty())
      return tree;
    SmallVector<Shape, 3> shapes = childShapes(shape, tree.choices);
    fields.require(children.size() == shapes.size(), "children");
    for (auto [child, childShape] : zip(children, shapes))
      tree.children.push_back(readTree(child, childShape));
    return tree;
  }

  void readInstructionHints(const json::Value *value, Plan &plan) {
    Fields fields(value, complaint);
    InstSchedule &schedule = plan.schedule;
    schedule.order = fields.order("order");
    for (auto [index, advice] : fields.pairs("advice", ':', INT32_MAX)) {
      schedule.advice.resize(
          std::max<size_t>(schedule.advice.size(), index + 1));
      schedule.advice[index] = advice;
    }
    plan.reassigned = fields.pairs("reassigned", ':', maxRegisters);
  }

  void readSolver(const json::Value *value, SolverReport &report) {
    Fields fields(value, complaint);
    forEachGain(report, std::ref(fields));
    fields("traffic_bound", report.trafficBound, 0, INT32_MAX);
    fields("register_bound", report.registerBound, 0, maxRegisters);
    for (const json::Value &node : fields.list("nodes")) {
      Fields figures(&node, complaint);
      forEachNodeFigure(report.nodes.emplace_back(), std::ref(figures));
    }
  }

  const Target &target;
};
} // namespace

Expected<PlanFile> karat::parsePlan(StringRef text, const Target &target) {
  if (text.size() > maxPlanBytes || nestsDeeperThan(text, maxNesting))
    return badInput("the plan is past the limits of " +
                    Twine(maxPlanBytes >> 20) + " MiB and " +
                    Twine(maxNesting) + " levels of nesting");
  Expected<json::Value> root = json::parse(text);
  if (!root)
    return badInput("the plan is damaged: " + toString(root.takeError()));
  const json::Object *object = root->getAsObject();
  if (!object || object->getString("format") != planFormatName)
    return badInput("this is not a plan; make one with --save-plan");
  std::optional<int64_t> version = object->getInteger("version");
  if (!version)
    return badInput("the plan is damaged: its 'version' must be a whole "
                    "number, without quotes");
  if (version < 1 || version > planVersion)
    return badInput("the plan has format version " + Twine(*version) +
                    ", and this Karat reads versions 1 to " +
                    Twine(planVersion));
  if (StringRef timing = object->getString("timing").value_or("");
      timing != target.timing)
    return badInput("the plan is for the timing " + quote(timing) + ", but " +
                    target.cpu + " has " + quote(target.timing));

  PlanReader reader(target);
  PlanFile file = reader.read(*root, *version);
  if (!reader.complaint.empty())
    return badInput("the plan is damaged: " + reader.complaint);
  return file;
}
