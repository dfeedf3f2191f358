/* Scopes, which release many tensors in one call and keep the first failure. */
#include "core/harness/doubles.h"

TEST(a_scope_releases_all_but_its_result) {
    spy_allocator *spy = use_allocator();
    tenon_tensor *x = VECTOR(F32, 1, 2, 3);
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *sum = x;
    for (int i = 0; i < 100; i++) {
        sum = TENON_MAKE(scope, tenon_add, sum, TENON_MAKE(scope, tenon_mul, x, x));
    }
    TENON_DO(scope, tenon_add_into(sum, x, sum));
    sum = tenon_scope_call(scope, op_named("neg"), TENSORS(sum), NULL);
    EXPECT_EQ(spy->frees, 0);
    ASSERT_OK(tenon_scope_end(scope, sum, &sum));
    EXPECT_EQ(spy->frees, 200);
    EXPECT_VALUES(sum, -102, -404, -906);
    tenon_release(sum);
    EXPECT_EQ(spy->frees, spy->allocations);
}

TEST(a_scope_makes_no_call_after_a_failure_and_reports_the_first) {
    spy_allocator *spy = use_allocator();
    tenon_tensor *x = VECTOR(F32, 1, 2, 3);
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *twice = TENON_MAKE(scope, tenon_add, x, x);
    EXPECT(!TENON_MAKE(scope, tenon_neg, TENON_MAKE(scope, tenon_add, x, VECTOR(F32, 1, 2))));
    EXPECT(!TENON_MAKE(scope, tenon_neg, x));
    EXPECT(!tenon_scope_call(scope, op_named("neg"), TENSORS(x), NULL));
    TENON_DO(scope, tenon_neg_into(x, x));
    EXPECT_VALUES(x, 1, 2, 3);
    EXPECT_EQ(spy->allocations, 1);
    EXPECT(!tenon_scope_take(scope, TENON_OK, MAKE(tenon_neg, x)));
    tenon_fail(TENON_DEVICE, "a later failure");
    REFUSED(TENON_INVALID, "broadcast", tenon_scope_end, scope, twice);
    EXPECT_EQ(spy->frees, spy->allocations);
}

TEST(a_scope_leaves_other_references_alone) {
    spy_allocator *spy = use_allocator();
    tenon_tensor *x = VECTOR(F32, 1, 2);
    tenon_tensor_scope *outer = tenon_scope_begin();
    tenon_tensor_scope *inner = tenon_scope_begin();
    tenon_tensor *own = MAKE(tenon_neg, x);
    tenon_tensor *kept = tenon_retain(TENON_MAKE(inner, tenon_neg, own));
    tenon_tensor *passed =
        TENON_MAKE(outer, tenon_scope_end, inner, TENON_MAKE(inner, tenon_add, x, x));
    EXPECT_VALUES(passed, 2, 4);
    ASSERT_OK(tenon_scope_end(outer, NULL, NULL));
    EXPECT_EQ(spy->frees, 1);
    EXPECT_VALUES(keep(own), -1, -2);
    EXPECT_VALUES(keep(kept), 1, 2);
}

TEST(a_scope_that_could_not_be_made_has_failed) {
    EXPECT(!TENON_MAKE(NULL, tenon_neg, VECTOR(F32, 1)));
    REFUSED(TENON_NO_MEMORY, "a scope", tenon_scope_end, NULL, VECTOR(F32, 1));
}
