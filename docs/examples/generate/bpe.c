#include "bpe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NONE = -1, MOST_TOKENS = 1 << 24 };

/* A pair of tokens that becomes one. The lowest rank goes first. */
typedef struct {
    int32_t left, right, rank, result;
} rule;

struct bpe {
    char *bytes;  /* of all tokens */
    span *tokens; /* by id */
    int32_t token_count;
    /* Two hash tables with linear probing. A slot has an index plus 1, or 0 if it is free. */
    int32_t *token_slots, *rule_slots;
    size_t token_mask, rule_mask;
    rule *rules;
    int32_t byte_tokens[256];
    bool takes_whole_words; /* a word that is in the vocabulary is not merged from its bytes */
};

/* Look-ups */

static size_t hash(const void *bytes, size_t size) {
    uint64_t state = 14695981039346656037U; /* FNV-1a */
    for (size_t i = 0; i < size; i++) {
        state = (state ^ ((const unsigned char *)bytes)[i]) * 1099511628211U;
    }
    return (size_t)(state ^ state >> 32);
}

static int32_t *token_slot(const bpe *table, span text) {
    for (size_t at = hash(text.bytes, text.size);; at++) {
        int32_t *slot = &table->token_slots[at & table->token_mask];
        const span *found = *slot ? &table->tokens[*slot - 1] : NULL;
        if (!found ||
            (found->size == text.size && memcmp(found->bytes, text.bytes, text.size) == 0)) {
            return slot;
        }
    }
}

static int32_t find_token(const bpe *table, span text) {
    return *token_slot(table, text) - 1;
}

static int32_t *rule_slot(const bpe *table, int32_t left, int32_t right) {
    int32_t pair[] = {left, right};
    for (size_t at = hash(pair, sizeof pair);; at++) {
        int32_t *slot = &table->rule_slots[at & table->rule_mask];
        const rule *found = *slot ? &table->rules[*slot - 1] : NULL;
        if (!found || (found->left == left && found->right == right)) {
            return slot;
        }
    }
}

static int32_t *make_slots(int64_t count, size_t *mask) {
    size_t size = 1;
    while (size <= 2 * (size_t)count) {
        size *= 2;
    }
    *mask = size - 1;
    return calloc(size, sizeof(int32_t));
}

/* Loading */

/* The file spells each byte as a printable character: its own in Latin-1 if it has one, and else
 * the next from U+0100 on. NONE for a character that stands for no byte. */
static int byte_of(int character) {
    if (character < 256) {
        bool printable = character > ' ' && (character < 127 || character > 160);
        return printable && character != 173 ? character : NONE;
    }
    int index = character - 256;
    return index <= ' ' ? index : index < 67 ? index - 33 + 127 : index == 67 ? 173 : NONE;
}

/* Writes the bytes that a token's spelling stands for. False if it is not such a spelling. */
static bool unspell(span spelling, char *bytes, span *out) {
    const unsigned char *text = (const unsigned char *)spelling.bytes;
    *out = (span){bytes, 0};
    for (size_t i = 0; i < spelling.size; i++) {
        int character = text[i];
        if (character >= 0xC0 && character < 0xE0) {
            character = (character & 0x1F) << 6 | (text[++i] & 0x3F);
        } else if (character >= 0x80) {
            return false;
        }
        if (byte_of(character) == NONE) {
            return false;
        }
        bytes[out->size++] = (char)byte_of(character);
    }
    return true;
}

static tenon_status read_vocabulary(bpe *table, const tenon_json *vocabulary) {
    size_t total = 0;
    span key;
    for (EACH(item, vocabulary)) {
        int64_t id = tenon_json_integer(item, NONE);
        key.bytes = tenon_json_key(item, &key.size);
        if (id < 0 || id >= MOST_TOKENS) {
            return invalid("tokenizer.json: \"%s\" has no id from 0 to %d", key.bytes,
                           MOST_TOKENS - 1);
        }
        table->token_count = id < table->token_count ? table->token_count : (int32_t)id + 1;
        total += key.size;
    }
    if (total == 0) {
        return invalid("tokenizer.json has no vocabulary");
    }
    char *next = table->bytes = malloc(total);
    table->tokens = calloc((size_t)table->token_count, sizeof *table->tokens);
    table->token_slots = make_slots(tenon_json_count(vocabulary), &table->token_mask);
    if (!table->bytes || !table->tokens || !table->token_slots) {
        return no_memory();
    }
    for (EACH(item, vocabulary)) {
        int32_t id = (int32_t)tenon_json_integer(item, NONE);
        span *token = &table->tokens[id];
        key.bytes = tenon_json_key(item, &key.size);
        if (unspell(key, next, token)) {
            *token_slot(table, *token) = id + 1;
        } else { /* No word leads to it, and it is printed as it stands. */
            *token = (span){memcpy(next, key.bytes, key.size), key.size};
        }
        next += token->size;
    }
    for (int byte = 0; byte < 256; byte++) {
        table->byte_tokens[byte] = find_token(table, (span){&(char){(char)byte}, 1});
    }
    return TENON_OK;
}

/* A merge is written as ["a", "b"], or in older files as "a b". */
static bool split_merge(const tenon_json *merge, span *left, span *right) {
    span both;
    if ((both.bytes = tenon_json_string(merge, &both.size))) {
        size_t space = strcspn(both.bytes, " ");
        *left = part(both, 0, space);
        *right = part(both, space + (space < both.size), both.size);
        return space < both.size;
    }
    left->bytes = tenon_json_string(tenon_json_first(merge), &left->size);
    right->bytes = tenon_json_string(tenon_json_next(tenon_json_first(merge)), &right->size);
    return left->bytes && right->bytes;
}

static tenon_status read_rule(bpe *table, const tenon_json *merge, int32_t rank) {
    rule *new = &table->rules[rank];
    *new = (rule){NONE, NONE, rank, NONE};
    span left;
    span right;
    if (split_merge(merge, &left, &right)) {
        char *joined = malloc(left.size + right.size + 1);
        if (!joined) {
            return no_memory();
        }
        if (unspell(left, joined, &left) && unspell(right, joined + left.size, &right)) {
            *new = (rule){find_token(table, left), find_token(table, right), rank,
                          find_token(table, (span){joined, left.size + right.size})};
        }
        free(joined);
    }
    if (new->left == NONE || new->right == NONE || new->result == NONE) {
        return invalid("tokenizer.json: merge %d does not join two tokens into a third", rank + 1);
    }
    *rule_slot(table, new->left, new->right) = rank + 1;
    return TENON_OK;
}

tenon_status bpe_open(const tenon_json *settings, bpe **out) {
    bpe *table = *out = calloc(1, sizeof *table);
    if (!table) {
        return no_memory();
    }
    table->takes_whole_words = is_set(settings, "ignore_merges");
    TRY(read_vocabulary(table, tenon_json_get(settings, "vocab")));
    for (int byte = 0; byte < 256 && is_set(settings, "unk_token"); byte++) {
        if (table->byte_tokens[byte] == NONE) {
            return invalid("tokenizer.json: an unk_token for missing bytes is not supported");
        }
    }
    const tenon_json *merges = tenon_json_get(settings, "merges");
    table->rules = calloc((size_t)tenon_json_count(merges) + 1, sizeof *table->rules);
    table->rule_slots = make_slots(tenon_json_count(merges), &table->rule_mask);
    if (!table->rules || !table->rule_slots) {
        return no_memory();
    }
    int32_t rank = 0;
    for (EACH(merge, merges)) {
        TRY(read_rule(table, merge, rank++));
    }
    return TENON_OK;
}

void bpe_close(bpe *table) {
    if (table) {
        free(table->bytes);
        free(table->tokens);
        free(table->token_slots);
        free(table->rule_slots);
        free(table->rules);
        free(table);
    }
}

/* Merging. The word is a linked list, and its pairs wait in a heap, so a word of n bytes takes
 * n log n steps. */

typedef struct {
    int32_t id; /* NONE once it has joined its left neighbour */
    int32_t previous, next;
} symbol;

typedef struct {
    symbol *symbols;
    uint64_t *heap; /* a rank in the high half, and the left symbol's place in the low */
    size_t waiting;
} merger;

static const rule *rule_at(const bpe *table, const merger *word, int32_t place) {
    if (place == NONE || word->symbols[place].next == NONE) {
        return NULL;
    }
    const symbol *left = &word->symbols[place];
    int32_t slot = *rule_slot(table, left->id, word->symbols[left->next].id);
    return slot ? &table->rules[slot - 1] : NULL;
}

static void offer(const bpe *table, merger *word, int32_t place) {
    const rule *found = rule_at(table, word, place);
    if (found) {
        uint64_t entry = (uint64_t)found->rank << 32 | (uint32_t)place;
        size_t at = word->waiting++;
        for (; at > 0 && entry < word->heap[(at - 1) / 2]; at = (at - 1) / 2) {
            word->heap[at] = word->heap[(at - 1) / 2];
        }
        word->heap[at] = entry;
    }
}

static uint64_t take_least(merger *word) {
    uint64_t least = word->heap[0];
    uint64_t last = word->heap[--word->waiting];
    size_t at = 0;
    for (size_t child = 1; child < word->waiting; at = child, child = 2 * at + 1) {
        child += child + 1 < word->waiting && word->heap[child + 1] < word->heap[child];
        if (last <= word->heap[child]) {
            break;
        }
        word->heap[at] = word->heap[child];
    }
    word->heap[at] = last;
    return least;
}

static void merge_all(const bpe *table, merger *word, int32_t length) {
    for (int32_t place = 0; place < length; place++) {
        offer(table, word, place);
    }
    while (word->waiting > 0) {
        uint64_t entry = take_least(word);
        int32_t place = (int32_t)(uint32_t)entry;
        const rule *found = rule_at(table, word, place);
        if (!found || found->rank != (int32_t)(entry >> 32)) {
            continue; /* one of the two has changed meanwhile */
        }
        symbol *left = &word->symbols[place];
        symbol *right = &word->symbols[left->next];
        *left = (symbol){found->result, left->previous, right->next};
        right->id = NONE;
        if (left->next != NONE) {
            word->symbols[left->next].previous = place;
        }
        offer(table, word, left->previous);
        offer(table, word, place);
    }
}

tenon_status bpe_encode(const bpe *table, span word, int32_t *ids, int64_t *count) {
    if (table->takes_whole_words && find_token(table, word) != NONE) {
        ids[(*count)++] = find_token(table, word);
        return TENON_OK;
    }
    if (word.size > INT32_MAX) {
        return invalid("a word has %zu bytes, and may have %d", word.size, INT32_MAX);
    }
    /* Each merge takes one entry from the heap, and adds up to two. */
    merger work = {malloc(word.size * sizeof(symbol)), malloc(2 * word.size * sizeof(uint64_t)), 0};
    bool has_room = work.symbols && work.heap;
    int32_t length = 0;
    for (size_t i = 0; has_room && i < word.size; i++) {
        int32_t id = table->byte_tokens[(unsigned char)word.bytes[i]];
        if (id != NONE) { /* A byte that the vocabulary lacks is dropped, as `tokenizers` does. */
            work.symbols[length] = (symbol){id, length - 1, length + 1};
            length++;
        }
    }
    if (length > 0) {
        work.symbols[length - 1].next = NONE;
        merge_all(table, &work, length);
        for (int32_t place = 0; place != NONE; place = work.symbols[place].next) {
            ids[(*count)++] = work.symbols[place].id;
        }
    }
    free(work.symbols);
    free(work.heap);
    return has_room ? TENON_OK : no_memory();
}

span bpe_decode(const bpe *table, int32_t id) {
    return id >= 0 && id < table->token_count ? table->tokens[id] : (span){"", 0};
}
