// A backend in C++: one template gives add, sub and mul for four dtypes and any strides.
#include <cstdint>
#include <functional>
#include <new>
#include <string_view>
#include <tenon/plugin.h>
#include <vector>

namespace {

const tenon_host *host;

// Visits a tensor's elements in row-major order.
template <class T> class Cursor {
  public:
    explicit Cursor(const DLTensor *tensor)
        : tensor_(tensor), at_(static_cast<T *>(tensor->data)), index_(tensor->ndim) {}

    T &operator*() const {
        return *at_;
    }

    // False after the last element.
    bool advance() {
        for (int axis = tensor_->ndim - 1; axis >= 0; axis--) {
            if (++index_[axis] < tensor_->shape[axis]) {
                at_ += tensor_->strides[axis];
                return true;
            }
            at_ -= (index_[axis] - 1) * tensor_->strides[axis];
            index_[axis] = 0;
        }
        return false;
    }

  private:
    const DLTensor *tensor_;
    T *at_;
    std::vector<int64_t> index_;
};

// The core is C, so no exception may leave a callback.
template <class T, class Op> tenon_status kernel(void *, const tenon_kernel_args *args) noexcept {
    try {
        Cursor<const T> a(args->inputs[0]), b(args->inputs[1]);
        Cursor<T> result(args->outputs[0]);
        do {
            *result = Op()(*a, *b);
        } while (a.advance() && b.advance() && result.advance());
        return TENON_OK;
    } catch (const std::bad_alloc &) {
        return host->fail(TENON_NO_MEMORY, "cxx: out of memory");
    }
}

template <class T> tenon_kernel kernel_for(std::string_view op) {
    return op == "add"   ? kernel<T, std::plus<T>>
           : op == "sub" ? kernel<T, std::minus<T>>
           : op == "mul" ? kernel<T, std::multiplies<T>>
                         : nullptr;
}

tenon_kernel lookup(void *, const char *op, DLDataType dtype) noexcept {
    if (dtype.lanes != 1 || (dtype.bits != 32 && dtype.bits != 64)) {
        return nullptr;
    }
    if (dtype.code == kDLFloat) {
        return dtype.bits == 32 ? kernel_for<float>(op) : kernel_for<double>(op);
    }
    // Integers must wrap, which only unsigned ones do.
    if (dtype.code == kDLInt) {
        return dtype.bits == 32 ? kernel_for<uint32_t>(op) : kernel_for<uint64_t>(op);
    }
    return nullptr;
}

tenon_status init(const tenon_host *services) noexcept {
    host = services;
    tenon_backend_def backend{};
    backend.struct_size = sizeof backend;
    backend.name = "cxx";
    backend.device_type = kDLCPU;
    backend.lookup = lookup;
    return host->register_backend(&backend, nullptr);
}

} // namespace

const tenon_plugin_def *tenon_plugin() {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "cxx",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
