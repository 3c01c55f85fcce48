"""A64 snippets for semantics.py. x1 points at the operand, x0 into the result."""

import re

TRIPLE = "aarch64-linux-gnu"
WORD = 8
STATE_BYTES = 80
OPERAND_WORDS = 32
CASES_PER_FUNCTION = 300
ADDITIONS = ["add", "adds", "sub", "subs"]

# <r> is x or w throughout one form, and <z> may also be the zero register.
FORMS = [
    *(f"{op} <r>, <r>, #<twelve>, lsl #<0|12>" for op in ADDITIONS),
    *(f"{op} <z>, <z>, <z>, <lsl|lsr|asr> #<shift>" for op in ADDITIONS),
    *(f"{op} <r>, <r>, <w>, <uxtb|uxth|uxtw|sxtb|sxth|sxtw> #<0|1|4>" for op in ADDITIONS),
    *(f"{op} <z>, <z>, <z>" for op in "adc adcs sbc sbcs".split()),
    *(f"{op} <r>, <z>, #<pattern>" for op in "and ands orr eor".split()),
    *(
        f"{op} <z>, <z>, <z>, <lsl|lsr|asr|ror> #<shift>"
        for op in "and ands orr eor bic bics orn eon".split()
    ),
    *(f"{op} <r>, #<sixteen>, lsl #<half>" for op in "movz movn movk".split()),
    *(f"{op} <r>, <z>, #<shift>, #<shift>" for op in "ubfm sbfm bfm".split()),
    *(f"{op} <r>, <r>, #<shift>" for op in "lsl lsr asr".split()),
    *(f"mov <t>, #<twelve>; {op} <r>, <r>, <t>" for op in "lslv lsrv asrv rorv".split()),
    "extr <r>, <z>, <z>, #<shift>",
    *(f"{op} <r>, <z>, <z>, <cond>" for op in "csel csinc csinv csneg".split()),
    *(f"{op} <z>, <z>, #<nibble>, <cond>" for op in ["ccmp", "ccmn"]),
    *(f"{op} <z>, #<nibble>, #<nibble>, <cond>" for op in ["ccmp", "ccmn"]),
    *(f"{op} <r>, <z>, <z>, <z>" for op in ["madd", "msub"]),
    *(f"{op} <x>, <w>, <w>, <x>" for op in ["umaddl", "umsubl", "smaddl", "smsubl"]),
    *(f"{op} <x>, <x>, <x>" for op in ["umulh", "smulh"]),
    *(f"{op} <r>, <r>" for op in "clz rev rev16".split()),
    "mrs x9, nzcv; cmp <r>, <r>; mov <x>, x9; msr nzcv, x9",
    "and x9, <x>, #0xf0000000; msr nzcv, x9",
    "rev32 <x>, <x>",
    "prfm pldl1keep, [x1, #<0|8000>]; prfum pstl2strm, [x1, #-3]",
    "ldr <x2|w3|q0|d1|s0>, 1f; ldrsw x4, 1f; b 2f; 1: .quad 0x12345678f9abcdef, 77; 2:",
    "adr x9, 1f; ldr <r>, [x9, #4]; b 2f; 1: .quad 0x12345678f9abcdef, 77; 2:",
    "ld1 {v0.<all>}, [x1]",
    "mov x9, x1; <ld1|ld2> {v0.16b, v1.16b}, [x9], #32; ldr <x>, [x9]",
    "mov x9, x1; mov x10, #5; ld2 {v0.<all>, v1.<all>}, [x9], x10; ldr <x>, [x9]",
    "<ld1|ld3> {v31.<all>, v0.<all>, v1.<all>}, [x1]",
    "<ld1|ld4> {v30.<all>, v31.<all>, v0.<all>, v1.<all>}, [x1]",
    "ld1 {<v>.<b|h|s|d>}[<0|1>], [x1]",
    "ld2 {v0.s, v1.s}[<2|3>], [x1]",
    "ld1r {<v>.<all>}, [x1]",
    "ld2r {v0.<all>, v1.<all>}, [x1]",
    "stp q1, q0, [x0]; <st1|st2> {v0.<all>, v1.<all>}, [x0]; ldp q0, q1, [x0]",
    "str q0, [x0]; st1 {v1.<b|h|s|d>}[<0|1>], [x0]; ldr q0, [x0]",
    "ldr <r>, [x1, #<0|8|40>]",
    "ldur <r>, [x1, #<1|5|15>]",
    "<ldrb|ldrh|ldrsb|ldrsh> <w>, [x1, #<0|6|10>]",
    "<ldrsb|ldrsh|ldrsw> <x>, [x1, #<0|4|12>]",
    "ldr <r>, [x1], #9; ldr <r>, [x1, #-9]!",
    "mov x9, #3; ldr <x>, [x1, x9, lsl #<0|3>]",
    "mov w9, #-2; add x10, x1, #32; ldr <w>, [x10, w9, sxtw #2]",
    "ldp x2, x4, [x1, #<0|24>]",
    "ldp w3, w2, [x1], #12; ldp w4, w3, [x1, #-12]!",
    "stp <x>, <x>, [sp, #-16]!; stur <z>, [sp, #<0|3|8>]; ldp x4, x2, [sp], #16",
    "stp xzr, <x>, [x0]; <strb|strh> <w>, [x0, #<2|6|8>]; ldp x3, x4, [x0]",
    "sub sp, sp, #32; stp q0, q1, [sp]; ldr <x>, [sp, #<0|8|24>]; add sp, sp, #32",
    "str <q0|q1>, [sp, #-16]!; str <d|s|h|b>1, [sp, #8]; ldr q0, [sp], #16",
    "ldr <q|d|s|h|b><0|1>, [x1, #16]",
    "ldp d1, d0, [x1, #8]",
    "b.<cond> 1f; add <r>, <r>, #1; 1:",
    "<cbz|cbnz> <r>, 1f; mvn <r>, <r>; 1:",
    "<tbz|tbnz> <r>, #<shift>, 1f; neg <r>, <r>; 1:",
    "mov x9, x30; bl 1f; b 2f; 1: neg <r>, <r>; ret; 2: mov x30, x9",
    "nop; hint #34; hint #25; hint #29",
    *(f"{op} <v>.<all>, <v>.<all>, <v>.<all>" for op in "add sub addp".split()),
    *(f"{op} <v>.<all>, <v>.<all>, <v>.<all>" for op in "cmeq cmhi cmhs cmtst".split()),
    *(f"{op} d<0|1>, d<0|1>, d<0|1>" for op in "add sub cmhi".split()),
    "addp d<0|1>, <v>.2d",
    "<cmeq|cmlt> <v>.<all>, <v>.<all>, #0",
    "neg <v>.<all>, <v>.<all>",
    "mvn <v>.<bytes>, <v>.<bytes>",
    *(f"{op} <v>.<bytes>, <v>.<bytes>, <v>.<bytes>" for op in "orn bsl bit bif".split()),
    "<mla|mls> <v>.4s, <v>.4s, <v>.4s",
    *(f"{op} <v>.<all>, <v>.<all>, <v>.<all>" for op in "uzp1 uzp2 trn1 trn2 zip1 zip2".split()),
    *(f"{op} <v>.<bytes>, <v>.<bytes>, <v>.<bytes>" for op in "and bic orr eor".split()),
    "mul <v>.4s, <v>.4s, <v>.4s",
    *(f"{op} <v>.<wide>, <v>.<low>, <v>.<low>" for op in "uaddl usubl umull umlal umlsl".split()),
    *(f"{op}2 <v>.<wide>, <v>.<high>, <v>.<high>" for op in "uaddl umull umlal".split()),
    "<uaddw|usubw> <v>.<wide>, <v>.<wide>, <v>.<low>",
    "<umull|umlal|umlsl> <v>.2d, <v>.2s, <v>.s[<0|1|2|3>]",
    "<umull2|umlal2> <v>.2d, <v>.4s, <v>.s[<0|1|2|3>]",
    "rev64 <v>.<high>, <v>.<high>",
    "xtn <v>.<low>, <v>.<wide>",
    "xtn2 <v>.<high>, <v>.<wide>",
    *(f"{op} <v>.<wide>, <v>.<high>" for op in ["uaddlp", "uadalp"]),
    *(f"{op} <v>.<all>, <v>.<all>, #<1|5|7>" for op in "shl sli sri sshr ushr usra".split()),
    "<sri|sshr> <v>.<high>, <v>.<high>, #8",
    "<shl|sshr|ushr|usra|sri> d<0|1>, d<0|1>, #<1|32|63>",
    "<shl|sli|ushr|usra> <v>.2d, <v>.2d, #<32|63>",
    "shrn <v>.<low>, <v>.<wide>, #<1|8>",
    "shrn2 <v>.4s, <v>.2d, #32",
    "ushll <v>.<wide>, <v>.<low>, #<0|7>",
    "ushll2 <v>.<wide>, <v>.<high>, #<0|7>",
    "movi <v>.2d, #<0|0xffffffff|0xff0000ff00ff00>",
    "movi <v>.<bytes>, #<0|0xa7>",
    "<movi|mvni> <v>.4s, #0x93, lsl #<0|8|24>",
    "bic <v>.<2s|4s>, #<0x80|0xe0|0xff>, lsl #24",
    "<movi|mvni> <v>.2s, #0x93, msl #<8|16>",
    "<movi|mvni> <v>.8h, #0x93, lsl #<0|8>",
    "ext <v>.16b, <v>.16b, <v>.16b, #<nibble>",
    "ext <v>.8b, <v>.8b, <v>.8b, #<0|3>",
    "fmov <x>, d<0|1>",
    "fmov d<0|1>, <x>",
    "fmov <w>, s<0|1>; fmov s<0|1>, <w>",
    "fmov <x>, <v>.d[1]; fmov <v>.d[1], <x>",
    "fmov <d0, d1|s1, s0>",
    "mov <d0, v1.d[1]|s1, v0.s[3]>",
    "mov <x>, <v>.d[<0|1>]",
    "umov <w>, <v>.<b|h|s>[<0|1|3>]",
    "mov <v>.d[<0|1>], <x>",
    "mov <v>.<b|h|s>[<0|1|3>], <w>",
    "mov <v>.s[<0|3>], <v>.s[<1|2>]",
    "dup <v>.2d, <x>",
    "dup <v>.<2s|4s>, <v>.s[<0|3>]",
]

# What makes masks and halves, which the graph treats specially.
IDIOMS = [
    "csetm <x>, <cc|cs>",
    "cset <x>, <cc|cs>",
    "<adcs|sbcs|adds|subs|eor|and|orr> <x>, <x>, <x>",
    "cneg <x>, <x>, cc",
    "cmn <x>, #1",
    "<lsl|lsr|asr> <x>, <x>, #<1|32|63>",
    "extr <x>, <x>, <x>, #<32|63>",
]


def fill(rng, form):
    size, bits = rng.choice([("x", 64), ("w", 32)])
    wide, low, high = rng.choice([("2d", "2s", "4s"), ("4s", "4h", "8h"), ("8h", "8b", "16b")])
    choices = {
        **{name: [f"{name}{n}" for n in (2, 3, 4)] for name in "xw"},
        "r": [f"{size}{n}" for n in (2, 3, 4)],
        "z": [f"{size}{n}" for n in (2, 2, 3, 3, 4, 4, "zr")],
        "t": [f"{size}9"],
        "v": ["v0", "v1"],
        "shift": [0, 1, bits // 2, bits - 1, rng.randrange(bits)],
        "half": range(0, bits, 16),
        "nibble": range(16),
        "twelve": [0, 1, rng.randrange(4096)],
        "sixteen": [rng.randrange(65536)],
        "pattern": [
            1,
            0xFF0,
            1 << (bits - 1),
            (1 << bits) - 2,
            (1 << bits) // 3,
            (1 << bits) // 17,
        ],
        "cond": "eq ne cs cc mi pl vs vc hi ls ge lt gt le".split(),
        "all": [rng.choice([wide, low, high])],
        "bytes": [rng.choice(["8b", "16b"])],
        "wide": [wide],
        "low": [low],
        "high": [high],
    }
    text = re.sub(r"<(.*?)>", lambda m: str(rng.choice(choices.get(m[1], m[1].split("|")))), form)
    return text.replace("; ", "\n")


def function(snippets):
    lines = [".global kernel", "kernel:"]
    for number, snippet in enumerate(snippets):
        at = number % 12 * 16
        lines += [f"ldp x2, x3, [x1, #{at}]", f"ldp x4, x5, [x1, #{at + 16}]"]
        lines += [f"ldp q0, q1, [x1, #{at + 32}]", "adds xzr, x4, x5", snippet]
        lines += ["stp x2, x3, [x0], #16", "str x4, [x0], #8", "stp q0, q1, [x0], #32"]
        for condition in "mi eq cs vs hi ge".split():
            lines += [f"cset w2, {condition}", "str w2, [x0], #4"]
    return "\n".join([*lines, "ret", '.section .note.GNU-stack, ""', ""])
