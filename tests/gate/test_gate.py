"""The proof gate passes a small sound project, and fails on each way to spoil it."""
import os

from small_project import KERNEL, GateTest

import acsl

COUNT = """\
/*@ logic integer count(integer k) = k <= 0 ? 0 : count(k - 1) + 1;
    lemma count_ind: \\forall integer k; count(k) >= 0; */
"""
LOOP = """\
/*@ assigns \\nothing; ensures \\result <= 9 && count(\\result) >= 0; */
int outside(void);

/*@ assigns \\nothing; */
int last(void) {
  int n = outside(), seen = 0;
  /*@ loop invariant i >= 0; loop assigns i, seen; loop variant n - i; */
  for (int i = 0; i < n; i++)
    if (i > 3) seen = i;
  return seen;
}
"""


class Gate(GateTest):
    def test_sound_project_passes_and_is_reported(self):
        self.assert_passes("--report", "report.md")
        self.assertIn("| `twice` | doubled |", (self.root / "report.md").read_text())

    def test_unproved_goal_names_line_function_and_clause_despite_the_cache(self):
        self.assertEqual(self.gate("--cache", "cache").returncode, 0)
        self.write("src/kernels/twice.c", KERNEL.replace("n + n", "n + 1"))
        self.assert_fails("twice.c:6: twice: postcondition: doubled", "--cache", "cache")

    def test_overflow(self):
        self.write("src/kernels/twice.c", KERNEL.replace("0 <= n <= 9", "0 <= n"))
        self.assert_fails("signed_overflow")

    def test_vacuous_precondition(self):
        self.write("src/kernels/twice.c", KERNEL.replace("0 <= n <= 9", "9 <= n <= 0"))
        self.assert_fails("smoke test failed")

    def test_contradictory_trusted_contract(self):
        self.write("src/kernels/twice.c", KERNEL.replace(">= 0;", ">= 0 && \\result < 0;"))
        self.assert_fails("smoke test failed")

    def test_dead_branch(self):
        self.write("src/kernels/twice.c", KERNEL.replace("> 3", "< 0"))
        self.assert_fails("smoke test failed")

    def test_contradiction_that_takes_the_solver_and_a_lemma(self):
        self.write("proofs/lemmas/count.acsl", COUNT)
        kernel = '#include "proofs/lemmas/count.acsl"\n' + KERNEL
        for old, new in (("n <= 9;", "n <= 9 && count(n) < 0;"),
                         ("\\result >= 0;", "\\result >= 0 && count(\\result) < 0;")):
            with self.subTest(new):
                self.write("src/kernels/twice.c", kernel.replace(old, new))
                self.assert_fails("smoke test failed")

    def test_contradiction_before_a_loop_that_later_tests_must_see(self):
        self.write("proofs/lemmas/count.acsl", COUNT)
        self.write("src/kernels/twice.c", '#include "proofs/lemmas/count.acsl"\n' + LOOP)
        self.assert_passes()
        self.write("src/kernels/twice.c", '#include "proofs/lemmas/count.acsl"\n' +
                   LOOP.replace("count(\\result) >= 0", "count(\\result) < 0"))
        self.assert_fails("smoke test failed")

    def test_dead_branch_in_a_loop(self):
        self.write("proofs/lemmas/count.acsl", COUNT)
        self.write("src/kernels/twice.c", '#include "proofs/lemmas/count.acsl"\n' +
                   LOOP.replace("i > 3", "i >= n"))
        self.assert_fails("smoke test failed")

    def test_record_of_winners_is_written_and_changes_no_verdict(self):
        square = "/*@ lemma square: \\forall real x; x * x >= 0; */\n"
        self.write("proofs/lemmas/a.acsl", square)
        self.assert_passes("--report", "report.md")
        self.assertIn("real lemma_square z3qf\n", (self.root / "proofs/winners.txt").read_text())
        for entry, prover in (("cvc5", "cvc5"), ("z3uf", "z3qf"), ("nobody", "z3qf")):
            self.write("proofs/winners.txt", f"real lemma_square {entry}\n<<<<<<<\n")
            self.assert_passes("--report", "report.md")
            self.assertIn(f"| square | 1 | {prover} 1 |", (self.root / "report.md").read_text())
        self.write("proofs/lemmas/a.acsl", square.replace(">=", ">"))
        self.assert_fails("goal: lemma_square")

    def test_function_hidden_from_frama_c(self):
        self.write("src/kernels/twice.c",
                   KERNEL + "#ifndef __FRAMAC__\nint *hidden(void) { return 0; }\n#endif\n")
        self.assert_fails("hidden is compiled into the library")

    def test_function_without_a_frame(self):
        self.write("src/kernels/twice.c", KERNEL + "int one(void) { return 1; }\n")
        self.assert_fails("one is compiled into the library")

    def test_header_that_files_share_is_proved_once(self):
        header = "/*@ assigns \\nothing; ensures one: \\result == 1; */\n" \
            "static inline int unit(void) { return 1; }\n"
        for name in ("first", "second"):
            self.write(f"src/kernels/{name}.c", '#include "unit.h"\n/*@ assigns \\nothing; */\n'
                       f"int {name}(void) {{ return unit(); }}\n")
        self.write("src/kernels/unit.h", header)
        self.assert_passes("--no-smoke")
        self.write("src/kernels/unit.h", header.replace("return 1", "return 2"))
        done = self.gate("--no-smoke")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stdout.count("unit: postcondition: one"), 1)

    def test_function_proved_in_another_file_is_not_trusted(self):
        self.write("src/kernels/outside.h", KERNEL.split("\n\n")[0] + "\n")
        self.write("src/kernels/twice.c", '#include "outside.h"\n' + KERNEL.split("\n\n")[1])
        self.write("src/kernels/outside.c",
                   '#include "outside.h"\nint outside(void) { return 4; }\n')
        self.write("proofs/trusted.txt", "")
        self.assert_passes("--no-smoke")

    def test_trusted_list_differs(self):
        self.write("proofs/trusted.txt", "inside  is not used\n")
        self.assert_fails("outside is assumed, but is not in")
        self.assert_fails("inside is in proofs/trusted.txt, but nothing assumes it")

    def test_unlisted_axiom(self):
        self.write("spec/extra.acsl", "/*@ axiomatic A { axiom wrong: 1 == 2; } */\n")
        self.assert_fails("wrong is assumed")

    def test_admitted_assertion(self):
        self.write("src/kernels/twice.c", KERNEL.replace("  if (", "  //@ admit n < 5;\n  if ("))
        self.assert_fails("`admit` is not allowed")

    def test_false_lemma(self):
        self.write("proofs/lemmas/a.acsl", "/*@ lemma small: \\forall integer k; k < 5; */\n")
        self.assert_fails("goal: lemma_small")

    def test_lemma_that_shadows_a_clause(self):
        self.write("proofs/lemmas/a.acsl", "/*@ lemma doubled: 1 < 2; */\n")
        self.write("src/kernels/twice.c",
                   '#include "proofs/lemmas/a.acsl"\n' + KERNEL.replace("n + n", "n + 1"))
        self.assert_fails("never tried")

    def test_lemmas_that_prove_each_other(self):
        for this, other in ("ab", "ba"):
            self.write(f"proofs/lemmas/{this}.acsl",
                       f'#ifndef ANISO_{this}\n#define ANISO_{this}\n#include "{other}.acsl"\n'
                       f"/*@ lemma false_{this}: \\false; */\n#endif\n")
        self.assert_fails("include each other")

    def test_functions_that_prove_each_other(self):
        self.write("src/kernels/both.h", "".join(
            f"/*@ assigns \\nothing; ensures \\false; */ void {name}(void);\n" for name in "ab"))
        for this, other in ("ab", "ba"):
            self.write(f"src/kernels/{this}.c",
                       f'#include "both.h"\nvoid {this}(void) {{ {other}(); }}\n')
        self.assert_fails("functions call each other", "--no-smoke")

    def test_files_that_call_each_other(self):
        self.write("src/kernels/all.h", "".join(
            f"/*@ assigns \\nothing; */ void {name}(void);\n" for name in "abc"))
        self.write("src/kernels/a.c", '#include "all.h"\nvoid a(void) { b(); }\nvoid c(void) {}\n')
        self.write("src/kernels/b.c", '#include "all.h"\nvoid b(void) { c(); }\n')
        self.assert_fails("files call each other", "--no-smoke")

    def test_promise_in_a_header_is_proved_with_the_clauses_in_another(self):
        header = "/*@ behavior promise: ensures one: \\result == 1; */\nint unit(void);\n" \
            '#ifdef __FRAMAC__\n#include "spec/calls/unit.h"\n#endif\n'
        self.write("src/include/unit.h", header)
        self.write("spec/calls/unit.h", "/*@ assigns \\nothing; */\nint unit(void);\n")
        self.write("src/kernels/unit.c", '#include "unit.h"\nint unit(void) { return 1; }\n')
        self.assert_passes("--report", "report.md")
        report = (self.root / "report.md").read_text()
        self.assertIn("| `unit` | one |", report)
        self.assertRegex(report, r"\| `src/kernels/\S+` \| 1 \| 0 \| \d+ \| \d+ \| `unit` \|")
        self.write("src/include/unit.h", header.replace("== 1", "== 2"))
        self.assert_fails("goal: unit_promise_ensures_one")

    def test_promise_that_only_callers_see(self):
        self.write("src/kernels/unit.c", "/*@ assigns \\nothing; */ int unit(void) { return 1; }")
        self.write("src/kernels/two.c",
                   "/*@ assigns \\nothing;\n behavior promise: ensures \\result == 2; */\n"
                   "int unit(void);\n/*@ assigns \\nothing; */\nint two(void) { return unit(); }\n")
        self.assert_fails("unit is assumed, but is not in", "--no-smoke")

    def test_restrict_and_ivdep_must_be_listed(self):
        self.write("src/kernels/clear.c", """/*@ requires \\valid(x); assigns *x; */
void clear(int *restrict x) {
#ifndef __FRAMAC__
  _Pragma("GCC ivdep")
#endif
  /*@ loop invariant 0 <= i <= 1; loop assigns i, *x; loop variant 1 - i; */
  for (int i = 0; i < 1; i++) *x = 0;
}
""")
        output = self.gate("--no-smoke").stdout
        self.assertIn("restrict is assumed, but is not in", output)
        self.assertIn("ivdep is assumed, but is not in", output)
        self.write("proofs/trusted.txt", "outside\nrestrict\nivdep\n")
        self.assert_passes("--no-smoke")

    def test_other_version_of_a_tool(self):
        self.write("bin/z3", "#!/bin/sh\necho Z3 version 4.13.3 - 64 bit\n")
        (self.root / "bin/z3").chmod(0o700)
        path = f"{self.root}/bin:{os.environ['PATH']}"
        done = self.gate(environment={**os.environ, "PATH": path})
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"need z3 4\.8\.12.*bin/z3 is 4\.13\.3")

    def test_waived_termination(self):
        self.write("src/kernels/twice.c", KERNEL.replace("<= 9;", "<= 9; terminates \\false;"))
        self.assert_fails("`terminates` is not allowed", "--no-smoke")

    def test_endless_recursion(self):
        self.write("spec/extra.acsl", "/*@ logic integer f(integer k) = f(k) + 1; */\n")
        self.assert_fails("f does not plainly decrease")

    def test_selection_that_matches_nothing(self):
        self.assert_fails("nothing to prove", "--function", "thrice")

    def test_shapes_of_recursion(self):
        parameters = ["double *a", "integer h", "integer k"]
        for body, decreases in {
            "k <= 0 ? 0 : f(a, h, k - 1) + a[k - 1]": True,
            "k <= h ? 0 : g(f{L}(a + 1, h, k-1), 2)": True,
            "k <= 0 ? 0 : f(a, h, k)": False,
            "k <= 0 ? 0 : f(a, k - 1, h)": False,
            "k <= h ? 0 : f(a, h - 1, k - 1)": False,
            "k <= 0 ? f(a, h, k - 1) : 0": False,
            "k <= 0 ? 0 : f(a, h, k - 1) + f(a, h, k + 1)": False,
            "k <= 0 ? 0 : \\let k = 9; f(a, h, k - 1)": False,
            "k == 0 ? 0 : f(a, h, k - 1)": False,
        }.items():
            with self.subTest(body):
                self.assertEqual(acsl.plainly_decreases("f", parameters, body), decreases)
