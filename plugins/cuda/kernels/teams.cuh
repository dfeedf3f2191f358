/* Teams of threads that share a row, and sums that keep their rounding errors. */
#ifndef CUDA_TEAMS_CUH
#define CUDA_TEAMS_CUH

#include "packs.cuh"

struct team {
    uint64_t row;
    uint64_t addresses[2]; /* of the row's result and its input */
    unsigned member;
    unsigned size;
    bool has_row; /* a team past the last row still takes part in barriers and shuffles */
};

DEVICE team join_team(const team_plan &plan) {
    int bits = plan.high_bit - plan.low_bit;
    unsigned in_block = plan.low_bit ? threadIdx.x % (1U << plan.low_bit) : threadIdx.x >> bits;
    team mine;
    mine.size = 1U << bits;
    mine.member = (threadIdx.x >> plan.low_bit) % mine.size;
    mine.row = ((uint64_t)blockIdx.x << (BLOCK_BITS - bits)) + in_block;
    mine.has_row = mine.row < plan.rows.pack_count;
    locate(plan.rows, plan.axes, mine.row, plan.operands, mine.addresses);
    return mine;
}

template <class State> DEVICE State from_other_lane(State state, int lane_mask) {
    uint32_t words[sizeof(State) / sizeof(uint32_t)];
    memcpy(words, &state, sizeof state);
    UNROLL
    for (uint32_t &word : words) {
        word = __shfl_xor_sync(~0U, word, lane_mask);
    }
    memcpy(&state, words, sizeof state);
    return state;
}

/* Gives every member the merge of the whole team's states: by shuffles within a warp, and through
 * shared memory between warps. All threads of the block must call it. */
template <class State, class Merge>
DEVICE State combine(const team_plan &plan, State state, Merge merge) {
    int bit = plan.low_bit;
    ROLLED
    for (; bit < plan.high_bit && bit < WARP_BITS; bit++) {
        state = merge(state, from_other_lane(state, 1 << bit));
    }
    if (bit < plan.high_bit) {
        __shared__ State states[BLOCK_THREADS];
        states[threadIdx.x] = state;
        __syncthreads();
        unsigned first = threadIdx.x & ~((1U << plan.high_bit) - (1U << bit));
        state = states[first];
        ROLLED
        for (unsigned other = 1U << bit; other < 1U << plan.high_bit; other += 1U << bit) {
            state = merge(state, states[first + other]);
        }
        __syncthreads(); /* before the next call overwrites them */
    }
    return state;
}

/* The pairwise sum of `part(lane)` over the first `count` lanes. */
template <class T, int Lanes, class Part>
DEVICE auto add_lanes(const pack<T, Lanes> &x, int count, Part part) {
    using sum = decltype(part(x.lane[0]));
    sum terms[Lanes];
    UNROLL
    for (int i = 0; i < Lanes; i++) {
        terms[i] = i < count ? part(x.lane[i]) : 0;
    }
    UNROLL
    for (int half = Lanes / 2; half > 0; half /= 2) {
        UNROLL
        for (int i = 0; i < half; i++) {
            terms[i] += terms[i + half];
        }
    }
    return terms[0];
}

/* A thread adds many terms in turn, so it carries the exact error of each addition along. */
template <class Real> struct careful_sum {
    Real sum, error;

    DEVICE careful_sum plus(careful_sum other) const {
        Real total = sum + other.sum;
        Real rounded = total - sum;
        Real lost = (sum - (total - rounded)) + (other.sum - rounded);
        return {total, (error + other.error) + lost};
    }

    /* Once the sum is infinite the error is NaN, and means nothing. */
    DEVICE Real total() const {
        return isfinite(error) ? sum + error : sum;
    }
};

#endif
