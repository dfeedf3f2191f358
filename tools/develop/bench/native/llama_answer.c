/* A process that reads a prompt and answers it with llama.cpp, for its peak memory. */
#include "with_llama.h"

#include <stdlib.h>

/* Its arguments: a GGUF file, and the numbers of threads, of tokens read, and of tokens added. */
int main(int argc, char **argv) {
    if (argc != 5) {
        return 2;
    }
    int32_t count = atoi(argv[3]);
    int32_t added = atoi(argv[4]);
    int32_t *ids = calloc((size_t)count, sizeof *ids);
    struct session *session = session_open(argv[1], count + added, atoi(argv[2]), 1);
    int failed = !ids || !session || !session_read(session, ids, count);
    for (int32_t i = 1; i < added && !failed; i++) {
        failed = !session_read(session, ids, 1);
    }
    free(ids);
    return failed;
}
