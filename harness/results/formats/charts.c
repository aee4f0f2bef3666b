#include "results/formats/charts.h"

#include "results/formats/formats.h"
#include "results/formats/plot.h"
#include "support/memory.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SWEEP_SIZES = 3, MOST_PANELS = 12, MOST_CARDS = 60 };

/* A timed row, and the number of each group that it belongs to. */
typedef struct mark {
    const result_row *row;
    size_t series, place, problem, family;
    bool drawn;
    char *tip;
} mark;

typedef struct gallery {
    FILE *stream;
    mark *marks;
    size_t count;
    labels series, problems;
    labels places;    /* kinds of device: replicas share a panel and a ceiling */
    labels families;  /* problems that differ only in their lengths */
    double *ceilings; /* GB/s, for each place */
} gallery;

/* The key with an N for each length of its shape, which is its first list. */
static char *family_of(const char *key) {
    char *family = text_copy(key), *end = family;
    const char *shape = strchrnul(key, '['), *shape_end = strchrnul(shape, ']');
    for (const char *at = key; *at;) {
        size_t digits = at > shape && at < shape_end ? strspn(at, "0123456789") : 0;
        *end++ = (char)(digits ? 'N' : *at);
        at += digits ? digits : 1;
    }
    *end = '\0';
    return family;
}

/* Names as much of a row's origin as it takes to tell it from the others. */
static void name_series(gallery *all) {
    labels backends = {0}, runs = {0}, runs_by_file = {0};
    for (const mark *at = all->marks; at < all->marks + all->count; at++) {
        labels_add(&backends, at->row->backend);
        size_t run = labels_take(&runs, text_format("%zu %zu %s %s", at->place, at->problem,
                                                    at->row->method, at->row->replica));
        labels_take(&runs_by_file, text_format("%zu %s", run, at->row->source));
    }
    for (mark *at = all->marks; at < all->marks + all->count; at++) {
        const result_row *row = at->row;
        const char *where = *row->replica || all->places.count > backends.count ? row->place
                            : backends.count > 1                                ? row->backend
                                                                                : "";
        const char *file = runs_by_file.count > runs.count ? row->source : "";
        at->series = labels_take(&all->series, text_format("%s%s%s%s%s", where, *where ? " · " : "",
                                                           row->method, *file ? " · " : "", file));
    }
    labels_free(&backends);
    labels_free(&runs);
    labels_free(&runs_by_file);
}

static void collect(gallery *all, const result_set *results) {
    all->marks = allocate(results->count, sizeof *all->marks);
    all->ceilings = allocate(results->count, sizeof *all->ceilings);
    for (const result_row *row = results->rows; row < results->rows + results->count; row++) {
        if (!row_is_timed(row))
            continue;
        mark *added = &all->marks[all->count++];
        *added = (mark){.row = row,
                        .place = labels_add(&all->places, row->kind),
                        .problem = labels_add(&all->problems, row->key),
                        .family = labels_take(&all->families, family_of(row->key)),
                        .tip = text_format("%s\n%s, %s GB/s", row->id,
                                           format_time(row->time_ns.median).text,
                                           format_number(row->gb_per_s).text)};
        double *ceiling = &all->ceilings[added->place];
        if (row->ceiling_fraction > 0)
            *ceiling = fmax(*ceiling, row->gb_per_s / row->ceiling_fraction);
    }
    name_series(all);
}

/* Draws the marks of one family as lines, or those still undrawn of one place as points. */
static void print_bandwidth_panel(gallery *all, bool is_sweep, size_t group, const char *caption) {
    plot figure = {.x = {"bytes read and written", SCALE_BYTES},
                   .y = {"GB/s", SCALE_LINEAR},
                   .joined = is_sweep,
                   .series = &all->series};
    bool *ruled = allocate(all->places.count, sizeof *ruled);
    for (mark *at = all->marks; at < all->marks + all->count; at++) {
        if (at->drawn || (is_sweep ? at->family : at->place) != group)
            continue;
        at->drawn = true;
        plot_add_point(&figure,
                       (plot_point){at->row->bytes, at->row->gb_per_s, at->series, at->tip});
        double ceiling = all->ceilings[at->place];
        if (!ruled[at->place] && ceiling > 0)
            plot_add_rule(
                &figure, ceiling,
                text_format("%s ceiling, %s GB/s", at->row->backend, format_number(ceiling).text));
        ruled[at->place] = true;
    }
    free(ruled);
    plot_finish(&figure, caption, all->stream);
}

/* For each family, how many powers of two its sizes fall in. */
static int *count_sizes(const gallery *all) {
    uint64_t *octaves = allocate(all->families.count, sizeof *octaves);
    int *sizes = allocate(all->families.count, sizeof *sizes);
    for (const mark *at = all->marks; at < all->marks + all->count; at++) {
        if (at->row->bytes >= 1 && at->row->bytes < 0x1p62)
            octaves[at->family] |= UINT64_C(1) << lround(log2(at->row->bytes));
        sizes[at->family] = __builtin_popcountll(octaves[at->family]);
    }
    free(octaves);
    return sizes;
}

static void print_bandwidth(gallery *all) {
    fputs("<section id=bandwidth><h2>Bandwidth against size</h2><div class=panels>\n", all->stream);
    int *sizes = count_sizes(all);
    size_t sweeps = 0;
    for (size_t family = 0; family < all->families.count && sweeps < MOST_PANELS; family++) {
        if (sizes[family] >= FEWEST_SWEEP_SIZES) {
            print_bandwidth_panel(all, true, family, all->families.texts[family]);
            sweeps++;
        }
    }
    free(sizes);
    for (size_t place = 0; place < all->places.count && place < MOST_PANELS; place++) {
        char *caption =
            text_format("%s%s", sweeps ? "Other cases on " : "", all->places.texts[place]);
        print_bandwidth_panel(all, false, place, caption);
        free(caption);
    }
    fputs("</div></section>\n", all->stream);
}

static void print_error_panel(const gallery *all, size_t place) {
    plot figure = {.x = {"GB/s", SCALE_LINEAR},
                   .y = {"error / bound", SCALE_FRACTION},
                   .series = &all->series};
    for (const mark *at = all->marks; at < all->marks + all->count; at++)
        if (at->place == place)
            plot_add_point(&figure, (plot_point){at->row->gb_per_s, at->row->error_share,
                                                 at->series, at->tip});
    plot_add_rule(&figure, 1, text_copy("the bound"));
    plot_finish(&figure, all->places.texts[place], all->stream);
}

static void print_error_against_speed(const gallery *all) {
    fputs("<section id=error><h2>Error against speed</h2>"
          "<p class=quiet>Each row's worst output. Lower right is better.</p><div class=panels>\n",
          all->stream);
    for (size_t place = 0; place < all->places.count && place < MOST_PANELS; place++)
        print_error_panel(all, place);
    fputs("</div></section>\n", all->stream);
}

static int by_problem_then_time(const void *left, const void *right) {
    const mark *a = left, *b = right;
    if (a->problem != b->problem)
        return a->problem < b->problem ? -1 : 1;
    double difference = a->row->time_ns.median - b->row->time_ns.median;
    return (difference > 0) - (difference < 0);
}

static void print_card(const gallery *all, const mark *fastest, const mark *end) {
    print_markup(all->stream, "<figure><figcaption><b>%s</b> %s</figcaption><div class=bars>\n",
                 fastest->row->name, fastest->row->key);
    for (const mark *at = fastest; at < end; at++) {
        const result_row *row = at->row;
        print_markup(all->stream, "<span>%s</span>", all->series.texts[at->series]);
        fprintf(all->stream,
                "<span><i class=c%zu style='width:%.1f%%'></i></span><span class=n>%s</span>"
                "<span class='n quiet'>%s%s</span>\n",
                plot_colour(at->series), 100 * fastest->row->time_ns.median / row->time_ns.median,
                format_time(row->time_ns.median).text, format_number(row->gb_per_s).text,
                isnan(row->gb_per_s) ? "" : " GB/s");
    }
    fputs("</div></figure>\n", all->stream);
}

static void print_side_by_side(gallery *all) {
    if (all->problems.count == all->count)
        return;
    fputs("<section id=side><h2>Side by side</h2><p class=quiet>Longer is faster.</p>"
          "<div class=cards>\n",
          all->stream);
    qsort(all->marks, all->count, sizeof *all->marks, by_problem_then_time);
    size_t cards = 0;
    for (const mark *first = all->marks, *end = first; first < all->marks + all->count;
         first = end) {
        while (end < all->marks + all->count && end->problem == first->problem)
            end++;
        if (end - first > 1 && cards++ < MOST_CARDS)
            print_card(all, first, end);
    }
    fputs("</div>", all->stream);
    if (cards > MOST_CARDS)
        fprintf(all->stream, "<p class=quiet>%zu more cases are in the table below.</p>",
                cards - MOST_CARDS);
    fputs("</section>\n", all->stream);
}

void print_charts(const result_set *results, FILE *stream) {
    gallery all = {.stream = stream};
    collect(&all, results);
    if (all.count) {
        print_bandwidth(&all);
        print_error_against_speed(&all);
        print_side_by_side(&all);
    }
    for (size_t i = 0; i < all.count; i++)
        free(all.marks[i].tip);
    free(all.marks);
    free(all.ceilings);
    labels_free(&all.series);
    labels_free(&all.places);
    labels_free(&all.problems);
    labels_free(&all.families);
}
