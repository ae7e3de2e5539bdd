/* Preloaded into a command, this makes the system refuse what the environment names:
   REFUSE_FLOCK=ERRNO, REFUSE_FOLDER_SYNC, REFUSE_CHMOD, REFUSE_THREADS, and MANDATORY_LOCKS,
   under which an exclusive flock bars every other descriptor of the file, as on SMB. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define REFUSE_IF(condition, number) if (condition) return errno = (number), -1
#define DESCRIPTORS 256

static ino_t locked[DESCRIPTORS];

static ino_t inode(int fd) {
    struct stat status;
    return fstat(fd, &status) || !S_ISREG(status.st_mode) ? 0 : status.st_ino;
}

static int is_barred(int fd) {
    ino_t own = getenv("MANDATORY_LOCKS") ? inode(fd) : 0;
    for (int other = 0; own && other < DESCRIPTORS; other++)
        if (other != fd && locked[other] == own) return 1;
    return 0;
}

int flock(int fd, int how) {
    REFUSE_IF(getenv("REFUSE_FLOCK"), atoi(getenv("REFUSE_FLOCK")));
    int result = REAL(flock)(fd, how);
    if (!result && fd < DESCRIPTORS) locked[fd] = how & LOCK_EX ? inode(fd) : 0;
    return result;
}

int close(int fd) {
    if (0 <= fd && fd < DESCRIPTORS) locked[fd] = 0;
    return REAL(close)(fd);
}

#define BARRED(name, parameters, arguments) \
    ssize_t name parameters { REFUSE_IF(is_barred(fd), EACCES); return REAL(name) arguments; }
BARRED(read, (int fd, void *to, size_t n), (fd, to, n))
BARRED(write, (int fd, const void *from, size_t n), (fd, from, n))
BARRED(pwrite, (int fd, const void *from, size_t n, off_t at), (fd, from, n, at))
BARRED(pwrite64, (int fd, const void *from, size_t n, off64_t at), (fd, from, n, at))

int fsync(int fd) {
    REFUSE_IF(getenv("REFUSE_FOLDER_SYNC") && !inode(fd), EINVAL);
    return REAL(fsync)(fd);
}

int chmod(const char *path, mode_t mode) {
    REFUSE_IF(getenv("REFUSE_CHMOD"), EPERM);
    return REAL(chmod)(path, mode);
}

int fchmod(int fd, mode_t mode) {
    REFUSE_IF(getenv("REFUSE_CHMOD"), EPERM);
    return REAL(fchmod)(fd, mode);
}

int pthread_create(pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *with) {
    return getenv("REFUSE_THREADS") ? EAGAIN : REAL(pthread_create)(id, how, run, with);
}
