#include "layout.h"

#include "common/axes.h"

static axis_list axes_of(const layout *shape) {
    return (axis_list){(void *)shape->axes, sizeof(layout_axis), shape->rank, shape->operand_count};
}

void add_axis(layout *shape, int64_t size, const int64_t *strides) {
    if (size != 1) {
        layout_axis *axis = &shape->axes[shape->rank++];
        axis->size = size;
        memcpy(axis->strides, strides, shape->operand_count * sizeof *strides);
    }
}

void add_tensor_axes(layout *shape, const DLTensor *const *tensors, int32_t first, int32_t end) {
    for (int32_t axis = end - 1; axis >= first; axis--) {
        int64_t size = tensors[0]->shape[axis];
        int64_t strides[MAX_OPERANDS];
        for (int32_t i = 0; i < shape->operand_count; i++) {
            strides[i] = tensors[i] ? byte_stride(tensors[i], axis) : 0;
        }
        add_axis(shape, size, strides);
    }
}

void move_axis(layout *shape, int32_t from, int32_t to) {
    for (; from > to; from--) {
        axes_swap(axes_of(shape), from, from - 1);
    }
}

void sort_axes(layout *shape, int32_t which) {
    axes_sort(axes_of(shape), which);
}

int32_t fastest_axis(const layout *shape, int32_t which) {
    int32_t fastest = 0;
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        fastest = axis_is_faster(axes_of(shape), which, axis, fastest) ? axis : fastest;
    }
    return fastest;
}

void merge_axes(layout *shape) {
    if (shape->rank == 0) {
        shape->axes[shape->rank++] = (layout_axis){.size = 1};
    }
    shape->rank = axes_join(axes_of(shape));
}

uint64_t element_count(const layout *shape) {
    uint64_t count = 1;
    for (int32_t axis = 0; axis < shape->rank; axis++) {
        count *= shape->axes[axis].size;
    }
    return count;
}

uint64_t slab_count(const layout *shape) {
    uint64_t count = 1;
    for (int32_t axis = MAX_AXES; axis < shape->rank; axis++) {
        count *= shape->axes[axis].size;
    }
    return count;
}

int64_t slab_offset(const layout *shape, uint64_t slab, int32_t which) {
    int64_t offset = 0;
    for (const layout_axis *axis = &shape->axes[MAX_AXES]; slab > 0; axis++) {
        offset += (int64_t)(slab % axis->size) * axis->strides[which];
        slab /= axis->size;
    }
    return offset;
}

access_kind access_of(const layout *shape, int32_t which, uint64_t address, int64_t element_size,
                      int64_t lanes) {
    int64_t stride = shape->axes[0].strides[which];
    if (stride != element_size) {
        return stride == 0 ? ACCESS_REPEATED : ACCESS_GATHERED;
    }
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        address |= (uint64_t)shape->axes[axis].strides[which];
    }
    uint64_t alignment = element_size * lanes < PACK_BYTES ? element_size * lanes : PACK_BYTES;
    return (address & (alignment - 1)) == 0 ? ACCESS_PACKED : ACCESS_GATHERED;
}

/* Granlund and Montgomery's multiplier, less its top bit, which the kernel adds back. */
divider divider_for(uint64_t size) {
    if (size <= 1) {
        return (divider){size, 0, 0};
    }
    int shift = 64 - __builtin_clzll(size - 1);
    unsigned __int128 excess = ((unsigned __int128)1 << shift) - size;
    return (divider){size, (uint64_t)((excess << 64) / size) + 1, shift};
}

/* The high half of the long multiplier is the short one, but for the last 1 that is added. */
short_divider short_divider_for(uint32_t size) {
    divider wide = divider_for(size);
    return (short_divider){size, (uint32_t)((wide.magic - 1) >> 32) + 1, (uint32_t)wide.shift};
}

walk plan_walk(const layout *shape, int32_t capacity, uint64_t lanes, bool is_packed,
               divider *axes) {
    uint64_t length = shape->axes[0].size;
    uint64_t row_packs = (length + lanes - 1) / lanes;
    walk packs = {1, length, is_packed ? lanes : 1, is_packed ? 1 : row_packs,
                  shape->rank < capacity ? shape->rank : capacity};
    for (int32_t axis = 0; axis < packs.rank; axis++) {
        uint64_t size = axis == 0 ? row_packs : (uint64_t)shape->axes[axis].size;
        /* Nothing is divided by the slowest axis. */
        axes[axis] = axis + 1 < packs.rank ? divider_for(size) : (divider){size, 0, 0};
        packs.pack_count *= size;
    }
    return packs;
}

void place_operand(const layout *shape, int32_t which, uint64_t address, uint64_t slab,
                   operand *out) {
    out->address = address + slab_offset(shape, slab, which);
    for (int32_t axis = 0; axis < shape->rank && axis < MAX_AXES; axis++) {
        out->strides[axis] = shape->axes[axis].strides[which];
    }
}
