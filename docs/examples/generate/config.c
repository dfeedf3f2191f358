#include "config.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_SIZE = 1 << 24, REQUIRED = 0 };

static tenon_status unsupported(const char *key, const char *value, const char *supported) {
    return invalid("config.json: the %s \"%s\" is not supported, only %s", key, value, supported);
}

static tenon_status read_size(const tenon_json *file, const char *key, int64_t fallback,
                              int64_t *out) {
    *out = is_set(file, key) ? tenon_json_integer(tenon_json_get(file, key), 0) : fallback;
    if (*out < 1 || *out > MOST_SIZE) {
        invalid("config.json needs \"%s\", a whole number from 1 to %d", key, MOST_SIZE);
        return TENON_INVALID;
    }
    return TENON_OK;
}

static tenon_status read_positive(const tenon_json *object, const char *key, double fallback,
                                  double *out) {
    *out = is_set(object, key) ? tenon_json_number(tenon_json_get(object, key), 0) : fallback;
    return *out > 0 && isfinite(*out) ? TENON_OK
                                      : invalid("config.json needs \"%s\", a number above 0", key);
}

static tenon_status read_sizes(const tenon_json *file, config *out) {
    TRY(read_size(file, "vocab_size", REQUIRED, &out->vocabulary));
    TRY(read_size(file, "hidden_size", REQUIRED, &out->size));
    TRY(read_size(file, "intermediate_size", REQUIRED, &out->inner_size));
    TRY(read_size(file, "num_hidden_layers", REQUIRED, &out->layers));
    TRY(read_size(file, "num_attention_heads", REQUIRED, &out->heads));
    TRY(read_size(file, "num_key_value_heads", out->heads, &out->key_heads));
    TRY(read_size(file, "head_dim", out->size / out->heads, &out->head_size));
    TRY(read_size(file, "max_position_embeddings", 2048, &out->positions));
    if (out->heads % out->key_heads != 0) {
        return invalid("config.json: %" PRId64 " key and value heads do not divide %" PRId64
                       " attention heads",
                       out->key_heads, out->heads);
    }
    if (out->head_size % 2 != 0 || out->head_size > MOST_HEAD_SIZE) {
        return invalid("config.json: a head has %" PRId64 " values, and needs an even number up "
                       "to %d",
                       out->head_size, MOST_HEAD_SIZE);
    }
    return TENON_OK;
}

/* Llama 3.1 slows its long waves by `factor`, keeps the short ones, and blends those between. */
static tenon_status stretch_long_waves(const tenon_json *rope, double factor, config *out) {
    double low;
    double high;
    double trained;
    TRY(read_positive(rope, "low_freq_factor", REQUIRED, &low));
    TRY(read_positive(rope, "high_freq_factor", REQUIRED, &high));
    TRY(read_positive(rope, "original_max_position_embeddings", REQUIRED, &trained));
    for (int64_t i = 0; i < out->head_size / 2; i++) {
        double turns = trained * out->frequencies[i] / (2 * M_PI);
        double kept = turns <= low ? 0 : turns >= high ? 1 : (turns - low) / (high - low);
        out->frequencies[i] *= (float)(kept + (1 - kept) / factor);
    }
    return TENON_OK;
}

/* Older files have "rope_theta" and "rope_scaling", and newer ones all in "rope_parameters". */
static tenon_status read_rope(const tenon_json *file, config *out) {
    const tenon_json *rope =
        tenon_json_get(file, is_set(file, "rope_scaling") ? "rope_scaling" : "rope_parameters");
    double theta;
    double share;
    TRY(read_positive(file, "rope_theta", 10000, &theta));
    TRY(read_positive(rope, "rope_theta", theta, &theta));
    TRY(read_positive(file, "partial_rotary_factor", 1, &share));
    TRY(read_positive(rope, "partial_rotary_factor", share, &share));
    if (share != 1 || is_set(file, "rope_interleaved")) {
        return invalid("config.json: \"%s\" is not supported",
                       share != 1 ? "partial_rotary_factor" : "rope_interleaved");
    }
    for (int64_t i = 0; i < out->head_size / 2; i++) {
        out->frequencies[i] = 1 / powf((float)theta, (float)(2 * i) / (float)out->head_size);
    }
    const char *type = text_of(rope, is_set(rope, "rope_type") ? "rope_type" : "type");
    if (!*type || equal(type, "default")) {
        return TENON_OK;
    }
    if (!equal(type, "llama3") && !equal(type, "linear")) {
        return unsupported("rope_type", type, "default, linear and llama3");
    }
    double factor;
    TRY(read_positive(rope, "factor", REQUIRED, &factor));
    if (equal(type, "llama3")) {
        return stretch_long_waves(rope, factor, out);
    }
    for (int64_t i = 0; i < out->head_size / 2; i++) {
        out->frequencies[i] /= (float)factor;
    }
    return TENON_OK;
}

static tenon_status read_model(const tenon_json *file, config *out) {
    const char *type = text_of(file, "model_type");
    bool is_qwen = equal(type, "qwen2") || equal(type, "qwen3");
    if (!equal(type, "llama") && !equal(type, "mistral") && !is_qwen) {
        return unsupported("model_type", type, "llama, mistral, qwen2 and qwen3");
    }
    if (is_set(file, "hidden_act") && !equal(text_of(file, "hidden_act"), "silu")) {
        return unsupported("hidden_act", text_of(file, "hidden_act"), "silu");
    }
    if (is_set(file, "quantization_config")) {
        return invalid("config.json has a \"quantization_config\": take the model with float "
                       "weights, and pass --bits");
    }
    out->ties_embeddings = is_set(file, "tie_word_embeddings");
    out->normalizes_heads = equal(type, "qwen3");
    TRY(read_sizes(file, out));
    /* A sliding window changes nothing while the whole context fits into it. */
    if (is_qwen ? is_set(file, "use_sliding_window") : equal(type, "mistral")) {
        int64_t window;
        TRY(read_size(file, "sliding_window", out->positions, &window));
        out->positions = window < out->positions ? window : out->positions;
    }
    TRY(read_positive(file, "rms_norm_eps", 1e-6, &out->epsilon));
    return read_rope(file, out);
}

/* "eos_token_id" is one id, or a list. */
static tenon_status read_stops(const tenon_json *file, config *out) {
    const tenon_json *ids = tenon_json_get(file, "eos_token_id");
    if (tenon_json_count(ids) > MOST_STOPS) {
        return invalid("the model has more than %d ids in \"eos_token_id\"", MOST_STOPS);
    }
    if (is_set(file, "eos_token_id")) {
        out->stops[0] = tenon_json_integer(ids, -1);
        out->stop_count = tenon_json_kind_of(ids) == TENON_JSON_NUMBER;
    }
    for (EACH(id, ids)) {
        out->stops[out->stop_count++] = tenon_json_integer(id, -1);
    }
    return TENON_OK;
}

static tenon_status read_files(const char *folder, tenon_json **model, tenon_json **generation,
                               config *out) {
    TRY(read_settings(folder, "config.json", true, model));
    TRY(read_settings(folder, "generation_config.json", false, generation));
    TRY(read_model(*model, out));
    return read_stops(is_set(*generation, "eos_token_id") ? *generation : *model, out);
}

tenon_status config_read(const char *folder, config *out) {
    tenon_json *model = NULL;
    tenon_json *generation = NULL;
    *out = (config){0};
    tenon_status status = read_files(folder, &model, &generation, out);
    tenon_json_free(model);
    tenon_json_free(generation);
    return status;
}

bool config_stops_at(const config *settings, int32_t id) {
    for (int i = 0; i < settings->stop_count; i++) {
        if (settings->stops[i] == id) {
            return true;
        }
    }
    return false;
}
