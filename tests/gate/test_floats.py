"""The gate lets code read a const float and widen it, and do nothing else with one."""
from small_project import GateTest

HELPERS = """\
typedef float narrow;
static const float tenths[1] = {0.1f};
/*@ assigns \\nothing; */ static double one(void) { return 1; }
"""
READ = """\
/*@ requires \\valid_read(x + (0 .. 1)) && \\valid(y) && \\valid(z);
    assigns *y, *z;
    ensures widened: \\result == \\old(x[1]); */
double second(const float *x, float *y, double *z) {
  BODY
}
"""
ONLY_DOUBLE = "the only floating type is double"
PUNNED = "a pointer to float is converted"
# Each is the whole body of a function, which stands on a line of its own.
REFUSED = {
    "return x[0] + x[1];": ONLY_DOUBLE,
    "return -x[0];": ONLY_DOUBLE,
    "return x[0] < x[1];": ONLY_DOUBLE,
    "return (int)x[0];": ONLY_DOUBLE,
    "return (narrow)*z;": ONLY_DOUBLE,
    "return x[(float)*z > 0];": ONLY_DOUBLE,
    "return *y;": ONLY_DOUBLE,
    "*y = *z; return 0;": ONLY_DOUBLE,
    "*y = x[0]; return 0;": ONLY_DOUBLE,
    "*y = one(); return 0;": ONLY_DOUBLE,
    "const float f = one(); return f;": ONLY_DOUBLE,
    "const float f = one(), *p = &f; return *p;": ONLY_DOUBLE,
    "const float f[1] = {*z}, *p = f; return *p;": ONLY_DOUBLE,
    "return *(const float *)z;": PUNNED,
    "const void *p = z; const float *q = p; return *q;": PUNNED,
    "*(int *)y = 1; return *x;": PUNNED,
    "return **(const float **)&z;": PUNNED,
}


class Floats(GateTest):
    def test_widening_passes_and_is_the_same_number(self):
        body = "const float *none = 0, *view = y; *z = *view; return none ? 0.0 : x[1];"
        self.write("src/kernels/second.c", READ.replace("BODY", body))
        self.assert_passes("--no-smoke")
        self.write("src/kernels/second.c", READ.replace("BODY", "return x[0];"))
        self.assert_fails("postcondition: widened", "--no-smoke")

    def test_every_other_use_is_refused(self):
        bodies = ["const float *p = tenths; return *p;", *REFUSED]
        self.write("src/kernels/uses.c", HELPERS + "".join(
            f"/*@ ensures \\true; */ double use{number}(const float *x, float *y, double *z) "
            f"{{ {body} }}\n" for number, body in enumerate(bodies)))
        done = self.gate("--no-smoke", "--file", "src/kernels/uses.c", "--clause", "@ensures")
        self.assertEqual(done.returncode, 1)
        output = done.stdout + done.stderr
        self.assertIn(f"uses.c:2: {ONLY_DOUBLE}", output)
        for line, (body, message) in enumerate(REFUSED.items(), HELPERS.count("\n") + 2):
            with self.subTest(body):
                self.assertIn(f"uses.c:{line}: {message}", output)
