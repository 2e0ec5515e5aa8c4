/* One element of a value, as a word: an integer's low bits, or a real's bits. */
#ifndef LMSG_FORMAT_ELEMENT_H
#define LMSG_FORMAT_ELEMENT_H

#include <stdint.h>
#include <string.h>

typedef union lmsg_element {
    uint8_t of_1;
    uint16_t of_2;
    uint32_t of_4;
    uint64_t of_8;
} lmsg_element;

static inline uint64_t lmsg_element_load(const void *from, uint32_t size) {
    lmsg_element element;
    switch (size) {
    case 1:
        memcpy(&element, from, 1);
        return element.of_1;
    case 2:
        memcpy(&element, from, 2);
        return element.of_2;
    case 4:
        memcpy(&element, from, 4);
        return element.of_4;
    default:
        memcpy(&element, from, 8);
        return element.of_8;
    }
}

static inline void lmsg_element_store(void *to, uint32_t size, uint64_t word) {
    const lmsg_element element = size == 1   ? (lmsg_element){.of_1 = (uint8_t)word}
                                 : size == 2 ? (lmsg_element){.of_2 = (uint16_t)word}
                                 : size == 4 ? (lmsg_element){.of_4 = (uint32_t)word}
                                             : (lmsg_element){.of_8 = word};
    memcpy(to, &element, size);
}

/* The real whose bits are in a word. */
static inline double lmsg_element_real(uint64_t word, uint32_t size) {
    const uint32_t narrow_bits = (uint32_t)word;
    float narrow;
    double wide;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &word, sizeof wide);
    return size == sizeof narrow ? (double)narrow : wide;
}

#endif
