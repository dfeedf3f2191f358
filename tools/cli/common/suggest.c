#include "common/suggest.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <tenon/spelling.h>

enum { SHORTEST_ABBREVIATION = 3 };

void cli_suggest(cli_suggestion *suggestion, const char *name) {
    const char *word = suggestion->word + strspn(suggestion->word, "-");
    const char *bare = name + strspn(name, "-");
    int distance = tenon_typo_distance(word, bare);
    /* Other commands take the start of a name for all of it. That ranks after any typo. */
    if (distance < 0 && strlen(word) >= SHORTEST_ABBREVIATION &&
        strncasecmp(word, bare, strlen(word)) == 0) {
        distance = INT_MAX;
    }
    if (distance >= 0 && (suggestion->hint[0] == '\0' || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, " (did you mean \"%s\"?)", name);
    }
}
