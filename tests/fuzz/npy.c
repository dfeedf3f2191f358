/* A header that parses has sizes that add up, and survives being written and read again. */
#include "formats/npy.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    io_array header, again;
    char written[NPY_WRITTEN_HEADER_SIZE];
    if (!succeeded(npy_parse_header(data, size, &header))) {
        return 0;
    }
    REQUIRE(header.ndim >= 0 && header.ndim <= TENON_MAX_RANK);
    uint64_t bytes = header.dtype.bits / 8;
    for (int32_t axis = 0; axis < header.ndim; axis++) {
        REQUIRE(header.shape[axis] >= 0);
        bytes *= (uint64_t)header.shape[axis];
    }
    REQUIRE(header.data_bytes >= 0 && bytes == (uint64_t)header.data_bytes);
    size_t length = npy_format_header(&header, written);
    REQUIRE(length > 0 && succeeded(npy_parse_header(written, length, &again)));
    REQUIRE(memcmp(&again.dtype, &header.dtype, sizeof again.dtype) == 0);
    REQUIRE(again.ndim == header.ndim && again.fortran_order == header.fortran_order);
    REQUIRE(memcmp(again.shape, header.shape, (size_t)header.ndim * sizeof(int64_t)) == 0);
    return 0;
}
