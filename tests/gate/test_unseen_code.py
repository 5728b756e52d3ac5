"""The gate refuses code that the compiler and Frama-C would read differently."""
import contextlib
from pathlib import Path

from small_project import KERNEL, GateTest

import audit
import project

RETURN = "  return n + n;\n"
SUM = """\
#ifdef ANISO_ROUNDING
/*@ assigns \\nothing; ensures a + b - 1 <= \\result <= a + b + 1; */
double fl_add(double a, double b);
#else
/*@ assigns \\nothing; ensures \\result == a + b; */
static double fl_add(double a, double b) { return a + b; }
#endif

/*@ requires n == 0; assigns \\nothing; ensures x - 1 <= \\result <= x + 1; */
double sum(double x, long n) {
  double next = fl_add(x, 0);
  return RESULT;
}
"""
PASS = """\
[rounding]
files = src/kernels/sum.c
defines = -DANISO_ROUNDING
options = -gate-rounded
"""


class Preprocessor(GateTest):
    def faults(self, source):
        self.write("src/kernels/twice.c", source)
        project.files_read.cache_clear()
        unit = project.Unit(Path("src/kernels/twice.c"))
        with contextlib.chdir(self.root):
            return "\n".join(audit.source_faults([unit], whole=False))

    def test_statement_that_only_the_compiler_sees_fails_the_gate(self):
        self.write("src/kernels/twice.c",
                   KERNEL.replace(RETURN, "#ifndef __FRAMAC__\n  n *= 2;\n#endif\n" + RETURN))
        self.assert_fails("twice differs between Frama-C and the compiler")

    def test_differences_under_the_proofs_own_switches(self):
        self.write("spec/swap.acsl", "#define outside() 0\n")
        for source in (
            KERNEL.replace(RETURN, "#ifdef __FRAMAC__\n  n = 0;\n#endif\n" + RETURN),
            KERNEL.replace("\n\n", '\n#ifdef __FRAMAC__\n#include "spec/swap.acsl"\n#endif\n'),
            *(f"#ifdef __FRAMAC__\n{proved}\n#else\n{compiled}\n#endif\n" +
              KERNEL.replace("> 3", "> (number)THREE") for proved, compiled in (
                ("typedef int number;\n#define THREE 3", "typedef int number;\n#define THREE 4"),
                ("typedef int number;", "typedef char number;"),
                ("typedef enum { THREE = 3 } a;", "typedef enum { THREE = 4 } a;"),
                ("static const int THREE = 3;", "static const int THREE = 4;"),
                ("static int spare(void) { return 1; }", "int spare(void);"))),
        ):
            with self.subTest(source):
                self.assertIn("differs between", self.faults(source))

    def test_conditions_on_the_platform(self):
        for condition in ("#ifdef __clang__", "#if defined(__aarch64__)", "#ifndef NDEBUG",
                          "#ifdef __FC_MACHDEP_X86_64", "#if 0", "  # /**/ if\\\ndef ANISO_FAST",
                          "#ifdef __FRAMAC__\n#elif defined(ANISO_FAST)",
                          "#ifdef __GNUC__\n#else"):
            for text in ("  n *= 2;", "#define n 0", "#define ANISO_UNROLLED n *= 2;",
                         '#include "other.h"'):
                with self.subTest(condition=condition, text=text):
                    self.write("src/kernels/other.h", "")
                    source = KERNEL.replace(RETURN, f"{condition}\n{text}\n#endif\n{RETURN}")
                    self.assertIn("depends on the platform", self.faults(source))

    def test_words_that_only_a_compiler_obeys(self):
        for text in ('#pragma GCC optimize("fast-math")', '_Pragma("omp simd")', "#line 1",
                     "__attribute__((constructor))", "enum { LEVEL = __GNUC__ };",
                     "%:define OTHER", "#include <stdlib.h>", '#include "stdlib.h"'):
            with self.subTest(text):
                self.assertIn("does not read", self.faults(f"{text}\n{KERNEL}"))

    def test_trusted_differences_and_annotations_pass(self):
        head = "#if defined(__GNUC__) && \\\n  !defined(__FRAMAC__)\n" \
            "#define ANISO_INLINE static inline __attribute__((always_inline))\n" \
            "#else\n#define ANISO_INLINE static inline\n#endif\n" \
            "#ifdef __FRAMAC__\ntypedef struct { int n; } unused;\n#endif\n"
        source = KERNEL.replace("int twice", "ANISO_INLINE int twice").replace(
            RETURN, "#ifdef __FRAMAC__\n  //@ assert n >= 0;\n#endif\n" + RETURN)
        self.assertEqual(self.faults(head + source), "")

    def test_a_prefetch_may_only_compute_its_address(self):
        head = "#if defined(__GNUC__) && !defined(__FRAMAC__)\n#define ANISO_PREFETCH(address) " \
            "__builtin_prefetch((const void *)(address), 0, 2)\n" \
            "#else\n#define ANISO_PREFETCH(address)\n#endif\n#define BUMPED n++\n"

        def faults(address):
            call = f"  ANISO_PREFETCH({address});\n"
            return self.faults(head + KERNEL.replace(RETURN, call + RETURN))

        self.assertEqual(faults("n + 8 * n"), "")
        for address in ("n++", "n += 1", "BUMPED", "outside()", "n + *&n"):
            with self.subTest(address):
                self.assertIn("differs between", faults(address))


class Arithmetic(GateTest):
    def write_sum(self, result, source=SUM):
        (self.root / "src/kernels/twice.c").unlink(missing_ok=True)
        self.write("proofs/passes.ini", PASS)
        self.write("src/kernels/sum.c", source.replace("RESULT", result))

    def test_arithmetic_in_the_wrappers_alone_passes(self):
        self.write_sum("-(-next)")
        self.assert_passes("--file", "src/kernels/sum.c")

    def test_narrower_type_in_any_pass(self):
        self.write_sum("(float)next")
        self.assert_fails("sum.c:12: the only floating type is double", "--pass", "real")

    def test_narrower_type_in_a_global(self):
        self.write_sum("n ? tenth : next", "static const double tenth = 0.1f;\n" + SUM)
        self.assert_fails("sum.c:1: the only floating type is double", "--pass", "real")

    def test_bits_changed_through_a_union(self):
        cut = "  union { double value; long bits; } cut = {next};\n  cut.bits = 0;\n  return"
        self.write_sum("cut.value", SUM.replace("  return RESULT", cut + " RESULT"))
        self.assert_fails("WP takes the members of a union as apart", "--pass", "real")

    def test_operations_outside_the_wrappers(self):
        for result in ("next + 1e9 - 1e9", "n ? (double)n : next", "n ? 0.1 : next",
                       "next < x ? x : next", "x ? next : -(-next)"):
            with self.subTest(result):
                self.write_sum(result)
                self.assert_fails("outside the fl_ functions", "--pass", "rounding", "--no-smoke")

    def test_wrapper_that_rounds_twice(self):
        self.write_sum("next", SUM.replace("return a + b;", "return a + 1e9 + b - 1e9;"))
        self.assert_fails("fl_add must be one operation", "--pass", "real")
