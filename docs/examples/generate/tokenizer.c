/* A text passes these stages, each of which hands its pieces to the next: the added tokens are cut
 * out, the rest is normalised, regular expressions split it into words, and bpe.c merges those. */
#include "tokenizer.h"

#include "bpe.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>
#include <uninorm.h>

/* What a ByteLevel step splits by. */
#define GPT2_WORDS                                                                                 \
    "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

enum { MOST_SPLITS = 8, MOST_FRAME = 8, THE_TEXT = -1 };

typedef struct {
    char *bytes;
    size_t size;
    int32_t id;
    bool special;
    bool normalized; /* it is looked for after normalising */
} added_token;

struct tokenizer {
    added_token *added;
    int64_t added_count;
    bool starts_added[256];
    bool composes; /* Unicode's normal form C */
    pcre2_code *splits[MOST_SPLITS];
    int split_count;
    bool is_byte_level;
    bpe *table;
    int32_t frame[MOST_FRAME]; /* ids, and THE_TEXT */
    int frame_size;
};

/* Loading */

static tenon_status unsupported(const char *what, const char *name) {
    return invalid("tokenizer.json: the %s \"%s\" is not supported; only byte-level BPE is", what,
                   name);
}

static tenon_status read_added(tokenizer *words, const tenon_json *list) {
    if (!(words->added = calloc((size_t)tenon_json_count(list) + 1, sizeof *words->added))) {
        return no_memory();
    }
    for (EACH(item, list)) {
        static const char *const options[] = {"single_word", "lstrip", "rstrip"};
        for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
            if (is_set(item, options[i])) {
                return unsupported("added token's option", options[i]);
            }
        }
        const char *content = text_of(item, "content");
        int64_t id = tenon_json_integer(tenon_json_get(item, "id"), -1);
        if (!*content || id < 0 || id > INT32_MAX) {
            return invalid("tokenizer.json: the added token \"%s\" needs a text and an id",
                           content);
        }
        added_token *new = &words->added[words->added_count++];
        *new = (added_token){strdup(content), strlen(content), (int32_t)id, is_set(item, "special"),
                             is_set(item, "normalized")};
        if (!new->bytes) {
            return no_memory();
        }
        words->starts_added[(unsigned char)*content] = true;
    }
    return TENON_OK;
}

static tenon_status read_normalizer(tokenizer *words, const tenon_json *step) {
    const char *type = text_of(step, "type");
    for (EACH(inner, tenon_json_get(step, "normalizers"))) {
        TRY(read_normalizer(words, inner));
    }
    words->composes |= equal(type, "NFC");
    bool is_known = !*type || equal(type, "NFC") || equal(type, "Sequence");
    return is_known ? TENON_OK : unsupported("normalizer", type);
}

static tenon_status add_split(tokenizer *words, const char *pattern) {
    if (words->split_count == MOST_SPLITS) {
        return invalid("tokenizer.json splits the text more than %d times", MOST_SPLITS);
    }
    char *spelled = malloc(8 * strlen(pattern) + 1);
    if (!spelled) {
        return no_memory();
    }
    /* PCRE2's \s is not quite Unicode's white space, which the patterns mean. */
    char *end = spelled;
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '\\' && (at[1] == 's' || at[1] == 'S')) {
            end = stpcpy(end, *++at == 's' ? "\\p{White_Space}" : "\\P{White_Space}");
        } else {
            if (at[0] == '\\' && at[1]) {
                *end++ = *at++;
            }
            *end++ = *at;
        }
    }
    int error;
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)spelled, (size_t)(end - spelled),
                      PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE, &error, &offset, NULL);
    free(spelled);
    if (!code) {
        PCRE2_UCHAR cause[128];
        pcre2_get_error_message(error, cause, sizeof cause);
        return invalid("tokenizer.json: %s in the pattern %s", (char *)cause, pattern);
    }
    words->splits[words->split_count++] = code;
    return TENON_OK;
}

static tenon_status read_split(tokenizer *words, const tenon_json *step) {
    const char *behaviour = text_of(step, "behavior");
    const tenon_json *pattern = tenon_json_get(step, "pattern");
    if (!equal(behaviour, "Isolated")) {
        return unsupported("Split behavior", behaviour);
    }
    if (!is_set(pattern, "Regex")) {
        return unsupported("Split pattern", tenon_json_key(tenon_json_first(pattern), NULL));
    }
    return add_split(words, text_of(pattern, "Regex"));
}

static tenon_status read_pre_tokenizer(tokenizer *words, const tenon_json *step) {
    const char *type = text_of(step, "type");
    if (words->is_byte_level) {
        return unsupported("pre_tokenizer behind ByteLevel", type);
    }
    if (equal(type, "Sequence")) {
        for (EACH(inner, tenon_json_get(step, "pretokenizers"))) {
            TRY(read_pre_tokenizer(words, inner));
        }
        return TENON_OK;
    }
    if (equal(type, "Split")) {
        return read_split(words, step);
    }
    if (equal(type, "Digits")) {
        return add_split(words, is_set(step, "individual_digits") ? "\\p{N}" : "\\p{N}+");
    }
    if (!equal(type, "ByteLevel")) {
        return unsupported("pre_tokenizer", *type ? type : "null");
    }
    if (is_set(step, "add_prefix_space")) {
        return unsupported("ByteLevel option", "add_prefix_space");
    }
    words->is_byte_level = true;
    bool splits = tenon_json_kind_of(tenon_json_get(step, "use_regex")) != TENON_JSON_FALSE;
    return splits ? add_split(words, GPT2_WORDS) : TENON_OK;
}

static tenon_status read_post_processor(tokenizer *words, const tenon_json *step) {
    const char *type = text_of(step, "type");
    for (EACH(inner, tenon_json_get(step, "processors"))) {
        TRY(read_post_processor(words, inner));
    }
    if (!equal(type, "TemplateProcessing")) {
        bool is_known = !*type || equal(type, "ByteLevel") || equal(type, "Sequence");
        return is_known ? TENON_OK : unsupported("post_processor", type);
    }
    int texts = 0;
    words->frame_size = 0;
    for (EACH(item, tenon_json_get(step, "single"))) {
        const char *name = text_of(tenon_json_get(item, "SpecialToken"), "id");
        const tenon_json *token = tenon_json_get(tenon_json_get(step, "special_tokens"), name);
        const tenon_json *ids = tenon_json_get(token, "ids");
        int64_t id =
            tenon_json_count(ids) == 1 ? tenon_json_integer(tenon_json_first(ids), -1) : -1;
        bool is_text = is_set(item, "Sequence");
        if (words->frame_size == MOST_FRAME || (!is_text && (id < 0 || id > INT32_MAX))) {
            return unsupported("post_processor's token", name);
        }
        words->frame[words->frame_size++] = is_text ? THE_TEXT : (int32_t)id;
        texts += is_text;
    }
    return texts == 1 ? TENON_OK : invalid("tokenizer.json: its template needs the text once");
}

static tenon_status read_tokenizer(tokenizer *words, const tenon_json *file) {
    const tenon_json *model = tenon_json_get(file, "model");
    if (is_set(model, "type") && !equal(text_of(model, "type"), "BPE")) {
        return unsupported("model", text_of(model, "type"));
    }
    static const char *const affixes[] = {"continuing_subword_prefix", "end_of_word_suffix"};
    for (size_t i = 0; i < sizeof affixes / sizeof *affixes; i++) {
        if (*text_of(model, affixes[i])) {
            return unsupported("BPE option", affixes[i]);
        }
    }
    if (is_set(model, "byte_fallback")) {
        return unsupported("SentencePiece option", "byte_fallback");
    }
    if (tenon_json_number(tenon_json_get(model, "dropout"), 0) != 0) {
        return unsupported("BPE option", "dropout");
    }
    words->frame[words->frame_size++] = THE_TEXT;
    TRY(read_normalizer(words, tenon_json_get(file, "normalizer")));
    TRY(read_pre_tokenizer(words, tenon_json_get(file, "pre_tokenizer")));
    if (!words->is_byte_level) {
        return invalid("tokenizer.json has no ByteLevel step; only byte-level BPE is supported");
    }
    TRY(read_post_processor(words, tenon_json_get(file, "post_processor")));
    TRY(read_added(words, tenon_json_get(file, "added_tokens")));
    return bpe_open(model, &words->table);
}

tenon_status tokenizer_open(const char *folder, tokenizer **out) {
    if (!(*out = calloc(1, sizeof **out))) {
        return no_memory();
    }
    tenon_json *file;
    TRY(read_settings(folder, "tokenizer.json", true, &file));
    tenon_status status = read_tokenizer(*out, file);
    tenon_json_free(file);
    return status;
}

void tokenizer_close(tokenizer *words) {
    if (!words) {
        return;
    }
    for (int64_t i = 0; i < words->added_count; i++) {
        free(words->added[i].bytes);
    }
    for (int i = 0; i < words->split_count; i++) {
        pcre2_code_free(words->splits[i]);
    }
    bpe_close(words->table);
    free(words->added);
    free(words);
}

/* Encoding */

typedef struct {
    const tokenizer *words;
    pcre2_match_data *match;
    int32_t *ids;
    int64_t count;
} encoding;

/* Both the matches and what lies between them go on, as pieces of their own. */
static tenon_status split(encoding *work, int stage, span text) {
    if (stage == work->words->split_count && text.size > 0) {
        return bpe_encode(work->words->table, text, work->ids, &work->count);
    }
    for (size_t done = 0; done < text.size;) {
        int found = pcre2_match(work->words->splits[stage], (PCRE2_SPTR)text.bytes, text.size, done,
                                PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, work->match, NULL);
        if (found < PCRE2_ERROR_NOMATCH) {
            PCRE2_UCHAR cause[128];
            pcre2_get_error_message(found, cause, sizeof cause);
            return invalid("cannot split the text into words: %s", (char *)cause);
        }
        const size_t *bounds = pcre2_get_ovector_pointer(work->match);
        size_t start = found < 0 ? text.size : bounds[0];
        size_t end = found < 0 ? text.size : bounds[1];
        TRY(split(work, stage + 1, part(text, done, start)));
        TRY(split(work, stage + 1, part(text, start, end)));
        done = end;
    }
    return TENON_OK;
}

/* The longest added token that a text starts with, or NULL. */
static const added_token *added_at(const tokenizer *words, span text, bool normalized) {
    if (!words->starts_added[(unsigned char)text.bytes[0]]) {
        return NULL;
    }
    const added_token *best = NULL;
    for (const added_token *one = words->added; one < words->added + words->added_count; one++) {
        if (one->normalized == normalized && one->size <= text.size &&
            (!best || one->size > best->size) && memcmp(one->bytes, text.bytes, one->size) == 0) {
            best = one;
        }
    }
    return best;
}

static tenon_status normalize(encoding *work, span text);

static tenon_status cut_added(encoding *work, span text, bool normalized) {
    for (size_t done = 0; done < text.size;) {
        const added_token *found = NULL;
        size_t at = done;
        while (at < text.size &&
               !(found = added_at(work->words, part(text, at, text.size), normalized))) {
            at++;
        }
        span before = part(text, done, at);
        TRY(normalized ? split(work, 0, before) : normalize(work, before));
        if (found) {
            work->ids[work->count++] = found->id;
        }
        done = at + (found ? found->size : 0);
    }
    return TENON_OK;
}

static tenon_status normalize(encoding *work, span text) {
    if (!work->words->composes || text.size == 0) {
        return cut_added(work, text, true);
    }
    size_t size;
    uint8_t *bytes = u8_normalize(UNINORM_NFC, (const uint8_t *)text.bytes, text.size, NULL, &size);
    tenon_status status = bytes ? cut_added(work, (span){(char *)bytes, size}, true) : no_memory();
    free(bytes);
    return status;
}

static tenon_status encode_valid(encoding *work, span text, bool framed) {
    /* A token has a byte or more, and normalising at most triples the bytes. */
    work->ids = malloc((3 * text.size + MOST_FRAME) * sizeof *work->ids);
    work->match = pcre2_match_data_create(1, NULL);
    if (!work->ids || !work->match) {
        return no_memory();
    }
    for (int i = 0; i < work->words->frame_size; i++) {
        if (work->words->frame[i] == THE_TEXT) {
            TRY(cut_added(work, text, false));
        } else if (framed) {
            work->ids[work->count++] = work->words->frame[i];
        }
    }
    return TENON_OK;
}

tenon_status tokenizer_encode(const tokenizer *words, span text, bool framed, int32_t **ids,
                              int64_t *count) {
    char *valid = NULL;
    size_t size;
    encoding work = {words, NULL, NULL, 0};
    utf8_writer writer = {.stream = open_memstream(&valid, &size)};
    bool is_whole = false;
    if (writer.stream) {
        utf8_write(&writer, text);
        utf8_finish(&writer);
        is_whole = !ferror(writer.stream);
        is_whole &= fclose(writer.stream) == 0;
    }
    tenon_status status = is_whole ? encode_valid(&work, (span){valid, size}, framed) : no_memory();
    pcre2_match_data_free(work.match);
    free(valid);
    *ids = work.ids;
    *count = work.count;
    return status;
}

span tokenizer_decode(const tokenizer *words, int32_t id) {
    for (const added_token *one = words->added; one < words->added + words->added_count; one++) {
        if (one->id == id) {
            return (span){one->bytes, one->special ? 0 : one->size};
        }
    }
    return bpe_decode(words->table, id);
}
