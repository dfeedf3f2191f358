/* An expression equals its ops run one by one, and needs no temporary of an operand's size. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

#include <math.h>

enum { INPUTS = 3, MAX_TERMS = 16 };
static const char *const names[INPUTS] = {"a", "b", "c"};
static uint64_t seed;
static atomic_long single_ops;

static int32_t below(int32_t limit) {
    return (int32_t)(next_random(&seed) % (uint64_t)limit);
}

/* The backend "stepwise" is cpu without whole programs, so that the core runs their ops in turn. */
static const tenon_backend *cpu;

static tenon_status forward_to_cpu(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    if (args->program) {
        return TENON_UNSUPPORTED;
    }
    void *cpu_ctx = NULL;
    DLDataType dtype = args->inputs[strcmp(args->op, "select") == 0]->dtype;
    single_ops++;
    return tenon_host_services()->find_kernel(cpu, args->op, dtype, &cpu_ctx)(cpu_ctx, args);
}

static void use_stepwise_backend(void) {
    setenv("TENON_BACKEND", "^cpu", 1);
    cpu = backend_named("cpu");
    use_kernel(NULL, forward_to_cpu);
}

typedef struct {
    char text[2048];
    tenon_tensor *value;
} term;

static tenon_tensor *random_input(DLDataType dtype, int64_t rows, int64_t columns) {
    int layout = below(6);
    tenon_tensor *values = MAKE(tenon_empty, CPU, F64,
                                SHAPE(layout == 0   ? columns
                                      : layout == 1 ? 1
                                                    : rows,
                                      layout == 0   ? rows
                                      : layout == 2 ? 1
                                                    : columns));
    double *data = address_at(values, 0);
    for (int64_t i = element_count(values) - 1; i >= 0; i--) {
        data[i] = below(40) ? (below(2001) - 700) / 64.0 : below(2) ? 0 : INFINITY;
    }
    tenon_tensor *cast = MAKE(tenon_cast, values, dtype);
    tenon_tensor *input = layout == 0   ? MAKE(tenon_permute, cast, 0, NULL)
                          : layout == 3 ? MAKE(tenon_slice, cast, 1, INT64_MAX, INT64_MIN, -1)
                                        : tenon_retain(cast);
    tenon_release(values);
    tenon_release(cast);
    return input;
}

/* Applies a random op to earlier terms. False if the op does not take their dtypes. */
static bool extend(term *terms, int count) {
    static const char *const ops[][2] = {{"add", "+"},
                                         {"sub", "-"},
                                         {"mul", "*"},
                                         {"pow"},
                                         {"floor_div", "//"},
                                         {"mod", "%"},
                                         {"bitwise_and", "&"},
                                         {"bitwise_or", "|"},
                                         {"bitwise_xor", "^"},
                                         {"less", "<"},
                                         {"not_equal", "!="},
                                         {"greater_equal", ">="},
                                         {"div"},
                                         {"rem"},
                                         {"maximum"},
                                         {"minimum"},
                                         {"clamp"},
                                         {"select"},
                                         {"select"},
                                         {"neg"},
                                         {"abs"},
                                         {"sign"},
                                         {"floor"},
                                         {"ceil"},
                                         {"round"},
                                         {"sqrt"},
                                         {"rsqrt"},
                                         {"exp"},
                                         {"log"},
                                         {"sin"},
                                         {"cos"},
                                         {"tanh"},
                                         {"erf"},
                                         {"sigmoid"},
                                         {"relu"},
                                         {"gelu"},
                                         {"conj"},
                                         {"bitwise_not"},
                                         {"add", "+"},
                                         {"mul", "*"}};
    const char *const *choice = ops[below(COUNT_OF(ops))];
    const tenon_op *op = op_named(choice[0]);
    int32_t arity = tenon_op_describe(op)->min_inputs;
    const term *x = &terms[count - 1], *y = &terms[below(count)], *z = &terms[below(count)];
    term number = {.value = NULL}, *next = &terms[count];
    if (strlen(x->text) + strlen(y->text) + strlen(z->text) > sizeof next->text - 64) {
        x = y = z = &terms[below(INPUTS)];
    }
    DLDataType dtype = tenon_dltensor(x->value)->dtype;
    if (arity == 2 && dtype.code != kDLBool && below(4) == 0) {
        double value = dtype.code == kDLInt || dtype.code == kDLUInt ? below(9) : below(90) / 10.0;
        snprintf(number.text, sizeof number.text, "%g", value);
        number.value = MAKE(tenon_scalar, dtype, value);
        y = &number;
    }
    const tenon_tensor *inputs[] = {x->value, y->value, z->value};
    tenon_status status = tenon_call(op, inputs, arity, NULL, &next->value, 1);
    tenon_release(number.value);
    EXPECT(status == TENON_OK || status == TENON_INVALID);
    int length = choice[1] ? snprintf(next->text, sizeof next->text, "(%s %s %s)", x->text,
                                      choice[1], y->text)
                           : snprintf(next->text, sizeof next->text, "%s(%s%s%s%s%s)", choice[0],
                                      x->text, arity > 1 ? ", " : "", arity > 1 ? y->text : "",
                                      arity > 2 ? ", " : "", arity > 2 ? z->text : "");
    EXPECT(length < (int)sizeof next->text);
    return status == TENON_OK;
}

static void extend_by_cast(term *terms, int count, DLDataType dtype) {
    char name[TENON_NAME_SIZE], inner[sizeof terms->text];
    memcpy(inner, terms[count - 1].text, sizeof inner);
    terms[count].value = MAKE(tenon_cast, terms[count - 1].value, dtype);
    EXPECT(snprintf(terms[count].text, sizeof inner, "cast(%s, %s)", inner,
                    tenon_dtype_name(dtype, name)) < (int)sizeof inner);
}

/* A NaN's sign and payload may differ. */
static void expect_same_bits(const char *text, const tenon_tensor *found,
                             const tenon_tensor *wanted) {
    const DLTensor *view = tenon_dltensor(found);
    EXPECT_DTYPE(wanted, view->dtype);
    tenon_tensor *spread = MAKE(tenon_broadcast_to, wanted, view->ndim, view->shape);
    tenon_tensor *nans[] = {MAKE(tenon_not_equal, found, found),
                            MAKE(tenon_not_equal, spread, spread)};
    for (int64_t i = element_count(found) - 1; i >= 0; i--) {
        if (memcmp(address_at(found, i), address_at(spread, i), view->dtype.bits / 8U) != 0 &&
            (value_at(nans[0], i) == 0 || value_at(nans[1], i) == 0)) {
            fail_at(HERE, "element %d of %s differs", (int)i, text);
        }
    }
    tenon_release(spread), tenon_release(nans[0]), tenon_release(nans[1]);
}

static void check_random_expression(int64_t rows, int64_t columns) {
    static term terms[MAX_TERMS];
    const DLDataType dtypes[] = {F32, F32, F64, F16, BF16, I32, I64, U8, {kDLInt, 16, 1}, C64};
    DLDataType dtype = dtypes[below(COUNT_OF(dtypes))];
    int count = 0, wanted = INPUTS + 1 + below(MAX_TERMS - INPUTS);
    for (; count < INPUTS; count++) {
        snprintf(terms[count].text, sizeof terms->text, "%s", names[count]);
        terms[count].value = random_input(dtype, rows, columns);
    }
    for (; count < wanted; count++) {
        if (below(8) == 0 && strlen(terms[count - 1].text) < 1000) {
            extend_by_cast(terms, count, below(2) ? dtype : dtypes[below(COUNT_OF(dtypes) - 1)]);
            continue;
        }
        while (!extend(terms, count)) {
        }
    }
    tenon_op *op = NULL;
    tenon_tensor *fused = NULL;
    ASSERT_OK(tenon_compile(terms[count - 1].text, names, INPUTS, &op));
    ASSERT_OK(
        tenon_call(op, TENSORS(terms[0].value, terms[1].value, terms[2].value), NULL, &fused, 1));
    expect_same_bits(terms[count - 1].text, fused, terms[count - 1].value);
    tenon_op_free(op);
    tenon_release(fused);
    while (count > 0) {
        tenon_release(terms[--count].value);
    }
}

TEST_EACH(random_expressions_equal_their_ops_bit_for_bit, 4) {
    if (_i % 2) {
        use_stepwise_backend();
    }
    seed = (uint64_t)_i;
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 3, NULL));
    for (int round = 0; round < (is_instrumented() ? 60 : 400); round++) {
        bool is_large = round % 40 == 0;
        check_random_expression(1 + below(is_large ? 300 : 9), 1 + below(is_large ? 700 : 70));
    }
}

TEST_EACH(ten_ops_allocate_their_result_and_under_a_mebibyte_besides, 2) {
    if (_i) {
        use_stepwise_backend();
    }
    int64_t count = is_instrumented() ? 1 << 19 : 1 << 24;
    tenon_op *op = NULL;
    tenon_tensor *a = RESULT(tenon_fill, SCALAR(F32, 3), CPU, SHAPE(count)), *result = NULL;
    ASSERT_OK(tenon_compile("select(a > b, a*b + c, abs(a) - c) * (a + c) - b*b", names, 3, &op));
    spy_allocator *spy = use_allocator();
    single_ops = 0;
    int64_t before = heap_so_far().bytes;
    ASSERT_OK(tenon_call(op, TENSORS(a, SCALAR(F32, 2), REVERSED(a, 0)), NULL, &result, 1));
    EXPECT(heap_so_far().bytes - before < count * 4 + (1 << 20));
    EXPECT(spy->allocations == 1 && (single_ops >= 10) == _i);
    EXPECT(value_at(keep(result), 0) == 50 && value_at(result, count - 1) == 50);
    tenon_op_free(op);
}

TEST_EACH(an_expression_may_write_over_its_inputs, 2) {
    if (_i) {
        use_stepwise_backend();
    }
    tenon_op *op = NULL;
    tenon_tensor *a = iota(I32, SHAPE(200, 200));
    ASSERT_OK(tenon_compile("(a + b) * 2 - a", names, 2, &op));
    ASSERT_OK(tenon_call_into(op, TENSORS(a, TRANSPOSED(a)), NULL, &a, 1));
    for (int i = 0; i < 200 * 200; i++) {
        EXPECT_EQ(value_at(a, i), i + 2 * (i % 200 * 200 + i / 200));
    }
    tenon_op_free(op);
}
