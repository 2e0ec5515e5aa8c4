/* A number's recent values. Samples that come close together share a point. */
#ifndef MSGCON_MODEL_SERIES_H
#define MSGCON_MODEL_SERIES_H

#include <stddef.h>
#include <stdint.h>

enum {
    SERIES_POINTS = 1024,
    SERIES_POINT_US = 200 * 1000,
};

typedef struct series_point {
    int64_t unix_us; /* of its first sample */
    double min;
    double max;
    double mean;
    uint64_t count;
} series_point;

/* A zeroed series is empty and ready. */
typedef struct series {
    series_point ring[SERIES_POINTS];
    uint64_t added; /* points */
    double latest;  /* the only place for a value that is not finite */
} series;

void series_add(series *self, int64_t unix_us, double value);

size_t series_count(const series *self);

/* Age 0 is the newest point. */
const series_point *series_point_at(const series *self, size_t age);

/* The newest `count` points, or all, as one. */
series_point series_summary(const series *self, size_t count);

#endif
