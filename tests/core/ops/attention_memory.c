/* What attention allocates. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

TEST(causal_attention_over_16384_tokens_allocates_under_16_mebibytes_beside_its_result) {
    if (is_instrumented()) {
        skip_test("16,384 tokens take too long under a sanitizer or an emulator");
    }
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 4, NULL));
    tenon_tensor *x = RESULT(tenon_fill, SCALAR(F16, 1), CPU, SHAPE(1, 1, 16384, 8));
    tenon_tensor *out = RESULT(tenon_fill, SCALAR(F16, 0), CPU, SHAPE(1, 1, 16384, 8));
    spy_allocator *spy = use_allocator();
    int64_t before = heap_so_far().bytes;
    ASSERT_OK(tenon_attention_into(x, x, x, NULL, &(tenon_attention_options){.causal = 1}, out));
    int64_t scratch = heap_so_far().bytes - before;
    EXPECT(scratch > 0 && scratch < 16 << 20);
    EXPECT_EQ(spy->allocations, 0);
    EXPECT(memcmp(tenon_dltensor(out)->data, tenon_dltensor(x)->data, (size_t)16384 * 8 * 2) == 0);
}
