/* How long an idle worker spins before it sleeps.
 *
 * A wake-up costs tens of microseconds, which is a whole op of middling size. A worker therefore
 * spins through the gaps between a program's ops, for as long as it has credit. A gap that spinning
 * bridges, or would have, earns about what a wake-up costs. Spinning in vain is paid for. */
#ifndef CORE_SPIN_H
#define CORE_SPIN_H

#include <stdint.h>

enum {
    SHORTEST_SPIN_NS = 10000, /* bridges the loops of one op */
    LONGEST_SPIN_NS = 300000,
    SPIN_REWARD_NS = 20000,
    FULL_SPIN_CREDIT_NS = 4 * LONGEST_SPIN_NS, /* so a few pauses change nothing */
};

static inline int64_t spin_limit(int64_t credit) {
    return credit < LONGEST_SPIN_NS ? credit : LONGEST_SPIN_NS;
}

/* The credit after a gap, of which the worker spun for `spun` and slept for the rest. */
static inline int64_t spin_credit_after(int64_t credit, int64_t gap, int64_t spun) {
    credit += gap <= LONGEST_SPIN_NS ? SPIN_REWARD_NS : -spin_limit(spun);
    return credit < SHORTEST_SPIN_NS      ? SHORTEST_SPIN_NS
           : credit > FULL_SPIN_CREDIT_NS ? FULL_SPIN_CREDIT_NS
                                          : credit;
}

#endif
