/* The channel tree, as one sorted array. */
#include "model/channels.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "base/compiler.h"

void channels_free(channel_tree *tree) {
    for (size_t i = 0; i < tree->count; i++) {
        lmsg_free(tree->nodes[i]);
    }
    lmsg_free(tree->nodes);
    *tree = (channel_tree){};
}

/* A dot sorts before every other byte, so that "ai.path" stays ahead of "ai-lod". */
static int compare_names(lmsg_slice a, lmsg_slice b) {
    for (size_t i = 0; i < a.length && i < b.length; i++) {
        if (a.data[i] != b.data[i]) {
            return (a.data[i] == '.' ? -1 : (uint8_t)a.data[i]) -
                   (b.data[i] == '.' ? -1 : (uint8_t)b.data[i]);
        }
    }
    return (a.length > b.length) - (a.length < b.length);
}

static int compare(const channel_node *node, lmsg_slice channel, lmsg_slice type) {
    const int order = compare_names(node->channel, channel);
    return order ? order : compare_names(node->type, type);
}

static size_t place_of(const channel_tree *tree, lmsg_slice channel, lmsg_slice type) {
    size_t low = 0;
    for (size_t high = tree->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare(tree->nodes[middle], channel, type) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static channel_node *add_below(channel_tree *tree, channel_node *parent, lmsg_slice channel,
                               lmsg_slice type) {
    const size_t place = place_of(tree, channel, type);
    if (place < tree->count && compare(tree->nodes[place], channel, type) == 0) {
        return tree->nodes[place];
    }
    channel_node *node = lmsg_allocate(sizeof *node + channel.length + type.length);
    if (!node || !lmsg_grow(&tree->nodes, &tree->capacity, tree->count + 1, sizeof(void *))) {
        lmsg_free(node);
        return nullptr;
    }
    char *names = (char *)(node + 1);
    memcpy(names, channel.data, channel.length);
    memcpy(names + channel.length, type.data, type.length);
    node->parent = parent;
    node->channel = (lmsg_slice){names, channel.length};
    node->type = (lmsg_slice){names + channel.length, type.length};
    node->label = type.length
                      ? node->type
                      : lmsg_slice_after(node->channel, parent ? parent->channel.length + 1 : 0);
    node->depth = parent ? parent->depth + 1 : 0;
    node->family = parent ? parent->family : tree->families++;
    node->hidden = parent ? parent->hidden : tree->hides_new;
    memmove(&tree->nodes[place + 1], &tree->nodes[place], (tree->count++ - place) * sizeof(void *));
    tree->nodes[place] = node;
    return node;
}

channel_node *channels_add(channel_tree *tree, lmsg_slice channel, lmsg_slice type) {
    channel = lmsg_slice_first(channel, LMSG_LABEL_LIMIT);
    channel_node *node = nullptr;
    for (size_t end = 0; end <= channel.length; end++) {
        if (end == channel.length || channel.data[end] == '.') {
            node = add_below(tree, node, lmsg_slice_first(channel, end), LMSG_SLICE(""));
            if (!node) {
                return nullptr;
            }
        }
    }
    return type.length ? add_below(tree, node, channel, lmsg_slice_first(type, LMSG_LABEL_LIMIT))
                       : node;
}

size_t channels_index_of(const channel_tree *tree, const channel_node *node) {
    return place_of(tree, node->channel, node->type);
}

size_t channels_end_of(const channel_tree *tree, size_t index) {
    size_t end = index + 1;
    while (end < tree->count && tree->nodes[end]->depth > tree->nodes[index]->depth) {
        end++;
    }
    return end;
}

static size_t count_hidden(const channel_tree *tree, size_t start, size_t end) {
    size_t count = 0;
    for (size_t i = start; i < end; i++) {
        count += tree->nodes[i]->hidden;
    }
    return count;
}

channel_showing channels_showing(const channel_tree *tree, size_t index) {
    const size_t end = channels_end_of(tree, index);
    const size_t hidden = count_hidden(tree, index, end);
    return hidden == 0            ? CHANNEL_SHOWN
           : hidden < end - index ? CHANNEL_PARTLY_SHOWN
                                  : CHANNEL_HIDDEN;
}

static void set_hidden(channel_tree *tree, size_t start, size_t end, bool hidden) {
    for (size_t i = start; i < end; i++) {
        tree->nodes[i]->hidden = hidden;
    }
}

void channels_hide(channel_tree *tree, size_t index, bool hidden) {
    set_hidden(tree, index, channels_end_of(tree, index), hidden);
    tree->hides_new &= channels_count_hidden(tree) > 0;
}

void channels_show_alone(channel_tree *tree, size_t index) {
    const size_t others = tree->count - (channels_end_of(tree, index) - index);
    tree->hides_new = !tree->hides_new || channels_showing(tree, index) != CHANNEL_SHOWN ||
                      channels_count_hidden(tree) != others;
    set_hidden(tree, 0, tree->count, tree->hides_new);
    set_hidden(tree, index, channels_end_of(tree, index), false);
}

void channels_show_all(channel_tree *tree) {
    tree->hides_new = false;
    set_hidden(tree, 0, tree->count, false);
}

size_t channels_count_hidden(const channel_tree *tree) {
    return count_hidden(tree, 0, tree->count);
}
