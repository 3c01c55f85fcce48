#include "Questions.h"
#include "Answers.h"
#include "Reductions/Recipe.h"

#include "karat/Smt/Smt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

using namespace karat;
using namespace llvm;

// Each type's two directions stand together.
namespace karat {
static json::Value toJSON(const Product::Factor &factor) {
  return json::Object{{"bits", factor.bits}, {"signed", factor.isSigned}};
}
static bool fromJSON(const json::Value &value, Product::Factor &factor,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("bits", factor.bits) &&
         fields.map("signed", factor.isSigned);
}

static json::Value toJSON(const Product &product) {
  return json::Object{{"factors", json::Array(product.factors)},
                      {"result", product.resultBits},
                      {"modulus", product.modulus
                                      ? toString(*product.modulus, 16, false)
                                      : ""}};
}
static bool fromJSON(const json::Value &value, Product &product,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::vector<Product::Factor> factors;
  std::string modulus;
  bool isRead = fields && fields.map("factors", factors) &&
                fields.map("modulus", modulus) &&
                fields.map("result", product.resultBits);
  if (!modulus.empty())
    isRead &= !StringRef(modulus).getAsInteger(16, product.modulus.emplace());
  product.factors.assign(factors.begin(), factors.end());
  return isRead && (factors.size() == 1 || factors.size() == 2);
}

/// A constant is hex digits, and any other factor is "".
static json::Value toJSON(const CallSite &site) {
  json::Array constants;
  for (auto [factor, constant] : zip(site.product.factors, site.constants))
    constants.push_back(
        constant ? toString(constant->zextOrTrunc(factor.bits), 16, false)
                 : "");
  return json::Object{{"product", site.product},
                      {"constants", std::move(constants)},
                      {"copied", site.copiedBits},
                      {"checked", site.checksOverflow}};
}
static bool fromJSON(const json::Value &value, CallSite &site,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::vector<std::string> constants;
  if (!fields || !fields.map("product", site.product) ||
      !fields.map("constants", constants) ||
      !fields.map("copied", site.copiedBits) ||
      !fields.map("checked", site.checksOverflow))
    return false;
  for (auto [digits, constant] : zip(constants, site.constants))
    if (!digits.empty() &&
        StringRef(digits).getAsInteger(16, constant.emplace()))
      return false;
  return true;
}

static json::Value toJSON(const TargetOptions &target) {
  return json::Object{{"name", target.name},
                      {"cpu", target.cpu},
                      {"triple", target.triple},
                      {"reserved", target.reserved},
                      {"branch_protection", target.branchProtection},
                      {"constant_time", target.constantTime}};
}
static bool fromJSON(const json::Value &value, TargetOptions &target,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", target.name) &&
         fields.map("cpu", target.cpu) && fields.map("triple", target.triple) &&
         fields.map("reserved", target.reserved) &&
         fields.map("branch_protection", target.branchProtection) &&
         fields.map("constant_time", target.constantTime);
}

static json::Value toJSON(const BackEndOptions &host) {
  return json::Object{{"triple", host.triple},
                      {"cpu", host.cpu},
                      {"features", host.features},
                      {"kernel_features", host.kernelFeatures}};
}
static bool fromJSON(const json::Value &value, BackEndOptions &host,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("triple", host.triple) &&
         fields.map("cpu", host.cpu) && fields.map("features", host.features) &&
         fields.map("kernel_features", host.kernelFeatures);
}

static json::Value toJSON(const ProvedKernel &kernel) {
  return json::Object{
      {"assembly", kernel.assembly}, {"cycles", kernel.cycles},
      {"bytes", kernel.bytes},       {"stack", kernel.stackBytes},
      {"solver", kernel.solver},     {"constant_time", kernel.constantTime}};
}
bool fromJSON(const json::Value &value, ProvedKernel &kernel, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("assembly", kernel.assembly) &&
         fields.map("cycles", kernel.cycles) &&
         fields.map("bytes", kernel.bytes) &&
         fields.map("stack", kernel.stackBytes) &&
         fields.map("solver", kernel.solver) &&
         fields.map("constant_time", kernel.constantTime);
}

static json::Value toJSON(const Comparison &comparison) {
  return json::Object{{"kernel", comparison.kernelCycles},
                      {"own", comparison.ownCycles},
                      {"varies", comparison.ownTimeMayVary}};
}
bool fromJSON(const json::Value &value, Comparison &comparison,
              json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("kernel", comparison.kernelCycles) &&
         fields.map("own", comparison.ownCycles) &&
         fields.map("varies", comparison.ownTimeMayVary);
}
} // namespace karat

static std::string textOf(json::Object question) {
  return formatv("{0}", json::Value(std::move(question)));
}

static Error malformed() { return internalError("a question is malformed"); }

std::string karat::kernelQuestion(const Product &product,
                                  const TargetOptions &target, int effort,
                                  std::optional<int> maxBytes) {
  return textOf(json::Object{{"ask", "kernel"},
                             {"product", product},
                             {"target", target},
                             {"effort", effort},
                             {"max_bytes", maxBytes}});
}

static Expected<json::Value> answerKernel(json::ObjectMapper &fields) {
  Product product;
  CompileRequest request;
  if (!fields.map("product", product) ||
      !fields.map("target", request.target) ||
      !fields.map("effort", request.search.effort) ||
      !fields.map("max_bytes", request.search.maxBytes))
    return malformed();
  Expected<std::unique_ptr<Target>> target = makeTarget(request.target);
  if (!target)
    return target.takeError();
  // The caller may be code that must leave the vector registers alone.
  request.search.usesVectors = false;
  Expected<std::vector<Kernel>> kernels =
      compile(product.source(), **target, request);
  // Inline assembly carries no data, so a reduction must build its constants.
  if (kernels && !kernels->front().signature.table.empty()) {
    auto recipe =
        cantFail(reductions::Recipe::parse(kernels->front().plan.reduction));
    recipe.constants = int(ConstantHome::Kept);
    request.search.reduction = recipe.text();
    kernels = compile(product.source(), **target, request);
  }
  if (!kernels)
    return kernels.takeError();
  const NativeFunction &function = kernels->front().function;
  Expected<std::string> listing =
      emitCode(function, **target, CodeFormat::Assembly);
  if (!listing)
    return listing.takeError();

  ProvedKernel kernel;
  // On Arm the function around it has no place for call frame information,
  // unless the host's module keeps its debugging information to the end.
  const Triple triple((*target)->triple);
  for (StringRef line : split(*listing, '\n'))
    if (triple.isAArch64() || !line.starts_with("\t.cfi_"))
      kernel.assembly.append(line).push_back('\n');
  kernel.assembly = functionBody(kernel.assembly, function.name);
  if (kernel.assembly.empty())
    return internalError("the listing lacks the kernel");
  if (Error error = solverVersion().moveInto(kernel.solver))
    return error;
  kernel.cycles = function.code.cycles;
  kernel.bytes = codeBytes(function.code, **target);
  kernel.stackBytes = function.code.stackBytes;
  kernel.constantTime = !function.code.cycleRange;
  return kernel;
}

std::string karat::assemblesQuestion(StringRef assembly,
                                     const BackEndOptions &host) {
  return textOf(
      json::Object{{"ask", "assembles"}, {"code", assembly}, {"host", host}});
}

static Expected<json::Value> answerAssembles(json::ObjectMapper &fields) {
  std::string assembly;
  BackEndOptions host;
  if (!fields.map("code", assembly) || !fields.map("host", host))
    return malformed();
  if (Error error = checkAssembles(assembly, host))
    return error;
  return true;
}

std::string karat::comparisonQuestion(const CallSite &site,
                                      const ProvedKernel &kernel,
                                      const HostTarget &host) {
  return textOf(json::Object{{"ask", "comparison"},
                             {"site", site},
                             {"code", kernel.assembly},
                             {"cycles", kernel.cycles},
                             {"host", BackEndOptions(host)},
                             {"limb", host->limbBits()}});
}

static Expected<json::Value> answerComparison(json::ObjectMapper &fields) {
  CallSite site;
  std::string assembly;
  BackEndOptions host;
  int cycles = 0, limbBits = 0;
  if (!fields.map("site", site) || !fields.map("code", assembly) ||
      !fields.map("cycles", cycles) || !fields.map("host", host) ||
      !fields.map("limb", limbBits))
    return malformed();
  return compareWithOwnCode(site, assembly, cycles, host, limbBits);
}

std::string karat::replyTo(StringRef question) {
  json::Value parsed =
      expectedToOptional(json::parse(question)).value_or(nullptr);
  json::Path::Root root;
  json::ObjectMapper fields(parsed, root);
  std::string kind;
  if (!fields || !fields.map("ask", kind))
    return passingReply(malformed());
  if (kind == "assembles")
    return lastingReply(answerAssembles(fields));
  if (kind == "comparison")
    return lastingReply(answerComparison(fields));
  if (kind != "kernel")
    return passingReply(malformed());
  if (Error error = solverVersion().takeError())
    return passingReply(std::move(error));
  return lastingReply(answerKernel(fields));
}
