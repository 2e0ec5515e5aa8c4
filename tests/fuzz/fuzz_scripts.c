/* Scripts: any text gives steps in the order of their lines, or an error that names a line. */
#include "fuzz.h"

#include "commands/script_file.h"

static void check_step(const script_step *step) {
    static const char *const VARIABLES[][2] = {
        {"bool", "true"},  {"int64", "-7"},         {"uint8", "200"}, {"float", "-9.8"},
        {"double", "nan"}, {"float[3]", "1,2.5,3"}, {"enum", "lava"}, {"string", "long fall"},
    };
    REQUIRE((step->filter != nullptr) == (step->kind == STEP_EXPECT || step->kind == STEP_FORBID));
    REQUIRE(memchr(step->text.data, '\n', step->text.length) == nullptr);
    for (size_t i = 0; step->kind == STEP_ASSERT && i < LMSG_COUNT_OF(VARIABLES); i++) {
        assertion_judge(&step->assertion, lmsg_slice_of(VARIABLES[i][0]),
                        lmsg_slice_of(VARIABLES[i][1]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    script_file script = {};
    lmsg_buffer error = {};
    if (script_file_parse(&script, "name", input_of(data, size), &error)) {
        for (size_t i = 0; i < script.count; i++) {
            REQUIRE(script.steps[i].line_number > (i > 0 ? script.steps[i - 1].line_number : 0));
            check_step(&script.steps[i]);
        }
    } else {
        REQUIRE(lmsg_slice_starts_with(lmsg_buffer_slice(&error), LMSG_SLICE("name:")));
    }
    script_file_free(&script);
    lmsg_buffer_free(&error);
    return 0;
}
