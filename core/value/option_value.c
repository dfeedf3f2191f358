#include "value/option_value.h"

#include "base/float_mode.h"

#include <stdio.h>

static bool is_separator(char c) {
    return c == ',' || c == ':' || c == '^' || is_space(c);
}

/* The quote that closes one at `at`, if the two stand round the value, or round items of a list. */
static const char *closing_quote(struct word typed, bool is_list, const char *at) {
    const char *end = typed.start + typed.length;
    bool may_open = at == typed.start || (is_list && is_separator(at[-1]));
    if (!may_open || (*at != '"' && *at != '\'')) {
        return NULL;
    }
    const char *closing = memchr(at + 1, *at, (size_t)(end - at - 1));
    return closing && (closing + 1 == end || (is_list && is_separator(closing[1]))) ? closing
                                                                                    : NULL;
}

size_t clean_option_value(struct word typed, bool is_list, char *clean) {
    typed = word_trim(typed);
    size_t length = 0;
    for (const char *at = typed.start; at < typed.start + typed.length; at++) {
        const char *closing = closing_quote(typed, is_list, at);
        if (closing) {
            while (++at < closing) {
                clean[length++] = *at;
            }
        } else {
            clean[length++] = *at;
        }
    }
    struct word kept = word_trim((struct word){clean, length});
    memmove(clean, kept.start, kept.length);
    clean[kept.length] = '\0';
    return kept.length;
}

static bool find_choice(const char *choices, struct word typed, int64_t *number) {
    struct word choice;
    for (int64_t position = 0; next_item(&choices, ',', &choice); position++) {
        if (same_word(typed, choice)) {
            *number = position;
            return true;
        }
    }
    return false;
}

static bool take(struct word *word, char c) {
    if (!word->length || word->start[0] != c) {
        return false;
    }
    word->start++;
    word->length--;
    return true;
}

/* Takes the digits at the start of `word`. False if there are none, or if they overflow. */
static bool take_digits(struct word *word, int64_t *value) {
    size_t length = word->length;
    *value = 0;
    while (word->length && is_digit(word->start[0])) {
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, word->start[0] - '0', value)) {
            return false;
        }
        take(word, word->start[0]);
    }
    return word->length < length;
}

static bool parse_int(struct word typed, int64_t *number) {
    bool negative = !take(&typed, '+') && take(&typed, '-');
    int64_t value;
    if (!take_digits(&typed, &value) || typed.length) {
        return false;
    }
    *number = negative ? -value : value;
    return true;
}

static bool parse_bytes(struct word typed, int64_t *number) {
    int64_t whole = 0;
    if (!(typed.length > 1 && typed.start[0] == '.' && is_digit(typed.start[1])) &&
        !take_digits(&typed, &whole)) {
        return false;
    }
    GUARD_FLOAT_STATE();
    double fraction = 0;
    double scale = 1;
    if (take(&typed, '.')) {
        while (typed.length && is_digit(typed.start[0])) {
            scale /= 10;
            fraction += scale * (typed.start[0] - '0');
            take(&typed, typed.start[0]);
        }
    }
    /* Four spellings of each power of 1024. */
    static const char units[] =
        "b,b,byte,bytes, k,kb,ki,kib, m,mb,mi,mib, g,gb,gi,gib, t,tb,ti,tib";
    int64_t position = 0;
    typed = word_trim(typed);
    if (typed.length && !find_choice(units, typed, &position)) {
        return false;
    }
    int64_t unit = INT64_C(1) << (position / 4 * 10);
    if (__builtin_mul_overflow(whole, unit, &whole) ||
        __builtin_add_overflow(whole, (int64_t)(fraction * (double)unit), &whole)) {
        return false;
    }
    *number = whole;
    return true;
}

/* What other programs call the levels of a log. Each counts where its meaning is a choice. */
static bool find_synonym(const char *choices, struct word typed, int64_t *number) {
    static const char synonyms[][2][36] = {
        {"off", "0, none, no, false, quiet, silent"},
        {"error", "err, errors"},
        {"warn", "warning, warnings"},
    };
    for (int32_t i = 0; i < COUNT_OF(synonyms); i++) {
        int64_t position;
        if (find_choice(synonyms[i][1], typed, &position)) {
            return find_choice(choices, word_of(synonyms[i][0]), number);
        }
    }
    return false;
}

bool parse_option_value(const tenon_option_def *def, struct word typed, int64_t *number) {
    switch (def->kind) {
    case TENON_OPTION_CHOICE:
        return find_choice(def->choices, typed, number) ||
               find_synonym(def->choices, typed, number);
    case TENON_OPTION_INT:
        return parse_int(typed, number);
    case TENON_OPTION_BYTES:
        return parse_bytes(typed, number);
    case TENON_OPTION_BOOL:
        if (!find_choice("0,1, false,true, no,yes, off,on", typed, number)) {
            return false;
        }
        *number %= 2;
        return true;
    default:
        return true;
    }
}

struct short_text option_expectation(const tenon_option_def *def) {
    struct short_text result;
    const char *example = def->kind == TENON_OPTION_INT ? "a whole number"
                          : def->kind == TENON_OPTION_BOOL
                              ? "1 or 0 (true, false, yes, no, on, off)"
                              : "a size such as 4096, 512M or 0.5 GiB";
    bool is_choice = def->kind == TENON_OPTION_CHOICE;
    snprintf(result.text, sizeof result.text, "expected %s%s", is_choice ? "one of " : "",
             is_choice ? def->choices : example);
    return result;
}
