/* Lays an array out in the memory of the host or a device, and reads it back. */
#include "check/backend/trial.h"
#include "check/base/bytes.h"

#include <inttypes.h>
#include <sys/param.h>

/* Four of the widest vectors, and a multiple of any alignment that a kernel may hope for. */
enum { GUARD_BYTES = 256, VALUES_SHOWN = 8 };

static void choose_strides(operand *self, layout kind, unsigned repeated_axes, int64_t step) {
    const array *values = self->values;
    int64_t stride = kind == LAYOUT_STEPPED ? step : 1;
    for (int32_t depth = 0; depth < values->rank; depth++) {
        int32_t back = kind == LAYOUT_COLUMNS ? values->rank - 1 - depth : depth;
        if (kind == LAYOUT_TRANSPOSED && values->rank >= 2 && depth < 2) {
            back = 1 - depth;
        }
        if (kind == LAYOUT_CHANNELS_LAST && depth < values->rank - 1) {
            back = depth == 0 ? values->rank - 2 : depth - 1;
        }
        int32_t axis = values->rank - 1 - back;
        if (kind >= LAYOUT_BROADCAST && repeated_axes >> back & 1) {
            self->strides[axis] = 0;
            continue;
        }
        self->strides[axis] = kind == LAYOUT_REVERSED ? -stride : stride;
        stride = stride * MAX(values->shape[axis], 1) + (kind == LAYOUT_PADDED ? step : 0);
    }
}

static void measure(operand *self, layout kind, int64_t step) {
    const array *values = self->values;
    int64_t below = 0, above = values->count > 0;
    for (int32_t axis = 0; axis < values->rank && values->count > 0; axis++) {
        int64_t reach = (values->shape[axis] - 1) * self->strides[axis];
        below -= MIN(reach, 0);
        above += MAX(reach, 0);
    }
    size_t skew = kind == LAYOUT_UNALIGNED ? (size_t)(2 * step - 3) : 0;
    self->offset =
        GUARD_BYTES + skew * part_type(values->type)->size + (size_t)below * values->type->size;
    self->bytes = self->offset + (size_t)above * values->type->size +
                  (kind == LAYOUT_FENCED ? 0 : GUARD_BYTES);
}

/* Inlined for each size, so that an element moves by one load and one store. */
static inline void move_sized(unsigned char *to, int64_t to_step, const unsigned char *from,
                              int64_t from_step, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) {
        memcpy(to + i * to_step * (int64_t)size, from + i * from_step * (int64_t)size, size);
    }
}

static void move_row(unsigned char *to, int64_t to_step, const unsigned char *from,
                     int64_t from_step, int64_t count, size_t size) {
    if (to_step == 1 && from_step == 1) {
        memcpy(to, from, (size_t)count * size);
    } else if (size == 4) {
        move_sized(to, to_step, from, from_step, count, 4);
    } else if (size == 8) {
        move_sized(to, to_step, from, from_step, count, 8);
    } else {
        move_sized(to, to_step, from, from_step, count, size);
    }
}

static void move_elements(const operand *self, unsigned char *image, const array *values,
                          bool into_image) {
    int32_t last = values->rank - 1;
    int64_t length = last < 0 ? 1 : values->shape[last], step = last < 0 ? 1 : self->strides[last];
    for (int64_t first = 0; first < values->count; first += length) {
        int64_t position = 0, rest = first / length;
        for (int32_t axis = last - 1; axis >= 0; axis--) {
            position += rest % values->shape[axis] * self->strides[axis];
            rest /= values->shape[axis];
        }
        unsigned char *row = image + self->offset + position * (int64_t)values->type->size;
        if (into_image) {
            move_row(row, step, element_at(values, first), 1, length, values->type->size);
        } else {
            move_row(element_at(values, first), 1, row, step, length, values->type->size);
        }
    }
}

tenon_status place_operand(operand *self, problem *owner, array *values, int32_t input,
                           unsigned char filler) {
    layout kind = has_layout(&owner->trial, input) ? owner->trial.layout : LAYOUT_COMPACT;
    /* Operands differ in their gaps, so that using one's strides for another shows. */
    int64_t step = 2 + (input + 3) % 3;
    scope *memory = &owner->scope;
    *self = (operand){.values = values};
    self->device = kind == LAYOUT_HOST_SCALAR ? HOST : owner->session->device;
    choose_strides(self, kind, owner->trial.repeated_axes, step);
    measure(self, kind, step);
    self->before = memset(scope_allocate(memory, self->bytes), filler, self->bytes);
    if (input >= 0) {
        move_elements(self, self->before, values, true);
    }
    self->live = kind == LAYOUT_FENCED ? scope_fenced(memory, self->bytes)
                                       : scope_allocate(memory, self->bytes);

    DLTensor view = {
        self->live,          self->device,  kind == LAYOUT_HOST_SCALAR ? 0 : values->rank,
        values->type->dtype, values->shape, self->strides,
        self->offset};
    if (self->device.device_type != kDLCPU) {
        int64_t length = (int64_t)self->bytes;
        tenon_status status =
            tenon_empty(self->device, TYPE(UINT8)->dtype, 1, &length, &self->storage);
        if (status != TENON_OK) {
            return status;
        }
        const DLTensor *block = tenon_dltensor(scope_tensor(memory, self->storage));
        view.data = block->data;
        view.byte_offset += block->byte_offset;
        self->mirror = scope_bytes(memory, HOST, self->live, 0, self->bytes);
    }
    self->tensor = scope_view(memory, &view);
    return reset_operand(self);
}

tenon_status reset_operand(operand *self) {
    memcpy(self->live, self->before, self->bytes);
    return self->storage != NULL ? tenon_copy_into(self->mirror, self->storage) : TENON_OK;
}

tenon_status fetch_operand(operand *self) {
    return self->storage != NULL ? tenon_copy_into(self->storage, self->mirror) : TENON_OK;
}

void gather_operand(const operand *self, array *to) {
    move_elements(self, self->live, to, false);
}

size_t find_changed_byte(const operand *self, const array *written) {
    if (written == NULL) {
        return first_difference(self->before, self->live, self->bytes);
    }
    scope memory = {NULL};
    unsigned char *allowed =
        memcpy(scope_allocate(&memory, self->bytes), self->before, self->bytes);
    move_elements(self, allowed, written, true);
    size_t changed = first_difference(allowed, self->live, self->bytes);
    scope_end(&memory);
    return changed;
}

static void describe_list(text *to, const int64_t *values, int32_t count) {
    text_add(to, "(");
    for (int32_t i = 0; i < count; i++) {
        text_add(to, "%s%" PRId64, i > 0 ? ", " : "", values[i]);
    }
    text_add(to, "%s", count == 1 ? ",)" : ")");
}

void describe_operand(text *to, const operand *self, bool with_values) {
    const array *values = self->values;
    text_add(to, "%s ", values->type->name);
    describe_list(to, values->shape, values->rank);
    text_add(to, " strides ");
    describe_list(to, self->strides, values->rank);
    if (self->offset % 64 != 0) {
        text_add(to, " at %zu past a 64-byte boundary", self->offset % 64);
    }
    for (int64_t i = 0; with_values && i < MIN(values->count, VALUES_SHOWN); i++) {
        text_add(to, "%s", i == 0 ? " = " : ", ");
        describe_element(to, values->type, element_at(values, i));
    }
    if (with_values && values->count > VALUES_SHOWN) {
        text_add(to, ", ...");
    }
}
