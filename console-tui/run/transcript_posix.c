/* From the program's output to records. */
#include "run/transcript.h"

#include "base/allocate.h"
#include "files/input.h"
#include "files/text_tags.h"

enum {
    CHANNEL_LIMIT = 256, /* what stands in brackets may be anything, such as players' names */
    HELD_LIMIT = 256,    /* bytes around a marker on its line */
};

static lmsg_slice without(pattern *codes, lmsg_slice line, lmsg_buffer *out) {
    size_t kept = 0;
    lmsg_buffer_clear(out);
    for (size_t from = 0; from < line.length && pattern_find(codes, line, from) == PATTERN_FOUND;) {
        size_t start;
        size_t end;
        pattern_place(codes, &start, &end);
        if (start >= kept && end > start) {
            lmsg_buffer_append(out, line.data + kept, start - kept);
            kept = end;
        }
        from = LMSG_MAX(end, from + 1);
    }
    if (kept == 0) {
        return line;
    }
    lmsg_buffer_append_slice(out, lmsg_slice_after(line, kept));
    return lmsg_buffer_slice(out);
}

static lmsg_slice uncoloured(transcript *self, lmsg_slice line) {
    for (size_t i = 0; i < self->profile->colour_codes.count; i++) {
        lmsg_buffer *spare = &self->uncoloured[line.data == self->uncoloured[0].data];
        line = without(self->profile->colour_codes.items[i], line, spare);
    }
    return line;
}

static const char *channel_named(transcript *self, lmsg_slice name) {
    if (lmsg_slice_equals(name, LMSG_SLICE(TEXT_DEFAULT_CHANNEL))) {
        return TEXT_DEFAULT_CHANNEL;
    }
    char *channel = lmsg_map_get(&self->channels, name);
    if (!channel && self->channels.count < CHANNEL_LIMIT) {
        channel = lmsg_slice_copy(name);
        if (channel && !lmsg_map_put(&self->channels, lmsg_slice_of(channel), channel)) {
            lmsg_free(channel);
            channel = nullptr;
        }
    }
    return channel ? channel : TEXT_DEFAULT_CHANNEL;
}

static void log_line(lmsg_slice line, void *user) {
    transcript *self = user;
    line = uncoloured(self, line);
    text_tags tags = text_tags_read(line);
    for (uint8_t level = 0; level < (uint8_t)LMSG_LEVEL_COUNT; level++) {
        const profile_patterns *patterns = &self->profile->levels[level];
        tags.level = patterns->count && profile_patterns_match(patterns, line) ? level : tags.level;
    }
    lmsg_write(tags.level, channel_named(self, tags.channel), line.data, line.length);
    relay_take_line(self->relay, line);
}

void transcript_start(transcript *self, const run_profile *profile, relay *commands,
                      passage *through) {
    *self = (transcript){
        .profile = profile,
        .relay = commands,
        .passage = through,
        .lines = {.on_line = log_line, .user = self},
    };
}

static void deliver(transcript *self, lmsg_slice bytes) {
    if (self->passage && bytes.length > 0) {
        passage_write(self->passage, bytes);
    }
    text_lines_feed(&self->lines, bytes);
}

/* What precedes a marker on its line is a prompt, or output that had no line end, and is kept. */
static void deliver_around_markers(transcript *self, lmsg_slice lines) {
    const lmsg_slice stem = lmsg_slice_of(self->relay->marker_stem);
    for (const char *found; (found = memmem(lines.data, lines.length, stem.data, stem.length));) {
        const lmsg_slice before = lmsg_slice_first(lines, (size_t)(found - lines.data));
        const size_t line_start = file_whole_length(before);
        lines = lmsg_slice_after(lines, line_start);
        const lmsg_slice line = lmsg_slice_split(&lines, '\n');
        if (relay_is_own_input(self->relay, line)) {
            deliver(self, lmsg_slice_first(before, line_start));
        } else {
            deliver(self, before);
            text_lines_end(&self->lines);
            relay_take_marker(self->relay, line);
        }
    }
    deliver(self, lines);
}

void transcript_take(transcript *self, lmsg_slice bytes) {
    if (self->relay->marker_number == 0) {
        deliver(self, bytes);
        return;
    }
    lmsg_buffer_append_slice(&self->held, bytes);
    const lmsg_slice held = lmsg_buffer_slice(&self->held);
    const size_t whole = file_whole_length(held);
    const size_t released = LMSG_MAX(whole, held.length - LMSG_MIN(held.length, HELD_LIMIT));
    deliver_around_markers(self, lmsg_slice_first(held, whole));
    deliver(self, lmsg_slice_after(lmsg_slice_first(held, released), whole));
    lmsg_buffer_consume(&self->held, released);
}

static void release_held(transcript *self) {
    deliver(self, lmsg_buffer_slice(&self->held));
    lmsg_buffer_clear(&self->held);
}

bool transcript_can_preview(const transcript *self) {
    return self->held.length > 0 || text_lines_can_preview(&self->lines);
}

void transcript_preview(transcript *self) {
    release_held(self);
    text_lines_preview(&self->lines);
}

void transcript_end(transcript *self) {
    release_held(self);
    text_lines_end(&self->lines);
    size_t position = 0;
    for (char *channel; (channel = lmsg_map_next(&self->channels, &position)) != nullptr;) {
        lmsg_free(channel);
    }
    lmsg_map_free(&self->channels);
    lmsg_buffer_free(&self->held);
    lmsg_buffer_free(&self->uncoloured[0]);
    lmsg_buffer_free(&self->uncoloured[1]);
}
