#include "io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { SLOTS = 32 };

/* Static, so that a signal handler on any thread can read them. */
static char names[SLOTS][PATH_MAX];
static atomic_bool in_use[SLOTS], holding;
static atomic_int held_signal;

/* Returning from one of these would only repeat the fault. */
static bool is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE;
}

static bool is_fatal(int number) {
  return number != SIGCHLD && number != SIGCONT && number != SIGURG && number != SIGWINCH &&
         number != SIGTSTP && number != SIGTTIN && number != SIGTTOU;
}

static void clean_up_and_end(int number) {
  if (holding && !is_fault(number)) {
    held_signal = number;
    if (holding) return;
  }
  for (size_t slot = 0; slot < SLOTS; slot++) {
    if (in_use[slot]) unlink(names[slot]);
  }
  signal(number, SIG_DFL);
  raise(number);
}

static void catch_fatal_signals(void) {
  struct sigaction cleaner = {.sa_handler = clean_up_and_end, .sa_flags = SA_RESTART}, current;
  sigfillset(&cleaner.sa_mask);
  for (int number = 1; number <= SIGRTMAX; number++) {
    /* A signal that nohup or the shell ignores stays ignored. */
    if (is_fatal(number) && sigaction(number, NULL, &current) == 0 &&
        current.sa_handler == SIG_DFL) {
      sigaction(number, &cleaner, NULL);
    }
  }
}

int io_temporary_create(const char *path, mode_t mode, const char **name) {
  static bool catching;
  if (!catching) catch_fatal_signals();
  catching = true;
  size_t slot = 0;
  while (slot < SLOTS && in_use[slot]) slot++;
  errno = slot == SLOTS ? EMFILE : ENAMETOOLONG;
  if (slot == SLOTS || snprintf(names[slot], PATH_MAX, "%s", path) >= PATH_MAX) return -1;
  io_hold_signals();
  int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  in_use[slot] = descriptor >= 0;
  io_release_signals();
  if (descriptor >= 0) *name = names[slot];
  return descriptor;
}

void io_temporary_forget(const char *name) {
  for (size_t slot = 0; slot < SLOTS; slot++) {
    if (name == names[slot]) in_use[slot] = false;
  }
}

void io_temporary_remove(const char *name) {
  if (name) unlink(name);
  io_temporary_forget(name);
}

/* A signal mask would not do: another thread would take the signal. */
void io_hold_signals(void) { holding = true; }

void io_release_signals(void) {
  holding = false;
  if (held_signal) raise(held_signal);
}
