/* A host that uses <tenon/tenon.hpp>. Its argument names the case to run. */
#include <tenon/tenon.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <thread>
#include <tuple>

using tenon::Shape;
using tenon::Tensor;

namespace {

void expect(bool holds, const char *claim, int line) {
    if (!holds) {
        std::fprintf(stderr, "line %d: not true: %s\n", line, claim);
        std::_Exit(1);
    }
}

template <class Work> bool throws(tenon_status status, const char *words, Work work) {
    try {
        work();
    } catch (const tenon::Error &error) {
        std::fprintf(stderr, "threw %d: %s\n", error.status(), error.what());
        return error.status() == status && std::strstr(error.what(), words);
    }
    return false;
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define EXPECT_ERROR(status, words, ...) EXPECT(throws(status, words, [&] { (void)(__VA_ARGS__); }))

template <class T> bool has(const Tensor &tensor, const std::vector<T> &values) {
    return tensor.values<T>() == values;
}

uint64_t live_bytes() {
    tenon_memory_stats stats{};
    stats.struct_size = sizeof stats;
    tenon::check(tenon_allocator_stats(tenon_get_allocator(kDLCPU), &stats));
    return stats.live_bytes;
}

Tensor borrow(float *value, uint64_t flags, tenon_hold hold) {
    const DLTensor view = {value, tenon::cpu, 0, tenon::dtype<float>, nullptr, nullptr, 0};
    return tenon::make(tenon_wrap, &view, flags, hold);
}

void the_last_owner_releases_once() {
    float value = 1;
    int releases = 0;
    Tensor first =
        borrow(&value, 0, {[](void *count) { ++*static_cast<int *>(count); }, &releases});
    Tensor copy = first;
    Tensor moved = std::move(first);
    const Tensor &same = copy;
    copy = same;
    moved = Tensor();
    tenon_tensor *handle = copy.detach();
    EXPECT(releases == 0 && !copy.get());
    EXPECT(Tensor::adopt(handle).data<float>() == &value);
    EXPECT(releases == 1);
}

void values_go_in_and_come_out() {
    Tensor x = tenon::tensor<int16_t>({1, 2, 3, 4, 5, 6}, {2, -1});
    EXPECT(x.shape() == Shape{2, 3} && x.size() == 6 && x.dtype().bits == 16);
    EXPECT(has<int16_t>(tenon::call("permute", {x}), {1, 4, 2, 5, 3, 6}));
    EXPECT(has<bool>(~tenon::tensor<bool>({true, false}), {false, true}));
    EXPECT(has<float>(tenon::tensor<float>({}) + 1, {}));
    EXPECT(tenon::scalar(size_t{7}).shape().empty() && tenon::scalar(7U).item<unsigned>() == 7);
    Tensor i = tenon::scalar(std::complex<double>(0, 1));
    EXPECT((i * i).item<std::complex<double>>() == -1.0);
    EXPECT(tenon::empty({4, 0}, tenon::dtype<double>, tenon::default_device()).size() == 0);
}

void operators_compute_as_the_languages_own() {
    const std::vector<int> left = {-7, 2, 12}, right = {2, 2, 5};
    const Tensor a = tenon::tensor(left), b = tenon::tensor(right);
    auto agrees = [&](auto operation) {
        using Element = decltype(operation(0, 1));
        for (size_t i = 0; i < left.size(); i++) {
            const Element expected = operation(left[i], right[i]);
            for (const Tensor &found :
                 {operation(a, b), operation(left[i], b), operation(a, right[i])}) {
                EXPECT(found.values<Element>()[i] == expected);
            }
        }
    };
    std::apply([&](auto... operations) { (agrees(operations), ...); },
               std::tuple<std::plus<>, std::minus<>, std::multiplies<>, std::divides<>,
                          std::modulus<>, std::bit_and<>, std::bit_or<>, std::bit_xor<>,
                          std::equal_to<>, std::not_equal_to<>, std::less<>, std::less_equal<>,
                          std::greater<>, std::greater_equal<>>());
    EXPECT(has<int>(-a, {7, -2, -12}));
    static_assert(!std::is_constructible_v<bool, Tensor>, "if (a == b) would always be true");
}

void an_assigning_operator_writes_in_place() {
    Tensor x = tenon::tensor<float>({1, 2});
    const Tensor shared = x;
    ((x += x) -= 1) *= 0.5;
    EXPECT(has<float>(shared, {0.5, 1.5}));
}

void a_number_is_exact_or_refused() {
    EXPECT((tenon::scalar(int64_t{0}) + (INT64_MIN + 1)).item<int64_t>() == INT64_MIN + 1);
    EXPECT((tenon::scalar(uint64_t{0}) + UINT64_MAX).item<uint64_t>() == UINT64_MAX);
    EXPECT_ERROR(TENON_INVALID, "uint8", tenon::scalar(uint8_t{1}) + 256);
    EXPECT_ERROR(TENON_INVALID, "int32", tenon::scalar(1) * 0.5);
}

void any_op_takes_attributes_of_every_kind() {
    const Tensor x = tenon::tensor<float>({1, 2, 3, 4}, {2, 2});
    Tensor sums = tenon::call("sum", {x}, {{"axis", 0}, {"keepdims", true}});
    EXPECT(sums.shape() == Shape{1, 2} && has<float>(sums, {4, 6}));
    EXPECT(tenon::call("sum", {x}, {{"axis", {0, 1}}}).item<float>() == 10);
    EXPECT(has<int8_t>(tenon::call("cast", {x}, {{"dtype", tenon::dtype<int8_t>}}), {1, 2, 3, 4}));
    tenon::Attrs padding = {{"padding", {1, 0}}, {"value", 0.5}};
    EXPECT(has<float>(tenon::call("pad", {x}, padding), {0.5, 1, 2, 0.5, 3, 4}));
    padding = {{"mode", "reflect"}};
    padding.set({"padding", Shape{1, 0}});
    EXPECT(has<float>(tenon::call("pad", {x}, padding), {2, 1, 2, 4, 3, 4}));
    Tensor sevens =
        tenon::call("fill", {tenon::scalar(7)}, {{"shape", {2}}, {"device", tenon::cpu}});
    EXPECT(has<int>(sevens, {7, 7}));
    Tensor bias = tenon::tensor<float>({10, 20});
    EXPECT(has<float>(tenon::call("layer_norm", {x, {}, bias}, {{"eps", 0}}), {9, 21, 9, 21}));
}

void ops_have_several_results_destinations_and_prepared_forms() {
    const Tensor x = tenon::tensor<float>({1, 5, 3});
    tenon::Tensors best = tenon::Op("topk").results({x}, {{"k", 2}});
    EXPECT(best.size() == 2 && has<float>(best[0], {5, 3}) && has<int64_t>(best[1], {1, 2}));
    tenon::Op scale = tenon::Op::compile("a*b + 1", {"a", "b"}).prepare({{}, tenon::scalar(2.0F)});
    const tenon::Op copy = scale;
    scale = tenon::Op("neg");
    copy.into({x}, {x});
    EXPECT(has<float>(scale({x}), {-3, -11, -7}));
}

void a_failure_throws_its_status_and_cause() {
    Tensor x = tenon::tensor<float>({1, 2, 3});
    float value = 1;
    const Tensor constant = borrow(&value, DLPACK_FLAG_BITMASK_READ_ONLY, {});
    EXPECT(*constant.data<const float>() == 1);
    EXPECT_ERROR(TENON_INVALID, "read-only", constant.data<float>());
    EXPECT_ERROR(TENON_INVALID, "add", x * x + tenon::tensor<float>({1, 2}));
    EXPECT_ERROR(TENON_NOT_FOUND, "softmax", tenon::call("sofmax", {x}));
    EXPECT_ERROR(TENON_INVALID, "axsi", tenon::call("softmax", {x}, {{"axsi", 0}}));
    EXPECT_ERROR(TENON_INVALID, "int64", tenon::call("slice", {x}, {{"stop", SIZE_MAX}}));
    EXPECT_ERROR(TENON_INVALID, "topk", tenon::call("topk", {x}, {{"k", 1}}));
    EXPECT_ERROR(TENON_INVALID, "float64", x.values<double>());
    EXPECT_ERROR(TENON_INVALID, "3 elements", x.item<float>());
    EXPECT_ERROR(TENON_INVALID, "reshape", tenon::tensor<float>({1, 2, 3}, {2, 2}));
    EXPECT_ERROR(TENON_INVALID, "no tensor", Tensor() + 1);
    EXPECT_ERROR(TENON_INVALID, "NULL", Tensor() + x);
}

auto slots_of(tenon_scope scope) {
    return std::tuple(tenon_peek_allocator(kDLCPU, scope), tenon_peek_backend(kDLCPU, scope),
                      tenon_peek_route(scope), tenon_peek_threads(scope),
                      tenon_peek_precision(scope), tenon_peek_memory_limit(scope));
}

auto all_slots() {
    return std::pair(slots_of(TENON_THREAD), slots_of(TENON_GLOBAL));
}

/* Sets every slot, inside guards of the other scopes that are listed. */
void nest_guards(std::vector<tenon_scope> scopes) {
    if (scopes.empty()) {
        throw tenon::Error(TENON_DEVICE, "unwinding");
    }
    const tenon_scope scope = scopes.back();
    const auto depth = static_cast<int32_t>(scopes.size());
    const bool is_odd = depth % 2;
    scopes.pop_back();
    auto allocator = tenon::use_allocator(is_odd ? "guard" : "system", scope);
    auto backend = tenon::use_backend("cpu", scope);
    auto route = tenon::use_route(is_odd ? "add=cpu" : "mul=cpu", scope);
    auto threads = tenon::use_threads(depth, scope);
    auto precision = tenon::use_precision(depth, scope);
    auto limit = tenon::use_memory_limit(4096 + scopes.size(), scope);
    EXPECT(tenon_allocator_name(tenon_peek_allocator(kDLCPU, scope)) ==
           std::string(is_odd ? "guard" : "system"));
    EXPECT(tenon_route_text(tenon_peek_route(scope)) ==
           std::string(is_odd ? "add=cpu" : "mul=cpu"));
    EXPECT(tenon_peek_backend(kDLCPU, scope) && tenon_peek_threads(scope) == depth);
    EXPECT(tenon_peek_precision(scope) == depth);
    EXPECT(tenon_peek_memory_limit(scope) == 4096 + scopes.size());
    const auto before = all_slots();
    EXPECT_ERROR(TENON_DEVICE, "unwinding", nest_guards(scopes));
    EXPECT(all_slots() == before);
    nest_guards({});
}

void guards_restore_every_slot_in_any_nesting() {
    const auto empty = all_slots();
    for (int bits = 0; bits < 8; bits++) {
        EXPECT_ERROR(TENON_DEVICE, "unwinding", nest_guards({bits & 1, bits >> 1 & 1, bits >> 2}));
        EXPECT(all_slots() == empty);
    }
}

void a_guard_restores_the_stream() {
    const DLDevice card = {kDLCUDA, 1};
    int streams[2];
    {
        auto outer = tenon::use_stream(card, &streams[0]);
        {
            auto inner = tenon::use_stream(card, &streams[1]);
            EXPECT(tenon_get_stream(card) == &streams[1]);
        }
        EXPECT(tenon_get_stream(card) == &streams[0]);
    }
    EXPECT(!tenon_get_stream(card));
}

void only_a_global_guard_reaches_other_threads() {
    auto shared = tenon::use_threads(5, TENON_GLOBAL);
    auto own = tenon::use_threads(7);
    std::thread([] { EXPECT(tenon_get_threads() == 5); }).join();
    EXPECT(tenon_get_threads() == 7);
}

void a_guard_that_fails_changes_nothing() {
    auto own = tenon::use_threads(3);
    const auto before = all_slots();
    EXPECT_ERROR(TENON_INVALID, "-1 threads", tenon::use_threads(-1, TENON_GLOBAL));
    EXPECT_ERROR(TENON_NOT_FOUND, "nobody", tenon::use_backend("nobody"));
    EXPECT_ERROR(TENON_INVALID, "cuda", tenon::use_allocator("system", TENON_GLOBAL, kDLCUDA));
    EXPECT(all_slots() == before);
}

void a_requests_budget_outlasts_an_inner_guard() {
    auto request = tenon::use_memory_limit(1 << 20);
    const Tensor most = tenon::empty({600000}, tenon::dtype<uint8_t>);
    { auto inner = tenon::use_memory_limit(TENON_NO_LIMIT, TENON_GLOBAL); }
    EXPECT_ERROR(TENON_NO_MEMORY, "limit", most + most);
}

/* Made before Tenon's first use, so it is destroyed after all that Tenon and its plugins make. */
struct Model {
    Tensor weight;
    std::unique_ptr<tenon::Op> layer;

    ~Model() { // NOLINT(bugprone-exception-escape): that would fail the case
        if (layer) {
            EXPECT(has<float>((*layer)({tenon::tensor<float>({1, 1}, {1, 2})}), {3, 7}));
            std::puts("ran at exit");
        }
    }
} model;

} // namespace

int main(int argc, char **argv) try {
#define CASE(name) std::pair(#name, &(name))
    const std::map<std::string, void (*)()> cases = {
        CASE(the_last_owner_releases_once),
        CASE(values_go_in_and_come_out),
        CASE(operators_compute_as_the_languages_own),
        CASE(an_assigning_operator_writes_in_place),
        CASE(a_number_is_exact_or_refused),
        CASE(any_op_takes_attributes_of_every_kind),
        CASE(ops_have_several_results_destinations_and_prepared_forms),
        CASE(a_failure_throws_its_status_and_cause),
        CASE(guards_restore_every_slot_in_any_nesting),
        CASE(a_guard_restores_the_stream),
        CASE(only_a_global_guard_reaches_other_threads),
        CASE(a_guard_that_fails_changes_nothing),
        CASE(a_requests_budget_outlasts_an_inner_guard),
    };
    EXPECT(argc == 2);
    if (argv[1] == std::string("globals")) {
        model.weight = tenon::tensor<float>({1, 2, 3, 4}, {2, 2});
        model.layer = std::make_unique<tenon::Op>(tenon::Op("linear").prepare({{}, model.weight}));
        static auto threads = tenon::use_threads(1, TENON_GLOBAL);
        thread_local const Tensor own = model.weight + 1;
        return 0;
    }
    cases.at(argv[1])();
    EXPECT(live_bytes() == 0);
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
