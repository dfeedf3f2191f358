/* Which names are suggested for a mistyped one. */
#include "core/harness/doubles.h"

#include <tenon/spelling.h>

TEST(a_slip_of_the_fingers_is_near_its_name) {
    const char *const slips[][2] = {{"SOFTMAX", "softmax"},      {"sofmtax", "softmax"},
                                    {"ssoftmax", "softmax"},     {"osftmax", "softmax"},
                                    {"doftmax", "softmax"},      {"layernrm", "layer_norm"},
                                    {"flaot32", "float32"},      {"float33", "float32"},
                                    {"acme.scal", "acme.scale"}, {"sum", "sum"}};
    for (int i = 0; i < COUNT_OF(slips); i++) {
        expect_equal(HERE, slips[i][0], tenon_typo_distance(slips[i][0], slips[i][1]) >= 0, true);
    }
    EXPECT(tenon_typo_distance("sofmax", "softmax") < tenon_typo_distance("softmix", "softmax"));
}

TEST(another_word_is_not_near_however_few_letters_differ) {
    const char *const others[][2] = {{"asin", "sin"},
                                     {"sinh", "sin"},
                                     {"gpu", "cpu"},
                                     {"log2", "log"},
                                     {"float128", "float16"},
                                     {"float", "float16"},
                                     {"acme.ab", "acme.ac"},
                                     {"x1", "x2"},
                                     {"int11", "int12"},
                                     {"add99999999999", "add"},
                                     {"", "add"},
                                     {"add", ""},
                                     {NULL, "add"},
                                     {"add", NULL}};
    for (int i = 0; i < COUNT_OF(others); i++) {
        EXPECT_EQ(tenon_typo_distance(others[i][0], others[i][1]), -1);
    }
}
