#include "registry/plugin_file.h"

#include "base/error.h"

#include <elf.h>
#include <inttypes.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { THIS_MACHINE = EM_X86_64 };
#else
enum { THIS_MACHINE = EM_AARCH64 };
#endif

static tenon_status check_within(uint64_t offset, uint64_t length, uint64_t size) {
    if (offset > size || length > size - offset) {
        return FAIL(TENON_INVALID,
                    "the file is truncated: it has %" PRIu64 " bytes, and its headers name %" PRIu64
                    " bytes at offset %" PRIu64,
                    size, length, offset);
    }
    return TENON_OK;
}

tenon_status plugin_file_check(int file, uint64_t size) {
    Elf64_Ehdr header = {0};
    if (pread(file, &header, sizeof header, 0) < SELFMAG ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
        return FAIL(TENON_INVALID, "not a shared object: the file %s",
                    size ? "has no ELF header" : "is empty");
    }
    TRY(check_within(0, sizeof header, size));
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != THIS_MACHINE) {
        return FAIL(TENON_INVALID, "built for another architecture (ELF machine %u, not %u)",
                    header.e_machine, THIS_MACHINE);
    }
    if (header.e_type != ET_DYN || header.e_phentsize != sizeof(Elf64_Phdr)) {
        return FAIL(TENON_INVALID, "an ELF file, but not a shared object: link it with -shared");
    }
    TRY(check_within(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr), size));
    enum { BATCH = 16 };
    Elf64_Phdr batch[BATCH];
    for (uint32_t i = 0; i < header.e_phnum; i++) {
        size_t left = (header.e_phnum - i) * sizeof *batch;
        size_t bytes = left < sizeof batch ? left : sizeof batch;
        if (i % BATCH == 0 &&
            pread(file, batch, bytes, (off_t)(header.e_phoff + i * sizeof *batch)) !=
                (ssize_t)bytes) {
            return FAIL(TENON_INVALID, "cannot read the file's program headers");
        }
        Elf64_Phdr segment = batch[i % BATCH];
        if (segment.p_type == PT_LOAD || segment.p_type == PT_DYNAMIC) {
            TRY(check_within(segment.p_offset, segment.p_filesz, size));
        }
    }
    return TENON_OK;
}
