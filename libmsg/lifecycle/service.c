/* The service's parts, put together and taken apart, and the loop of libmsg's thread. */
#include "lifecycle/service.h"

#include "base/allocate.h"
#include "lifecycle/identity.h"
#include "log/alerts.h"
#include "log/rings.h"
#include "log/sites.h"
#include "log/writer.h"
#include "recovery/prune.h"
#include "server/server.h"
#include "stream/pump.h"

enum {
    READER_INTERVAL_MS = 5, /* between looks at the rings, while someone waits for records */
    LINES_PER_LOOK = 512,   /* well under half a ring */
    BATCHES_PER_TURN = 8,   /* in a flood: waking a reader costs more than writing it a batch */
};

struct lmsg_service {
    lmsg_identity identity;
    lmsg_buffer address;
    lmsg_recorder recorder;
    lmsg_pump *pump;
    lmsg_server *server;
    lmsg_alert_target alerts;
    uv_loop_t loop;
    uv_async_t wake;
    uv_timer_t timer;
    bool said_recorder_lacks;
    uint64_t pace_ms;  /* between looks at the rings, as the game's rate of logging asks */
    uint64_t pace_seq; /* the next seq at the last sleep */

    lmsg_thread *thread;
    lmsg_thread *pruner;
    lmsg_mutex starting; /* held until the fields above are final */
    bool crashed;        /* set before `stopping` */
    _Atomic bool stopping;
};

static void wake(void *user) {
    uv_async_send(&((lmsg_service *)user)->wake);
}

static void on_timer(uv_timer_t *timer) {
    /* Otherwise libuv would go on to sleep before it returns. */
    uv_stop(timer->loop);
}

static void say_lacks(lmsg_service *service) {
    const int error = atomic_load(&service->recorder.error);
    if (error != 0 && !service->said_recorder_lacks) {
        service->said_recorder_lacks = true;
        lmsg_log_lack("cannot write the recorder in %s: %s; after a crash lines may be missing",
                      service->identity.folder, strerror(error));
    }
    lmsg_alerts_print_lacks();
}

/* A call that has to wake this thread costs the game hundreds of ordinary ones. So the sleeps
 * shorten until the game's lines no longer fill half a ring in one, and slowly lengthen again. */
static void set_pace(lmsg_service *service) {
    const uint64_t seq = lmsg_history_next_seq(lmsg_pump_history(service->pump));
    const uint64_t lines = seq - service->pace_seq;
    service->pace_seq = seq;
    if (lines > 2 * LINES_PER_LOOK) {
        service->pace_ms /= 8;
    } else if (lines < LINES_PER_LOOK) {
        service->pace_ms += 1 + service->pace_ms / 8;
    }
    const uint64_t longest =
        lmsg_server_has_readers(service->server) ? READER_INTERVAL_MS : LMSG_HEARTBEAT_MS;
    service->pace_ms = LMSG_MAX(1, LMSG_MIN(service->pace_ms, longest));
    if (service->pace_ms == longest) {
        lmsg_rings_keep_spare(); /* there is time for it */
    }
    if (service->pace_ms != uv_timer_get_repeat(&service->timer)) {
        uv_timer_start(&service->timer, on_timer, service->pace_ms, service->pace_ms);
    }
}

/* One turn of the loop. It sleeps unless `busy`, and returns whether the next one should not. */
static bool turn(lmsg_service *service, bool busy, bool pumping) {
    if (!busy) {
        set_pace(service);
    }
    say_lacks(service);
    uv_run(&service->loop, busy ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    lmsg_alerts_awake();
    bool more_to_format = pumping;
    for (size_t i = 0; more_to_format && i < BATCHES_PER_TURN; i++) {
        more_to_format = lmsg_pump_step(service->pump);
    }
    const bool more_to_send = lmsg_server_step(service->server);
    return more_to_format || more_to_send;
}

static void serve(lmsg_service *service) {
    lmsg_thread_yield(); /* lmsg_start may be waiting for this very core to return */
    lmsg_pump_prepare(service->pump);
    bool busy = true;
    while (!atomic_load(&service->stopping)) {
        busy = turn(service, busy, true);
    }
    lmsg_server_begin_stop(service->server);
    const uint64_t passes = lmsg_pump_passes_begun(service->pump);
    for (busy = true; lmsg_pump_passes_done(service->pump) <= passes;) {
        busy = turn(service, busy, true);
    }
    lmsg_rings_close();
    if (!service->crashed) {
        atomic_store(&service->recorder.header->state, LMSG_RECORDER_EXITED);
    }
    lmsg_server_close(service->server, !service->crashed);
    for (busy = true; !lmsg_server_is_closed(service->server);) {
        busy = turn(service, busy, false);
    }
    lmsg_alerts_print_lacks();
}

static void run_thread(void *user) {
    lmsg_service *service = user;
    lmsg_this_writer.internal = true;
    lmsg_thread_name("lmsg");
    lmsg_mutex_lock(&service->starting);
    lmsg_mutex_unlock(&service->starting);
    if (service->server) {
        serve(service);
    }
}

/* Rewriting dead runs' recorders takes milliseconds, which neither the game nor a client should
 * feel. */
static void prune_thread(void *user) {
    lmsg_prune(((const lmsg_service *)user)->identity.folder);
}

static bool open_loop(lmsg_service *service) {
    if (!lmsg_descriptors_are_spare() || uv_loop_init(&service->loop) != 0) {
        return false;
    }
    if (uv_async_init(&service->loop, &service->wake, nullptr) != 0) {
        uv_loop_close(&service->loop);
        return false;
    }
    uv_timer_init(&service->loop, &service->timer);
    return true;
}

static void close_loop(lmsg_service *service) {
    uv_close((uv_handle_t *)&service->wake, nullptr);
    uv_close((uv_handle_t *)&service->timer, nullptr);
    uv_run(&service->loop, UV_RUN_NOWAIT);
    uv_loop_close(&service->loop);
}

static lmsg_server *open_server(lmsg_service *service, const lmsg_config *config) {
    lmsg_stem_path stem = lmsg_stem_path_of(&service->recorder.stem, LMSG_STEM_RECORDER);
    const bool has_stem = service->recorder.is_draft && stem.text[0] != '\0';
    if (has_stem) {
        *strrchr(stem.text, '.') = '\0';
        lmsg_default_address(&service->address, stem.text, service->identity.run);
    }
    const lmsg_server_settings settings = {
        .name = service->identity.name,
        .run = service->identity.run,
        .stem = has_stem ? stem.text : nullptr,
        .address = has_stem ? lmsg_buffer_text(&service->address) : nullptr,
        .listen = config->listen,
        .token = config->token,
        .file = config->file,
        .file_rotate_bytes = config->file_rotate_bytes,
        .file_rotate_keep = config->file_rotate_keep,
    };
    return service->address.failed
               ? nullptr
               : lmsg_server_open(&service->loop, lmsg_pump_history(service->pump), &settings);
}

/* Nothing here can fail, so what was logged before the start is never taken and then lost. */
static void go_live(lmsg_service *service) {
    lmsg_sites_mirror(&service->recorder);
    service->alerts = (lmsg_alert_target){wake, service, &service->recorder.header->dropped};
    lmsg_alerts_connect(&service->alerts);
    lmsg_rings_open(&service->recorder);
    lmsg_pump_start(service->pump);
    if (service->identity.folder) {
        lmsg_recorder_publish(&service->recorder, lmsg_buffer_text(&service->address));
        service->pruner = lmsg_thread_start(prune_thread, service);
    }
}

/* The thread starts before the server opens, because only a running loop can close a server. */
static int open_parts(lmsg_service *service, const lmsg_config *config) {
    lmsg_identity *identity = &service->identity;
    const int error = lmsg_identity_create(identity, config->name, config->folder);
    if (error != 0) {
        return error;
    }
    if (identity->folder) {
        lmsg_prune_if_overdue(identity->folder);
    }
    if (!lmsg_recorder_open(&service->recorder, identity->folder, identity->name, identity->run) ||
        (service->pump = lmsg_pump_create(&service->recorder)) == nullptr) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_mutex_lock(&service->starting);
    service->thread = lmsg_thread_start(run_thread, service);
    service->server = service->thread ? open_server(service, config) : nullptr;
    if (service->server) {
        go_live(service);
    }
    lmsg_mutex_unlock(&service->starting);
    return service->server ? 0 : service->thread ? LMSG_ERROR_MEMORY : LMSG_ERROR_SYSTEM;
}

int lmsg_service_start(const lmsg_config *config, lmsg_service **started) {
    lmsg_service *service = lmsg_allocate(sizeof *service);
    if (!service) {
        return LMSG_ERROR_MEMORY;
    }
    *service = (lmsg_service){.recorder = LMSG_NO_RECORDER, .starting = LMSG_MUTEX_INITIALIZER};
    const uint32_t guard = lmsg_libuv_guard_begin();
    const bool has_loop = open_loop(service);
    const int error = has_loop ? open_parts(service, config) : LMSG_ERROR_SYSTEM;
    lmsg_libuv_guard_end(guard);
    if (error == 0) {
        *started = service;
    } else if (has_loop) {
        lmsg_service_stop(service, false);
    } else {
        lmsg_free(service);
    }
    return error;
}

void lmsg_service_stop(lmsg_service *service, bool crashed) {
    service->crashed = crashed;
    atomic_store(&service->stopping, true);
    wake(service);
    if (service->thread) {
        lmsg_thread_join(service->thread);
    }
    if (service->pruner) {
        lmsg_thread_join(service->pruner);
    }
    lmsg_alerts_connect(nullptr);
    lmsg_sites_mirror(nullptr);
    lmsg_writer_leave();
    close_loop(service);
    if (service->server) {
        lmsg_server_free(service->server);
    }
    lmsg_pump_destroy(service->pump);
    lmsg_recorder_close(&service->recorder);
    lmsg_buffer_free(&service->address);
    lmsg_identity_free(&service->identity);
    lmsg_free(service);
}
