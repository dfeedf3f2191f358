/* What the two programs that do one add share. */
#ifndef BENCH_ONE_ADD_H
#define BENCH_ONE_ADD_H

#include <stdio.h>
#include <string.h>

enum { ELEMENTS = 16 };

/* Prints a sum, and the peak resident KiB. getrusage() would count the parent's as well. */
static inline int report(float sum) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) {
        return 1;
    }
    for (char line[256]; fgets(line, sizeof line, status);) {
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0) {
            printf("%g %s", sum, line + strlen("VmHWM:"));
        }
    }
    return fclose(status);
}

#endif
