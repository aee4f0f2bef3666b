#include "run/supervisor/progress.h"

#include "run/case_size.h"
#include "run/clock.h"
#include "support/terminal.h"

#include <math.h>

static const double redraw_ns = 0.1 * NS_PER_S;

progress progress_begin(const char *site) {
    return (progress){.site = site, .wanted = terminal_is_interactive(stderr)};
}

void progress_draw(progress *line, const job_list *list) {
    double now_ns = clock_now_ns();
    if (!line->wanted || now_ns - line->drawn_ns < redraw_ns)
        return;
    size_t done_count = 0;
    double done = 0, left = 0;
    for (const job *one = list->jobs; one < list->jobs + list->count; one++) {
        done_count += one->row != NULL;
        *(one->row ? &done : &left) += case_weight(one->bench);
    }
    progress_clear(line);
    terminal_print(stderr, TONE_PLAIN, "%s: %zu of %zu", line->site, done_count, list->count);
    if (line->paced_from_weight == 0) {
        line->paced_from_ns = now_ns;
        line->paced_from_weight = done;
    } else if (done > line->paced_from_weight) {
        double paced_s = (now_ns - line->paced_from_ns) / NS_PER_S;
        double left_s = ceil(paced_s * left / (done - line->paced_from_weight));
        bool in_minutes = left_s > 120;
        fprintf(stderr, ", about %.0f %s left", in_minutes ? left_s / 60 : left_s,
                in_minutes ? "min" : "s");
    }
    line->drawn_ns = now_ns;
    line->visible = true;
}

void progress_clear(progress *line) {
    if (line->visible)
        fputs("\r\033[K", stderr);
    line->visible = false;
}
