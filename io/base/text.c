#include "base/text.h"

#include <stdint.h>

bool io_is_utf8(const char *text, size_t size) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *next = (const unsigned char *)text;
    for (const unsigned char *end = next + size; next < end;) {
        uint32_t point = *next++;
        if (point < 0x80) {
            continue;
        }
        int more = (point >= 0xC0) + (point >= 0xE0) + (point >= 0xF0);
        if (more == 0 || point >= 0xF8 || end - next < more) {
            return false;
        }
        point &= 0x3FU >> more;
        for (int i = 0; i < more; i++, next++) {
            if (*next >> 6 != 2) {
                return false;
            }
            point = point << 6 | (*next & 0x3FU);
        }
        if (point < least[more] || point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) {
            return false;
        }
    }
    return true;
}
