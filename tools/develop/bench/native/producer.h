/* The DLPack tensor that each contender imports: 3 x 4 x 5 floats, with a deleter that counts. */
#ifndef BENCH_PRODUCER_H
#define BENCH_PRODUCER_H

struct producer {
    float data[60] __attribute__((aligned(64)));
    DLManagedTensorVersioned managed;
    int64_t shape[3];
    int64_t strides[3];
    int64_t deletions;
};

static inline void count_deletion(DLManagedTensorVersioned *managed) {
    ((struct producer *)managed->manager_ctx)->deletions++;
}

static inline void start_producer(struct producer *producer) {
    const struct producer fresh = {{0},
                                   {{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                                    producer,
                                    count_deletion,
                                    0,
                                    {producer->data,
                                     {kDLCPU, 0},
                                     3,
                                     {kDLFloat, 32, 1},
                                     producer->shape,
                                     producer->strides,
                                     0}},
                                   {3, 4, 5},
                                   {20, 5, 1},
                                   0};
    *producer = fresh;
}

#endif
