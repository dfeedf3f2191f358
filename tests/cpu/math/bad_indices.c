/* Indices that take might be tempted not to check. */
#include "arrays.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

START_TEST(a_bad_index_is_refused_even_if_the_result_is_empty) {
    tenon_tensor *x = borrow(NULL, F32, SHAPE(0, 3));
    array indices = compact_array(DTYPE_I16, SHAPE_OF(2, 2));
    tenon_tensor *out = NULL;
    SET(&indices, 3, -3);
    ASSERT_OK(tenon_take(x, indices.tensor, 1, &out));
    tenon_release(out);
    SET(&indices, 3, 3);
    ASSERT_FAILS(tenon_take(x, indices.tensor, 1, &out), TENON_INVALID,
                 "index 3 is out of range for axis 1, which has size 3");
    tenon_release(x);
    free_array(&indices);
}
END_TEST

START_TEST(indices_that_another_process_rewrites_are_never_followed_out_of_range) {
    enum { COUNT = 1 << 16 };
    volatile int64_t *shared = mmap(NULL, COUNT * sizeof *shared, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(shared != MAP_FAILED);
    pid_t parent = getpid();
    pid_t writer = fork();
    ck_assert_int_ge(writer, 0);
    if (writer == 0) {
        for (int64_t bad = 1LL << 44; getppid() == parent; usleep(20)) {
            shared[COUNT - 1] ^= bad;
        }
        _exit(0);
    }
    array x = compact_array(DTYPE_F32, SHAPE_OF(2));
    array out = compact_array(DTYPE_F32, SHAPE_OF(COUNT));
    tenon_tensor *indices = borrow((void *)shared, I64, SHAPE(COUNT));
    SET(&x, 0, 7);
    for (int taken = 0, refused = 0; taken < rounds_of(200) || refused < rounds_of(200);) {
        tenon_status status = tenon_take_into(x.tensor, indices, 0, out.tensor);
        ck_assert(status == TENON_OK ? GET(&out, COUNT - 1) == 7
                                     : strstr(tenon_last_error(), "17592186044416") != NULL);
        taken += status == TENON_OK;
        refused += status != TENON_OK;
    }
    kill(writer, SIGKILL);
    waitpid(writer, NULL, 0);
    tenon_release(indices);
    free_array(&x);
    free_array(&out);
    munmap((void *)shared, COUNT * sizeof *shared);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        a_bad_index_is_refused_even_if_the_result_is_empty,
        indices_that_another_process_rewrites_are_never_followed_out_of_range,
    };
    return run_suite(suite_for_each_isa("cpu bad indices", tests, COUNT_OF(tests)));
}
