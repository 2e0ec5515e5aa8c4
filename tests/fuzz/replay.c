/* Stands in for libFuzzer in an ordinary build: runs a target once on each file that is named. */
#include "fuzz.h"

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        static uint8_t input[1 << 20];
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file != nullptr);
        const size_t size = fread(input, 1, sizeof input, file);
        fclose(file);
        LLVMFuzzerTestOneInput(input, size);
    }
    return 0;
}
