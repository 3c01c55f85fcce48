// What protects an AArch64 kernel's user: signed return addresses, and a
// multiplier whose time is fixed. docs/cores.md has the sources.

#include "../Targets.h"
#include "AArch64.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/ARMTargetParserCommon.h"

using namespace karat;
using namespace karat::a64;
using namespace llvm;

static constexpr StringLiteral signingFlag = "sign-return-address",
                               guardedStackFlag = "guarded-control-stack";

Error AArch64Target::protectBranches(StringRef kinds) {
  if (kinds.empty())
    return Error::success();
  ARM::ParsedBranchProtection parsed;
  StringRef unknown;
  if (!ARM::parseBranchProtection(kinds, parsed, unknown))
    return badInput("unknown branch protection " + quote(unknown) +
                    "; give none, standard, or any of bti, gcs and "
                    "pac-ret[+leaf][+b-key] joined by +");
  if (parsed.Scope != "none") {
    signing = {parsed.Scope == "all" ? ReturnSigning::Always
                                     : ReturnSigning::IfStored,
               parsed.Key == "b_key" || hasWindowsFrames};
    protections.emplace_back(signingFlag);
  }
  if (parsed.GuardedControlStack)
    protections.emplace_back(guardedStackFlag);
  return Error::success();
}

void AArch64Target::describeMultiplier(StringRef cpuName,
                                       bool wantsConstantTime) {
  std::optional<AArch64::CpuInfo> info = AArch64::parseCpu(cpuName);
  bool isGeneric = info->Name == "generic";
  multiplierEndsEarly = is_contained({"cortex-a53", "cortex-a55"}, info->Name);
  // A generic kernel may run on those two.
  alwaysByHalves = wantsConstantTime && (multiplierEndsEarly || isGeneric);
  // Plans with 64-bit multiplications must not match.
  if (alwaysByHalves)
    timing += "-constant-time";

  if (multiplierEndsEarly)
    return;
  if ((info->DefaultExtensions | info->Arch.DefaultExts).test(AArch64::AEK_DIT))
    timingCondition = "with DIT set";
  else if (isGeneric && !alwaysByHalves)
    timingCondition = "except on the Cortex-A53, the A55 and any other core "
                      "whose multiplier ends early";
  else if (!alwaysByHalves)
    timingCondition = unknownMultiplier;
}

std::vector<Requirement>
AArch64Target::requirements(const NativeCode &code) const {
  std::vector<Requirement> all = {
      {"64-bit pointers", "defined(__aarch64__) && defined(__ILP32__)"}};
  auto namesVector = [](const NativeInst &inst) {
    return any_of(inst.operands, [](const NativeOperand &operand) {
      return operand.kind == NativeOperand::Register && operand.name[0] == 'Q';
    });
  };
  if (any_of(code.blocks,
             [&](const auto &block) { return any_of(block, namesVector); }))
    all.push_back({.need = "NEON unless it is made with --no-neon",
                   .unmetIf = "defined(__aarch64__) && !defined(__ARM_NEON)",
                   .rustFeature = "neon"});
  for (auto [flag, macro] :
       {std::pair(signingFlag, "PAC"), {guardedStackFlag, "GCS"}})
    if (!is_contained(protections, flag))
      all.push_back(
          {.need = std::string("--branch-protection to keep ") + macro,
           .unmetIf =
               std::string("defined(__ARM_FEATURE_") + macro + "_DEFAULT)",
           .onlyWarns = true});
  return all;
}
