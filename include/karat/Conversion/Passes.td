// Defines the passes from `arith` to allocated machine code, in the order in
// which they run, and their page in docs/reference.

include "mlir/Pass/PassBase.td"

class KaratPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::karat::karatsuba::KaratsubaDialect",
                           "::karat::limb::LimbDialect",
                           "::karat::machine::MachineDialect"];
}

def SetTargetPass : KaratPass<"karat-set-target"> {
  let summary = "Names the target that the later passes compile for";
  let description = [{
    Sets the module's `karat.target`, `karat.cpu`, `karat.triple`,
    `karat.reserve`, `karat.branch_protection` and `karat.constant_time`. A
    module without them is for the ATmega328P.
  }];
  let options = [
    Option<"target", "target", "std::string", "", "avr, aarch64, arm or riscv32">,
    Option<"cpu", "cpu", "std::string", "", "LLVM's name for the core">,
    Option<"triple", "triple", "std::string", "", "LLVM's target triple">,
    ListOption<"reserve", "reserve", "std::string", "Registers to leave alone">,
    Option<"branchProtection", "branch-protection", "std::string", "",
           "As the compilers' -mbranch-protection">,
    Option<"constantTime", "constant-time", "bool", "false",
           "Use no instruction whose time depends on its operands">,
  ];
}

def RaiseArithPass : KaratPass<"karat-raise-arith"> {
  let summary = "Rewrites `field` and integer `arith` ops as `karatsuba` ops";
  let description = [{
    Each op becomes no wider than its operands' bounds and its uses require.
    Squares, low halves, signed products, constant factors and addends get
    their own forms, in the target's limbs. Other ops are left alone.
  }];
}

def PlanPass : KaratPass<"karat-plan"> {
  let summary = "Chooses how each function is compiled";
  let description = [{
    Runs the search, and keeps its plan in the function's `karat.plan`, which
    the later passes replay. Without one they use the heuristics alone. The
    options are those of `karat mul`. For a function in limbs or in instructions,
    only the order and the registers are left to choose.
  }];
  let options = [
    Option<"effort", "effort", "int", "2", "0 to 3, as -O0 to -O3">,
    Option<"seed", "seed", "uint64_t", "0", "The search's seed">,
    Option<"minimize", "minimize", "std::string", "", "What to minimise">,
    Option<"method", "method", "std::string", "", "The method">,
    Option<"levels", "levels", "int", "-1", "The levels of Karatsuba">,
    Option<"variant", "variant", "std::string", "", "Karatsuba's variant">,
    Option<"leaf", "leaf", "std::string", "", "The leaves' method">,
    Option<"rows", "rows", "int", "-1", "The method's rows">,
    Option<"scheduler", "scheduler", "std::string", "", "The scheduler">,
    Option<"allocator", "allocator", "std::string", "", "The allocator">,
    Option<"branched", "branched", "bool", "false", "Allow balanced branches">,
    Option<"overlap", "overlap", "bool", "false",
           "The result may start at an operand's address">,
    Option<"maxBytes", "max-bytes", "int", "-1", "The budget of code">,
    Option<"maxStack", "max-stack", "int", "-1", "The budget of stack">,
    Option<"noPlans", "no-plans", "bool", "false", "Ignore the shipped plans">,
    Option<"noNeon", "no-neon", "bool", "false", "Use no vector register">,
  ];
}

def OutlinePass : KaratPass<"karat-outline"> {
  let summary = "Turns a plan's layers into routines with loops and calls";
  let description = [{
    The function becomes the first routine, in `machine` ops on physical
    registers, and private functions follow it. They are marked `karat.routine`,
    and later passes leave them alone. The last, `NAME.core`, is an ordinary
    product with the rest of the plan. A function without layers stays as it is.
  }];
}

def ExpandPass : KaratPass<"karat-expand"> {
  let summary = "Expands products, level by level, down to leaves";
  let description = [{
    Replaces each product that has no `leaf` by the plan's tree, with every
    node's steps in the plan's order. Trees are matched by their shape, so a plan
    still applies after an upstream pass has merged, removed or changed products.
    A product whose shape the plan lacks gets the heuristics' tree.
  }];
  let options = [
    Option<"exact", "exact", "bool", "false",
           "Refuse a plan whose products are not just the function's">,
  ];
}

def ToLimbPass : KaratPass<"karat-to-limb"> {
  let summary = "Lowers whole integers to limbs";
  let description = [{
    Every product must be a leaf. Arguments and results become buffers.
  }];
}

def SelectPass : KaratPass<"karat-select"> {
  let summary = "Selects the target's instructions";
  let description = [{
    Drops dead code, stores each result limb as soon as it exists, and saves a
    carry as a mask where something would clobber it before its use.
  }];
}

def SchedulePass : KaratPass<"karat-schedule"> {
  let summary = "Puts the instructions in the plan's order";
  let description = [{
    Also attaches the plan's advice to the spiller, and marks the function
    `karat.scheduled`, so that it is not put in order twice.
  }];
}

def AllocatePass : KaratPass<"karat-allocate"> {
  let summary = "Places spills and assigns registers";
  let description = [{
    An independent checker validates the result. Sets `karat.frame` (the limbs
    reserved, pushed at most, and left pushed), `karat.spills` and
    `karat.reloads`, and drops the plan, which is then spent.
  }];
}
