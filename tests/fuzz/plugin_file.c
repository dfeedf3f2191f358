/* A file that passes the check has every byte that dlopen would map. */
#include "registry/plugin_file.h"
#include "fuzz.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("plugin", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    if (succeeded(plugin_file_check(file, size))) {
        Elf64_Ehdr header;
        memcpy(&header, data, sizeof header);
        for (size_t i = 0; i < header.e_phnum; i++) {
            Elf64_Phdr segment;
            memcpy(&segment, data + header.e_phoff + i * header.e_phentsize, sizeof segment);
            REQUIRE(segment.p_type != PT_LOAD ||
                    (unsigned __int128)segment.p_offset + segment.p_filesz <= size);
        }
    }
    close(file);
    return 0;
}
