/* The model. Only Tenon's ops touch its tensors, so it runs on any device. Padding is dropped on
 * entry: the tokens of all sentences become the rows of one matrix, and each sentence attends to
 * its own rows through views, with no mask. */
#include "encoder.h"

#include "weights.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define EPSILON 1e-12
#define HOST ((DLDevice){kDLCPU, 0})

/* A longer batch runs in passes, which bounds the memory and keeps it in the cache. */
enum { PASS_TOKENS = 1024, MAX_LAYERS = 64 };

enum { QUERY, KEY, VALUE, MERGE, EXPAND, SHRINK, DENSE_COUNT };

typedef struct {
    tenon_tensor *weight, *bias;
} norm;

typedef struct {
    tenon_op *dense[DENSE_COUNT]; /* prepared calls of `linear` */
    norm merge_norm, shrink_norm;
} layer;

struct encoder {
    DLDevice device;
    int64_t vocabulary, positions, size, heads, layer_count;
    tenon_tensor *word_table, *position_table, *segment;
    norm input_norm;
    layer layers[MAX_LAYERS];
    tenon_op *unit_length;
    tenon_tensor_scope *owned; /* has the tensors above, and any failure to load them */
};

/* Some sentences, as encoder_run() takes them. */
typedef struct {
    const int32_t *ids, *lengths;
    int64_t count, width, tokens;
} pass;

/* Loading */

static norm load_norm(encoder *model, const weights *file, const char *part) {
    norm out;
    out.weight = TENON_MAKE(model->owned, weights_load, file, part, "weight", 1, &model->size);
    out.bias = TENON_MAKE(model->owned, weights_load, file, part, "bias", 1, &model->size);
    return out;
}

/* The prepared call keeps the weight and the bias. A backend may repack them at its first use. */
static tenon_status load_dense(const weights *file, const char *part, int64_t inputs,
                               int64_t *outputs, const char *activation, tenon_op **out) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    int64_t shape[] = {*outputs, inputs};
    const tenon_tensor *constants[3] = {NULL};
    constants[1] = TENON_MAKE(scope, weights_load, file, part, "weight", 2, shape);
    constants[2] = TENON_MAKE(scope, weights_load, file, part, "bias", 1, shape);
    *outputs = shape[0];
    const tenon_op *linear = NULL;
    tenon_attrs *attrs = NULL;
    TENON_DO(scope, tenon_find_op("linear", &linear));
    TENON_DO(scope, tenon_attrs_new(&attrs));
    TENON_DO(scope, tenon_attrs_set_text(attrs, "activation", activation));
    TENON_DO(scope, tenon_prepare(linear, constants, 3, attrs, out));
    tenon_attrs_free(attrs);
    return tenon_scope_end(scope, NULL, NULL);
}

static const char *in_layer(int64_t index, const char *part, char name[80]) {
    snprintf(name, 80, "encoder.layer.%" PRId64 ".%s", index, part);
    return name;
}

static void load_layer(encoder *model, const weights *file, int64_t index) {
    static const char *const parts[DENSE_COUNT] = {"attention.self.query", "attention.self.key",
                                                   "attention.self.value", "attention.output.dense",
                                                   "intermediate.dense",   "output.dense"};
    layer *out = &model->layers[index];
    char name[80];
    int64_t inner = ANY_SIZE;
    for (int i = 0; i < DENSE_COUNT; i++) {
        TENON_DO(model->owned,
                 load_dense(file, in_layer(index, parts[i], name),
                            i == SHRINK ? inner : model->size, i == EXPAND ? &inner : &model->size,
                            i == EXPAND ? "gelu" : "none", &out->dense[i]));
    }
    out->merge_norm = load_norm(model, file, in_layer(index, "attention.output.LayerNorm", name));
    out->shrink_norm = load_norm(model, file, in_layer(index, "output.LayerNorm", name));
}

static tenon_tensor *load_table(encoder *model, const weights *file, const char *part,
                                int64_t *rows) {
    int64_t shape[] = {ANY_SIZE, model->size};
    tenon_tensor *table = TENON_MAKE(model->owned, weights_load, file, part, "weight", 2, shape);
    *rows = shape[0];
    model->size = shape[1];
    return table;
}

static tenon_status check_sizes(const encoder *model, const weights *file, int64_t segments) {
    /* RoBERTa's weights have the same names, but its positions start at row 2. */
    if (segments == 1 && model->positions % 512 == 2) {
        return invalid("%s has one token type and %" PRId64 " positions: it is RoBERTa, not BERT",
                       file->path, model->positions);
    }
    if (model->heads < 1 || model->size % model->heads != 0) {
        return invalid("%" PRId64 " heads do not divide the hidden size, %" PRId64, model->heads,
                       model->size);
    }
    if (file->layer_count < 1 || file->layer_count > MAX_LAYERS) {
        return invalid("%s has %" PRId64 " layers, and the model needs 1 to %d", file->path,
                       file->layer_count, MAX_LAYERS);
    }
    return TENON_OK;
}

static void load_model(encoder *model, const weights *file) {
    tenon_tensor_scope *scope = model->owned;
    model->device = file->device;
    model->word_table = load_table(model, file, "embeddings.word_embeddings", &model->vocabulary);
    model->position_table =
        load_table(model, file, "embeddings.position_embeddings", &model->positions);
    int64_t segments = 0;
    tenon_tensor *table = load_table(model, file, "embeddings.token_type_embeddings", &segments);
    model->segment = TENON_MAKE(scope, tenon_slice, table, 0, 0, 1, 1);
    model->input_norm = load_norm(model, file, "embeddings.LayerNorm");
    TENON_DO(scope, check_sizes(model, file, segments));
    while (tenon_scope_status(scope) == TENON_OK && model->layer_count < file->layer_count) {
        load_layer(model, file, model->layer_count++);
    }
    TENON_DO(scope, tenon_compile("x / maximum(sqrt(y), 1e-12)", (const char *[]){"x", "y"}, 2,
                                  &model->unit_length));
}

/* Returns the failure to load it, if there was one. */
static tenon_status free_model(encoder *model) {
    for (int64_t i = 0; i < model->layer_count * DENSE_COUNT; i++) {
        tenon_op_free(model->layers[i / DENSE_COUNT].dense[i % DENSE_COUNT]);
    }
    tenon_op_free(model->unit_length);
    tenon_status status = tenon_scope_end(model->owned, NULL, NULL);
    free(model);
    return status;
}

tenon_status encoder_open(const char *path, int32_t heads, encoder **out) {
    *out = NULL;
    encoder *model = malloc(sizeof *model);
    if (!model) {
        return tenon_fail(TENON_NO_MEMORY, "no memory for the encoder");
    }
    *model = (encoder){.size = ANY_SIZE, .heads = heads, .owned = tenon_scope_begin()};
    weights file = {0};
    TENON_DO(model->owned, weights_open(path, &file));
    load_model(model, &file);
    tenon_file_close(file.file);
    if (tenon_scope_status(model->owned) != TENON_OK) {
        return free_model(model);
    }
    *out = model;
    return TENON_OK;
}

int64_t encoder_size(const encoder *model) {
    return model->size;
}

void encoder_close(encoder *model) {
    if (model) {
        free_model(model);
    }
}

/* Running */

static tenon_tensor *dense(tenon_tensor_scope *scope, const tenon_op *op, const tenon_tensor *x) {
    return tenon_scope_call(scope, op, &x, 1, NULL);
}

/* norm(update + state), in the memory of `update`. */
static tenon_tensor *add_and_normalize(tenon_tensor_scope *scope, tenon_tensor *update,
                                       const tenon_tensor *state, norm with) {
    TENON_DO(scope, tenon_add_into(update, state, update));
    TENON_DO(scope, tenon_layer_norm_into(update, with.weight, with.bias, EPSILON, update));
    return update;
}

/* A view of the rows of `count` sentences of one length, as (sentence, head, token, feature). */
static tenon_tensor *by_head(tenon_tensor_scope *scope, const encoder *model, tenon_tensor *rows,
                             int64_t first, int64_t count, int64_t length) {
    rows = TENON_MAKE(scope, tenon_slice, rows, 0, first, first + count * length, 1);
    rows = TENON_MAKE(scope, tenon_reshape, rows, 4, (int64_t[]){count, length, model->heads, -1});
    return TENON_MAKE(scope, tenon_permute, rows, 4, (int32_t[]){0, 2, 1, 3});
}

static tenon_tensor *new_rows(tenon_tensor_scope *scope, const encoder *model, int64_t count) {
    return TENON_MAKE(scope, tenon_empty, model->device, FLOAT32, 2,
                      (int64_t[]){count, model->size});
}

static tenon_status attend(const encoder *model, const layer *with, const pass *batch,
                           const tenon_tensor *state, tenon_tensor **out) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *rows[4];
    for (int i = QUERY; i <= VALUE; i++) {
        rows[i] = dense(scope, with->dense[i], state);
    }
    tenon_tensor *context = rows[3] = new_rows(scope, model, batch->tokens);
    /* Neighbours of one length share a call. */
    for (int64_t start = 0, end = 0, first = 0; start < batch->count; start = end) {
        int64_t length = batch->lengths[start];
        while (end < batch->count && batch->lengths[end] == length) {
            end++;
        }
        tenon_tensor *views[4];
        for (int i = 0; i < 4; i++) {
            views[i] = by_head(scope, model, rows[i], first, end - start, length);
        }
        TENON_DO(scope, tenon_attention_into(views[QUERY], views[KEY], views[VALUE], NULL, NULL,
                                             views[3]));
        first += (end - start) * length;
    }
    return tenon_scope_end(scope, dense(scope, with->dense[MERGE], context), out);
}

static tenon_status run_layer(const encoder *model, const layer *with, const pass *batch,
                              const tenon_tensor *state, tenon_tensor **out) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *update = TENON_MAKE(scope, attend, model, with, batch, state);
    state = add_and_normalize(scope, update, state, with->merge_norm);
    update = dense(scope, with->dense[SHRINK], dense(scope, with->dense[EXPAND], state));
    return tenon_scope_end(scope, add_and_normalize(scope, update, state, with->shrink_norm), out);
}

/* Looks up each token's word in the table of words, or else its place in its sentence. */
static tenon_status look_up(const encoder *model, const pass *batch, const tenon_tensor *table,
                            tenon_tensor **out) {
    int64_t tokens = batch->tokens;
    int32_t *indices = malloc((size_t)tokens * sizeof *indices);
    if (!indices) {
        return tenon_fail(TENON_NO_MEMORY, "no memory for the token ids");
    }
    for (int64_t i = 0, row = 0; i < batch->count; i++) {
        for (int32_t place = 0; place < batch->lengths[i]; place++) {
            indices[row++] =
                table == model->word_table ? batch->ids[i * batch->width + place] : place;
        }
    }
    DLTensor view = {indices, HOST, 1, {kDLInt, 32, 1}, &tokens, NULL, 0};
    tenon_tensor *on_device = NULL;
    tenon_status status = tenon_from_host(&view, (tenon_hold){free, indices}, TENON_SHARE_READONLY,
                                          model->device, &on_device);
    status = status == TENON_OK ? tenon_take(table, on_device, 0, out) : status;
    tenon_release(on_device);
    return status;
}

static tenon_status embed_tokens(const encoder *model, const pass *batch, tenon_tensor **out) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *words = TENON_MAKE(scope, look_up, model, batch, model->word_table);
    tenon_tensor *places = TENON_MAKE(scope, look_up, model, batch, model->position_table);
    TENON_DO(scope, tenon_add_into(words, model->segment, words));
    return tenon_scope_end(scope, add_and_normalize(scope, words, places, model->input_norm), out);
}

static tenon_status pool(const encoder *model, const pass *batch, const tenon_tensor *state,
                         float *embeddings) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *means = new_rows(scope, model, batch->count);
    for (int64_t i = 0, first = 0; i < batch->count; first += batch->lengths[i++]) {
        tenon_tensor *rows =
            TENON_MAKE(scope, tenon_slice, state, 0, first, first + batch->lengths[i], 1);
        tenon_tensor *mean = TENON_MAKE(scope, tenon_slice, means, 0, i, i + 1, 1);
        TENON_DO(scope, tenon_mean_into(rows, 1, (int32_t[]){0}, 1, mean));
    }
    tenon_tensor *squares = TENON_MAKE(scope, tenon_mul, means, means);
    const tenon_tensor *inputs[] = {means,
                                    TENON_MAKE(scope, tenon_sum, squares, 1, (int32_t[]){1}, 1)};
    tenon_tensor *units = tenon_scope_call(scope, model->unit_length, inputs, 2, NULL);
    int64_t shape[] = {batch->count, model->size};
    TENON_DO(scope,
             tenon_to_host(units, &(DLTensor){embeddings, HOST, 2, FLOAT32, shape, NULL, 0}));
    return tenon_scope_end(scope, NULL, NULL);
}

static tenon_status run_pass(const encoder *model, const pass *batch, float *embeddings) {
    tenon_tensor *state = NULL;
    tenon_status status = embed_tokens(model, batch, &state);
    for (int64_t i = 0; status == TENON_OK && i < model->layer_count; i++) {
        tenon_tensor *before = state;
        status = run_layer(model, &model->layers[i], batch, before, &state);
        tenon_release(before);
    }
    status = status == TENON_OK ? pool(model, batch, state, embeddings) : status;
    tenon_release(state);
    return status;
}

static tenon_status check_sentence(const encoder *model, int64_t index, const int32_t *ids,
                                   int32_t length, int64_t width) {
    int64_t limit = width < model->positions ? width : model->positions;
    if (length < 1 || length > limit) {
        return invalid("sentence %" PRId64 " has %d tokens, and must have 1 to %" PRId64, index + 1,
                       length, limit);
    }
    for (int32_t i = 0; i < length; i++) {
        if (ids[i] < 0 || ids[i] >= model->vocabulary) {
            return invalid("sentence %" PRId64 " has the token id %d, and the vocabulary has 0 to "
                           "%" PRId64,
                           index + 1, ids[i], model->vocabulary - 1);
        }
    }
    return TENON_OK;
}

tenon_status encoder_run(const encoder *model, const int32_t *ids, const int32_t *lengths,
                         int64_t count, int64_t width, float *embeddings) {
    tenon_status status = TENON_OK;
    for (int64_t i = 0; status == TENON_OK && i < count; i++) {
        status = check_sentence(model, i, ids + i * width, lengths[i], width);
    }
    for (int64_t done = 0; status == TENON_OK && done < count;) {
        pass batch = {ids + done * width, lengths + done, .width = width};
        while (done + batch.count < count && batch.tokens < PASS_TOKENS) {
            batch.tokens += batch.lengths[batch.count++];
        }
        status = run_pass(model, &batch, embeddings + done * model->size);
        done += batch.count;
    }
    return status;
}
