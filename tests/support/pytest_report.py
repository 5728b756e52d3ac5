"""A pytest plug-in that reports as cmocka does, for run_suites.py."""


def pytest_runtest_logstart(nodeid):
    print(f"[ RUN      ] {nodeid}", flush=True)


def pytest_runtest_logreport(report):
    if report.failed:
        print(f"[  FAILED  ] {report.nodeid}\n{report.longreprtext}", flush=True)
    elif report.skipped:
        print(f"[  FAILED  ] {report.nodeid}\nno test may be skipped", flush=True)
    elif report.when == "call":
        print(f"[       OK ] {report.nodeid}", flush=True)


def pytest_collectreport(report):
    if not report.passed:
        print(report.longreprtext, flush=True)
