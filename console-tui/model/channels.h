/* The tree of channels, with each channel's message types as leaves, and what is hidden in it. */
#ifndef MSGCON_MODEL_CHANNELS_H
#define MSGCON_MODEL_CHANNELS_H

#include "base/slice.h"

typedef struct channel_node {
    struct channel_node *parent;
    lmsg_slice channel; /* the whole dotted name, as on the wire */
    lmsg_slice type;    /* empty for a channel */
    lmsg_slice label;   /* the type, or the name's last part */
    uint32_t depth;
    uint32_t family; /* which top channel it belongs to, counted as they appeared */
    uint64_t count;  /* stored lines here and below, as of the last kinds_tally */
    bool hidden;     /* its own lines are, and so are nodes that appear below it later */
    bool collapsed;
} channel_node;

/* A zeroed tree is empty and ready. Nodes never move or go. */
typedef struct channel_tree {
    channel_node **nodes; /* by name, each followed by all that lie below it */
    size_t count;
    size_t capacity;
    uint32_t families;
    bool hides_new; /* something is shown alone, so top channels that appear later are hidden */
} channel_tree;

typedef enum channel_showing {
    CHANNEL_SHOWN,
    CHANNEL_PARTLY_SHOWN,
    CHANNEL_HIDDEN,
} channel_showing;

void channels_free(channel_tree *tree);

/* Finds or adds a node and those above it. Null if memory ran out. */
channel_node *channels_add(channel_tree *tree, lmsg_slice channel, lmsg_slice type);

size_t channels_index_of(const channel_tree *tree, const channel_node *node);

/* The index that follows the node at `index` and all below it. */
size_t channels_end_of(const channel_tree *tree, size_t index);

/* Each of these takes in the nodes below too. */
channel_showing channels_showing(const channel_tree *tree, size_t index);
void channels_hide(channel_tree *tree, size_t index, bool hidden);

/* Hides everything else, or shows everything if that is so already. */
void channels_show_alone(channel_tree *tree, size_t index);
void channels_show_all(channel_tree *tree);

size_t channels_count_hidden(const channel_tree *tree);

#endif
