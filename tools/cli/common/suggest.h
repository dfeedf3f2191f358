/* Finding the name that a mistyped word was meant to be. */
#ifndef TENON_CLI_SUGGEST_H
#define TENON_CLI_SUGGEST_H

/* Start with {.word = WHAT_WAS_TYPED}, offer each valid name, then print `hint`: either "" or
 * ` (did you mean "NAME"?)`. */
typedef struct {
    const char *word;
    int distance;
    char hint[96];
} cli_suggestion;

void cli_suggest(cli_suggestion *suggestion, const char *name);

#endif
