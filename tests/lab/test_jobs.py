"""Long jobs: resuming, sharing a folder, and spreading a preset over machines."""
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

from harness import LAB, PATIENCE, SMALL, LabTest, write_data

ENDLESS = "train small.ini --set steps=100000000 --set evaluate_every=1000 --out run"
PRESET = f"[run]\n{SMALL}seeds = 2\n[run a]\nnoise = iso\n[run b]\nnoise = srec\n"
SBATCH = Path(__file__).parents[2] / "experiments/slurm/array.sbatch"


class Resuming(LabTest):
    def interrupt(self, line, how):
        """Ends a job just after its first checkpoint, which a pause of a second brings on.
        False if the job finished first, as it can on a busy machine."""
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        job = self.start(line)
        self.wait_for((self.folder / "run/run.json").exists, job)
        while job.poll() is None and self.summary("run")["step"] == 0:
            job.send_signal(signal.SIGSTOP)
            time.sleep(1.05)
            job.send_signal(signal.SIGCONT)
            time.sleep(0.05)
        job.send_signal(how)
        job.communicate()
        self.assertIn(job.returncode, (0, -how))
        return self.summary("run")["status"] == "unfinished"

    def check_resumes(self, how, *settings):
        for steps in (400, 2000, 10000):
            line = "train small.ini " + " ".join(f"--set {setting}" for setting in (
                f"steps={steps}", "refresh=8", "evaluate_every=30", *settings))
            if self.interrupt(line + " --out run", how):
                break
        self.lab(line + " --out run")
        self.assertIn("resuming", self.notes)
        self.lab(line + " --out unbroken")
        self.assertEqual(self.contents("run"), self.contents("unbroken"))

    def test_a_killed_job_resumes_to_the_same_bytes(self):
        self.check_resumes(signal.SIGKILL, "floor=true", "bound=theorem-1")

    def test_the_average_and_the_account_resume_too(self):
        self.check_resumes(signal.SIGKILL, "noise=iso", "bound=proposition-1", "batches=poisson",
                           "redraw_split=on", "average=300", "early_steps=100")

    def test_ctrl_c_leaves_only_whole_files(self):
        self.check_resumes(signal.SIGINT, "noise=ec", "noise_every=3")
        self.assertEqual(sorted(os.listdir(self.folder / "run")),
                         [".lock", "checkpoint", "metrics.csv", "parameters.npy", "run.json"])

    def test_a_finished_run_is_not_redone(self):
        self.lab("train small.ini --out run")
        before = (self.folder / "run/checkpoint").stat()
        self.lab("train small.ini --out run")
        self.assertIn("already finished", self.notes)
        self.assertEqual((self.folder / "run/checkpoint").stat().st_mtime_ns, before.st_mtime_ns)

    def test_the_seed_alone_decides_the_bytes(self):
        for name, seed in (("first", 1), ("again", 1), ("other", 2)):
            self.lab(f"train small.ini --set seed={seed} --threads 2 --out {name}")
        self.assertEqual(self.contents("first"), self.contents("again"))
        self.assertNotEqual(self.rows("first/metrics.csv"), self.rows("other/metrics.csv"))

    def mark_unfinished(self, run):
        self.write(f"{run}/run.json", json.dumps({**self.summary(run), "status": "unfinished"}))

    def test_a_kill_between_the_checkpoint_and_the_metrics_loses_nothing(self):
        self.lab("train small.ini --out run")
        whole = self.contents("run")
        self.mark_unfinished("run")
        (self.folder / "run/metrics.csv").unlink()
        self.lab("train small.ini --out run")
        self.assertEqual(self.contents("run"), whole)

    def test_a_damaged_or_foreign_checkpoint_is_refused(self):
        self.lab("train small.ini --out run")
        self.lab("train small.ini --set eta=0.05 --out other")
        self.mark_unfinished("run")
        good = self.contents("run")["checkpoint"]
        for bad, words in (
                (good[:100] + bytes([good[100] ^ 1]) + good[101:], "is corrupt"),
                (good[:1000], "cut short"), (good[:-20], "cut short"), (good + b"x", "too many"),
                (b"", "not a checkpoint"), (good[:8] + b"\2" + good[9:], "format 2"),
                (self.contents("other")["checkpoint"], "belongs to another run")):
            with self.subTest(words):
                path = self.write("run/checkpoint", bad)
                self.assert_refused("train small.ini --out run", words)
                self.assertEqual(path.read_bytes(), bad)

    def test_a_checkpoint_of_format_1_opens(self):
        self.write("run.ini", "[run]\nnoise = none\nsteps = 8\nbatch = 4\ngroup = 2\nrefresh = 4\n"
                              "train_examples = 16\ntest_examples = 8\n")
        self.lab("train run.ini --out run")
        self.mark_unfinished("run")
        keys = b"noise none steps 8 batch 4 group 2 refresh 4 train_examples 16 test_examples 8 "
        owner = zlib.crc32(keys.replace(b" ", b"\0"), self.summary("run")["data_checksum"])
        body = b"ANISOCKP" + struct.pack("=II5Q5d", 1, owner, 0, 4, 1, 0, 0, *[0] * 5)
        body += bytes(4 * 11330) + struct.pack("=11d", 0, 42, *[0] * 9)
        self.write("run/checkpoint", body + struct.pack("=I", zlib.crc32(body)))
        self.lab("train run.ini --out run")
        first, last = self.column("run/metrics.csv", "train_loss")
        self.assertEqual(first, 42)
        self.assertAlmostEqual(last, 2.3026, delta=0.02)


class Folders(LabTest):
    def test_other_settings_or_data_are_refused_and_nothing_changes(self):
        self.lab("train small.ini --out run")
        before = self.contents("run")
        write_data(self.folder / "other", seed=1)
        self.assert_refused("train small.ini --set eta=0.1 --out run", "eta is 0.07 there and 0.1")
        self.assert_refused("train small.ini --data other --out run", "made from other data")
        self.assertEqual(self.contents("run"), before)

    def test_someone_elses_files_are_not_overwritten(self):
        self.write("run/metrics.csv", "mine")
        self.assert_refused("train small.ini --out run", "holds metrics.csv but no run.json")
        self.assertEqual(self.contents("run"), {"metrics.csv": b"mine"})

    def test_a_second_job_on_a_folder_is_refused(self):
        first = self.start(ENDLESS)
        self.wait_for((self.folder / "run/run.json").exists, first)
        first.send_signal(signal.SIGSTOP)
        self.assert_refused(ENDLESS, "another job is using the folder run")

    def test_progress_gives_the_time_left_in_a_log_and_on_a_terminal(self):
        for terminal in (False, True):
            screen, errors = pty.openpty() if terminal else os.pipe()
            job = self.start(f"{ENDLESS}{terminal}", stderr=errors)
            os.close(errors)
            with open(screen, errors="replace") as shown:
                line = next(line for line in shown if "left" in line)
            self.assertRegex(line, r"training: 0%, about (\d+ h \d+ min|\d+ min \d+ s) left")
            job.kill()


class Presets(LabTest):
    def setUp(self):
        super().setUp()
        self.write("two.ini", PRESET)

    def test_runs_are_listed_seed_by_seed_with_their_status(self):
        self.assertEqual(self.lab("list --preset two.ini"), "0\ta-1\n1\tb-1\n2\ta-2\n3\tb-2\n")
        self.lab("run --preset two.ini --index 1 --out runs")
        self.assertEqual(self.lab("list --preset two.ini --runs runs --set seeds=1"),
                         "0\ta-1\tnew\t0\n1\tb-1\tfinished\t8\n")
        self.assert_refused("list --preset two.ini --runs runs --set rank=2", "other settings")
        self.assert_refused("run --preset two.ini --index 4 --out runs", "0 to 3", status=2)

    def test_the_study_includes_the_paper_preset(self):
        paper, study = ({line.split()[1] for line in self.lab(f"list --preset {name}").splitlines()}
                        for name in ("paper", "study"))
        self.assertEqual((len(paper), len(study)), (9 * 5 + 3, 9 * 5 + 3 + 11 * 3 + 10 + 18))
        self.assertLess(paper, study)

    def test_runs_by_index_merge_to_what_workers_make_together(self):
        for index in range(4):
            self.lab(f"run --preset two.ini --index {index} --out part{index % 2}")
        self.lab("run --preset two.ini --jobs 3 --out whole")
        for _ in range(2):
            self.lab("merge part0 part1 --preset two.ini --out merged")
            self.assertIn("merged 4 of the 4 runs", self.notes)
        self.assertEqual(self.contents("merged"), {
            name: data for name, data in self.contents("whole").items()
            if name.endswith((".json", ".csv"))})

    def test_merge_never_replaces_a_result(self):
        self.lab("run --preset two.ini --index 0 --out first")
        shutil.copytree(self.folder / "first", self.folder / "second")
        metrics = self.folder / "second/a-1/metrics.csv"
        metrics.write_text(metrics.read_text().replace(",2.3", ",2.4", 1))
        before = self.contents("first")
        self.assert_refused("merge second --preset two.ini --out first", "different results")
        self.assertEqual(self.contents("first"), before)
        self.assert_refused("merge absent --preset two.ini --out first", "absent is not a folder")
        self.assert_refused("merge data --preset two.ini --out first", "no finished run")

    def test_a_replay_takes_srecs_traces_with_or_without_that_run(self):
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\n[run copy]\nnoise = iso\ntrace = replay\n")
        self.lab("run --preset p.ini --jobs 1 --out both")
        self.lab("run --preset p.ini --index 1 --out alone")
        self.assertFalse((self.folder / "both/copy-1/leader").exists())
        self.assertEqual(self.rows("alone/copy-1/metrics.csv"),
                         self.rows("both/copy-1/metrics.csv"))
        self.assertEqual(self.column("both/copy-1/metrics.csv", "noise_trace"),
                         self.column("both/srec-1/metrics.csv", "noise_trace"))

    def test_a_preset_goes_on_from_merged_metrics_alone(self):
        self.write("p.ini", f"[run]\n{SMALL}[run srec]\n[run copy]\nnoise = iso\ntrace = replay\n")
        self.lab("run --preset p.ini --jobs 1 --out whole")
        self.lab("run --preset p.ini --index 0 --out first")
        self.lab("merge first --preset p.ini --out metrics")
        self.lab("merge metrics --preset p.ini --out second")
        self.lab("run --preset p.ini --out second")
        self.assertEqual(self.contents("second/srec-1"), self.contents("metrics/srec-1"))
        self.assertEqual(self.contents("second/copy-1"), self.contents("whole/copy-1"))
        self.lab("merge second --preset p.ini --out metrics")
        self.assertEqual(self.rows("metrics/copy-1/metrics.csv"),
                         self.rows("whole/copy-1/metrics.csv"))

    def test_a_workers_failure_ends_the_job_with_its_message(self):
        self.write("runs/b-1", "a file in the way")
        self.assert_refused("run --preset two.ini --jobs 2 --out runs", "folder runs/b-1")

    def test_workers_end_with_their_parent(self):
        job = self.start("run --preset two.ini --set steps=100000000 --set evaluate_every=1000 "
                         "--jobs 2 --out runs")
        self.wait_for((self.folder / "runs/b-1/run.json").exists, job)
        job.kill()
        # The pipes close only when every worker has ended.
        job.communicate(timeout=60)
        self.assertEqual(self.summary("runs/b-1")["status"], "unfinished")

    def test_the_slurm_script_runs_the_index_of_its_task(self):
        task = {"SLURM_ARRAY_TASK_ID": "3", "ANISO_LAB": str(LAB)}
        subprocess.run([SBATCH, "two.ini", "my runs", "--set", "steps=4"], cwd=self.folder,
                       env={**self.environment, **task}, check=True, capture_output=True,
                       timeout=PATIENCE)
        self.assertEqual(os.listdir(self.folder / "my runs"), ["b-2"])
        self.assertEqual(self.summary("my runs/b-2")["step"], 4)
