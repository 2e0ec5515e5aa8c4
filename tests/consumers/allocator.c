/* Counts the memory that libmsg takes through the game's allocator. */
#include <lmsg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Each block starts with its size, to check the old_size that comes back with it. */
typedef struct header {
    _Alignas(16) size_t size;
} header;

static atomic_size_t taken, freed, mistakes;

static void *resize(void *block, size_t old_size, size_t new_size, void *user) {
    header *old = block ? (header *)block - 1 : NULL;
    mistakes += user != &taken || old_size != (old ? old->size : 0);
    if (new_size == 0) {
        freed++;
        free(old);
        return NULL;
    }
    header *resized = realloc(old, sizeof *resized + new_size);
    if (!resized) {
        return NULL;
    }
    taken += !block;
    resized->size = new_size;
    return resized + 1;
}

int main(void) {
    lmsg_set_allocator(resize, &taken);
    lmsg_start(NULL);
    lmsg_run("help; define answer 42", NULL, NULL);
    LMSG_INFO("memory", "through the game's allocator");
    lmsg_stop();
    printf("%zu %zu %zu\n", taken, freed, mistakes);
    return 0;
}
