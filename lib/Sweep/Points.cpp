// From the lists that a user wrote to the points.

#include "Rows.h"
#include "Search/NamedSolver.h"
#include "Support/JsonFile.h"
#include "Workbench/Version2.h"
#include "karat/Methods/Catalog.h"
#include "karat/Search/Heuristics.h"
#include "karat/Support/Files.h"
#include "karat/Workbench/Own.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"

#include <set>

using namespace karat;
using namespace karat::sweep;
using llvm::ArrayRef, llvm::Error, llvm::Expected, llvm::StringRef, llvm::Twine;

using Values = std::vector<std::string>;

static constexpr int64_t mostPoints = 100'000;

static Error tooManyPoints() {
  return badInput("the sweep is past the limit of " + Twine(mostPoints) +
                  " points");
}

/// Spells out "all" in place, and drops what repeats.
static Expected<Values>
readList(const Request &request, int axis, StringRef fallback,
         llvm::function_ref<std::string()> all,
         llvm::function_ref<Expected<Values>(StringRef)> read) {
  llvm::SetVector<std::string, Values, std::set<std::string>> values;
  StringRef list = axis == Solver ? request.solvers : request.lists[axis];
  for (StringRef given : llvm::split(list.empty() ? fallback : list, ',')) {
    given = given.trim();
    if (given.empty())
      return badInput("--" + nameOf(axis) + " has an empty item in " +
                      quote(list));
    std::string items = given.equals_insensitive("all") ? all() : given.str();
    for (StringRef item : llvm::split(items, ',')) {
      Expected<Values> more = read(item);
      if (!more)
        return more.takeError();
      values.insert_range(*more);
      if (values.size() > mostPoints)
        return tooManyPoints();
    }
  }
  return values.takeVector();
}

/// Items are N, FIRST-LAST or FIRST-LAST:STEP, and a range may fall.
static Expected<Values> readNumbers(const Request &request, int axis,
                                    StringRef fallback, const std::string &all,
                                    int64_t least, int64_t most) {
  auto read = [&](StringRef item) -> Expected<Values> {
    int64_t first = 0, step = 1;
    StringRef rest = item;
    bool bad = rest.consumeInteger(10, first);
    int64_t last = first;
    if (!bad && rest.consume_front("-"))
      bad = rest.consumeInteger(10, last) ||
            (rest.consume_front(":") && rest.consumeInteger(10, step));
    if (bad || !rest.empty() || step < 1 || std::min(first, last) < least ||
        std::max(first, last) > most)
      return badInput(
          llvm::formatv("--{0} takes numbers from {1} to {2}, ranges like "
                        "16-32:4, or all, but not {3}",
                        nameOf(axis), least, most, quote(item)));
    int64_t steps = std::abs(last - first) / step;
    if (steps >= mostPoints)
      return tooManyPoints();
    Values values;
    for (int64_t i = 0; i <= steps; ++i)
      values.push_back(
          std::to_string(first + i * (first < last ? step : -step)));
    return values;
  };
  return readList(request, axis, fallback, [&] { return all; }, read);
}

/// "all" is `usual`, if that is given.
static Expected<Values> readNames(const Request &request, int axis,
                                  StringRef fallback, ArrayRef<StringRef> names,
                                  ArrayRef<StringRef> usual = {}) {
  auto read = [&](StringRef item) -> Expected<Values> {
    if (std::optional<StringRef> program = workbench::programIn(item);
        program && (axis == Axis::Scheduler || axis == Axis::Allocator ||
                    axis == Solver)) {
      if (Error error = workbench::commandFor(*program).takeError())
        return error;
      return Values{item.str()};
    }
    Expected<int> index = lookUpName(nameOf(axis), item, names);
    if (!index)
      return index.takeError();
    return Values{names[*index].str()};
  };
  return readList(
      request, axis, fallback,
      [&] { return llvm::join(usual.empty() ? names : usual, ","); }, read);
}

static Expected<std::unique_ptr<Target>> targetFor(TargetOptions options,
                                                   StringRef cpu) {
  options.cpu = cpu;
  return makeTarget(options);
}

/// One cpu for each timing: the default, the timing's namesake, or else the one
/// with the most flash.
static std::string allCpus(const TargetOptions &options, const Target &usual) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::Triple triple(usual.triple);
  std::string why;
  const auto *backEnd = llvm::TargetRegistry::lookupTarget(triple, why);
  if (!backEnd)
    return usual.cpu;
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      backEnd->createMCSubtargetInfo(triple, "", ""));
  std::map<std::string, std::tuple<bool, bool, int, std::string>> best;
  for (const auto &processor : info->getAllProcessorDescriptions()) {
    auto made = targetFor(options, processor.Key);
    if (errorToBool(made.takeError()))
      continue;
    const Target &target = **made;
    best[target.timing] =
        std::max(best[target.timing],
                 {target.cpu == usual.cpu, target.cpu == target.timing,
                  target.flashBytes, target.cpu});
  }
  Values cpus;
  for (const auto &[timing, choice] : best)
    cpus.push_back(std::get<std::string>(choice));
  return llvm::join(cpus, ",");
}

static Expected<Values> readCpus(const Request &request, const Target &usual) {
  return readList(
      request, Cpu, usual.cpu, [&] { return allCpus(request.target, usual); },
      [&](StringRef cpu) -> Expected<Values> {
        auto target = targetFor(request.target, cpu);
        if (!target)
          return target.takeError();
        return Values{(*target)->cpu};
      });
}

/// "all" is no reason to use a method that is only used by name.
static Expected<Values> readMethods(const Request &request, bool squares) {
  std::vector<StringRef> names = {anyChoice, karatsubaMethod};
  std::vector<StringRef> usual = {karatsubaMethod};
  append_range(names, schemeNames);
  for (StringRef name : leafMethods()) {
    names.push_back(name);
    const MethodInfo &info = methodInfo(name);
    if (!info.onlyByName && (squares || !info.onlySquares))
      usual.push_back(name);
  }
  return readNames(request, Method, anyChoice, names, usual);
}

static Expected<Values> readSolvers(const Request &request) {
  std::vector<StringRef> usual = solverNames(), names = usual;
  names.push_back(anyChoice);
  return readNames(request, Solver, anyChoice, names, usual);
}

/// Some lists depend on the op or on the cpu.
static Expected<Values> readAxis(const Request &request, int axis, StringRef op,
                                 const Target &target) {
  SearchOptions defaults;
  defaults.effort = request.effort;
  if ((axis == Axis::Scheduler || axis == Axis::Allocator) &&
      !request.solvers.empty())
    return Values{""};
  switch (axis) {
  case Op:
    return readNames(request, axis, "mul", {"mul", "sqr"});
  case Cpu:
    return readCpus(request, target);
  case Bits:
    // On bytes, Hutter and Schwabe's sizes.
    return readNumbers(request, axis, "",
                       target.limbBits() == 8 ? "48,64,80,96,128,160,192,256"
                                              : "128,256,384,512,1024,2048",
                       1, maxOperandBits);
  case Registers: {
    // Fewer hold no product beside its pointers.
    constexpr int fewest = 8;
    int most = llvm::popcount(target.registers.allocatable);
    int least = std::max(fewest, llvm::popcount(target.registers.essential));
    return readNumbers(request, axis, std::to_string(most),
                       llvm::formatv("{0}-{1}", most, std::min(least, most)), 1,
                       maxRegisters);
  }
  case Method:
    return readMethods(request, op == "sqr");
  case Axis::Scheduler:
    return readNames(request, axis,
                     schedulerNames[int(defaults.chosenScheduler())],
                     heuristicNames(workbench::Task::Schedule));
  case Axis::Allocator:
    return readNames(request, axis,
                     allocatorNames[int(defaults.chosenAllocator())],
                     heuristicNames(workbench::Task::Allocate));
  case Solver:
    return readSolvers(request);
  default:
    return readNumbers(request, axis, "0", "0-7", 0, INT64_MAX);
  }
}

/// Appends a copy of `start` for each combination of these axes' values.
static Error addPoints(const Request &request, const TargetOptions &options,
                       const Point &start, ArrayRef<int> axes,
                       std::vector<Point> &all) {
  std::vector<Point> points = {start};
  std::string name;
  for (int axis : axes) {
    std::map<std::string, Values> known;
    std::vector<Point> longer;
    for (Point &point : points) {
      Values &values = known[point[Op] + point[Cpu]];
      if (values.empty()) {
        auto target = targetFor(options, point[Cpu]);
        if (!target)
          return target.takeError();
        name = (*target)->name;
        if (Error error =
                readAxis(request, axis, point[Op], **target).moveInto(values))
          return error;
      }
      if (all.size() + longer.size() + values.size() > mostPoints)
        return tooManyPoints();
      for (const std::string &value : values)
        longer.emplace_back(point)[axis] = value;
    }
    points = std::move(longer);
  }
  for (const Point &point : points)
    all.emplace_back(point)[TargetName] = name;
  return Error::success();
}

/// The command that takes such a file, or nothing.
static StringRef commandFor(StringRef path) {
  return llvm::StringSwitch<StringRef>(llvm::sys::path::extension(path))
      .CaseLower(".mlir", forMlir)
      .CaseLower(".json", forProblem)
      .CasesLower({".s", ".sx", ".asm", ".o", ".obj"}, forAssembly)
      .Default("");
}

static Expected<TargetOptions> targetIn(StringRef problemFile) {
  Expected<std::string> text = readText(problemFile);
  if (!text)
    return text.takeError();
  Expected<TargetOptions> options = workbench::v2::readTargetOf(*text);
  if (!options)
    return inFile(problemFile, options.takeError());
  return options;
}

Expected<std::unique_ptr<Target>> sweep::firstTarget(const Request &request) {
  if (request.target.name.empty() && request.target.triple.empty())
    for (const std::string &path : request.inputs)
      if (commandFor(path) == forProblem) {
        Expected<TargetOptions> options = targetIn(path);
        return options ? makeTarget(*options) : options.takeError();
      }
  return makeTarget(request.target);
}

/// A problem has its own target and cpu, which the lists may only confirm.
static Error addProblem(const Request &request, Point start,
                        std::vector<Point> &all) {
  Expected<TargetOptions> options = targetIn(start[Input]);
  if (!options)
    return options.takeError();
  start[Cpu] = options->cpu;
  bool isAsked =
      request.target.name.empty() || request.target.name == options->name;
  if (isAsked && !request.lists[Cpu].empty()) {
    Values cpus;
    for (StringRef cpu : llvm::split(request.lists[Cpu], ','))
      cpus.push_back(cpu.trim().lower());
    isAsked = llvm::is_contained(cpus, options->cpu) ||
              llvm::is_contained(cpus, "all");
  }
  if (!isAsked)
    return badInput(quote(start[Input]) + " is a problem for " + options->cpu +
                    ", and can't be given another --target or --cpu");
  start[Method] = anyChoice;
  return addPoints(request, *options, start,
                   {Registers, Axis::Scheduler, Axis::Allocator, Solver, Seed},
                   all);
}

static Error addFile(const Request &request, const std::string &path,
                     std::vector<Point> &all) {
  Point start;
  start[Input] = path;
  start[Op] = commandFor(path);
  if (start[Op].empty())
    return badInput("cannot tell what " + quote(path) +
                    " holds; a sweep takes .mlir, .json, .S and .o");
  if (start[Op] == forProblem)
    return addProblem(request, start, all);
  if (Error error = readBytes(path).takeError())
    return error;
  if (start[Op] == forMlir)
    return addPoints(request, request.target, start,
                     {Cpu, Registers, Method, Axis::Scheduler, Axis::Allocator,
                      Solver, Seed},
                     all);
  start[Method] = start[Solver] = anyChoice;
  return addPoints(request, request.target, start, {Cpu, Seed}, all);
}

Expected<std::vector<Point>> sweep::listPoints(const Request &request) {
  const bool hasWidths = !request.lists[Bits].empty();
  if (!hasWidths && (request.inputs.empty() || !request.lists[Op].empty()))
    return badInput("no widths; give --bits, as in --bits 48,64,80, or files "
                    "and no --op");
  for (Axis axis : {Axis::Scheduler, Axis::Allocator})
    if (!request.solvers.empty() && !request.lists[axis].empty())
      return badInput("--solver conflicts with --" + nameOf(axis) +
                      ", whose work it does");
  std::vector<Point> points;
  if (hasWidths)
    if (Error error =
            addPoints(request, request.target, {},
                      {Op, Cpu, Bits, Registers, Method, Axis::Scheduler,
                       Axis::Allocator, Solver, Seed},
                      points))
      return error;
  std::set<std::string> seen;
  for (const std::string &path : request.inputs)
    if (Error error = seen.insert(path).second ? addFile(request, path, points)
                                               : Error::success())
      return error;
  return points;
}
