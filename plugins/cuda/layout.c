#include "layout.h"

#include <stdlib.h>

static void copy_axis(const layout *shape, layout_axis *to, const layout_axis *from) {
    to->size = from->size;
    for (int32_t i = 0; i < shape->operand_count; i++) {
        to->strides[i] = from->strides[i];
    }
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
        int64_t strides[MAX_OPERANDS];
        for (int32_t i = 0; i < shape->operand_count; i++) {
            strides[i] = byte_stride(tensors[i], axis);
        }
        add_axis(shape, tensors[0]->shape[axis], strides);
    }
}

void move_axis(layout *shape, int32_t from, int32_t to) {
    layout_axis moved;
    copy_axis(shape, &moved, &shape->axes[from]);
    for (; from > to; from--) {
        copy_axis(shape, &shape->axes[from], &shape->axes[from - 1]);
    }
    copy_axis(shape, &shape->axes[to], &moved);
}

/* A stride of 0 wraps round to the greatest key. */
static uint64_t order_key(const layout *shape, int32_t axis, int32_t which) {
    return (uint64_t)llabs(shape->axes[axis].strides[which]) - 1;
}

void sort_axes(layout *shape, int32_t which) {
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        int32_t to = axis;
        while (to > 0 && order_key(shape, to - 1, which) > order_key(shape, axis, which)) {
            to--;
        }
        if (to != axis) {
            move_axis(shape, axis, to);
        }
    }
}

int32_t fastest_axis(const layout *shape, int32_t which) {
    int32_t fastest = 0;
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        fastest = order_key(shape, axis, which) < order_key(shape, fastest, which) ? axis : fastest;
    }
    return fastest;
}

static bool continues(const layout *shape, const layout_axis *inner, const layout_axis *outer) {
    for (int32_t i = 0; i < shape->operand_count; i++) {
        if ((uint64_t)outer->strides[i] != (uint64_t)inner->strides[i] * inner->size) {
            return false;
        }
    }
    return true;
}

void merge_axes(layout *shape) {
    if (shape->rank == 0) {
        shape->axes[0] = (layout_axis){.size = 1};
    }
    int32_t last = 0;
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        if (continues(shape, &shape->axes[last], &shape->axes[axis])) {
            shape->axes[last].size *= shape->axes[axis].size;
        } else {
            copy_axis(shape, &shape->axes[++last], &shape->axes[axis]);
        }
    }
    shape->rank = last + 1;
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
