// One convolution with a bias and a ReLU, as oneDNN runs it inside a network: the operands are
// reordered once, and only the primitive is repeated.
#include <cstdint>
#include <oneapi/dnnl/dnnl.hpp>

using dnnl::memory;
using tag = memory::format_tag;

namespace {

struct layer {
    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream{engine};
    dnnl::convolution_forward convolution;
    std::unordered_map<int, memory> arguments;
    memory plain_output;

    memory reordered(memory from, const memory::desc &form) {
        memory to(form, engine);
        dnnl::reorder(from, to).execute(stream, from, to);
        return to;
    }
};

memory::desc floats(const memory::dims &sizes, tag format) {
    return {sizes, memory::data_type::f32, format};
}

} // namespace

// The arrays are row-major, of a square image. An input of three channels stays so.
extern "C" layer *open_layer(float *x, float *weight, float *bias, float *out, int64_t size,
                             int64_t inputs, int64_t outputs, int64_t kernel, int64_t stride,
                             int64_t groups, int64_t is_blocked) {
    const bool is_wide = dnnl::get_effective_cpu_isa() >= dnnl::cpu_isa::avx512_core;
    const tag format = !is_blocked ? tag::nhwc : is_wide ? tag::nChw16c : tag::nChw8c;
    const int64_t padding = kernel / 2;
    const int64_t side = (size - 1) / stride + 1;
    const memory::dims source = {1, inputs, size, size};
    const memory::dims target = {1, outputs, side, side};
    const memory::dims weights = {groups, outputs / groups, inputs / groups, kernel, kernel};
    const memory::desc plain_weights = groups > 1
                                           ? floats(weights, tag::goihw)
                                           : floats({outputs, inputs, kernel, kernel}, tag::oihw);
    dnnl::post_ops relu;
    relu.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(relu);

    auto *made = new layer;
    const dnnl::convolution_forward::primitive_desc plan(
        made->engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
        floats(source, inputs == 3 && is_blocked ? tag::nchw : format),
        floats(plain_weights.get_dims(), tag::any), floats({outputs}, tag::x),
        floats(target, format), {stride, stride}, {padding, padding}, {padding, padding},
        attributes);
    made->convolution = dnnl::convolution_forward(plan);
    made->plain_output = memory(floats(target, tag::nchw), made->engine, out);
    made->arguments = {
        {DNNL_ARG_SRC,
         made->reordered(memory(floats(source, tag::nchw), made->engine, x), plan.src_desc())},
        {DNNL_ARG_WEIGHTS,
         made->reordered(memory(plain_weights, made->engine, weight), plan.weights_desc())},
        {DNNL_ARG_BIAS, memory(plan.bias_desc(), made->engine, bias)},
        {DNNL_ARG_DST, memory(plan.dst_desc(), made->engine)}};
    return made;
}

extern "C" void repeat_layer(layer *opened, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        opened->convolution.execute(opened->stream, opened->arguments);
    }
    opened->stream.wait();
}

extern "C" void read_layer(layer *opened) {
    memory &result = opened->arguments[DNNL_ARG_DST];
    dnnl::reorder(result, opened->plain_output)
        .execute(opened->stream, result, opened->plain_output);
    opened->stream.wait();
}

extern "C" void close_layer(layer *opened) {
    delete opened;
}

extern "C" const dnnl_version_t *library_version() {
    return dnnl_version();
}
