/* Holding a filter against the types and channels that a game describes. */
#include "filter/field.h"

#include "base/suggest.h"
#include "text/escape.h"
#include "wire/json.h"

/* The types that every game has and none describes. */
static const char BUILT_IN[] =
    "[{\"name\":\"Log\"},"
    "{\"name\":\"Command\",\"fields\":[{\"name\":\"line\",\"kind\":\"string\"},"
    "{\"name\":\"client\"}]},"
    "{\"name\":\"Dropped\",\"fields\":[{\"name\":\"count\"}]}]";

typedef struct checker {
    filter *filter;
    lmsg_json lists[2];
    filter_error *error; /* null to refuse nothing */
} checker;

/* What the game's types have to say about one field term. */
typedef struct finding {
    bool has_field;
    bool takes_value;
    lmsg_suggestion name;
    lmsg_suggestion value;
} finding;

/* Names need no escapes in JSON, so they can be read where they lie. */
static lmsg_slice inside(lmsg_json string) {
    const bool is_string = lmsg_json_kind_of(string) == LMSG_JSON_STRING;
    return is_string ? (lmsg_slice){string.text.data + 1, string.text.length - 2} : LMSG_SLICE("");
}

static lmsg_slice text_of(lmsg_json object, const char *member) {
    return inside(lmsg_json_member(object, member));
}

static bool refuse(const checker *self, size_t offset, const char *what, lmsg_slice scope,
                   const lmsg_suggestion *suggestion) {
    lmsg_buffer hint = {};
    lmsg_suggestion_append(suggestion, &hint);
    filter_fail(self->error, lmsg_buffer_slice(&self->filter->text), offset,
                "%.*s has no %s \"%.*s\"%s", LMSG_SLICE_ARGUMENTS(scope), what,
                LMSG_SLICE_ARGUMENTS(lmsg_utf8_first(suggestion->typed, 64)),
                lmsg_buffer_text(&hint));
    lmsg_buffer_free(&hint);
    return false;
}

static bool check_type(const checker *self, const node *term) {
    lmsg_suggestion suggestion = {.typed = lmsg_buffer_slice(&term->value)};
    lmsg_json type;
    for (size_t list = 0; list < LMSG_COUNT_OF(self->lists); list++) {
        for (size_t at = 0; lmsg_json_next(self->lists[list], &at, nullptr, &type);) {
            if (lmsg_slice_equals_blind(text_of(type, "name"), suggestion.typed)) {
                return true;
            }
            lmsg_suggestion_consider(&suggestion, text_of(type, "name"));
        }
    }
    return refuse(self, term->value_offset, "type", LMSG_SLICE("the game"), &suggestion);
}

/* Whether a record could ever show the term's value in this field. */
static bool can_hold(lmsg_json field, const node *term, finding *found) {
    const lmsg_slice kind = text_of(field, "kind");
    lmsg_slice value = found->value.typed;
    if (lmsg_slice_is(kind, "string")) {
        return term->accepted == ORDER_EQUAL || term->accepted == ORDER_DIFFERENT;
    }
    if (lmsg_slice_is(kind, "bool")) {
        return field_term_is_bool(term->field) || memchr(value.data, ',', value.length);
    }
    if (!lmsg_slice_is(kind, "enum")) {
        return field_term_is_numeric(term->field);
    }
    value = lmsg_slice_split(&value, ',');
    lmsg_json name;
    for (size_t at = 0; lmsg_json_next(lmsg_json_member(field, "names"), &at, nullptr, &name);) {
        if (lmsg_slice_equals_blind(inside(name), value)) {
            return true;
        }
        lmsg_suggestion_consider(&found->value, inside(name));
    }
    return lmsg_slice_starts_with(value, LMSG_SLICE("?"));
}

static void examine(const node *term, lmsg_json type, bool in_scope, finding *found) {
    const lmsg_json fields = lmsg_json_member(type, "fields");
    lmsg_json field;
    for (size_t at = 0; lmsg_json_next(fields, &at, nullptr, &field);) {
        const lmsg_slice name = text_of(field, "name");
        if (in_scope) {
            lmsg_suggestion_consider(&found->name, name);
        }
        if (!lmsg_slice_equals_blind(name, term->name)) {
            continue;
        }
        const lmsg_slice kind = text_of(field, "kind");
        field_term_declare(term->field, text_of(type, "name"),
                           lmsg_slice_is(kind, "float")    ? FIELD_FLOAT
                           : lmsg_slice_is(kind, "double") ? FIELD_DOUBLE
                                                           : FIELD_UNDECLARED);
        found->has_field |= in_scope;
        found->takes_value |= in_scope && can_hold(field, term, found);
    }
}

/* `scope` is the type that the terms beside this one demand, if any. */
static bool check_field(const checker *self, const node *term, lmsg_slice scope) {
    finding found = {.name.typed = term->name, .value.typed = lmsg_buffer_slice(&term->value)};
    lmsg_json type;
    for (size_t list = 0; list < LMSG_COUNT_OF(self->lists); list++) {
        for (size_t at = 0; lmsg_json_next(self->lists[list], &at, nullptr, &type);) {
            examine(term, type,
                    scope.length == 0 || lmsg_slice_equals_blind(text_of(type, "name"), scope),
                    &found);
        }
    }
    if (!self->error || found.takes_value) {
        return true;
    }
    if (found.has_field) {
        return refuse(self, term->value_offset, "value that compares with", term->name,
                      &found.value);
    }
    return refuse(self, (size_t)(term->name.data - self->filter->text.data), "field",
                  scope.length > 0 ? scope : LMSG_SLICE("the game"), &found.name);
}

static bool check(const checker *self, const node *subject, lmsg_slice scope) {
    if (subject->kind == NODE_FIELD) {
        return check_field(self, subject, scope);
    }
    if (subject->kind == NODE_TYPE) {
        return !self->error || check_type(self, subject);
    }
    for (const node *child = subject->child; child; child = child->next) {
        if (subject->kind == NODE_AND && child->kind == NODE_TYPE &&
            child->accepted == ORDER_EQUAL) {
            scope = lmsg_buffer_slice(&child->value);
            if (!check(self, child, scope)) {
                return false;
            }
        }
    }
    for (const node *child = subject->child; child; child = child->next) {
        if (!check(self, child, scope)) {
            return false;
        }
    }
    return true;
}

bool filter_check(filter *self, lmsg_slice describe, filter_error *error) {
    if (!self || !(self->needs & (FILTER_NEEDS_TYPE | FILTER_NEEDS_BODY))) {
        return true;
    }
    checker checking = {.filter = self, .error = error};
    lmsg_json described = {};
    lmsg_json_parse(describe, &described, nullptr);
    checking.lists[0] = lmsg_json_member(described, "types");
    lmsg_json_parse(lmsg_slice_of(BUILT_IN), &checking.lists[1], nullptr);
    return check(&checking, self->root, LMSG_SLICE(""));
}

void filter_declare(filter *self, lmsg_slice describe) {
    filter_check(self, describe, nullptr);
}

/* The nearest of the game's channels, or of their dotted beginnings. Empty if it has this one. */
static lmsg_slice channel_meant(lmsg_slice typed, lmsg_json channels) {
    lmsg_suggestion suggestion = {.typed = typed};
    lmsg_json channel;
    for (size_t at = 0; lmsg_json_next(channels, &at, nullptr, &channel);) {
        if (lmsg_suggestion_consider_dotted(&suggestion, text_of(channel, "name"))) {
            return LMSG_SLICE("");
        }
    }
    return suggestion.best;
}

static bool doubt_channels(const filter *self, const node *subject, lmsg_json channels,
                           filter_error *doubt) {
    for (const node *child = subject->child; child; child = child->next) {
        if (doubt_channels(self, child, channels, doubt)) {
            return true;
        }
    }
    if (subject->kind != NODE_CHANNEL) {
        return false;
    }
    const lmsg_slice typed = lmsg_buffer_slice(&subject->value);
    const lmsg_slice meant = channel_meant(typed, channels);
    if (meant.length > 0) {
        filter_fail(doubt, lmsg_buffer_slice(&self->text), subject->value_offset,
                    "the game has no channel \"%.*s\" so far; did you mean \"%.*s\"?",
                    LMSG_SLICE_ARGUMENTS(typed), LMSG_SLICE_ARGUMENTS(meant));
    }
    return meant.length > 0;
}

bool filter_doubt(const filter *self, lmsg_slice describe, filter_error *doubt) {
    lmsg_json described = {};
    return self && (self->needs & FILTER_NEEDS_CHANNEL) &&
           lmsg_json_parse(describe, &described, nullptr) &&
           doubt_channels(self, self->root, lmsg_json_member(described, "channels"), doubt);
}
