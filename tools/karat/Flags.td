include "llvm/Option/OptParser.td"

def ForMul : OptionVisibility;
def ForSqr : OptionVisibility;
def ForField : OptionVisibility;
def ForCompile : OptionVisibility;
def ForVerify : OptionVisibility;
def ForOptimize : OptionVisibility;
def ForMethods : OptionVisibility;
def ForHeuristics : OptionVisibility;
def ForSweep : OptionVisibility;
def ForSolve : OptionVisibility;
def ForCheck : OptionVisibility;
def ForCoreModel : OptionVisibility;
def ForTarget : OptionVisibility;
defvar generators = [ForMul, ForSqr, ForField, ForCompile];
defvar searchers = generators # [ForSweep];
defvar all = searchers # [ForVerify];
defvar onProblems = [ForSolve, ForCheck];
defvar solvers = searchers # [ForSolve];
defvar everywhere =
    all # onProblems # [ForMethods, ForHeuristics, ForCoreModel, ForOptimize,
                       ForTarget];

class Switch<string name, string help, list<OptionVisibility> commands>
    : Flag<["--"], name>, HelpText<help>, Visibility<commands>;

// Takes "--name value" and "--name=value".
multiclass Valued<string name, string value, string help,
                  list<OptionVisibility> commands> {
  def "" : Separate<["--"], name>, MetaVarName<value>, HelpText<help>,
           Visibility<commands>;
  def _eq : Joined<["--"], name # "=">, Alias<!cast<Separate>(NAME)>,
            Visibility<commands>;
}

class Short<string name, string value, string help,
            list<OptionVisibility> commands>
    : JoinedOrSeparate<["-"], name>, MetaVarName<value>, HelpText<help>,
      Visibility<commands>;

def help : Switch<"help", "Show these flags", everywhere>;
def : Flag<["-"], "h">, Alias<help>, Visibility<everywhere>;

defm target : Valued<"target", "NAME", "avr, aarch64, arm or riscv32", all # [ForCoreModel, ForOptimize, ForTarget]>;
defm cpu : Valued<"cpu", "NAME", "LLVM's name for the part or core", all # [ForCoreModel, ForOptimize, ForTarget]>;
defm march : Valued<"march", "NAME",
    "An architecture, as compilers name it, such as armv7e-m",
    generators # [ForVerify, ForOptimize, ForTarget]>;
// The compilers' own spellings.
foreach flag = ["mcpu=", "mmcu="] in
  def : Joined<["-"], flag>, Alias<cpu>,
        Visibility<all # [ForCoreModel, ForOptimize, ForTarget]>;
def : Joined<["-"], "march=">, Alias<march>,
      Visibility<generators # [ForVerify, ForOptimize, ForTarget]>;
defm triple : Valued<"triple", "TRIPLE", "Such as arm64-apple-macos", all # [ForOptimize, ForTarget]>;
defm bits_a : Valued<"bits", "N",
    "The operands' width, from 1 to 4096; for a field, that of a run-time modulus",
    [ForMul, ForSqr, ForField, ForVerify, ForSweep]>;
defm bits_b : Valued<"bits-b", "N", "The second operand's width, if it differs",
                     [ForMul, ForVerify]>;
defm name : Valued<"name", "SYMBOL",
    "The function's name; for a field, what each name starts with",
    [ForMul, ForSqr, ForField, ForVerify]>;
defm op : Valued<"op", "NAME",
                 "The operation: mul or sqr; for verify also add or sub",
                 [ForVerify, ForSweep]>;
defm spec : Valued<"spec", "FILE", "Prove a function of this MLIR file instead",
                   [ForVerify]>;
defm prime : Valued<"prime", "P",
    "The modulus: a number, an expression, or a name such as p256",
    [ForField, ForVerify]>;
defm form : Valued<"form", "NAME",
    "plain, montgomery or lazy; field takes the fastest, and verify plain",
    [ForField, ForVerify]>;
defm ops : Valued<"ops", "LIST", "Only these functions, such as mul,square",
                  [ForField]>;
defm reduction : Valued<"reduction", "RECIPE",
    "How to reduce, such as fold=1,slice=4; by default the search chooses",
    [ForField, ForCompile]>;
defm args : Valued<"args", "LIST",
    "The function's parameters in order, such as r,a,b,p,n0", [ForVerify]>;
defm returns : Valued<"returns", "WHAT",
    "carry, or last for the last result of --spec", [ForVerify]>;
def include_folder : Short<"I", "FOLDER", "Look for included files here",
                           [ForVerify, ForOptimize, ForSweep]>;
def define_macro : Short<"D", "NAME[=VALUE]", "Define a preprocessor macro",
                         [ForVerify, ForOptimize, ForSweep]>;
defm report : Valued<"report", "FILE", "Write the figures as JSON",
                     generators # [ForVerify, ForOptimize] # onProblems>;
defm check : Valued<"check", "FILE",
    "Search for nothing, but prove this file equivalent", [ForOptimize]>;
def branched : Switch<"branched",
    "Allow branches on the operands if all paths take equal time", all>;
def overlap : Switch<"overlap", "Each result may start at an operand's address",
                     all>;
def constant_time : Switch<"constant-time",
    "Use no multiplication that ends early on small operands", searchers>;
def fpu : Switch<"fpu",
    "On Cortex-M, the kernel may keep values in the FPU's registers", searchers>;
def no_neon : Switch<"no-neon",
    "On AArch64, leave the vector registers alone", searchers>;
defm branch_protection : Valued<"branch-protection", "KINDS",
    "On AArch64, as the compilers' flag: standard, pac-ret+b-key and so on",
    searchers>;

def output : Short<"o", "FILE", "The output; standard output by default",
                   searchers # onProblems # [ForCoreModel, ForOptimize]>;
defm emit : Valued<"emit", "KIND",
    "asm, obj, mir, header, c or rust; by default the output's extension tells",
    generators # [ForCheck, ForOptimize]>;
defm header : Valued<"header", "FILE", "Also write the C header", generators>;
defm fallback : Valued<"fallback", "FILE", "Also write portable C", generators>;
defm limb_bits : Valued<"limb-bits", "N",
    "For C or Rust with no target: 8, 64, or by default 32", generators>;
defm library : Valued<"library", "DIR",
    "Make a library for Arduino and PlatformIO, for a list of cpus",
    generators>;
def no_proof : Switch<"no-proof", "Skip the proof", searchers # onProblems>;

def effort : Joined<["-"], "O">, MetaVarName<"N">, Visibility<solvers # [ForOptimize]>,
             HelpText<"The search's effort, from 0 to 3; 2 by default">;
def jobs : Short<"j", "N", "Workers; the result doesn't depend on them",
                 solvers>;
defm seed : Valued<"seed", "N", "The search's seed", solvers # [ForOptimize]>;
defm plan : Valued<"plan", "FILE", "Replay a plan", generators>;
defm improve : Valued<"improve", "FILE", "Search on from a plan", generators>;
defm save_plan : Valued<"save-plan", "FILE", "Keep the plan", generators>;
def no_plans : Switch<"no-plans", "Ignore the shipped plans, and search afresh",
                      searchers>;
defm minimize : Valued<"minimize", "WHAT",
                       "cycles, body-cycles, registers or bytes",
                       searchers>;

defm method : Valued<"method", "NAME",
    "One of those that `karat methods` lists", searchers>;
defm levels : Valued<"levels", "N", "The levels of Karatsuba", searchers>;
defm variant : Valued<"variant", "NAME", "absolute, signed, mixed or additive",
                      searchers>;
defm leaf : Valued<"leaf", "NAME", "The method of Karatsuba's leaves",
                   searchers>;
defm rows : Valued<"rows", "N", "Hybrid's d, operand caching's e, and their like",
                   searchers>;
defm scheduler : Valued<"scheduler", "NAME",
    "A scheduler that `karat heuristics` lists, or exec:PATH", solvers>;
defm allocator : Valued<"allocator", "NAME",
    "An allocator that `karat heuristics` lists, or exec:PATH", solvers>;
defm solver : Valued<"solver", "NAME",
    "A solver that `karat heuristics` lists, or exec:PATH", solvers>;
defm core_model : Valued<"core-model", "FILE",
    "A core's timing table, in place of the built-in one",
    searchers # onProblems # [ForOptimize]>;

defm max_bytes : Valued<"max-bytes", "N", "The most bytes of code", searchers>;
defm max_stack : Valued<"max-stack", "N", "The most bytes of stack", searchers>;
defm reserve : Valued<"reserve", "REGS", "Registers to leave alone, as r2,r3",
                      searchers # [ForOptimize]>;
defm registers : Valued<"registers", "N", "The most registers to use",
                        searchers # onProblems>;

defm load : Valued<"load", "FILE", "Load a plugin's heuristics",
                   solvers # [ForHeuristics]>;
defm heuristic_timeout : Valued<"heuristic-timeout", "N",
    "The seconds that your own heuristic may take; 60 by default", solvers>;
def bound : Switch<"bound",
    "Ask Z3 for its bounds, whatever the allocator, and of a replayed plan",
    searchers # onProblems # [ForOptimize]>;
defm dump_problems : Valued<"dump-problems", "DIR",
    "Keep the problems that heuristics are given", generators>;
defm dump_smt : Valued<"dump-smt", "DIR", "Keep Z3's queries as SMT-LIB",
                       generators>;
defm explain : Valued<"explain", "FILE",
    "Write a page of HTML that explains the kernel", generators>;
defm plot : Valued<"plot", "FILE",
    "The charts, as SVG; by default beside the results", [ForSweep]>;
defm timeout : Valued<"timeout", "N",
    "The seconds that a point may take; 3600 by default", [ForSweep]>;
