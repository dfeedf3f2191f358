/* Suggestions for mistyped names, for programs that take names from people. */
#ifndef TENON_SPELLING_H
#define TENON_SPELLING_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Tells whether `typed` may be a slip for `name`, as Tenon's own "did you mean" does. Returns -1
 * if it is too far off, or if it means something else, as "asin" does beside "sin". Otherwise the
 * result is for ranking names: the smaller, the likelier. Letter case does not count. */
TENON_API int32_t tenon_typo_distance(const char *typed, const char *name);

#ifdef __cplusplus
}
#endif
#endif
