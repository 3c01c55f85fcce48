#include "Sources.h"
#include "ParameterNames.h"
#include "Plan/Replay.h"
#include "Portable/Print.h"
#include "Program/Composition.h"
#include "Reductions/Reductions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace karat;
using namespace llvm;

/// Writes the reductions out as the plan does, so that lazy results have the
/// kernel's limbs. Without a plan, the shorter of two usual recipes does.
static Expected<WideProgram> writtenOut(const WideProgram &program,
                                        const PlanFile &plan,
                                        const Target &target) {
  if (!plan.reduction.empty() || !hasReductions(program))
    return withReductionsOf(plan, program, target);
  auto [sparse, dense] = reductions::startsFor(target.arithmetic);
  return std::ranges::min({expandReductions(program, sparse, target.arithmetic),
                           expandReductions(program, dense, target.arithmetic)},
                          {}, [](const auto &each) { return each.ops.size(); });
}

Expected<std::vector<portable::Script>>
karat::scriptsOf(ArrayRef<Kernel> kernels, const Target &target) {
  std::vector<portable::Script> scripts;
  for (const Kernel &kernel : kernels) {
    const Signature &signature = kernel.signature;
    std::vector<portable::Buffer> buffers = portable::buffersOf(
        signature, parameterNames(signature), target.limbBits());
    if (kernel.composition) {
      Composition whole = *kernel.composition;
      std::vector<PlanFile> plans = kernel.plan.parts;
      plans.resize(whole.parts.size());
      for (auto [part, plan] : zip_equal(whole.parts, plans))
        if (Error error =
                writtenOut(part.program, plan, target).moveInto(part.program))
          return error;
      append_range(scripts, portable::scriptsOf(
                                whole, std::move(buffers), target.limbBits(),
                                target.addressing.pointerLimbs));
    } else if (kernel.limbSource) {
      if (any_of(kernel.limbSource->ops,
                 [](const LimbOp &op) { return op.kind == LimbKind::Lanes; }))
        return badInput("C and Rust have no form for the limb.lanes in " +
                        quote(signature.name));
      scripts.push_back(scriptOf(*kernel.limbSource, std::move(buffers)));
    } else if (!kernel.source.results.empty()) {
      Expected<WideProgram> program =
          writtenOut(kernel.source, kernel.plan, target);
      if (!program)
        return program.takeError();
      scripts.push_back(scriptOf(*program, std::move(buffers)));
    } else {
      return badInput("C and Rust need functions on whole integers or limbs, "
                      "and " +
                      quote(signature.name) + " is in instructions");
    }
  }
  return scripts;
}

Expected<std::string> karat::renderC(ArrayRef<Kernel> kernels,
                                     const Target &target) {
  Expected<std::vector<portable::Script>> scripts = scriptsOf(kernels, target);
  if (!scripts)
    return scripts.takeError();
  return renderHeader(kernels, target, Body::Portable) + "\n" +
         printC(*scripts);
}

Expected<std::string> karat::embeddedAssembly(ArrayRef<Kernel> kernels,
                                              const Target &target) {
  std::vector<NativeFunction> functions;
  for (const Kernel &kernel : kernels) {
    functions.push_back(kernel.function);
    // They hold a file's name, which may have any character.
    functions.back().comments.clear();
  }
  Expected<std::string> listing =
      emitCode(functions, target, CodeFormat::Assembly);
  if (!listing)
    return listing;
  const Triple triple(target.triple);
  const bool hasSectionStack = triple.isOSBinFormatELF();
  std::string text = hasSectionStack ? "\t.pushsection .text\n" : "\t.text\n";
  if (triple.isARM() || triple.isThumb())
    text += "\t.syntax unified\n";
  // The file's own directives come before the first function's.
  const StringRef first = hasSectionStack              ? "\t.section\t.text."
                          : triple.isOSBinFormatCOFF() ? "\t.section\t.text,"
                                                       : "\t.globl\t";
  bool isKept = false;
  for (StringRef line : split(StringRef(*listing).rtrim('\n'), '\n')) {
    if (line.starts_with(first))
      isKept = true;
    else if (line.starts_with("\t.section") && line.contains(".note.GNU-stack"))
      isKept = false;
    line = line.ltrim();
    if (isKept && !line.empty() && !line.starts_with(".eabi_attribute") &&
        !line.starts_with(".subsections_via_symbols"))
      text += ((line.ends_with(":") ? "" : "\t") + line + "\n").str();
  }
  return text + (hasSectionStack ? "\t.popsection\n" : "\t.text\n");
}
