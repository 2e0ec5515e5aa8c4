/* A run's parts, put together and taken apart, and the loop of libmsg's thread. */
#include "lifecycle/run.h"

#include "base/allocate.h"
#include "lifecycle/identity.h"
#include "log/alerts.h"
#include "log/rings.h"
#include "log/sites.h"
#include "log/writer.h"
#include "recovery/prune.h"
#include "server/server.h"
#include "stream/pump.h"

/* How often the rings are looked at while someone waits for records. */
enum {
    READER_INTERVAL_MS = 5
};

struct lmsg_run {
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

    lmsg_thread *thread;
    lmsg_thread *pruner;
    lmsg_mutex starting; /* held until the fields above are final */
    _Atomic bool stopping;
};

static void wake(void *user) {
    uv_async_send(&((lmsg_run *)user)->wake);
}

static void on_timer(uv_timer_t *timer) {
    /* Otherwise libuv would go on to sleep before it returns. */
    uv_stop(timer->loop);
}

static void say_lacks(lmsg_run *run) {
    const int error = atomic_load(&run->recorder.error);
    if (error != 0 && !run->said_recorder_lacks) {
        run->said_recorder_lacks = true;
        lmsg_log_lack("cannot write the recorder in %s: %s; after a crash lines may be missing",
                      run->identity.folder, strerror(error));
    }
    lmsg_alerts_print_lacks();
}

/* One turn of the loop. It sleeps unless `busy`, and returns whether the next one should not. */
static bool turn(lmsg_run *run, bool busy, bool pumping) {
    const uint64_t interval =
        lmsg_server_has_readers(run->server) ? READER_INTERVAL_MS : LMSG_HEARTBEAT_MS;
    if (interval != uv_timer_get_repeat(&run->timer)) {
        uv_timer_start(&run->timer, on_timer, interval, interval);
    }
    say_lacks(run);
    uv_run(&run->loop, busy ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    const bool more_to_format = pumping && lmsg_pump_step(run->pump);
    const bool more_to_send = lmsg_server_step(run->server);
    return more_to_format || more_to_send;
}

static void serve(lmsg_run *run) {
    bool busy = true;
    while (!atomic_load(&run->stopping)) {
        busy = turn(run, busy, true);
    }
    lmsg_server_begin_stop(run->server);
    const uint64_t passes = lmsg_pump_passes_begun(run->pump);
    for (busy = true; lmsg_pump_passes_done(run->pump) <= passes;) {
        busy = turn(run, busy, true);
    }
    lmsg_rings_close();
    atomic_store(&run->recorder.header->state, LMSG_RECORDER_EXITED);
    lmsg_server_close(run->server);
    for (busy = true; !lmsg_server_is_closed(run->server);) {
        busy = turn(run, busy, false);
    }
    lmsg_alerts_print_lacks();
}

static void run_thread(void *user) {
    lmsg_run *run = user;
    lmsg_this_writer.internal = true;
    lmsg_thread_name("lmsg");
    lmsg_mutex_lock(&run->starting);
    lmsg_mutex_unlock(&run->starting);
    if (run->server) {
        serve(run);
    }
}

/* Rewriting dead runs' recorders takes milliseconds, which neither the game nor a client should
 * feel. */
static void prune_thread(void *user) {
    lmsg_prune(((const lmsg_run *)user)->identity.folder);
}

static bool open_loop(lmsg_run *run) {
    if (!lmsg_descriptors_are_spare() || uv_loop_init(&run->loop) != 0) {
        return false;
    }
    if (uv_async_init(&run->loop, &run->wake, NULL) != 0) {
        uv_loop_close(&run->loop);
        return false;
    }
    uv_timer_init(&run->loop, &run->timer);
    return true;
}

static void close_loop(lmsg_run *run) {
    uv_close((uv_handle_t *)&run->wake, NULL);
    uv_close((uv_handle_t *)&run->timer, NULL);
    uv_run(&run->loop, UV_RUN_NOWAIT);
    uv_loop_close(&run->loop);
}

static lmsg_server *open_server(lmsg_run *run, const lmsg_config *config) {
    lmsg_stem_path stem = lmsg_stem_path_of(&run->recorder.stem, LMSG_STEM_RECORDER);
    const bool has_stem = run->recorder.is_draft && stem.text[0] != '\0';
    if (has_stem) {
        *strrchr(stem.text, '.') = '\0';
        lmsg_default_address(&run->address, stem.text, run->identity.run);
    }
    const lmsg_server_settings settings = {
        .name = run->identity.name,
        .run = run->identity.run,
        .stem = has_stem ? stem.text : NULL,
        .address = has_stem ? lmsg_buffer_text(&run->address) : NULL,
        .listen = config->listen,
        .token = config->token,
        .file = config->file,
        .file_rotate_bytes = config->file_rotate_bytes,
        .file_rotate_keep = config->file_rotate_keep,
    };
    return run->address.failed
               ? NULL
               : lmsg_server_open(&run->loop, lmsg_pump_history(run->pump), &settings);
}

/* Nothing here can fail, so what was logged before the start is never taken and then lost. */
static void go_live(lmsg_run *run) {
    lmsg_sites_mirror(&run->recorder);
    run->alerts = (lmsg_alert_target){wake, run, &run->recorder.header->dropped};
    lmsg_alerts_connect(&run->alerts);
    lmsg_rings_open(&run->recorder);
    lmsg_pump_start(run->pump);
    if (run->identity.folder) {
        lmsg_recorder_publish(&run->recorder, lmsg_buffer_text(&run->address));
        run->pruner = lmsg_thread_start(prune_thread, run);
    }
}

/* The thread starts before the server opens, because only a running loop can close a server. */
static int open_parts(lmsg_run *run, const lmsg_config *config) {
    lmsg_identity *identity = &run->identity;
    const int error = lmsg_identity_create(identity, config->name, config->folder);
    if (error != 0) {
        return error;
    }
    if (!lmsg_recorder_open(&run->recorder, identity->folder, identity->name, identity->run) ||
        (run->pump = lmsg_pump_create(&run->recorder)) == NULL) {
        return LMSG_ERROR_MEMORY;
    }
    lmsg_mutex_lock(&run->starting);
    run->thread = lmsg_thread_start(run_thread, run);
    run->server = run->thread ? open_server(run, config) : NULL;
    if (run->server) {
        go_live(run);
    }
    lmsg_mutex_unlock(&run->starting);
    return run->server ? 0 : run->thread ? LMSG_ERROR_MEMORY : LMSG_ERROR_SYSTEM;
}

int lmsg_run_start(const lmsg_config *config, lmsg_run **started) {
    lmsg_run *run = lmsg_allocate(sizeof *run);
    if (!run) {
        return LMSG_ERROR_MEMORY;
    }
    *run = (lmsg_run){.recorder = LMSG_NO_RECORDER, .starting = LMSG_MUTEX_INITIALIZER};
    const uint32_t plugged = lmsg_standard_streams_plug();
    const bool has_loop = open_loop(run);
    const int error = has_loop ? open_parts(run, config) : LMSG_ERROR_SYSTEM;
    lmsg_standard_streams_unplug(plugged);
    if (error == 0) {
        *started = run;
    } else if (has_loop) {
        lmsg_run_stop(run);
    } else {
        lmsg_free(run);
    }
    return error;
}

void lmsg_run_stop(lmsg_run *run) {
    atomic_store(&run->stopping, true);
    wake(run);
    if (run->thread) {
        lmsg_thread_join(run->thread);
    }
    if (run->pruner) {
        lmsg_thread_join(run->pruner);
    }
    lmsg_alerts_connect(NULL);
    lmsg_sites_mirror(NULL);
    lmsg_writer_leave();
    close_loop(run);
    if (run->server) {
        lmsg_server_free(run->server);
    }
    lmsg_pump_destroy(run->pump);
    lmsg_recorder_close(&run->recorder);
    lmsg_buffer_free(&run->address);
    lmsg_identity_free(&run->identity);
    lmsg_free(run);
}
