#include "base/libraries.h"

#include "base/lock.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <libintl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>

struct search {
    uintptr_t address;
    const char *const *prefixes;
    bool is_past_program;
    char path[PATH_MAX]; /* of the library that was found */
};

static int32_t linker_calls, waiting_forks; /* under the core's lock */

void linker_enter(void) {
    core_lock();
    linker_calls++;
    core_unlock();
}

void linker_leave(void) {
    core_lock();
    linker_calls -= linker_calls > 0; /* 0 in a child that a library's constructor forked */
    core_notify();
    /* A fork that has waited goes first. It is too far along to run the handlers that were
     * registered meanwhile, so it must not find this thread in the code that they guard. */
    struct timespec deadline = seconds_from_now(1);
    while (linker_calls == 0 && waiting_forks > 0 && core_wait(&deadline)) {
    }
    core_unlock();
}

/* The wait has an end, since the caller may hold the dynamic linker's lock. */
void linker_before_fork(void) {
    struct timespec deadline = seconds_from_now(1);
    waiting_forks++;
    while (linker_calls > 0 && core_wait(&deadline)) {
    }
    waiting_forks--;
    core_notify();
}

void linker_after_fork(void) {
    linker_calls = waiting_forks = 0;
}

bool linker_blames_shortage(const char *message) {
    if (!strstr(message, dgettext("libc", "failed to map segment from shared object")) &&
        !strstr(message, dgettext("libc", "cannot map zero-fill pages"))) {
        return strstr(message, strerror(EMFILE)) != NULL;
    }
    /* glibc words a failed mapping alike whether addresses or rights were lacking. */
    const size_t ample = (size_t)1 << 30;
    void *room = mmap(NULL, ample, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room == MAP_FAILED || munmap(room, ample) != 0;
}

void libraries_visit(int (*visit)(struct dl_phdr_info *, size_t, void *), void *ctx) {
    linker_enter();
    dl_iterate_phdr(visit, ctx);
    linker_leave();
}

static void *open_loaded(const char *path) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) {
        dlerror();
    }
    return handle;
}

static int find_by_address(struct dl_phdr_info *library, size_t size, void *ctx) {
    (void)size;
    struct search *search = ctx;
    for (int32_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            search->address - library->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            if (search->is_past_program) {
                snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
            }
            return 1;
        }
    }
    search->is_past_program = true;
    return 0;
}

void library_keep(uintptr_t address) {
    if (!address) {
        return;
    }
    struct search search = {.address = address};
    libraries_visit(find_by_address, &search);
    if (*search.path) {
        open_loaded(search.path); /* a reference that is never given back */
    }
}

bool library_is_program(uintptr_t address) {
    struct search search = {.address = address};
    libraries_visit(find_by_address, &search);
    return !search.is_past_program;
}

static int find_interpreter(struct dl_phdr_info *program, size_t size, void *found) {
    (void)size;
    for (int32_t i = 0; i < program->dlpi_phnum; i++) {
        *(bool *)found |= program->dlpi_phdr[i].p_type == PT_INTERP;
    }
    return 1;
}

bool program_is_static(void) {
    bool has_interpreter = false;
    libraries_visit(find_interpreter, &has_interpreter);
    return !has_interpreter;
}

static int find_by_name(struct dl_phdr_info *library, size_t size, void *ctx) {
    (void)size;
    struct search *search = ctx;
    const char *slash = strrchr(library->dlpi_name, '/');
    for (const char *const *prefix = search->prefixes; slash && *prefix; prefix++) {
        if (strncmp(slash + 1, *prefix, strlen(*prefix)) == 0) {
            snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
            return 1;
        }
    }
    return 0;
}

void *library_open_loaded(const char *const *prefixes) {
    struct search search = {.prefixes = prefixes};
    libraries_visit(find_by_name, &search);
    return open_loaded(*search.path ? search.path : NULL);
}

/* ThreadSanitizer cannot see the lock under which the dynamic linker wrote its records. */
#define READS_LINK_MAP __attribute__((no_sanitize("thread")))

READS_LINK_MAP static uintptr_t dynamic_value(const struct link_map *library, int64_t tag) {
    const ElfW(Dyn) *item = library->l_ld;
    while (item->d_tag != tag && item->d_tag != DT_NULL) {
        item++;
    }
    return item->d_un.d_val;
}

static bool is_runtime_of_c(const char *name) {
    const char *rest = "libc.,libm.,libdl.,libpthread.,librt.,libgcc_s.,ld-,"
                       "libasan.,libtsan.,libubsan.,libclang_rt.";
    for (struct word prefix; next_item(&rest, ',', &prefix);) {
        if (strncmp(name, prefix.start, prefix.length) == 0) {
            return true;
        }
    }
    return false;
}

READS_LINK_MAP bool library_has_statics(void *handle) {
    const struct link_map *library;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&library);
    uintptr_t names = dynamic_value(library, DT_STRTAB);
    names += names < library->l_addr ? library->l_addr : 0; /* glibc has added it, and musl not */
    for (const ElfW(Dyn) *item = library->l_ld; item->d_tag != DT_NULL; item++) {
        if (item->d_tag == DT_NEEDED && !is_runtime_of_c((const char *)names + item->d_un.d_val)) {
            return true;
        }
    }
    size_t bytes = dynamic_value(library, DT_STRSZ);
    return memmem((const void *)names, bytes, "atexit", sizeof "atexit") ||
           memmem((const void *)names, bytes, "dlopen", sizeof "dlopen");
}

static int add_thread_local_bytes(struct dl_phdr_info *library, size_t size, void *bytes) {
    (void)size;
    for (int32_t i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_TLS) {
            *(size_t *)bytes += library->dlpi_phdr[i].p_memsz + library->dlpi_phdr[i].p_align;
        }
    }
    return 0;
}

size_t libraries_thread_local_bytes(void) {
    size_t bytes = 0;
    libraries_visit(add_thread_local_bytes, &bytes);
    return bytes;
}
