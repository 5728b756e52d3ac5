"""The stored study: its settings, and the report that is kept beside it."""
import json
import shutil
from pathlib import Path

from harness import LabTest

REPORTS = Path(__file__).resolve().parents[2] / "reports"
METRICS = REPORTS / "reproduction/metrics"
# Each run, the run that it is compared with, and the settings that may tell them apart.
CONTRASTS = """
    iso sgd noise batch
    srec iso noise
    ec iso noise
    iso-h iso trace
    iso-1x iso trace
    srec-1x iso-1x noise
    iso-5x iso-1x scale
    srec-5x iso-5x noise
    exact-2000 sgd steps
    exact-10000 sgd steps
    exact-20000 sgd
    iso-replay iso trace
    srec-rank-20 srec rank
    srec-rank-all srec rank
    srec-refresh-50 srec refresh
    srec-refresh-500 srec refresh
    fixed-prior iso noise
    iso-tenth iso noise_every
    srec-tenth srec noise_every
    sgd-labels sgd random_labels
    iso-labels iso random_labels
    srec-labels srec random_labels
    iso-prop1 iso bound
    ec-prop1 ec bound floor
    srec-prop1 srec bound floor
    iso-thm1 iso-prop1 bound
    ec-thm1 ec-prop1 bound
    srec-thm1 srec-prop1 bound
    iso-prop1-full iso-prop1 batch refresh stop_at_bound
    iso-thm1-full iso-thm1 batch refresh stop_at_bound
    srec-prop1-full srec-prop1 batch refresh stop_at_bound
    srec-thm1-full srec-thm1 batch refresh stop_at_bound
    sgd-200 sgd batch
    iso-zhu iso-tenth batch
    srec-zhu iso-zhu noise
    srec-floor srec floor
    srec-floor-1x srec-1x floor
    srec-floor-5x srec-5x floor
    iso-h-over-d iso-h scale
    iso-zhu-1x iso-1x batch noise_every scale
    srec-zhu-1x iso-zhu-1x noise
    iso-zhu-5x iso-zhu-1x scale
    srec-zhu-5x iso-zhu-5x noise
    spectrum sgd steps
"""
MEASUREMENT = {"evaluate_every", "spectrum_every", "spectrum_roundoff", "exact_spectrum"}
# The defaults of the keys that older records lack.
LATER_KEYS = {"batches": "fixed", "redraw_split": False, "average": 1, "deviation": 0.02,
              "early_steps": 0, "early_refresh": 5}


def settings_of(name):
    return LATER_KEYS | json.loads((METRICS / f"{name}-1/run.json").read_text())["settings"]


class StoredStudy(LabTest):
    def test_each_run_differs_from_its_baseline_only_as_intended(self):
        contrasts = [line.split() for line in CONTRASTS.strip().splitlines()]
        self.assertEqual({"sgd", *(name for name, *_ in contrasts)},
                         {path.name.removesuffix("-1") for path in METRICS.glob("*-1")})
        for name, baseline, *intended in contrasts:
            with self.subTest(name):
                changed = {key for key, _ in settings_of(name).items()
                           ^ settings_of(baseline).items()}
                self.assertEqual(changed - MEASUREMENT, set(intended))

    def test_the_stored_report_is_what_the_preset_and_the_stored_metrics_give(self):
        self.replace_gnuplot()
        shutil.copytree(METRICS, self.folder / "runs")
        self.lab("report --preset study --runs runs --out out")
        page = (self.folder / "out/reproduction.md").read_text()
        self.assertEqual(page, (REPORTS / "reproduction.md").read_text())
        self.assertNotIn("Provisional", page)
