/* Made by `tools/dev fit`: edit tools/math/fit.py, not this file.
 * Polynomials list their lowest coefficient first. */
#ifndef CPU_MATH_CONSTANTS_H
#define CPU_MATH_CONSTANTS_H

#if REAL_BITS == 32
#define ERF_LIMIT 0x1p+2F
#define GELU_LIMIT 0x1.6p+2F
/* log(2); the first part's multiples are exact */
static const float ln2_parts[] = {0x1.62e4p-1F, 0x1.7f7d1cp-20F};
/* 2/3 */
static const float two_thirds_parts[] = {0x1.555556p-1F, -0x1.555556p-26F};
/* pi/2 */
static const float half_pi_parts[] = {0x1.921fb6p+0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};
/* pi/2; three parts' multiples below 2^10 are exact */
static const float half_pi_short_parts[] = {0x1.922p+0F, -0x1.2afp-18F, 0x1.0b48p-34F,
                                            -0x1.ee59dap-50F};
/* e^r = 1 + r + r^2 P(r), within 0.12 eps */
static const float exp_terms[] = {0x1.fffffep-2F, 0x1.5554b4p-3F, 0x1.5556f2p-5F, 0x1.12256p-7F,
                                  0x1.6b9caap-10F};
/* 2^r = 1 + r P(r), within 0.11 eps */
static const float exp2_terms[] = {0x1.62e43p-1F,  0x1.ebfbdep-3F,  0x1.c6afa4p-5F,
                                   0x1.3b2c34p-7F, 0x1.5ef14cp-10F, 0x1.42a0bp-13F};
/* log((1 + s) / (1 - s)) = 2s + s^3 P(s^2), within 0.0068 eps */
static const float log_terms[] = {0x1.55557ap-1F, 0x1.995ed6p-2F, 0x1.31e08p-2F};
/* log((1 + s) / (1 - s)) = 2s + s^3 (2/3 + s^2 P(s^2)), within 7.1e-05 eps */
static const float long_log_terms[] = {0x1.999ap-2F, 0x1.24528p-2F, 0x1.dfa108p-3F};
/* sin(r) = r + r^3 P(r^2), within 0.039 eps */
static const float sin_terms[] = {-0x1.555544p-3F, 0x1.1106aap-7F, -0x1.990d76p-13F};
/* cos(r) = 1 + r^2 P(r^2), within 0.0013 eps */
static const float cos_terms[] = {-0x1p-1F, 0x1.555548p-5F, -0x1.6c0af4p-10F, 0x1.999116p-16F};
/* erf(a) = 1 - 2^(a P(a)), within 0.31 eps */
static const float erf_terms[] = {-0x1.a0be84p+0F, -0x1.d63e62p-1F,  -0x1.2fc338p-3F,
                                  0x1.c854a2p-6F,  -0x1.15fd3ep-12F, -0x1.df3e3ap-10F,
                                  0x1.2436c4p-11F, -0x1.f54068p-15F};
/* (1 + erf(-a / sqrt(2))) / 2 = 2^(a P(a) - 1), within 0.99 eps */
static const float gelu_terms[] = {-0x1.26af98p+0F, -0x1.d619ccp-2F,  -0x1.b1933cp-5F,
                                   0x1.fa32c2p-8F,  -0x1.539912p-11F, 0x1.29d2d4p-16F};
#else
#define ERF_LIMIT 0x1.8p+2
#define GELU_LIMIT 0x1.1p+3
/* log(2); the first part's multiples are exact */
static const double ln2_parts[] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
/* 2/3 */
static const double two_thirds_parts[] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
/* pi/2 */
static const double half_pi_parts[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                       -0x1.f1976b7ed8fbcp-110};
/* pi/2; three parts' multiples below 2^20 are exact */
static const double half_pi_short_parts[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                             0x1.b839a252049c1p-104};
/* e^r = 1 + r + r^2 P(r), within 0.084 eps */
static const double exp_terms[] = {
    0x1.0000000000005p-1,  0x1.555555555554cp-3, 0x1.5555555552221p-5,  0x1.111111111578dp-7,
    0x1.6c16c17ee34ebp-10, 0x1.a01a01843b02p-13, 0x1.a019a7726c6b2p-16, 0x1.71de6bfc1fe82p-19,
    0x1.28a1d786f1bd3p-22, 0x1.ae91881643c52p-26};
/* 2^r = 1 + r P(r), within 0.15 eps */
static const double exp2_terms[] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c58ep-3,  0x1.c6b08d704a20cp-5,  0x1.3b2ab6fba3facp-7,
    0x1.5d87fe787308fp-10, 0x1.430913021e774p-13, 0x1.ffcbfd1eea041p-17, 0x1.62bfe7554606bp-20,
    0x1.b523df7e82607p-24, 0x1.e5e59e71039e3p-28, 0x1.eb0516b10492p-32};
/* log((1 + s) / (1 - s)) = 2s + s^3 P(s^2), within 0.0056 eps */
static const double log_terms[] = {0x1.5555555555592p-1, 0x1.999999997ff23p-2, 0x1.24924941e0958p-2,
                                   0x1.c71c5214fd74ep-3, 0x1.74663cc8cc5c5p-3, 0x1.39a1ec8131036p-3,
                                   0x1.2f0394e836252p-3};
/* log((1 + s) / (1 - s)) = 2s + s^3 (2/3 + s^2 P(s^2)), within 3.4e-07 eps */
static const double long_log_terms[] = {
    0x1.9999999999996p-2, 0x1.2492492492f51p-2, 0x1.c71c71c596901p-3, 0x1.745d182955e65p-3,
    0x1.3b1364c991dcdp-3, 0x1.11206f1e6c2p-3,   0x1.de3d73ccf3638p-4, 0x1.eac59d8d948e6p-4};
/* sin(r) = r + r^3 P(r^2), within 0.022 eps */
static const double sin_terms[] = {-0x1.5555555555545p-3,  0x1.111111110f26p-7,
                                   -0x1.a01a019b4b99ap-13, 0x1.71de34ca507bcp-19,
                                   -0x1.ae5ddd7cf31e4p-26, 0x1.5d6b28537bd1ap-33};
/* cos(r) = 1 + r^2 P(r^2), within 0.00035 eps */
static const double cos_terms[] = {-0x1p-1,
                                   0x1.5555555555548p-5,
                                   -0x1.6c16c16c1498ep-10,
                                   0x1.a01a019beb59cp-16,
                                   -0x1.27e4f77ad6553p-22,
                                   0x1.1ee98ae4aacfp-29,
                                   -0x1.8f7c8bbe16883p-37};
/* erf(a) = 1 - 2^(a P(a)), within 0.11 eps */
static const double erf_terms[] = {
    -0x1.a0be83d8d032dp+0,  -0x1.d63ed74995892p-1,  -0x1.2fa7eecb2974dp-3,  0x1.c4242d06c383bp-6,
    0x1.3c76f70ba5999p-12,  -0x1.40bf5fcb68722p-9,  0x1.be5dff9aa0b2p-11,   -0x1.396a1d436fe8p-15,
    -0x1.85ea8476ff8a3p-14, 0x1.6649e9d10b63fp-15,  -0x1.36cc4b5de8524p-18, -0x1.2b1ec00d2c52bp-18,
    0x1.835155ddf515ep-19,  -0x1.a6950d1af0b52p-21, -0x1.702b366c705f7p-29, 0x1.bbabb4b645b57p-24,
    -0x1.c59f168936511p-25, 0x1.18990dcdf7cfap-26,  -0x1.eaf3b8930c273p-29, 0x1.38f41c02e3c92p-31,
    -0x1.1ebf8550ace34p-34, 0x1.6775de67906bp-38,   -0x1.14a2483a703dp-42,  0x1.8ab293e808821p-48};
/* (1 + erf(-a / sqrt(2))) / 2 = 2^(a P(a) - 1), within 0.14 eps */
static const double gelu_terms[] = {
    -0x1.26aec21bce724p+0,  -0x1.d63ed74998eaap-2,  -0x1.ad6f35dc9c9fbp-5,  0x1.c4242c49c9a1cp-8,
    0x1.bf8ec07def7f5p-15,  -0x1.40c088442d46cp-12, 0x1.3bae1f3125576p-14,  -0x1.3cbdf2188a87ap-19,
    -0x1.112a88655a5a9p-18, 0x1.5a57c4b561a75p-20,  -0x1.08cfe5b086c77p-24, -0x1.a91e04cd528aap-24,
    0x1.a26d3896264f3p-25,  -0x1.dc76233349b25p-27, 0x1.839e628af7503p-29,  -0x1.d88079c3f0dfcp-32,
    0x1.b03c921794af2p-35,  -0x1.2159f087a5ca9p-38, 0x1.0c3d0fd6a3828p-42,  -0x1.33ededd98dc39p-47,
    0x1.49b17cb5a74a1p-53};
#endif

#endif
