#include "CoreModel.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <deque>

using namespace karat;
using namespace llvm;

static constexpr StringLiteral coreFormat = "karat-core";
static constexpr int coreVersion = 1;
/// What the simulator and the scheduler after spilling have room for.
static constexpr int longestTime = 31, mostUnits = 64, mostCopies = 16,
                     widest = 32, largestWindow = 1024;

static void printCost(json::OStream &line, const Core &core,
                      const InstCost &cost) {
  line.attribute("latency", cost.latency);
  if (count(cost.latencies, cost.latency) != int(cost.latencies.size()))
    line.attribute("result_latencies", json::Array(cost.latencies));
  if (cost.microOps != 1)
    line.attribute("micro_ops", cost.microOps);
  line.attributeArray("holds", [&] {
    for (InstCost::Hold hold : cost.holds)
      line.value(json::Array{core.units[hold.unit].name, hold.cycles});
  });
}

static void printUnit(json::OStream &line, const Core &core, const Unit &unit) {
  line.attribute("name", unit.name);
  if (!unit.members)
    return line.attribute("copies", unit.copies);
  line.attributeArray("members", [&] {
    for (auto [index, member] : enumerate(core.units))
      if (unit.members >> index & 1)
        line.value(member.name);
  });
}

static void printTable(json::OStream &json, const Core &core,
                       const Target &target) {
  json.attribute("name", core.name);
  json.attribute("width", core.width);
  json.attribute("window", core.window);
  json.attribute("forwarding", core.forwarding);
  json.attributeArray("units", [&] {
    for (const Unit &unit : core.units)
      if (unit.copies)
        printObjectLine(
            json, [&](json::OStream &line) { printUnit(line, core, unit); });
  });
  const std::vector<StringRef> names = costNames(target);
  json.attributeObject("costs", [&] {
    for (size_t kind = 0; kind < names.size(); ++kind) {
      if (names[kind].empty())
        continue;
      json.attributeBegin(names[kind]);
      printObjectLine(json, [&](json::OStream &line) {
        printCost(line, core, core.costs[kind]);
      });
      json.attributeEnd();
    }
  });
}

static std::string printFile(const Core &core, const Target &target) {
  std::string text;
  raw_string_ostream os(text);
  json::OStream json(os, /*IndentSize=*/1);
  json.object([&] {
    json.attribute("format", coreFormat);
    json.attribute("version", coreVersion);
    printTable(json, core, target);
  });
  return text + "\n";
}

static Error checkHasCore(const Target &target) {
  if (!target.cores.empty())
    return Error::success();
  return badInput(target.cpu + " has no model of a pipeline, since its cycles "
                               "simply add up; core models are for aarch64");
}

void karat::printCore(json::OStream &json, const Target &target) {
  printTable(json, *target.cores[0], target);
}

Expected<std::string> karat::printCoreModel(const Target &target) {
  if (Error error = checkHasCore(target))
    return error;
  return printFile(*target.cores[0], target);
}

static int findUnit(const Core &core, StringRef name) {
  auto found =
      find_if(core.units, [&](const Unit &unit) { return unit.name == name; });
  return found == core.units.end() ? none : int(found - core.units.begin());
}

static int readUnitName(const JsonField &field, const Core &core) {
  int unit = findUnit(core, field.text());
  field.require(unit != none, "is " + quote(field.text()) +
                                  ", which is not one of the units");
  return unit;
}

static void readUnits(const JsonField &list, Core &core) {
  const std::vector<JsonField> fields = list.items(mostUnits);
  for (const JsonField &field : fields) {
    field.allowOnly({"name", "copies", "members"});
    std::string name = field["name"].text();
    field.require(findUnit(core, name) == none, "repeats " + quote(name));
    bool isGroup = field["members"].isGiven();
    field.require(isGroup != field["copies"].isGiven(),
                  "must have either copies or members");
    core.units.push_back(
        {name, isGroup ? 0 : field["copies"].number(1, mostCopies)});
  }
  int copies = 0;
  for (auto [field, unit] : zip_equal(fields, core.units)) {
    for (const JsonField &member : field["members"].anyItems(mostUnits))
      if (int index = readUnitName(member, core);
          index != none &&
          member.require(!fields[index]["members"].isGiven(), "is a group") &&
          member.require(!(unit.members >> index & 1), "is listed twice")) {
        unit.members |= uint64_t(1) << index;
        unit.copies += core.units[index].copies;
      }
    field.require(unit.copies, "has no members");
    copies += unit.copies;
  }
  list.require(core.window || copies <= mostCopies,
               "are past the limit of " + Twine(mostCopies) +
                   " copies, groups included, on a core that issues in order");
}

static InstCost readCost(const JsonField &field, const Core &core) {
  // Only a core that renames registers can do an instruction in no time.
  const int least = core.window ? 0 : 1;
  field.allowOnly({"latency", "result_latencies", "micro_ops", "holds"});
  InstCost cost;
  cost.latency = field["latency"].number(least, longestTime);
  cost.latencies.fill(cost.latency);
  for (auto [latency, given] :
       zip(cost.latencies,
           field["result_latencies"].anyItems(cost.latencies.size())))
    latency = given.number(least, cost.latency);
  cost.microOps = field["micro_ops"].numberOr(
      1, least, core.window ? core.window : core.width);
  for (const JsonField &hold : field["holds"].items(mostUnits))
    if (std::vector<JsonField> pair = hold.items(2);
        hold.require(pair.size() == 2, "must be a unit and its cycles"))
      cost.holds.push_back(
          {readUnitName(pair[0], core), pair[1].number(1, longestTime)});
  return cost;
}

/// A built-in cost, on those of its units that the new core has too.
static InstCost inherit(InstCost cost, const Core &builtIn, const Core &core) {
  for (InstCost::Hold &hold : cost.holds)
    hold.unit = findUnit(core, builtIn.units[hold.unit].name);
  erase_if(cost.holds, [](InstCost::Hold hold) { return hold.unit == none; });
  cost.microOps =
      std::min(cost.microOps, core.window ? core.window : core.width);
  return cost;
}

static Core readTable(const JsonField &table, const Target &target) {
  const Core &builtIn = *target.cores[0];
  table.allowOnly({"format", "version", "name", "width", "window", "forwarding",
                   "units", "costs"});
  Core core;
  core.name = table["name"].text();
  core.width = table["width"].number(1, widest);
  core.window = table["window"].number(0, largestWindow);
  core.forwarding = table["forwarding"].number(0, longestTime);
  readUnits(table["units"], core);
  const std::vector<StringRef> names = costNames(target);
  table["costs"].allowOnly(names);
  for (auto [kind, name] : enumerate(names)) {
    const JsonField field = table["costs"][name];
    core.costs.push_back(!name.empty() && field.isGiven()
                             ? readCost(field, core)
                             : inherit(builtIn.costs[kind], builtIn, core));
    if (kind < target.instrs.size() && target.instrs[kind].has(Multiplies))
      field.require(!core.costs.back().holds.empty(), "must hold a unit");
  }
  core.costs[opcode::Output] = core.costs[opcode::Store];
  return core;
}

namespace {
struct Replacement {
  std::string oldTiming, newTiming;
  const Core *core = nullptr;
};
} // namespace

static Replacement &replacement() {
  static Replacement current;
  return current;
}

Error karat::useCore(const TargetOptions &options, const JsonField &table) {
  // Targets point to their cores, so none is ever freed.
  static std::deque<Core> cores;
  replacement() = {};
  Expected<std::unique_ptr<Target>> made = makeTarget(options);
  if (!made)
    return made.takeError();
  const Target &target = **made;
  if (Error error = checkHasCore(target))
    return error;
  Core core = readTable(table, target);
  if (!table.isSound())
    return Error::success();
  // Another timing has other plans, and the built-in table keeps its own.
  if (std::string text = printFile(core, target);
      text != printFile(*target.cores[0], target))
    replacement() = {target.timing,
                     "model-" + utohexstr(xxh3_64bits(text), true),
                     &cores.emplace_back(std::move(core))};
  return Error::success();
}

Error karat::useCoreModel(const TargetOptions &options, StringRef text) {
  JsonFile file(text, coreFormat, coreVersion);
  if (Error error = useCore(options, file.root()))
    return error;
  return file.verdict();
}

void karat::applyCoreModel(Target &target) {
  const Replacement &current = replacement();
  if (!current.core || target.timing != current.oldTiming)
    return;
  target.cores = {current.core};
  target.timing = current.newTiming;
  target.arithmetic.hasLanes &= current.core->window > 0;
}
