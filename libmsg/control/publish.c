/* Publishing messages and plots. */
#include "control/publish.h"

#include "control/bus.h"
#include "control/records.h"

static LMSG_ALWAYS_INLINE int publish(lmsg_type *type, const lmsg_site *site, const void *message,
                                      bool sent) {
    uint64_t frame;
    const bool heard = atomic_load_explicit(&type->listeners, memory_order_relaxed) != nullptr;
    const int status = heard ? lmsg_bus_post(type, message, sent, &frame) : 0;
    /* A message that was refused leaves no record, or a replay would deliver it. */
    if (status != 0 || (site && !lmsg_site_is_enabled(site))) {
        return status;
    }
    /* A type without strings then does not pay for their loops' registers. */
    if (type->schema.string_count > 0) {
        lmsg_record_write(site, &type->schema, message, heard ? &frame : nullptr);
    } else {
        lmsg_schema_sizes sizes;
        lmsg_schema_measure_struct(&sizes, type->schema.size);
        lmsg_record_write_measured(site, &sizes, message, heard ? &frame : nullptr);
    }
    return 0;
}

int lmsg_publish_(lmsg_type_ *declared, const void *message, const char *file, uint32_t line) {
    int error = 0;
    lmsg_type *type = lmsg_type_of(declared, &error);
    return type
               ? publish(type, lmsg_type_site(type, &declared->sources, file, line), message, false)
               : error;
}

int lmsg_publish_sent(lmsg_type *type, const void *message) {
    return publish(type, lmsg_type_site(type, &type->sent_sources, nullptr, 0), message, true);
}

typedef struct plot {
    const char *name;
    double value;
} plot;

static const lmsg_field_ plot_fields[] = {
    {"name", "", "what is measured", offsetof(plot, name), sizeof(const char *), LMSG_STRING_},
    {"value", "", "its value", offsetof(plot, value), sizeof(double), LMSG_REAL_ + sizeof(double)},
};

static lmsg_type_ plot_declared = {
    .name = "Plot",
    .channel = "plot",
    .help = "A named number, for a chart",
    .fields = plot_fields,
    .field_count = LMSG_COUNT_OF(plot_fields),
    .size = sizeof(plot),
    .level = LMSG_LEVEL_TRACE,
};

int lmsg_plot_declare(void) {
    return lmsg_type_declare_own(&plot_declared);
}

/* The public header has no atomic types. The releases pair with the acquires here and there. */
static const lmsg_site *_Atomic *plot_site(lmsg_site_ *site) {
    return (const lmsg_site *_Atomic *)&site->registered;
}

/* Null if memory ran out. */
static const lmsg_site *register_plot(lmsg_site_ *site) {
    const lmsg_type *type =
        lmsg_plot_declare() == 0 ? atomic_load(lmsg_type_registered(&plot_declared)) : nullptr;
    const lmsg_site *known = type ? lmsg_record_site("Plot", type->level, type->channel,
                                                     &type->schema, site->file, site->line)
                                  : nullptr;
    if (known) {
        atomic_store_explicit(plot_site(site), known, memory_order_release);
        atomic_store_explicit((const _Atomic uint8_t *_Atomic *)(void *)&site->threshold,
                              known->threshold, memory_order_release);
    }
    return known;
}

void lmsg_plot_(lmsg_site_ *site, const char *name, double value) {
    if (lmsg_log_forked) {
        return;
    }
    const lmsg_site *known = atomic_load_explicit(plot_site(site), memory_order_acquire);
    if (LMSG_UNLIKELY(!known) && !(known = register_plot(site))) {
        lmsg_log_drop();
    } else if (lmsg_site_is_enabled(known)) {
        lmsg_schema_sizes sizes;
        lmsg_schema_measure_struct(&sizes, sizeof(plot));
        lmsg_schema_measure_string(&sizes, name);
        lmsg_record_write_measured(known, &sizes, &(plot){name, value}, nullptr);
    }
}
