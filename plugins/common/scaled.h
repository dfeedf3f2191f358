/* Real or complex numbers with an exponent of their own, whose products neither overflow nor
 * vanish. */
#ifndef COMMON_SCALED_H
#define COMMON_SCALED_H

#include "common/portable.h"

#include <math.h>

/* (real + imag i) 2^exponent. The parts are finite, and together of moderate size: a zero, an
 * infinity and NaN are told by the exponent alone. So adding exponents makes 0 times infinity NaN.
 */
typedef struct {
    double real;
    double imag;
    double exponent;
} scaled_number;

COMMON_FUNCTION int is_moderate_size(double size) {
    return size >= 0x1p-256 && size <= 0x1p256;
}

COMMON_FUNCTION scaled_number scaled_of(double real, double imag, double exponent) {
    scaled_number x = {real, imag, exponent};
    double size = fabs(real) + fabs(imag);
    if (is_moderate_size(size)) {
        return x;
    }
    if (isfinite(real) && isfinite(imag) && size != 0) {
        int shift;
        frexp(fmax(fabs(real), fabs(imag)), &shift);
        x.real = ldexp(real, -shift);
        x.imag = ldexp(imag, -shift);
        x.exponent += shift;
    } else {
        x.real = copysign(fabs(real) < size ? 0.0 : 1.0, real);
        x.imag = copysign(isinf(imag) ? 1.0 : 0.0, imag);
        x.exponent += size == 0 ? -INFINITY : size;
    }
    return x;
}

COMMON_FUNCTION scaled_number scaled_product(scaled_number a, scaled_number b) {
    return scaled_of(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real,
                     a.exponent + b.exponent);
}

/* The value of one part. */
COMMON_FUNCTION double unscaled(double part, double exponent) {
    if (exponent == 0) {
        return part;
    }
    return exponent != exponent ? exponent
                                : ldexp(part, (int)fmin(fmax(exponent, -4096.0), 4096.0));
}

#endif
