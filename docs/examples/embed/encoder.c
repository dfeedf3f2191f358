/* The model. Only Tenon's ops touch its tensors, so it runs on any device. Padding is dropped on
 * entry: the tokens of all sentences become the rows of one matrix, and each sentence attends to
 * its own rows through views, with no mask. */
#include "encoder.h"

#include "weights.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EPSILON 1e-12

/* A longer batch runs in passes, which bounds the buffers and keeps them in the cache. */
enum { PASS_TOKENS = 1024, PASS_SENTENCES = 64, MAX_LAYERS = 64 };

/* Tensors that are released together. A layer or a sentence adds fewer than 32. */
typedef struct {
    int32_t count;
    tenon_tensor *tensors[32 * (1 + MAX_LAYERS + PASS_SENTENCES)];
} scope;

/* A dense layer, whose weight is a transposed view of the stored one, or a layer norm. */
typedef struct {
    tenon_tensor *weight, *bias;
} affine;

typedef struct {
    affine query, key, value, merge, merge_norm, expand, shrink, shrink_norm;
} layer;

struct encoder {
    DLDevice device;
    int64_t vocabulary, positions, size, inner_size, heads, layer_count;
    tenon_tensor *word_table, *position_table, *segment, *scale;
    affine input_norm;
    layer layers[MAX_LAYERS];
    tenon_op *sum_of_three, *scaled_sum, *activation, *unit_length;
    scope owned;
};

/* Views of one sentence's part of the buffers, split by head. */
typedef struct {
    tenon_tensor *queries, *keys, *values, *scores, *attention, *context, *state, *mean;
} sentence;

/* Buffers with a row for each token, but for the last four. All layers use the same ones. */
typedef struct {
    tenon_tensor *state, *queries, *keys, *values, *context, *update, *inner;
    tenon_tensor *scores, *attention, *means, *squares;
    int64_t count;
    sentence sentences[PASS_SENTENCES];
    scope owned;
} pass;

/* Gives the tensor that a call has just made to a scope, and passes the call's status on. */
static tenon_status keep(scope *owner, tenon_tensor **made, tenon_status status) {
    if (status == TENON_OK) {
        owner->tensors[owner->count++] = *made;
    }
    return status;
}

/* Calls a function whose last parameter receives a new tensor, which `owner` then holds. */
#define MAKE(owner, out, function, ...) keep(owner, out, function(__VA_ARGS__, out))

static void release_all(scope *owner) {
    while (owner->count > 0) {
        tenon_release(owner->tensors[--owner->count]);
    }
}

/* Loading */

static tenon_status load(encoder *model, const weights *file, const char *prefix, const char *part,
                         const char *suffix, int32_t ndim, int64_t *shape, tenon_tensor **out) {
    char name[128];
    snprintf(name, sizeof name, "%s%s.%s", prefix, part, suffix);
    return MAKE(&model->owned, out, weights_load, file, name, ndim, shape, model->device);
}

static tenon_status load_norm(encoder *model, const weights *file, const char *prefix,
                              const char *part, affine *out) {
    TRY(load(model, file, prefix, part, "weight", 1, &model->size, &out->weight));
    return load(model, file, prefix, part, "bias", 1, &model->size, &out->bias);
}

static tenon_status load_dense(encoder *model, const weights *file, const char *prefix,
                               const char *part, int64_t inputs, int64_t *outputs, affine *out) {
    int64_t shape[] = {*outputs, inputs};
    tenon_tensor *stored;
    TRY(load(model, file, prefix, part, "weight", 2, shape, &stored));
    *outputs = shape[0];
    TRY(MAKE(&model->owned, &out->weight, tenon_permute, stored, 0, NULL));
    return load(model, file, prefix, part, "bias", 1, outputs, &out->bias);
}

static tenon_status load_layer(encoder *model, const weights *file, int index, layer *out) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, "encoder.layer.%d.", index);
    int64_t *size = &model->size;
    int64_t *inner = &model->inner_size;
    TRY(load_dense(model, file, prefix, "attention.self.query", *size, size, &out->query));
    TRY(load_dense(model, file, prefix, "attention.self.key", *size, size, &out->key));
    TRY(load_dense(model, file, prefix, "attention.self.value", *size, size, &out->value));
    TRY(load_dense(model, file, prefix, "attention.output.dense", *size, size, &out->merge));
    TRY(load_norm(model, file, prefix, "attention.output.LayerNorm", &out->merge_norm));
    TRY(load_dense(model, file, prefix, "intermediate.dense", *size, inner, &out->expand));
    TRY(load_dense(model, file, prefix, "output.dense", *inner, size, &out->shrink));
    TRY(load_norm(model, file, prefix, "output.LayerNorm", &out->shrink_norm));

    /* Attention weights sum to 1, so the values' bias comes through unchanged and can join the next
     * one. The keys' bias shifts a whole row of scores, which softmax ignores. */
    tenon_tensor *carried;
    TRY(MAKE(&model->owned, &carried, tenon_matmul, out->value.bias, out->merge.weight));
    TRY(tenon_add_into(carried, out->merge.bias, carried));
    out->merge.bias = carried;
    return TENON_OK;
}

static tenon_status load_tables(encoder *model, const weights *file) {
    const char *prefix = "embeddings.";
    int64_t words[] = {ANY_SIZE, ANY_SIZE};
    TRY(load(model, file, prefix, "word_embeddings", "weight", 2, words, &model->word_table));
    model->vocabulary = words[0];
    model->size = words[1];

    int64_t places[] = {ANY_SIZE, model->size};
    TRY(load(model, file, prefix, "position_embeddings", "weight", 2, places,
             &model->position_table));
    model->positions = places[0];

    int64_t segments[] = {ANY_SIZE, model->size};
    tenon_tensor *table;
    TRY(load(model, file, prefix, "token_type_embeddings", "weight", 2, segments, &table));
    /* RoBERTa's weights have the same names, but its positions start at row 2. */
    if (segments[0] == 1 && model->positions % 512 == 2) {
        return invalid("%s has one token type and %" PRId64 " positions: it is RoBERTa, not BERT",
                       file->path, model->positions);
    }
    TRY(MAKE(&model->owned, &model->segment, tenon_slice, table, 0, 0, 1, 1));
    return load_norm(model, file, prefix, "LayerNorm", &model->input_norm);
}

static tenon_status load_model(encoder *model, const weights *file) {
    TRY(tenon_default_device(&model->device));
    TRY(load_tables(model, file));
    if (model->heads < 1 || model->size % model->heads != 0) {
        return invalid("%" PRId64 " heads do not divide the hidden size, %" PRId64, model->heads,
                       model->size);
    }
    model->layer_count = weights_count(file, "encoder.layer.");
    if (model->layer_count < 1 || model->layer_count > MAX_LAYERS) {
        return invalid("%s has %" PRId64 " layers, and the model needs 1 to %d", file->path,
                       model->layer_count, MAX_LAYERS);
    }
    model->inner_size = ANY_SIZE;
    for (int i = 0; i < model->layer_count; i++) {
        TRY(load_layer(model, file, i, &model->layers[i]));
    }
    double scale = sqrt((double)model->heads / (double)model->size);
    TRY(MAKE(&model->owned, &model->scale, tenon_scalar, FLOAT32, scale));

    static const char *const names[] = {"x", "y", "z"};
    TRY(tenon_compile("x + y + z", names, 3, &model->sum_of_three));
    TRY(tenon_compile("(x + y) * z", names, 3, &model->scaled_sum));
    TRY(tenon_compile("gelu(x + y)", names, 2, &model->activation));
    return tenon_compile("x / maximum(sqrt(y), 1e-12)", names, 2, &model->unit_length);
}

tenon_status encoder_open(const char *path, int32_t heads, encoder **out) {
    encoder *model = *out = calloc(1, sizeof *model);
    if (!model) {
        return tenon_fail(TENON_NO_MEMORY, "no memory for the encoder");
    }
    model->heads = heads;
    weights file;
    tenon_status status = weights_open(path, &file);
    if (status == TENON_OK) {
        status = load_model(model, &file);
    }
    weights_close(&file);
    if (status != TENON_OK) {
        encoder_close(model);
        *out = NULL;
    }
    return status;
}

int64_t encoder_size(const encoder *model) {
    return model->size;
}

void encoder_close(encoder *model) {
    if (model) {
        release_all(&model->owned);
        tenon_op_free(model->sum_of_three);
        tenon_op_free(model->scaled_sum);
        tenon_op_free(model->activation);
        tenon_op_free(model->unit_length);
        free(model);
    }
}

/* Buffers and views */

static tenon_status buffer(const encoder *model, pass *work, int64_t rows, int64_t columns,
                           tenon_tensor **out) {
    return MAKE(&work->owned, out, tenon_empty, model->device, FLOAT32, 2,
                (int64_t[]){rows, columns});
}

/* A view of some rows as (token, head, feature), with those axes put in `order`. */
static tenon_status split_heads(const encoder *model, pass *work, tenon_tensor *whole,
                                int64_t first, int64_t length, const int32_t *order,
                                tenon_tensor **out) {
    tenon_tensor *rows;
    tenon_tensor *split;
    TRY(MAKE(&work->owned, &rows, tenon_slice, whole, 0, first, first + length, 1));
    TRY(MAKE(&work->owned, &split, tenon_reshape, rows, 3, (int64_t[]){length, model->heads, -1}));
    return MAKE(&work->owned, out, tenon_permute, split, 3, order);
}

/* A view of the start of a buffer as (head, token, token). */
static tenon_status square(const encoder *model, pass *work, tenon_tensor *whole, int64_t length,
                           tenon_tensor **out) {
    tenon_tensor *start;
    TRY(MAKE(&work->owned, &start, tenon_slice, whole, 1, 0, length * length, 1));
    return MAKE(&work->owned, out, tenon_reshape, start, 3,
                (int64_t[]){model->heads, length, length});
}

static tenon_status view_sentence(const encoder *model, pass *work, int64_t index, int64_t first,
                                  int64_t length) {
    static const int32_t as_rows[] = {1, 0, 2};
    static const int32_t as_columns[] = {1, 2, 0};
    sentence *out = &work->sentences[index];
    TRY(split_heads(model, work, work->queries, first, length, as_rows, &out->queries));
    TRY(split_heads(model, work, work->keys, first, length, as_columns, &out->keys));
    TRY(split_heads(model, work, work->values, first, length, as_rows, &out->values));
    TRY(split_heads(model, work, work->context, first, length, as_rows, &out->context));
    TRY(square(model, work, work->scores, length, &out->scores));
    TRY(square(model, work, work->attention, length, &out->attention));
    TRY(MAKE(&work->owned, &out->state, tenon_slice, work->state, 0, first, first + length, 1));
    return MAKE(&work->owned, &out->mean, tenon_slice, work->means, 0, index, index + 1, 1);
}

static tenon_status prepare(const encoder *model, pass *work, const int32_t *lengths,
                            int64_t tokens) {
    int64_t longest = 0;
    for (int64_t i = 0; i < work->count; i++) {
        longest = lengths[i] > longest ? lengths[i] : longest;
    }
    tenon_tensor **rows[] = {&work->state,  &work->queries, &work->keys,
                             &work->values, &work->context, &work->update};
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        TRY(buffer(model, work, tokens, model->size, rows[i]));
    }
    TRY(buffer(model, work, tokens, model->inner_size, &work->inner));
    TRY(buffer(model, work, model->heads, longest * longest, &work->scores));
    TRY(buffer(model, work, model->heads, longest * longest, &work->attention));
    TRY(buffer(model, work, work->count, model->size, &work->means));
    TRY(buffer(model, work, work->count, model->size, &work->squares));
    for (int64_t i = 0, first = 0; i < work->count; first += lengths[i++]) {
        TRY(view_sentence(model, work, i, first, lengths[i]));
    }
    return TENON_OK;
}

/* Arithmetic */

/* Runs an expression in place of its first input. `z` is NULL for one that has two. */
static tenon_status update(const tenon_op *op, tenon_tensor *x, const tenon_tensor *y,
                           const tenon_tensor *z) {
    return tenon_call_into(op, (const tenon_tensor *[]){x, y, z}, z ? 3 : 2, NULL, &x, 1);
}

/* state = norm(update + bias + other) */
static tenon_status add_and_normalize(const encoder *model, pass *work, const tenon_tensor *bias,
                                      const tenon_tensor *other, affine norm) {
    TRY(update(model->sum_of_three, work->update, bias, other));
    return tenon_layer_norm_into(work->update, norm.weight, norm.bias, EPSILON, work->state);
}

static tenon_status run_layer(const encoder *model, const layer *with, pass *work) {
    TRY(tenon_matmul_into(work->state, with->query.weight, work->queries));
    TRY(update(model->scaled_sum, work->queries, with->query.bias, model->scale));
    TRY(tenon_matmul_into(work->state, with->key.weight, work->keys));
    TRY(tenon_matmul_into(work->state, with->value.weight, work->values));
    for (const sentence *one = work->sentences; one < work->sentences + work->count; one++) {
        TRY(tenon_matmul_into(one->queries, one->keys, one->scores));
        TRY(tenon_softmax_into(one->scores, -1, one->attention));
        TRY(tenon_matmul_into(one->attention, one->values, one->context));
    }
    TRY(tenon_matmul_into(work->context, with->merge.weight, work->update));
    TRY(add_and_normalize(model, work, with->merge.bias, work->state, with->merge_norm));

    TRY(tenon_matmul_into(work->state, with->expand.weight, work->inner));
    TRY(update(model->activation, work->inner, with->expand.bias, NULL));
    TRY(tenon_matmul_into(work->inner, with->shrink.weight, work->update));
    return add_and_normalize(model, work, with->shrink.bias, work->state, with->shrink_norm);
}

/* Looks up the tokens' words, or with NULL `ids` their positions, in a table. */
static tenon_status look_up(const encoder *model, pass *work, const tenon_tensor *table,
                            const int32_t *ids, const int32_t *lengths, int64_t width,
                            tenon_tensor *out) {
    int64_t tokens = tenon_dltensor(out)->shape[0];
    int32_t *indices = malloc((size_t)tokens * sizeof *indices);
    if (!indices) {
        return tenon_fail(TENON_NO_MEMORY, "no memory for the token ids");
    }
    for (int64_t i = 0, row = 0; i < work->count; i++) {
        for (int32_t place = 0; place < lengths[i]; place++) {
            indices[row++] = ids ? ids[i * width + place] : place;
        }
    }
    DLTensor view = {indices, HOST, 1, {kDLInt, 32, 1}, &tokens, NULL, 0};
    tenon_tensor *on_device;
    TRY(MAKE(&work->owned, &on_device, tenon_from_host, &view, (tenon_hold){free, indices},
             TENON_SHARE_READONLY, model->device));
    return tenon_take_into(table, on_device, 0, out);
}

static tenon_status pool(const encoder *model, pass *work, float *embeddings) {
    for (const sentence *one = work->sentences; one < work->sentences + work->count; one++) {
        TRY(tenon_mean_into(one->state, 1, (int32_t[]){0}, 1, one->mean));
    }
    tenon_tensor *sums;
    TRY(tenon_mul_into(work->means, work->means, work->squares));
    TRY(MAKE(&work->owned, &sums, tenon_sum, work->squares, 1, (int32_t[]){1}, 1));
    TRY(update(model->unit_length, work->means, sums, NULL));
    DLTensor result = {embeddings, HOST, 2, FLOAT32, (int64_t[]){work->count, model->size},
                       NULL,       0};
    return tenon_to_host(work->means, &result);
}

/* Encodes as many of the sentences as fit one pass, and leaves their number in `work->count`. */
static tenon_status run_pass(const encoder *model, pass *work, const int32_t *ids,
                             const int32_t *lengths, int64_t count, int64_t width,
                             float *embeddings) {
    int64_t tokens = 0;
    for (work->count = 0;
         work->count < count && work->count < PASS_SENTENCES && tokens < PASS_TOKENS;) {
        tokens += lengths[work->count++];
    }
    TRY(prepare(model, work, lengths, tokens));
    TRY(look_up(model, work, model->word_table, ids, lengths, width, work->update));
    TRY(look_up(model, work, model->position_table, NULL, lengths, width, work->context));
    TRY(add_and_normalize(model, work, model->segment, work->context, model->input_norm));
    for (int64_t i = 0; i < model->layer_count; i++) {
        TRY(run_layer(model, &model->layers[i], work));
    }
    return pool(model, work, embeddings);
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
    for (int64_t i = 0; i < count; i++) {
        TRY(check_sentence(model, i, ids + i * width, lengths[i], width));
    }
    for (int64_t done = 0; done < count;) {
        pass work = {0};
        tenon_status status = run_pass(model, &work, ids + done * width, lengths + done,
                                       count - done, width, embeddings + done * model->size);
        release_all(&work.owned);
        TRY(status);
        done += work.count;
    }
    return TENON_OK;
}
