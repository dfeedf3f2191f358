#include "with_llama.h"

#include <ggml-cpu.h>
#include <llama.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct session {
    struct llama_model *model;
    struct llama_context *context;
    struct llama_batch_ext *batch;
    struct ggml_threadpool *pool;
    int32_t vocabulary;
    llama_pos position;
};

static void log_errors(enum ggml_log_level level, const char *text, void *stream) {
    if (level == GGML_LOG_LEVEL_ERROR) {
        fputs(text, stream);
    }
}

static void start(void) {
    llama_log_set(log_errors, stderr);
    llama_backend_init();
}

int session_convert(const char *from, const char *to, const char *format) {
    start();
    llama_model_quantize_params settings = llama_model_quantize_default_params();
    settings.ftype = strcmp(format, "Q4_0") == 0   ? LLAMA_FTYPE_MOSTLY_Q4_0
                     : strcmp(format, "Q8_0") == 0 ? LLAMA_FTYPE_MOSTLY_Q8_0
                                                   : LLAMA_FTYPE_MOSTLY_BF16;
    return (int)llama_model_quantize(from, to, &settings);
}

void session_close(struct session *session) {
    llama_batch_ext_free(session->batch);
    llama_free(session->context);
    llama_model_free(session->model);
    ggml_threadpool_free(session->pool);
    free(session);
}

/* The file is read and not mapped, since repacked weights would be resident twice. */
struct session *session_open(const char *path, int32_t context, int32_t threads, int32_t flash) {
    start();
    struct session *session = calloc(1, sizeof *session);
    if (!session) {
        return NULL;
    }
    struct llama_model_params loading = llama_model_default_params();
    loading.load_mode = LLAMA_LOAD_MODE_NONE;
    struct llama_context_params running = llama_context_default_params();
    running.n_ctx = running.n_batch = (uint32_t)context;
    running.n_threads = running.n_threads_batch = threads;
    running.flash_attn_type =
        flash ? LLAMA_FLASH_ATTN_TYPE_ENABLED : LLAMA_FLASH_ATTN_TYPE_DISABLED;
    struct ggml_threadpool_params workers = ggml_threadpool_params_default(threads);
    if (!(session->model = llama_model_load_from_file(path, loading)) ||
        !(session->context = llama_init_from_model(session->model, running)) ||
        !(session->batch = llama_batch_ext_init(session->context)) ||
        !(session->pool = ggml_threadpool_new(&workers))) {
        session_close(session);
        return NULL;
    }
    llama_attach_threadpool(session->context, session->pool, NULL);
    session->vocabulary = llama_vocab_n_tokens(llama_model_get_vocab(session->model));
    return session;
}

void session_rewind(struct session *session, int64_t position) {
    session->position = (llama_pos)position;
    llama_memory_seq_rm(llama_get_memory(session->context), 0, session->position, -1);
}

static int decode(struct session *session, const int32_t *ids, int64_t count, bool all_logits) {
    llama_batch_ext_clear(session->batch);
    for (int32_t i = 0; i < count; i++, session->position++) {
        if (llama_batch_ext_add_token(session->batch, 0, ids[i]) != i) {
            return 1;
        }
        llama_batch_ext_set_pos(session->batch, i, &session->position);
        llama_batch_ext_set_output_logits(session->batch, i, all_logits || i == count - 1);
    }
    return llama_process(session->context, LLAMA_PROCESS_TYPE_DECODE, session->batch);
}

const float *session_read(struct session *session, const int32_t *ids, int64_t count) {
    return decode(session, ids, count, false) ? NULL : llama_get_logits_ith(session->context, -1);
}

int session_score(struct session *session, const int32_t *ids, int64_t count, double *surprise) {
    if (decode(session, ids, count - 1, true) != 0) {
        return 1;
    }
    for (int32_t i = 0; i < count - 1; i++) {
        const float *logits = llama_get_logits_ith(session->context, i);
        double sum = 0;
        for (int32_t id = 0; id < session->vocabulary; id++) {
            sum += exp((double)logits[id] - logits[ids[i + 1]]);
        }
        *surprise += log(sum);
    }
    return 0;
}
