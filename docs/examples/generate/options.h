/* The command line. */
#ifndef GENERATE_OPTIONS_H
#define GENERATE_OPTIONS_H

#include "sample.h"

typedef struct {
    const char *folder;
    const char *prompt; /* NULL for the standard input */
    const char *system;
    int bits;
    int64_t tokens;
    int64_t context; /* 0 if it is not given */
    sampler rule;
    bool raw, ids, ignores_end, tokenize, perplexity, help;
} options;

extern const char usage[];

tenon_status options_read(int argc, char **argv, options *out);

#endif
