#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "io/temporary.h"

/* ACLs, of POSIX or NFS, are system attributes. The kernel sets the security labels itself. */
static bool copy_extended(const char *path, int descriptor) {
  static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
  /* The folder may have given the new file an ACL that the old one lacks. */
  fremovexattr(descriptor, "system.posix_acl_access");
  ssize_t length = listxattr(path, names, sizeof names);
  if (length < 0) return errno == ENOTSUP;
  for (const char *name = names; name < names + length; name += strlen(name) + 1) {
    if (strncmp(name, "system.", 7) != 0 && strncmp(name, "user.", 5) != 0) continue;
    ssize_t size = getxattr(path, name, value, sizeof value);
    if (size < 0 || fsetxattr(descriptor, name, value, (size_t)size, 0) != 0) return false;
  }
  return true;
}

bool io_copy_attributes(const char *path, const struct stat *file, int descriptor) {
  struct stat fresh;
  if (fstat(descriptor, &fresh) != 0) return false;
  bool same_owner = fresh.st_uid == file->st_uid && fresh.st_gid == file->st_gid;
  return (same_owner || fchown(descriptor, file->st_uid, file->st_gid) == 0) &&
         (fresh.st_mode == file->st_mode || fchmod(descriptor, file->st_mode & 0777) == 0) &&
         copy_extended(path, descriptor);
}

/* The file grows first, so that a full disk leaves its contents as they were. */
static bool reserve(int target, off_t size) {
  off_t earlier = lseek(target, 0, SEEK_END);
  int fault = size > earlier ? posix_fallocate(target, earlier, size - earlier) : 0;
  if (fault && ftruncate(target, earlier) == 0) errno = fault;
  return !fault && lseek(target, 0, SEEK_SET) == 0;
}

bool io_copy_contents(int descriptor, const char *path) {
  int target = open(path, O_WRONLY | O_CLOEXEC);
  if (target < 0) return false;
  off_t size = lseek(descriptor, 0, SEEK_END), done = 0;
  io_hold_signals();
  bool copied = reserve(target, size);
  while (copied && done < size) {
    copied = sendfile(target, descriptor, &done, (size_t)(size - done)) > 0;
  }
  copied = copied && ftruncate(target, size) == 0 && fsync(target) == 0;
  io_release_signals();
  return close(target) == 0 && copied;
}
