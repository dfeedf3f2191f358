#include "cpu/strided/axes.h"

void cpu_join_axes(cpu_axes *axes) {
    if (axes->count == 0) {
        axes->axis[axes->count++] = (cpu_axis){1, 0, 0};
    }
    int32_t last = 0;
    for (int32_t i = 1; i < axes->count; i++) {
        cpu_axis *outer = &axes->axis[last];
        cpu_axis inner = axes->axis[i];
        if (outer->in == inner.in * inner.size && outer->out == inner.out * inner.size) {
            *outer = (cpu_axis){outer->size * inner.size, inner.in, inner.out};
        } else {
            axes->axis[++last] = inner;
        }
    }
    axes->count = last + 1;
}

void cpu_simplify_axes(cpu_axes *axes) {
    for (int32_t i = 1; i < axes->count; i++) {
        cpu_axis axis = axes->axis[i];
        int32_t j = i;
        for (; j > 0 && cpu_distance(axes->axis[j - 1].in) < cpu_distance(axis.in); j--) {
            axes->axis[j] = axes->axis[j - 1];
        }
        axes->axis[j] = axis;
    }
    cpu_join_axes(axes);
}

int32_t cpu_longest_axis(const cpu_axes *axes) {
    int32_t longest = 0;
    for (int32_t i = 1; i < axes->count; i++) {
        longest = axes->axis[i].size >= axes->axis[longest].size ? i : longest;
    }
    return longest;
}

int64_t cpu_count_places(const cpu_axes *axes, int32_t cut, int64_t piece) {
    int64_t count = 1;
    for (int32_t i = 0; i < axes->count; i++) {
        count *= i == cut ? cpu_pieces(axes->axis[i].size, piece) : axes->axis[i].size;
    }
    return count;
}

cpu_place cpu_find_place(const cpu_axes *axes, int32_t cut, int64_t piece, int64_t number) {
    cpu_place place = {0, 0, 0};
    for (int32_t i = axes->count - 1; i >= 0; i--) {
        const cpu_axis *axis = &axes->axis[i];
        int64_t index = number;
        if (i > 0) {
            int64_t steps = i == cut ? cpu_pieces(axis->size, piece) : axis->size;
            index = number % steps;
            number /= steps;
        }
        if (i == cut) {
            index *= piece;
            place.length = cpu_least(piece, axis->size - index);
        }
        place.in += index * axis->in;
        place.out += index * axis->out;
    }
    return place;
}
