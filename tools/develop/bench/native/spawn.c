#include <spawn.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/wait.h>

/* Runs a program to its end, `count` times, with an empty environment. */
int repeat_spawn(char *path, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        pid_t child;
        int status;
        if (posix_spawn(&child, path, NULL, NULL, (char *[]){path, NULL}, (char *[]){NULL}) != 0 ||
            waitpid(child, &status, 0) != child || status != 0) {
            return 1;
        }
    }
    return 0;
}
