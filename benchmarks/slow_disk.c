/* Preload this to make each fsync take SLOW_DISK_MS longer, as on an SD card.
   For each one on wcdcOS's database, a byte is added to the file SLOW_DISK_COUNT. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int fd) {
    const char *delay = getenv("SLOW_DISK_MS"), *count = getenv("SLOW_DISK_COUNT");
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (count && readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/wcdcos.db")) {
        int out = open(count, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (out < 0 || write(out, ".", 1) != 1) abort();
        close(out);
    }
    if (delay) usleep(atof(delay) * 1000);
    return syscall(call, fd);
}

int fsync(int fd) { return slowly(SYS_fsync, fd); }
int fdatasync(int fd) { return slowly(SYS_fdatasync, fd); }
