// One file for `mod` or `include!`, which needs only `core`.

#include "Portable/Print.h"
#include "Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

#include <set>

using namespace karat;
using namespace llvm;
using portable::nameInRust;
using portable::Script;

static std::string indented(StringRef lines) {
  return prefixLines(lines, "    ");
}

/// Where the kernels are used. Stable Rust can't ask for an Arm core's
/// extensions, so it is the assembler that refuses a core without them.
static std::string conditionFor(ArrayRef<Kernel> kernels,
                                const Target &target) {
  const Triple triple(target.triple);
  SmallVector<std::string> all;
  auto need = [&](StringRef key, StringRef value) {
    all.push_back(formatv("target_{0} = \"{1}\"", key, value));
  };
  need("arch", target.name);
  need("endian", "little");
  if (triple.isAArch64()) {
    need("pointer_width", "64");
    if (triple.isOSBinFormatMachO())
      need("vendor", "apple");
    else if (triple.isOSBinFormatCOFF())
      need("os", "windows");
    else
      all.push_back(
          R"(not(any(target_vendor = "apple", windows, target_os = "uefi")))");
  } else if (triple.isRISCV32()) {
    for (StringRef extension : {"m", "c"})
      if (is_contained(split(target.features, ','), ("+" + extension).str()))
        need("feature", extension);
  } else if (triple.isARM() || triple.isThumb()) {
    if (triple.isOSUnknown())
      need("os", "none");
    else
      all.push_back(
          R"(not(any(target_vendor = "apple", windows, target_os = "none")))");
    // Of the Cortex-M cores, only those of Armv6-M have no atomics.
    if (triple.isThumb() && triple.getSubArch() != Triple::ARMSubArch_v6m &&
        triple.getSubArch() != Triple::ARMSubArch_v8m_baseline)
      need("has_atomic", "32");
  }
  std::set<std::string> features;
  for (const Kernel &kernel : kernels)
    for (const Requirement &each : target.requirements(kernel.function.code))
      if (!each.rustFeature.empty() && features.insert(each.rustFeature).second)
        need("feature", each.rustFeature);
  all.push_back("not(any(miri, karat_portable))");
  return "all(" + join(all, ", ") + ")";
}

/// The header's macros, as constants.
static std::string constantsOf(StringRef header) {
  std::string text;
  for (StringRef line : split(header, '\n'))
    if (line.consume_front("#define ")) {
      auto [name, value] = line.split(' ');
      text += formatv("pub const {0}: {1} = {2};\n", name,
                      value.starts_with("\"") ? "&str" : "usize", value);
    }
  return text;
}

static std::string typesAndConstants(ArrayRef<Kernel> kernels,
                                     const Target &target) {
  std::string text = formatv("pub type Limb = u{0};\n", target.limbBits());
  // A field's preamble opens with a comment, and gives an element's length.
  if (StringRef preamble = kernels[0].preamble; !preamble.empty()) {
    text += "\n";
    for (StringRef line : split(preamble.split("*/").first, '\n'))
      text += prefixLines(line.ltrim("/* "), "/// ");
    text += formatv("pub type Element = [Limb; {0}];\n{1}",
                    preamble.split("_element[").second.split(']').first,
                    constantsOf(preamble));
  }
  return text + "\n" + constantsOf(lengthMacros(kernels, target));
}

static Expected<std::string> kernelsModule(ArrayRef<Kernel> kernels,
                                           const Target &target,
                                           ArrayRef<Script> scripts) {
  Expected<std::string> assembly = embeddedAssembly(kernels, target);
  if (!assembly)
    return assembly;
  // With LTO, rustc reads the assembly without the target's extensions. The
  // module's condition has asked for them.
  if (Triple(target.triple).isRISCV32())
    *assembly = "\t.option push\n\t.option arch, " + target.features + "\n" +
                *assembly + "\t.option pop\n";
  std::string declared;
  for (const Script &script : scripts)
    declared += formatv("#[link_name = \"{0}\"]\npub {1};\n", script.name,
                        prototypeInRust(script.name, script.buffers));
  // Without `raw`, the braces of Arm's register lists would be operands.
  return formatv("::core::arch::global_asm!(r#\"\n{0}\"#, options(raw));\n\n"
                 "unsafe extern \"C\" {{\n{1}}\n",
                 *assembly, indented(declared))
      .str();
}

static std::string documentation(const Kernel &kernel, const Target &target,
                                 Body body) {
  std::string text;
  // References can't overlap, so that line would mislead.
  const std::string lines = describe(kernel, target, body);
  for (StringRef line : split(StringRef(lines).rtrim(), '\n'))
    if (!line.starts_with("Operands may overlap"))
      text += line.str() + "\n";
  return prefixLines("```text\n" + text + "```\n", "/// ");
}

static std::string wrapper(const Script &script, StringRef condition) {
  SmallVector<std::string> names;
  for (const portable::Buffer &buffer : script.buffers)
    if (!buffer.isFrame)
      names.push_back(nameInRust(buffer.name));
  const std::string call =
      nameInRust(script.name) + "(" + join(names, ", ") + ")";
  std::string body = "self::portable::" + call + ";\n";
  if (!condition.empty())
    body = formatv("// SAFETY: the kernel keeps the C convention, and touches "
                   "only these arrays.\n"
                   "#[cfg({0})]\nunsafe {{ self::kernels::{1} };\n"
                   "#[cfg(not({0}))]\n{2}",
                   condition, call, body);
  return formatv("#[inline]\npub {0} {{\n{1}}\n",
                 prototypeInRust(script.name, script.buffers), indented(body));
}

Expected<std::string> karat::renderRust(ArrayRef<Kernel> kernels,
                                        const Target &target, Body body) {
  Expected<std::vector<Script>> scripts = scriptsOf(kernels, target);
  if (!scripts)
    return scripts.takeError();
  std::vector<Script> entries;
  copy_if(*scripts, std::back_inserter(entries),
          [](const Script &script) { return !script.isPrivate; });
  const bool hasKernels = body == Body::Kernel;
  const std::string condition = hasKernels ? conditionFor(kernels, target) : "";
  std::string items = typesAndConstants(kernels, target);
  items += "\n/// Whether this build calls the kernels, or else the portable "
           "code.\n";
  if (hasKernels)
    items += formatv("#[cfg({0})]\npub const USES_KERNELS: bool = true;\n"
                     "#[cfg(not({0}))]\n",
                     condition);
  items += "pub const USES_KERNELS: bool = false;\n";
  for (auto [kernel, script] : zip_equal(kernels, entries))
    items +=
        "\n" + documentation(kernel, target, body) + wrapper(script, condition);
  if (hasKernels) {
    Expected<std::string> module = kernelsModule(kernels, target, entries);
    if (!module)
      return module;
    items += formatv("\n#[cfg({0})]\nmod kernels {{\n{1}}\n", condition,
                     indented(*module));
  }
  items += "\n" + prefixLines(portableCaveat, "/// ");
  if (hasKernels)
    items += formatv("#[cfg(any(test, not({0})))]\n", condition);
  items += "pub mod portable {\n" + indented(printRust(*scripts)) + "}\n";

  return formatv("// Generated by Karat, for Rust 1.82 and later.\n{0}\n"
                 "#[allow(unused_imports)]\npub use self::generated::*;\n\n"
                 "#[rustfmt::skip]\n"
                 "#[allow(dead_code, unused_variables, unexpected_cfgs, "
                 "nonstandard_style, clippy::all)]\nmod generated {{\n{1}}\n",
                 hasKernels
                     ? "// The kernels are for " + target.cpu + " (" +
                           target.triple +
                           "). Other machines get portable\n// code, which is "
                           "tested and not proved, as does `--cfg "
                           "karat_portable`.\n"
                     : prefixLines(portableCaveat, "// "),
                 indented(items))
      .str();
}
