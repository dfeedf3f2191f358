/* What the dynamic linker has loaded. It is never asked under the core's lock. */
#ifndef CORE_LIBRARIES_H
#define CORE_LIBRARIES_H

#include "base/base.h"

/* These stand round a call of the dynamic linker, and make fork() wait for it. A child that is
 * forked in the middle of one dies or hangs in its own next one. */
void linker_enter(void);
void linker_leave(void);
/* Only these two are called under the core's lock. */
void linker_before_fork(void);
void linker_after_fork(void);

/* Whether a message that quotes dlerror() tells of too few descriptors or addresses. */
bool linker_blames_shortage(const char *message);

/* Keeps the library that has this address loaded for good, whoever closes it. Unless that is the
 * program itself, it waits for any thread that is in a library's constructor. */
void library_keep(uintptr_t address);

/* A handle for dlsym() of the earliest loaded library whose file name starts with one of
 * `prefixes`, which end with NULL, or else of the program. The caller closes it, unless it is NULL.
 */
void *library_open_loaded(const char *const *prefixes);

/* Whether an address lies in the program itself. */
bool library_is_program(uintptr_t address);
/* Whether the program runs with no dynamic linker. */
bool program_is_static(void);

/* Whether exit() may destroy something under the library of a handle: it has code run at exit, as
 * one with C++ statics does, or it needs or opens libraries other than C's. */
bool library_has_statics(void *handle);

/* dl_iterate_phdr(), with fork() made to wait. */
struct dl_phdr_info;
void libraries_visit(int (*visit)(struct dl_phdr_info *, size_t, void *), void *ctx);

/* The size of all libraries' thread-local variables together. */
size_t libraries_thread_local_bytes(void);

#endif
