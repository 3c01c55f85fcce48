#include "Format.h"
#include "Replay.h"
#include "SolutionText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace karat;
using namespace llvm;

static auto everyField(json::OStream &json) {
  return [&json](StringRef key, auto value, auto...) {
    json.attribute(key, value);
  };
}

static void printTree(json::OStream &json, const MethodTree &tree) {
  json.object([&] {
    if (tree.leaf)
      return json.attribute("leaf", tree.leaf->recipe);
    const NodeChoices &choices = tree.choices;
    if (choices.scheme) {
      json.attribute("scheme", schemeNames[int(*choices.scheme)]);
      json.attribute("slice", choices.slice);
    } else if (tree.splitsBoth()) {
      json.attribute("variant", variantNames[int(choices.variant)]);
      json.attribute("steps", join(map_range(choices.order, stepName), " "));
      json.attribute("terms", join(choices.terms, "/"));
      forEachChoice(choices, [&](StringRef key, auto value, auto...) {
        if (value)
          json.attribute(key, value);
      });
    }
    json.attributeArray("children", [&] {
      for (const MethodTree &child : tree.children)
        printTree(json, child);
    });
  });
}

static void printNumbers(json::OStream &json, StringRef key,
                         ArrayRef<int> values) {
  json.attributeBegin(key);
  json.rawValue(
      formatv("[{0}]", make_range(values.begin(), values.end())).str());
  json.attributeEnd();
}

static void printSolution(json::OStream &json, const StoredSolution &stored) {
  const auto &[order, steps, frame] = stored.decisions;
  json.attribute("selected", utohexstr(stored.selected, /*LowerCase=*/true));
  json.attribute("scheduled", utohexstr(stored.scheduled, /*LowerCase=*/true));
  json.attribute("order", printOrder(order));
  printNumbers(json, "frame", {frame.fixed, frame.pushed, frame.abandoned});
  json.attribute("steps", json::Array(printSteps(steps)));
}

static void printLayer(json::OStream &json, const Layer &layer,
                       const StoredSolution *solution) {
  json.object([&] {
    json.attribute("kind", layerNames[layer.kind]);
    printNumbers(json, "calls", {layer.callee.a, layer.callee.b});
    forEachLayerSetting(layer, everyField(json));
    if (solution)
      json.attributeObject("solution", [&] { printSolution(json, *solution); });
  });
}

static void printInstructionHints(json::OStream &json, const Plan &plan) {
  SmallVector<std::string> advice, reassigned;
  for (auto [index, bits] : enumerate(plan.schedule.advice))
    if (bits)
      advice.push_back(formatv("{0}:{1}", index, bits));
  for (auto [value, reg] : plan.reassigned)
    reassigned.push_back(formatv("{0}:{1}", value, reg));
  json.attribute("order", printOrder(plan.schedule.order));
  json.attribute("advice", join(advice, " "));
  json.attribute("reassigned", join(reassigned, " "));
}

static void printHints(json::OStream &json, const Plan &plan) {
  if (plan.pipeline)
    json.attributeObject("pipeline", [&] {
      forEachPipelineSetting(*plan.pipeline, everyField(json));
    });
  if (!plan.pipeline || !plan.pipeline->allocatesInPairs ||
      plan.spills.evictsAtOnce)
    json.attributeObject(
        "allocator", [&] { forEachAllocatorSetting(plan, everyField(json)); });
  json.attributeObject("instructions",
                       [&] { printInstructionHints(json, plan); });
}

static void printSolver(json::OStream &json, const SolverReport &report) {
  forEachGain(report, everyField(json));
  if (report.trafficBound)
    json.attribute("traffic_bound", *report.trafficBound);
  if (report.registerBound)
    json.attribute("register_bound", *report.registerBound);
  json.attributeArray("nodes", [&] {
    for (const SolverReport::Node &node : report.nodes)
      json.object([&] { forEachNodeFigure(node, everyField(json)); });
  });
}

static void printFile(json::OStream &json, const PlanFile &file) {
  json.object([&] {
    json.attribute("format", planFormatName);
    json.attribute("version", planVersion);
    json.attribute("timing", file.key.timing);
    printNumbers(json, "buffers", file.key.limbs);
    json.attribute("allocatable", file.key.allocatable);
    json.attribute("overlap", file.key.overlap);
    if (file.bodyCycles)
      json.attribute("body_cycles", *file.bodyCycles);
    if (!file.cut.empty()) {
      json.attribute("cut", file.cut);
      return json.attributeArray("parts", [&] {
        for (const PlanFile &part : file.parts)
          printFile(json, part);
      });
    }
    if (!file.reduction.empty())
      json.attribute("reduction", file.reduction);
    if (file.plan.calledProducts)
      json.attribute("called_products", file.plan.calledProducts);
    if (!file.layers.empty())
      json.attributeArray("layers", [&] {
        for (auto [layer, solution] :
             zip_longest(file.layers, file.layerSolutions))
          if (layer)
            printLayer(json, *layer, solution.value_or(nullptr).get());
      });
    json.attributeArray("products", [&] {
      for (const MethodTree &tree : file.plan.trees)
        json.object([&] {
          const Shape &shape = tree.shape;
          printNumbers(json, "limbs",
                       {shape.a, shape.b, shape.addends[0], shape.addends[1]});
          json.attributeBegin("tree");
          printTree(json, tree);
          json.attributeEnd();
        });
    });
    if (file.solution)
      json.attributeObject("solution",
                           [&] { printSolution(json, *file.solution); });
    json.attributeObject("hints", [&] { printHints(json, file.plan); });
    if (file.solver)
      json.attributeObject("solver", [&] { printSolver(json, *file.solver); });
  });
}

std::string karat::printPlan(const PlanFile &file) {
  std::string text;
  raw_string_ostream os(text);
  json::OStream json(os, /*IndentSize=*/1);
  printFile(json, file);
  return text + "\n";
}
