/* The lock is flock on the file `.lock`. Where the file system has none, a job leaves a claim, a
   file named after its host and process, and then looks for other claims. Of two jobs, the later
   to leave its own must see the other's. */
#include "io/lock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "io/temporary.h"

#define CLAIM ".claim-"

/* The kernel's own ENOTSUPP, which some file systems let out. */
enum { KERNEL_UNSUPPORTED = 524, CLAIM_ATTEMPTS = 4 };

static bool cannot_lock(const char *folder, io_error *error) {
  return io_fail(error, "cannot lock the folder %s: %s", folder, strerror(errno));
}

/* The start of the claims whose processes this one can see: containers number their own. */
static void name_local_claims(char prefix[NAME_MAX]) {
  struct utsname host = {0};
  struct stat processes = {0};
  uname(&host);
  stat("/proc/self/ns/pid", &processes);
  snprintf(prefix, NAME_MAX, CLAIM "%s-%ju-", host.nodename, (uintmax_t)processes.st_ino);
}

/* Puts the name of another job's claim in `rival`, or "", and removes those of dead processes. */
static bool find_rival(const char *folder, const char *prefix, char rival[NAME_MAX + 1]) {
  DIR *listing = opendir(folder);
  if (!listing) return false;
  *rival = '\0';
  for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
    const char *name = entry->d_name;
    bool local = strncmp(name, prefix, strlen(prefix)) == 0;
    pid_t process = local ? (pid_t)strtol(name + strlen(prefix), NULL, 10) : 0;
    if (process > 0 && kill(process, 0) != 0 && errno == ESRCH) {
      unlinkat(dirfd(listing), name, 0);
    } else if (strncmp(name, CLAIM, strlen(CLAIM)) == 0 && process != getpid()) {
      snprintf(rival, NAME_MAX + 1, "%s", name);
    }
  }
  return closedir(listing) == 0;
}

/* Two jobs that claim at once both withdraw, so each pauses for a time of its own. */
static void pause_briefly(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  nanosleep(&(struct timespec){.tv_nsec = (1 + now.tv_nsec / 1000 % 100) * 1000000}, NULL);
}

static bool claim_folder(const char *folder, bool wait, io_lock *lock, io_error *error) {
  char prefix[NAME_MAX], rival[NAME_MAX + 1], claim[2 * PATH_MAX];
  name_local_claims(prefix);
  snprintf(claim, sizeof claim, "%s/%s%ld", folder, prefix, (long)getpid());
  /* A process locks a folder once, so a claim with its number is a dead one's. */
  unlink(claim);
  for (uint64_t attempt = 1;; attempt++) {
    lock->descriptor = io_temporary_create(claim, 0666, &lock->claim);
    if (lock->descriptor < 0 || !find_rival(folder, prefix, rival)) {
      return cannot_lock(folder, error);
    }
    if (!*rival) return true;
    io_unlock_folder(lock);
    if (attempt == CLAIM_ATTEMPTS) {
      io_describe(error, "another job is using the folder %s; if it has died, remove %s/%s", folder,
                  folder, rival);
      if (!wait) return false;
      io_note("waiting: %s", error->text);
    }
    pause_briefly();
  }
}

static bool take_lock(const char *folder, bool wait, io_lock *lock, io_error *error) {
  char name[PATH_MAX];
  errno = ENAMETOOLONG;
  bool fits = snprintf(name, sizeof name, "%s/.lock", folder) < PATH_MAX;
  *lock = (io_lock){.descriptor = fits ? open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1};
  if (lock->descriptor < 0) return cannot_lock(folder, error);
  if (flock(lock->descriptor, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0) return true;
  if (errno == EWOULDBLOCK) return io_fail(error, "another job is using the folder %s", folder);
  if (errno != ENOSYS && errno != ENOLCK && errno != EOPNOTSUPP && errno != KERNEL_UNSUPPORTED) {
    return cannot_lock(folder, error);
  }
  io_unlock_folder(lock);
  return claim_folder(folder, wait, lock, error);
}

bool io_lock_folder(const char *path, bool wait, io_lock *lock, io_error *error) {
  if (take_lock(path, wait, lock, error)) return true;
  io_unlock_folder(lock);
  return false;
}

void io_unlock_folder(io_lock *lock) {
  if (lock->descriptor >= 0) close(lock->descriptor);
  io_temporary_remove(lock->claim);
  *lock = (io_lock){.descriptor = -1};
}
