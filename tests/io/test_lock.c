#define _DEFAULT_SOURCE /* syscall */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/folder.h"
#include "io/lock.h"
#include "scratch.h"

static io_error error;
static io_lock lock;

/* This takes the place of the C library's, to play a file system that has no locks. */
static int flock_fault;
int flock(int descriptor, int operation) {
  errno = flock_fault;
  return flock_fault ? -1 : (int)syscall(SYS_flock, descriptor, operation);
}

/* A process that holds the working folder until a signal ends it. */
static pid_t start_holder(void) {
  pid_t holder = fork();
  if (holder == 0) {
    if (io_lock_folder(".", false, &lock, &error)) raise(SIGSTOP);
    _exit(1);
  }
  int status = 0;
  assert_true(waitpid(holder, &status, WUNTRACED) == holder && WIFSTOPPED(status));
  return holder;
}

static void end(pid_t holder, int how) {
  assert_int_equal(kill(holder, how), 0);
  kill(holder, SIGCONT);
  assert_int_equal(waitpid(holder, NULL, 0), holder);
}

static void a_folder_has_one_job_at_a_time(void **state) {
  (void)state;
  const int faults[] = {0, ENOSYS, ENOLCK, EOPNOTSUPP, 524};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    flock_fault = faults[i];
    pid_t holder = start_holder();
    bool shared = io_lock_folder(".", false, &lock, &error);
    end(holder, SIGKILL);
    assert_false(shared);
    assert_says(&error, "another job");
    assert_true(io_lock_folder(".", false, &lock, &error));
    io_unlock_folder(&lock);
    end(start_holder(), SIGTERM);
    assert_int_equal(scratch_count(), 1);
  }
}

static void a_claim_from_another_host_stands(void **state) {
  (void)state;
  flock_fault = ENOSYS;
  SCRATCH_WRITE(".claim-elsewhere-1-2147483647", "");
  assert_false(io_lock_folder(".", false, &lock, &error));
  assert_says(&error, "remove ./.claim-elsewhere-1-2147483647");
  assert_int_equal(scratch_count(), 2);
}

static bool work_alone(void) {
  if (!io_lock_folder(".", true, &lock, &error)) return false;
  bool alone = mkdir("inside", 0777) == 0 && usleep(1000) == 0 && rmdir("inside") == 0;
  io_unlock_folder(&lock);
  return alone;
}

static void jobs_that_wait_take_turns(void **state) {
  (void)state;
  enum { JOBS = 6 };
  flock_fault = ENOSYS;
  for (int i = 0; i < JOBS; i++) {
    if (fork() == 0) _exit(work_alone() ? 0 : 1);
  }
  for (int i = 0, status = 0; i < JOBS; i++) assert_true(wait(&status) > 0 && status == 0);
}

static void other_faults_are_named(void **state) {
  (void)state;
  flock_fault = EIO;
  assert_false(io_lock_folder("a/b", false, &lock, &error));
  assert_says(&error, "cannot lock the folder a/b: No such file");
  assert_true(io_make_folder("a/b/", &error) && io_make_folder("a/b", &error));
  assert_false(io_lock_folder("a/b", false, &lock, &error));
  assert_says(&error, "Input/output error");
  SCRATCH_WRITE("file", "");
  assert_false(io_make_folder("file/c", &error));
  assert_says(&error, "Not a directory");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_folder_has_one_job_at_a_time), SCRATCH_TEST(a_claim_from_another_host_stands),
      SCRATCH_TEST(jobs_that_wait_take_turns), SCRATCH_TEST(other_faults_are_named)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
