/* llama.cpp, behind functions like those of docs/examples/generate/model.h. They return 0 or a
 * pointer unless something failed. */
#ifndef BENCH_WITH_LLAMA_H
#define BENCH_WITH_LLAMA_H

#include <stdint.h>

struct session;

/* `format` is "BF16", "Q8_0" or "Q4_0". */
int session_convert(const char *from, const char *to, const char *format);

/* `flash` turns flash attention on. */
struct session *session_open(const char *path, int32_t context, int32_t threads, int32_t flash);
void session_close(struct session *session);
void session_rewind(struct session *session, int64_t position);

/* Reads tokens, and gives the logits that follow the last. */
const float *session_read(struct session *session, const int32_t *ids, int64_t count);

/* Adds minus the logarithm of the probability of each token but the first. */
int session_score(struct session *session, const int32_t *ids, int64_t count, double *surprise);

#endif
