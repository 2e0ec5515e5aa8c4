/* The ring of points. */
#include "model/series.h"

#include "base/compiler.h"

#include <math.h>

static void combine(series_point *into, const series_point *other) {
    const double share = (double)other->count / (double)(into->count + other->count);
    into->min = fmin(into->min, other->min);
    into->max = fmax(into->max, other->max);
    into->mean = fmax(into->min, fmin(into->max, into->mean * (1 - share) + other->mean * share));
    into->count += other->count;
    into->unix_us = LMSG_MIN(into->unix_us, other->unix_us);
}

void series_add(series *self, int64_t unix_us, double value) {
    self->latest = value;
    if (!isfinite(value)) {
        return;
    }
    const series_point sample = {unix_us, value, value, value, 1};
    series_point *newest = &self->ring[(self->added - 1) % SERIES_POINTS];
    if (self->added > 0 && unix_us / SERIES_POINT_US == newest->unix_us / SERIES_POINT_US) {
        combine(newest, &sample);
    } else {
        self->ring[self->added++ % SERIES_POINTS] = sample;
    }
}

size_t series_count(const series *self) {
    return (size_t)LMSG_MIN(self->added, (uint64_t)SERIES_POINTS);
}

const series_point *series_point_at(const series *self, size_t age) {
    return &self->ring[(self->added - 1 - age) % SERIES_POINTS];
}

series_point series_summary(const series *self, size_t count) {
    series_point all = self->added > 0 ? *series_point_at(self, 0) : (series_point){};
    for (size_t age = 1; age < count && age < series_count(self); age++) {
        combine(&all, series_point_at(self, age));
    }
    return all;
}
