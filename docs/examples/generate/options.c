#include "options.h"

#include <getopt.h>
#include <stdlib.h>

const char usage[] =
    "Usage: generate [OPTION...] FOLDER [PROMPT]\n"
    "Runs the language model in a Hugging Face folder. With no PROMPT it reads the standard "
    "input.\n"
    "\n"
    "  --bits N         of a weight: 32 (the default), 16, 8 or 4\n"
    "  --tokens N       the most that are generated (256)\n"
    "  --context N      room for the prompt and the answer (what they need)\n"
    "  --temperature X  0 (the default) always takes the likeliest token\n"
    "  --top-k N        draw from that many of the likeliest tokens; 0 is all (40)\n"
    "  --top-p X        and from the fewest that have this share of the probability (1)\n"
    "  --seed N         of the draws (0)\n"
    "  --system TEXT    instructions, in place of the chat template's own\n"
    "  --raw            continue the prompt, with no chat template\n"
    "  --ignore-end     go on past a token that ends the answer\n"
    "  --ids            print the ids of tokens, in place of text\n"
    "  --tokenize       print the prompt's ids, and load no weights\n"
    "  --perplexity     score the raw prompt, in windows of --context tokens (512)\n";

static const struct option known[] = {
    {"bits", required_argument, NULL, 'b'},
    {"tokens", required_argument, NULL, 'n'},
    {"context", required_argument, NULL, 'c'},
    {"temperature", required_argument, NULL, 't'},
    {"top-k", required_argument, NULL, 'k'},
    {"top-p", required_argument, NULL, 'p'},
    {"seed", required_argument, NULL, 's'},
    {"system", required_argument, NULL, 'y'},
    {"raw", no_argument, NULL, 'r'},
    {"ignore-end", no_argument, NULL, 'e'},
    {"ids", no_argument, NULL, 'i'},
    {"tokenize", no_argument, NULL, 'z'},
    {"perplexity", no_argument, NULL, 'x'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static tenon_status read_real(const char *name, double most, double *out) {
    char *end;
    *out = strtod(optarg, &end);
    if (end == optarg || *end || !(*out >= 0 && *out <= most)) {
        return invalid("--%s takes a number from 0 to %g, not \"%s\"", name, most, optarg);
    }
    return TENON_OK;
}

static tenon_status read_whole(const char *name, int least, int64_t *out) {
    char *end;
    *out = strtoll(optarg, &end, 10);
    if (end == optarg || *end || *out < least || *out > UINT32_MAX) {
        return invalid("--%s takes a whole number from %d to %u, not \"%s\"", name, least,
                       UINT32_MAX, optarg);
    }
    return TENON_OK;
}

static tenon_status read_option(int letter, const char *name, options *out) {
    int64_t number;
    switch (letter) {
    case 'b':
        if (read_whole(name, 0, &number) != TENON_OK ||
            (number != 32 && number != 16 && number != 8 && number != 4)) {
            return invalid("--bits takes 32, 16, 8 or 4, not \"%s\"", optarg);
        }
        out->bits = (int)number;
        return TENON_OK;
    case 'n':
        return read_whole(name, 1, &out->tokens);
    case 'c':
        return read_whole(name, 2, &out->context);
    case 't':
        return read_real(name, 1e6, &out->rule.temperature);
    case 'k':
        return read_whole(name, 0, &out->rule.top_k);
    case 'p':
        return read_real(name, 1, &out->rule.top_p);
    case 's':
        TRY(read_whole(name, 0, &number));
        out->rule.seed = (uint64_t)number;
        return TENON_OK;
    case 'y':
        out->system = optarg;
        return TENON_OK;
    default:
        out->raw |= letter == 'r' || letter == 'x';
        out->ignores_end |= letter == 'e';
        out->ids |= letter == 'i';
        out->tokenize |= letter == 'z';
        out->perplexity |= letter == 'x';
        out->help |= letter == 'h';
        return letter == '?' ? invalid("--help lists the options") : TENON_OK;
    }
}

tenon_status options_read(int argc, char **argv, options *out) {
    *out = (options){.bits = 32, .tokens = 256, .rule = {.top_k = 40, .top_p = 1}};
    for (int letter, index = 0; (letter = getopt_long(argc, argv, "h", known, &index)) != -1;) {
        TRY(read_option(letter, known[index].name, out));
    }
    if (out->help) {
        return TENON_OK;
    }
    if (optind == argc || argc - optind > 2) {
        return invalid("give a model's folder, and one prompt in quotes; --help has the options");
    }
    if (out->raw && out->system) {
        return invalid("--system is for the chat template, which --raw and --perplexity leave out");
    }
    out->folder = argv[optind];
    out->prompt = argv[optind + 1];
    return TENON_OK;
}
