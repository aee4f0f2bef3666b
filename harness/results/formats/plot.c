#include "results/formats/plot.h"

#include "results/formats/formats.h"
#include "support/memory.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 580, HEIGHT = 320, LEFT = 62, RIGHT = 554, TOP = 14, BOTTOM = 276, MOST_TICKS = 6 };

/* Limits and step are in the scale's own terms: the value, or its logarithm. */
typedef struct ruler {
    plot_scale scale;
    double low, high, step;
    double first_pixel, last_pixel;
} ruler;

static double transform(plot_scale scale, double value) {
    return scale == SCALE_BYTES ? log2(value) : scale == SCALE_FRACTION ? log10(value) : value;
}

static bool can_show(plot_scale scale, double value) {
    return value < 1e30 && (value > 1e-30 || (value == 0 && scale != SCALE_BYTES));
}

size_t plot_colour(size_t series) {
    return series < PLOT_COLOURS ? series : PLOT_COLOURS;
}

void plot_add_point(plot *figure, plot_point point) {
    if (!can_show(figure->x.scale, point.x) || !can_show(figure->y.scale, point.y))
        return;
    figure->points = grow(figure->points, figure->point_count, sizeof point);
    figure->points[figure->point_count++] = point;
}

void plot_add_rule(plot *figure, double y, char *label) {
    if (!can_show(figure->y.scale, y)) {
        free(label);
        return;
    }
    figure->rules = grow(figure->rules, figure->rule_count, sizeof *figure->rules);
    figure->rules[figure->rule_count++] = (plot_rule){y, label};
}

static void include(ruler *axis, double value) {
    double position = transform(axis->scale, value);
    if (isfinite(position)) {
        axis->low = fmin(axis->low, position);
        axis->high = fmax(axis->high, position);
    }
}

/* 1, 2 or 5 times a power of ten. */
static double round_step_up(double step) {
    double decade = pow(10, floor(log10(step))), digit = step / decade;
    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void choose_ticks(ruler *axis) {
    if (axis->scale == SCALE_LINEAR) {
        axis->low = 0;
        axis->high = axis->high > 0 ? axis->high * 1.06 : 1;
        axis->step = round_step_up(axis->high / MOST_TICKS);
        return;
    }
    if (isnan(axis->low))
        axis->low = axis->high = 0;
    if (axis->scale == SCALE_BYTES && axis->high - axis->low < 1) {
        axis->low -= 1;
        axis->high += 1;
    }
    axis->step = fmax(1, ceil((axis->high - axis->low) / MOST_TICKS));
    axis->low = floor(axis->low + 0.01) - (axis->scale == SCALE_FRACTION ? axis->step : 0);
    axis->high = fmax(axis->high + 0.3, axis->low + axis->step);
}

static double pixel_at(const ruler *axis, double position) {
    double share = (fmax(position, axis->low) - axis->low) / (axis->high - axis->low);
    return axis->first_pixel + share * (axis->last_pixel - axis->first_pixel);
}

static double pixel_of(const ruler *axis, double value) {
    return pixel_at(axis, transform(axis->scale, value));
}

static short_text tick_label(const ruler *axis, int tick) {
    double position = axis->low + tick * axis->step;
    if (axis->scale == SCALE_BYTES)
        return format_bytes(exp2(position));
    bool as_power = axis->scale == SCALE_FRACTION && position < -2;
    short_text label = {"0"};
    if (tick > 0)
        snprintf(label.text, sizeof label.text, as_power ? "1e%g" : "%g",
                 axis->scale == SCALE_FRACTION && !as_power ? pow(10, position) : position);
    return label;
}

static void print_axes(const plot *figure, const ruler *x, const ruler *y, FILE *stream) {
    for (int tick = 0; x->low + tick * x->step <= x->high; tick++) {
        double at = pixel_at(x, x->low + tick * x->step);
        fprintf(stream, "<path class=grid d='M%.1f %dV%d'/><text x=%.1f y=%d>%s</text>\n", at, TOP,
                BOTTOM, at, BOTTOM + 17, tick_label(x, tick).text);
    }
    for (int tick = 0; y->low + tick * y->step <= y->high; tick++) {
        double at = pixel_at(y, y->low + tick * y->step);
        fprintf(stream, "<path class=grid d='M%d %.1fH%d'/><text class=end x=%d y=%.1f>%s</text>\n",
                LEFT, at, RIGHT, LEFT - 7, at + 4, tick_label(y, tick).text);
    }
    fprintf(stream, "<text x=%d y=%d>%s</text><text transform='rotate(-90)' x=%d y=12>%s</text>\n",
            (LEFT + RIGHT) / 2, HEIGHT - 6, figure->x.title, -(TOP + BOTTOM) / 2, figure->y.title);
}

static void print_rules(const plot *figure, const ruler *y, FILE *stream) {
    for (size_t i = 0; i < figure->rule_count; i++) {
        double at = pixel_of(y, figure->rules[i].y);
        fprintf(stream, "<path class=rule d='M%d %.1fH%d'/><text class='label%s' x=%d y=%.1f>",
                LEFT, at, RIGHT, i % 2 ? " end" : "", i % 2 ? RIGHT - 6 : LEFT + 6, at - 5);
        print_markup(stream, "%s</text>\n", figure->rules[i].label);
    }
}

static int by_series_then_x(const void *left, const void *right) {
    const plot_point *a = left, *b = right;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    return (a->x > b->x) - (a->x < b->x);
}

static const plot_point *end_of_series(const plot *figure, const plot_point *first) {
    const plot_point *end = first;
    while (end < figure->points + figure->point_count && end->series == first->series)
        end++;
    return end;
}

static void print_series(const plot *figure, const ruler *x, const ruler *y, FILE *stream) {
    const plot_point *first = figure->points;
    for (const plot_point *end; (end = end_of_series(figure, first)) > first; first = end) {
        fprintf(stream, "<g class=c%zu>", plot_colour(first->series));
        if (figure->joined) {
            fputs("<polyline points='", stream);
            for (const plot_point *at = first; at < end; at++)
                fprintf(stream, "%.1f,%.1f ", pixel_of(x, at->x), pixel_of(y, at->y));
            fputs("'/>", stream);
        }
        for (const plot_point *at = first; at < end; at++) {
            fprintf(stream, "<circle cx=%.1f cy=%.1f r=3.5>", pixel_of(x, at->x),
                    pixel_of(y, at->y));
            print_markup(stream, "<title>%s</title></circle>\n", at->tip);
        }
        fputs("</g>\n", stream);
    }
}

static void print_legend(const plot *figure, FILE *stream) {
    fputs("<ul class=legend>", stream);
    const plot_point *first = figure->points;
    for (const plot_point *end; (end = end_of_series(figure, first)) > first; first = end) {
        bool is_rest = first->series >= PLOT_COLOURS && end_of_series(figure, end) > end;
        fprintf(stream, "<li><i class=c%zu></i>", plot_colour(first->series));
        print_markup(stream, "%s</li>", is_rest ? "others" : figure->series->texts[first->series]);
        if (is_rest)
            break;
    }
    fputs("</ul>", stream);
}

static void print_figure(const plot *figure, const char *caption, FILE *stream) {
    ruler x = {figure->x.scale, NAN, NAN, 0, LEFT, RIGHT};
    ruler y = {figure->y.scale, NAN, NAN, 0, BOTTOM, TOP};
    for (size_t i = 0; i < figure->point_count; i++) {
        include(&x, figure->points[i].x);
        include(&y, figure->points[i].y);
    }
    for (size_t i = 0; i < figure->rule_count; i++)
        include(&y, figure->rules[i].y);
    choose_ticks(&x);
    choose_ticks(&y);

    print_markup(stream, "<figure><figcaption>%s</figcaption>", caption);
    fprintf(stream, "<svg role=img viewBox='0 0 %d %d'>\n", WIDTH, HEIGHT);
    print_axes(figure, &x, &y, stream);
    print_series(figure, &x, &y, stream);
    print_rules(figure, &y, stream);
    fputs("</svg>", stream);
    print_legend(figure, stream);
    fputs("</figure>\n", stream);
}

void plot_finish(plot *figure, const char *caption, FILE *stream) {
    if (figure->points) {
        qsort(figure->points, figure->point_count, sizeof *figure->points, by_series_then_x);
        print_figure(figure, caption, stream);
    }
    for (size_t i = 0; i < figure->rule_count; i++)
        free(figure->rules[i].label);
    free(figure->rules);
    free(figure->points);
}
