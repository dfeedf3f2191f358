#include "common/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_NAME = 64 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two words, where swapping neighbours is one edit and letter case is none. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

void cli_suggest(cli_suggestion *suggestion, const char *name) {
    const char *word = suggestion->word + strspn(suggestion->word, "-");
    const char *bare = name + strspn(name, "-");
    int word_length = (int)strnlen(word, LONGEST_NAME + 1);
    int bare_length = (int)strnlen(bare, LONGEST_NAME + 1);
    if (word_length == 0 || word_length > LONGEST_NAME || bare_length > LONGEST_NAME) {
        return;
    }
    int tolerance = word_length <= 4 ? 1 : 2;
    int distance = edit_distance(word, word_length, bare, bare_length);
    if (word_length >= 3 && strncasecmp(word, bare, (size_t)word_length) == 0) {
        distance = MIN(distance, tolerance);
    }
    if (distance <= tolerance && distance < word_length &&
        (suggestion->hint[0] == '\0' || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, " (did you mean \"%s\"?)", name);
    }
}
