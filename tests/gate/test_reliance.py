"""A pass about floating point assumes only what is proved in floating point."""
from small_project import GateTest

PASSES = """\
[ieee]
files = src/kernels/scalar/guess.c same
model = float
defines = -DANISO_ROUNDING -DANISO_IEEE

[rounding]
files = src/kernels/certificate
defines = -DANISO_ROUNDING
options = -gate-rounded
rests_on = ieee
"""
HEADER = """\
/*@ assigns \\nothing; ensures \\result == 1; */
int same(double x);
/*@ assigns \\nothing; ensures \\result == 1; */
int whole(void);
/*@ assigns \\nothing; ensures \\result == 1; */
int cancels(double x);
/*@ assigns \\nothing; ensures \\result == 1; */
int passes_on(double x);
/*@ assigns \\nothing; */
int guess(double x);
"""
SOURCE = """\
#include "kernels/scalar/guess.h"
int same(double x) { return (x < 0) * 0 + 1; }
int whole(void) { return same(0); }
int cancels(double x) { return x + 1 - x == 1; }
int passes_on(double x) { return cancels(x); }
int guess(double x) { return cancels(x); }
"""
BOUND = """\
#include "kernels/scalar/guess.h"
/*@ assigns \\nothing; */
int bound(double x) { return RESULT; }
"""


class Reliance(GateTest):
    def write_bound(self, result, header=HEADER):
        self.write("proofs/passes.ini", PASSES)
        self.write("src/kernels/scalar/guess.h", header)
        self.write("src/kernels/scalar/guess.c", SOURCE)
        self.write("src/kernels/certificate/bound.c", BOUND.replace("RESULT", result))

    def test_frames_exact_functions_and_the_ieee_pass_may_be_assumed(self):
        self.write_bound("guess(x) ? same(x) : whole()")
        self.assert_passes("--no-smoke")

    def test_postcondition_over_the_reals_may_not(self):
        self.write_bound("cancels(x) + passes_on(x)")
        done = self.gate("--no-smoke")
        self.assertEqual(done.returncode, 1)
        for callee in ("cancels", "passes_on"):
            self.assertIn(f"bound assumes a postcondition of {callee} that is not", done.stdout)

    def test_contract_that_the_two_passes_read_differently(self):
        self.write_bound("same(x)", "#ifdef ANISO_IEEE\n#define LOOSE\n#endif\n" + HEADER)
        self.assert_fails("ANISO_IEEE makes the passes rounding and ieee read it", "--no-smoke")

    def test_every_file_of_the_folder_is_read_with_rounding(self):
        self.write_bound("x + x > 0")
        self.assert_fails("outside the fl_ functions", "--file", "src/kernels/certificate/bound.c")
