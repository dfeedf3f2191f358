/* Eight threads run the encoder at once, under TENON_MEMORY_LIMIT, on an allocator that keeps its
 * own count. Then one runs it under a profile. It prints what it saw as JSON.
 *
 *     embed_threads MODEL HEADS TRACE */
#include "../docs/examples/embed/encoder.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { THREADS = 8, ROUNDS = 10, SENTENCES = 32, WIDTH = 40, MOST_FEATURES = 64 };

static encoder *model;
static int32_t ids[SENTENCES * WIDTH], lengths[SENTENCES];
static float expected[SENTENCES * MOST_FEATURES];
static _Atomic long live, peak, refused, wrong;

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    long now = atomic_fetch_add(&live, (long)bytes) + (long)bytes;
    long most = peak;
    while (now > most && !atomic_compare_exchange_weak(&peak, &most, now)) {
    }
    nanosleep(&(struct timespec){0, 50000}, NULL); /* so that the threads overlap on any machine */
    return posix_memalign(out, alignment, bytes) == 0 ? TENON_OK : TENON_NO_MEMORY;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)alignment, (void)stream;
    free(data);
    live -= (long)bytes;
}

static void require(tenon_status status) {
    if (status != TENON_OK) {
        fprintf(stderr, "%s\n", tenon_last_error());
        exit(1);
    }
}

static tenon_status encode(void) {
    float found[SENTENCES * MOST_FEATURES] = {0};
    tenon_status status = encoder_run(model, ids, lengths, SENTENCES, WIDTH, found);
    for (int i = 0; status == TENON_OK && i < SENTENCES * MOST_FEATURES; i++) {
        wrong += !(found[i] > expected[i] - 1e-5f && found[i] < expected[i] + 1e-5f);
    }
    return status;
}

static void *serve(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        tenon_status status = encode();
        if (status == TENON_NO_MEMORY && strstr(tenon_last_error(), "TENON_MEMORY_LIMIT")) {
            refused++;
        } else {
            require(status);
        }
    }
    return unused;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
    if (count != 4) {
        return 2;
    }
    for (int i = 0; i < SENTENCES * WIDTH; i++) {
        ids[i] = i % 47;
        lengths[i / WIDTH] = WIDTH;
    }
    tenon_allocator_def def = {.struct_size = sizeof def,
                               .device_type = kDLCPU,
                               .allocate = allocate,
                               .deallocate = deallocate};
    const tenon_allocator *counting;
    require(tenon_register_allocator(&def, &counting));
    require(tenon_set_allocator(kDLCPU, TENON_GLOBAL, counting, NULL));
    require(encoder_open(arguments[1], (int32_t)strtol(arguments[2], NULL, 10), &model));
    require(encoder_run(model, ids, lengths, SENTENCES, WIDTH, expected));
    long at_rest = live;
    long peak_of_one = peak;

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, serve, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    long leaked = live - at_rest;

    tenon_profile *profile;
    require(tenon_set_allocator(kDLCPU, TENON_GLOBAL, NULL, NULL));
    require(tenon_profile_start(TENON_GLOBAL, &profile));
    double start = now();
    for (int round = 0; round < ROUNDS; round++) {
        require(encode());
    }
    double seconds = now() - start;
    require(tenon_profile_save(profile, arguments[3]));
    tenon_profile_free(profile);
    encoder_close(model);
    printf("{\"peak_of_one\": %ld, \"peak\": %ld, \"refused\": %ld, \"wrong\": %ld, "
           "\"leaked\": %ld, \"seconds\": %f}\n",
           peak_of_one, peak, refused, wrong, leaked, seconds);
    return 0;
}
