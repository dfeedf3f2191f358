/* A chat template is a Jinja program. This file runs none: it knows the common forms by their
 * markers. */
#include "chat.h"

#include <stdlib.h>
#include <string.h>

/* A turn is: open, the role, separator, the message, close. */
typedef struct {
    const char *start, *open, *separator, *close;
} chat_form;

static const chat_form forms[] = {
    {"", "<|im_start|>", "\n", "<|im_end|>\n"},
    {"<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>\n\n", "<|eot_id|>"},
};

/* A ChatML template may spell out a system turn, for conversations that have none. */
static span default_instructions(const char *template) {
    static const char opening[] = "<|im_start|>system";
    for (const char *at = template; (at = strstr(at, opening));) {
        at += strlen(opening);
        const char *start = at + (at[0] == '\n' ? 1 : at[0] == '\\' && at[1] == 'n' ? 2 : 0);
        const char *end = strstr(start, "<|im_end|>");
        if (end && start > at && strcspn(start, "'\"{\\") >= (size_t)(end - start)) {
            return (span){start, (size_t)(end - start)};
        }
    }
    return (span){NULL, 0};
}

static void write_turn(FILE *stream, const chat_form *form, const char *role, span message) {
    fprintf(stream, "%s%s%s", form->open, role, form->separator);
    if (message.bytes) {
        fwrite(message.bytes, 1, message.size, stream);
        fputs(form->close, stream);
    }
}

static tenon_status write_chat(const char *template, const char *system, span question,
                               char **bytes, size_t *size) {
    const chat_form *form = forms;
    while (!strstr(template, form->open)) {
        if (++form == forms + sizeof forms / sizeof *forms) {
            return invalid("the chat template is neither ChatML nor Llama 3's: write the "
                           "conversation out, and pass --raw");
        }
    }
    FILE *stream = open_memstream(bytes, size);
    if (!stream) {
        return no_memory();
    }
    fputs(form->start, stream);
    span instructions = system ? (span){system, strlen(system)} : default_instructions(template);
    if (instructions.bytes) {
        write_turn(stream, form, "system", instructions);
    }
    write_turn(stream, form, "user", question);
    write_turn(stream, form, "assistant", (span){NULL, 0});
    bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? no_memory() : TENON_OK;
}

/* Newer folders have the template in a file of its own. The caller frees `*out`. */
static tenon_status read_template(const char *folder, char **out) {
    char path[PATH_MAX];
    if (find_file(folder, "chat_template.jinja", path)) {
        FILE *file = fopen(path, "re");
        if (!file) {
            return invalid("cannot open %s", path);
        }
        tenon_status status = read_all(file, path, out, &(size_t){0});
        fclose(file);
        return status;
    }
    tenon_json *settings;
    TRY(read_settings(folder, "tokenizer_config.json", false, &settings));
    const char *template = text_of(settings, "chat_template");
    for (EACH(named, tenon_json_get(settings, "chat_template"))) {
        template = equal(text_of(named, "name"), "default") ? text_of(named, "template") : template;
    }
    *out = strdup(template);
    tenon_json_free(settings);
    return *out ? TENON_OK : no_memory();
}

tenon_status chat_prompt(const char *folder, const char *system, span question, char **bytes,
                         size_t *size) {
    char *template = *bytes = NULL;
    tenon_status status = read_template(folder, &template);
    if (status == TENON_OK && template && *template) {
        status = write_chat(template, system, question, bytes, size);
    } else if (status == TENON_OK && system) {
        status = invalid("--system needs a model with a chat template, and %s has none", folder);
    }
    free(template);
    return status;
}
