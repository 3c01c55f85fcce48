// The cores' timing. LLVM's models serve the Neoverse cores. For the others it
// misprices multiplications or carries, so each has a table here, and
// docs/aarch64.md has each figure's source.

#include "AArch64.h"
#include "Target/Pipeline/CoreModel.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <mutex>

using namespace karat;
using namespace karat::a64;
using namespace llvm;

namespace {
/// A result's latency, and the cycles for which the unit is held.
struct Time {
  int latency, hold;
};

struct Table {
  StringLiteral name;
  int width, window, forwarding;
  /// `flagUnits` are the adders that can read or set the carry.
  int adders, flagUnits, multipliers, loaders, storers;
  /// Loads and stores share their units.
  bool onePort;
  /// The multipliers are among the adders.
  bool sharedMultipliers;
  Time mul, umulh, umull, shift, load, loadPair, storePair;
};

constexpr Table tables[] = {
    {.name = "cortex-a53",
     .width = 2,
     .window = 0,
     .forwarding = 3,
     .adders = 2,
     .flagUnits = 2,
     .multipliers = 1,
     .loaders = 1,
     .storers = 1,
     .onePort = true,
     .sharedMultipliers = false,
     .mul = {4, 2},
     .umulh = {6, 4},
     .umull = {3, 1},
     .shift = {2, 1},
     .load = {3, 1},
     .loadPair = {4, 2},
     .storePair = {1, 1}},
    {.name = "cortex-a55",
     .width = 2,
     .window = 0,
     .forwarding = 4,
     .adders = 2,
     .flagUnits = 2,
     .multipliers = 1,
     .loaders = 1,
     .storers = 1,
     .onePort = false,
     .sharedMultipliers = false,
     .mul = {4, 2},
     .umulh = {6, 4},
     .umull = {3, 1},
     .shift = {2, 1},
     .load = {4, 1},
     .loadPair = {4, 2},
     .storePair = {1, 1}},
    {.name = "cortex-a72",
     .width = 3,
     .window = 128,
     .forwarding = 7,
     .adders = 2,
     .flagUnits = 2,
     .multipliers = 1,
     .loaders = 1,
     .storers = 1,
     .onePort = false,
     .sharedMultipliers = false,
     .mul = {5, 3},
     .umulh = {6, 4},
     .umull = {3, 1},
     .shift = {1, 1},
     .load = {4, 1},
     .loadPair = {5, 1},
     .storePair = {1, 2}},
    {.name = "apple-m1",
     .width = 8,
     .window = 600,
     .forwarding = 6,
     .adders = 6,
     .flagUnits = 3,
     .multipliers = 2,
     .loaders = 3,
     .storers = 2,
     .onePort = false,
     .sharedMultipliers = true,
     .mul = {3, 1},
     .umulh = {3, 1},
     .umull = {3, 1},
     .shift = {1, 1},
     .load = {3, 1},
     .loadPair = {3, 1},
     .storePair = {1, 1}},
};

/// The one figure that LLVM's models lack.
constexpr std::pair<StringLiteral, int> forwardingOfLlvmCores[] = {
    {"neoverse-n1", 6}, {"neoverse-v1", 5}, {"neoverse-v2", 5}};

/// Cores that take the timing of a close relative.
constexpr std::pair<StringLiteral, StringLiteral> relatives[] = {
    {"cortex-a57", "cortex-a72"},    {"cortex-a76", "neoverse-n1"},
    {"cortex-a76ae", "neoverse-n1"}, {"cortex-x1", "neoverse-v1"},
    {"cortex-x1c", "neoverse-v1"},   {"cortex-x3", "neoverse-v2"},
    {"grace", "neoverse-v2"},        {"cyclone", "apple-m1"}};

/// One of each kind: a slow multiplier, a fast one, and a core in order.
constexpr StringLiteral genericCores[] = {"neoverse-n1", "neoverse-v1",
                                          "cortex-a53"};

/// Their scalar multiplier is slow, and their window is wide enough to keep a
/// vector unit busy beside it.
constexpr StringLiteral coresWithLanes[] = {"neoverse-n1", "cortex-a72"};

enum TableUnit {
  FlagAdder,
  PlainAdder,
  Multiplier,
  Loader,
  Storer,
  AnyAdder,
  VectorMultiplier,
  VectorShifter,
  AnyVectorUnit
};
} // namespace

static InstCost on(int unit, Time time) {
  int latency = time.latency;
  return {1, {latency, latency, latency}, latency, {{unit, time.hold}}};
}

/// The Cortex-A72's, which is the only table that has lanes.
static InstCost costOfLanes(lanes::Kind kind) {
  switch (lanes::infos[kind].unit) {
  case lanes::Inward:
    return on(Loader, {kind == lanes::SetLow ? 5 : 8, 1});
  case lanes::Outward:
    return on(Loader, {5, 1});
  case lanes::Multiplier:
    return on(VectorMultiplier, {4, 1});
  case lanes::Shifter:
    return on(
        VectorShifter,
        {kind == lanes::CarryLimbs ? 4 : 3,
         kind == lanes::InsertWords || kind == lanes::InsertLimbs ? 2 : 1});
  default:
    return on(AnyVectorUnit, {3, 1});
  }
}

static InstCost costOf(const Table &table, int opcode, const Target &target) {
  if (isLanes(opcode))
    return is_contained(coresWithLanes, table.name)
               ? costOfLanes(lanes::Kind(opcode - FirstLanes))
               : InstCost();
  int storer = table.onePort ? Loader : Storer;
  switch (opcode) {
  case Mul:
    return on(Multiplier, table.mul);
  case Umulh:
    return on(Multiplier, table.umulh);
  case Umull:
    return on(Multiplier, table.umull);
  case Asr:
  case Lsr:
  case Lsl:
  case Extr:
    return on(AnyAdder, table.shift);
  case AddsShifted:
    return on(FlagAdder, {2, 1});
  case opcode::Load:
  case opcode::Pop:
  case LoadStep:
    return on(Loader, table.load);
  case LoadPair:
  case PopPair:
  case LoadPairStep:
    return on(Loader, table.loadPair);
  case opcode::Output:
  case opcode::Store:
  case opcode::Push:
  case StoreStep:
    return on(storer, {1, 1});
  case StorePair:
  case PushPair:
  case StorePairStep:
    return on(storer, table.storePair);
  default:
    bool touchesCarry = opcode < LoadPair &&
                        target.instrs[opcode].has(ReadsCarry | WritesCarry);
    return on(touchesCarry ? FlagAdder : AnyAdder, {1, 1});
  }
}

static Core fromTable(const Table &table, const Target &target) {
  int plain = table.adders - table.flagUnits -
              (table.sharedMultipliers ? table.multipliers : 0);
  uint64_t adders = 1 << FlagAdder | (plain > 0) << PlainAdder |
                    table.sharedMultipliers << Multiplier;
  Core core{table.name.str(),
            table.width,
            table.window,
            table.forwarding,
            {{"carry adders", table.flagUnits},
             {"plain adders", plain},
             {"multiplier", table.multipliers},
             {table.onePort ? "memory port" : "load units", table.loaders},
             {"store units", table.storers},
             {"adders", table.adders, adders}},
            {}};
  if (is_contained(coresWithLanes, table.name))
    append_values(
        core.units, Unit{"vector multiplier"}, Unit{"vector shifter"},
        Unit{"vector units", 2, 1 << VectorMultiplier | 1 << VectorShifter});
  for (int opcode = 0; opcode < OpcodeCount; ++opcode)
    core.costs.push_back(costOf(table, opcode, target));
  return core;
}

static NativeInst sampleOf(int opcode) {
  int imm = opcode == Lsl || opcode == AddsShifted ? 32
            : opcode == MovPattern || opcode == AndPattern
                ? Pattern{33, 32, 64, false}.pack()
                : 2;
  if (isLanes(opcode))
    imm = lanes::Operands{0, {0, 1, 2}, lanesInfo(opcode).mostAmount}.pack();
  return nativeForm({uint8_t(opcode), {3, 4}, {5, 6, 7}, imm});
}

std::vector<StringRef> karat::costNames(const Target &target) {
  constexpr std::pair<Opcode, StringLiteral> laidOut[] = {
      {LoadPair, "load_pair"},
      {StorePair, "store_pair"},
      {PushPair, "push_pair"},
      {PopPair, "pop_pair"},
      {MoveStack, "move_stack"},
      {SetPointer, "set_pointer"},
      {LoadStep, "load_step"},
      {LoadPairStep, "load_pair_step"},
      {StoreStep, "store_step"},
      {StorePairStep, "store_pair_step"},
      {AddImmediate, "add_immediate"},
      {BranchUnlessZero, "branch"},
      {Call, "call"},
      {Return, "return"}};
  std::vector<StringRef> names(OpcodeCount);
  for (auto [opcode, info] : enumerate(target.instrs))
    if (!sampleOf(int(opcode)).opcode.empty())
      names[opcode] = info.name.split('.').second;
  for (auto [opcode, name] : laidOut)
    names[opcode] = name;
  return names;
}

static Expected<Core> fromLlvm(StringRef name, int forwarding) {
  std::vector<NativeInst> samples;
  samples.reserve(OpcodeCount);
  for (int opcode = 0; opcode < OpcodeCount; ++opcode)
    samples.push_back(sampleOf(opcode));
  Expected<Core> core = readSchedulingModel("aarch64", name, samples);
  if (core)
    core->forwarding = forwarding;
  return core;
}

/// Null if there is no such core. Cores live as long as the process.
static Expected<const Core *> findCore(StringRef name, const Target &target) {
  static std::mutex mutex;
  static std::map<std::string, Core> known;
  std::lock_guard lock(mutex);
  if (auto found = known.find(name.str()); found != known.end())
    return &found->second;
  for (const Table &table : tables)
    if (table.name == name)
      return &(known[name.str()] = fromTable(table, target));
  for (auto [cpu, forwarding] : forwardingOfLlvmCores)
    if (cpu == name) {
      Expected<Core> core = fromLlvm(name, forwarding);
      if (!core)
        return core.takeError();
      return &(known[name.str()] = std::move(*core));
    }
  return nullptr;
}

Error a64::chooseCores(StringRef cpu, Target &target) {
  StringRef name = cpu.starts_with("apple-") ? "apple-m1" : cpu;
  for (auto [relative, model] : relatives)
    if (cpu == relative)
      name = model;
  Expected<const Core *> core = findCore(name, target);
  if (!core)
    return core.takeError();
  target.timing = *core ? name : "generic";
  target.arithmetic.hasLanes = is_contained(coresWithLanes, name);
  if (target.arithmetic.hasLanes)
    for (const lanes::Info &info : lanes::infos)
      target.instrs.push_back({info.instruction, UsesVectors | HasImmediate});
  if (*core) {
    target.cores = {*core};
    return Error::success();
  }
  for (StringRef each : genericCores)
    if (Error error =
            findCore(each, target).moveInto(target.cores.emplace_back()))
      return error;
  return Error::success();
}
