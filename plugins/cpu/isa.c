/* Choosing the instruction set. This file is compiled for the oldest CPU. */
#include "common/fail.h"
#include "cpu/cpu.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

const cpu_isa *cpu_active;

/* In the order of the option's choices, and so from worst to best. */
enum { AUTO, BASELINE, AVX2, AVX512, NEON, CHOICE_COUNT };

extern const cpu_isa cpu_isa_baseline, cpu_isa_avx2, cpu_isa_avx512, cpu_isa_neon;

static const cpu_isa *const built[CHOICE_COUNT] = {
    [AUTO] = NULL,
#ifdef CPU_HAS_BASELINE
    [BASELINE] = &cpu_isa_baseline,
#endif
#ifdef CPU_HAS_AVX2
    [AVX2] = &cpu_isa_avx2,
#endif
#ifdef CPU_HAS_AVX512
    [AVX512] = &cpu_isa_avx512,
#endif
#ifdef CPU_HAS_NEON
    [BASELINE] = &cpu_isa_neon, /* every AArch64 CPU has it */
    [NEON] = &cpu_isa_neon,
#endif
};

#ifdef __x86_64__
static int has_all(uint32_t found, uint32_t needed) {
    return (found & needed) == needed;
}

/* One bit for each choice that the CPU can run. A virtual machine traps on CPUID, so this asks for
 * two leaves where __builtin_cpu_supports() would ask for many, in every process. */
static uint32_t detect(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    uint32_t runs = 1U << BASELINE;
    uint32_t eax, ebx, ecx, edx, saved;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!has_all(ecx, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) {
        return runs;
    }
    /* XSAVE is described by leaf 13, so leaf 7 exists. */
    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (has_all(saved, SAVES_YMM) && has_all(ebx, bit_AVX2)) {
        runs |= 1U << AVX2;
    }
    if (has_all(saved, SAVES_ZMM) && has_all(ebx, bit_AVX2 | bit_BMI2 | bit_AVX512F | bit_AVX512DQ |
                                                      bit_AVX512BW | bit_AVX512VL)) {
        runs |= 1U << AVX512;
    }
    return runs;
}
#else
static uint32_t detect(void) {
    return 1U << BASELINE | 1U << NEON;
}
#endif

static void reject(int choice, uint32_t runs) {
    static const char names[][9] = {"auto", "baseline", "avx2", "avx512", "neon"};
    char reason[128];
    int length = snprintf(reason, sizeof reason, "%s %s; choose from auto",
                          runs >> choice & 1 ? "this build of Tenon leaves out" : "this CPU lacks",
                          names[choice]);
    for (int other = BASELINE; other < CHOICE_COUNT; other++) {
        if (built[other] && runs >> other & 1) {
            length += snprintf(reason + length, sizeof reason - length, ", %s", names[other]);
        }
    }
    cpu_host->reject_option("ISA", reason);
}

tenon_status cpu_choose_isa(void) {
    static const tenon_option_def option = {
        .struct_size = sizeof option,
        .name = "ISA",
        .kind = TENON_OPTION_CHOICE,
        .fallback = "auto",
        .choices = "auto, baseline, avx2, avx512, neon",
        .help = "the instruction set of the cpu backend; auto is the best that the CPU has",
    };
    tenon_option_value value;
    tenon_status status = cpu_host->option(&option, &value);
    if (status != TENON_OK) {
        return status;
    }
    uint32_t runs = detect();
    int best = AUTO;
    for (int choice = BASELINE; choice < CHOICE_COUNT; choice++) {
        best = built[choice] && runs >> choice & 1 ? choice : best;
    }
    if (best == AUTO) {
        return plugin_fail(cpu_host, TENON_UNSUPPORTED,
                           "this CPU has none of the instruction sets that the plugin was built "
                           "for; configure Tenon without --with-cpu-isas");
    }
    int asked = (int)value.number;
    int usable = built[asked] && runs >> asked & 1;
    if (asked != AUTO && !usable) {
        reject(asked, runs);
    }
    cpu_active = built[usable ? asked : best];
    return TENON_OK;
}
