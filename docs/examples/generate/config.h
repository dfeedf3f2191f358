/* A model's sizes and settings, from its config.json. */
#ifndef GENERATE_CONFIG_H
#define GENERATE_CONFIG_H

#include "common.h"

enum { MOST_HEAD_SIZE = 512, MOST_STOPS = 16 };

typedef struct {
    int64_t vocabulary, size, inner_size, layers, heads, key_heads, head_size;
    int64_t positions; /* the longest context */
    double epsilon;
    bool ties_embeddings; /* the embeddings also give the logits */
    bool normalizes_heads;
    float frequencies[MOST_HEAD_SIZE / 2]; /* of each pair's rotation, in radians a position */
    int64_t stops[MOST_STOPS];             /* the tokens that end an answer */
    int stop_count;
} config;

/* Refuses, by its name, any setting that the model does not implement. */
tenon_status config_read(const char *folder, config *out);

bool config_stops_at(const config *settings, int32_t id);

#endif
