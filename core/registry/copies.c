/* A copy may export nothing, so each points out its list of deeds by a note in its ELF headers. All
 * use the list of the copy that was loaded first. */
#include "registry/copies.h"

#include "base/error.h"
#include "base/libraries.h"

#include <link.h>

/* Other releases read this and the note, so neither can change. */
struct deed {
    struct deed *next;
    uintptr_t plugin;
    const void *owner; /* the address of its `plugin_deeds` */
};

typedef _Atomic(struct deed *) deed_list;

extern HIDDEN deed_list plugin_deeds;
__attribute__((used)) deed_list plugin_deeds;

/* The note's content is the distance from there to the list. */
__asm__(".pushsection .note.tenon, \"a\", %note\n"
        ".balign 4\n"
        ".long 6, 4, 1\n"
        ".asciz \"Tenon\"\n"
        ".balign 4\n"
        ".long plugin_deeds - .\n"
        ".popsection");

static const struct {
    Elf64_Nhdr header;
    char name[8];
} note_start = {{sizeof "Tenon", sizeof(int32_t), 1}, "Tenon"};

/* ThreadSanitizer cannot see the dynamic linker's lock. */
__attribute__((no_sanitize("thread"))) static int find_list(struct dl_phdr_info *library,
                                                            size_t size, void *list) {
    (void)size;
    for (int32_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        const char *note = segment->p_type == PT_NOTE
                               ? memmem((const void *)(library->dlpi_addr + segment->p_vaddr),
                                        segment->p_memsz, &note_start, sizeof note_start)
                               : NULL;
        if (note) {
            const int32_t *distance = (const int32_t *)(note + sizeof note_start);
            *(deed_list **)list =
                (deed_list *)((uintptr_t)distance + (uintptr_t)(int64_t)*distance);
            return 1;
        }
    }
    return 0;
}

tenon_status copies_take_plugin(uintptr_t identity) {
    deed_list *list = &plugin_deeds;
    libraries_visit(find_list, (void *)&list);
    struct deed *fresh = malloc(sizeof *fresh);
    if (!fresh) {
        return fail_no_memory("the registry");
    }
    *fresh = (struct deed){*list, identity, &plugin_deeds};
    do {
        for (const struct deed *deed = fresh->next; deed; deed = deed->next) {
            if (deed->plugin == identity) {
                free(fresh);
                return deed->owner == &plugin_deeds
                           ? TENON_OK
                           : FAIL(TENON_INVALID, "another copy of libtenon in this process has "
                                                 "loaded it; give each its own copy of the plugin");
            }
        }
    } while (!atomic_compare_exchange_weak(list, &fresh->next, fresh));
    return TENON_OK;
}
