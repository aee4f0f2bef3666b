/* Scatter and line plots as inline SVG, coloured by the style sheet. */
#ifndef HARNESS_PLOT_H
#define HARNESS_PLOT_H

#include "results/labels.h"

#include <stdio.h>

typedef enum plot_scale {
    SCALE_LINEAR,   /* from zero */
    SCALE_BYTES,    /* logarithmic */
    SCALE_FRACTION, /* logarithmic, with zero on the lowest line */
} plot_scale;

typedef struct plot_axis {
    const char *title;
    plot_scale scale;
} plot_axis;

typedef struct plot_point {
    double x, y;
    size_t series;
    const char *tip;
} plot_point;

/* A dashed line across the plot. */
typedef struct plot_rule {
    double y;
    char *label;
} plot_rule;

typedef struct plot {
    plot_axis x, y;
    bool joined;          /* each series is a line */
    const labels *series; /* their names */
    plot_point *points;
    size_t point_count;
    plot_rule *rules;
    size_t rule_count;
} plot;

/* Series past these share one grey. */
enum { PLOT_COLOURS = 12 };
size_t plot_colour(size_t series);

/* Leaves out a point that the scales cannot show. */
void plot_add_point(plot *figure, plot_point point);
/* Takes over `label`, which must be allocated. */
void plot_add_rule(plot *figure, double y, char *label);
/* Writes a <figure>, unless it has no points, and releases the points and rules. */
void plot_finish(plot *figure, const char *caption, FILE *stream);

#endif
