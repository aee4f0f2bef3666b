/* The mean and variance of each row of a matrix, in one pass, on a GPU if there is one. */
#include <reduce.h>

#include <stdio.h>
#include <stdlib.h>

static void check(warp_status status) {
    if (status != WARP_OK) {
        fprintf(stderr, "%s: %s\n", warp_status_name(status), warp_error_message());
        exit(1);
    }
}

int main(void) {
    float matrix[2][4] = {{1, 2, 3, 4}, {10, 10, 10, 10}}, means[2], variances[2];
    warp_device *device;
    check(warp_device_open(warp_device_count(WARP_CUDA) ? WARP_CUDA : WARP_CPU, 0, &device));

    reduce_problem problem = {.ops = {REDUCE_MEAN, REDUCE_VAR},
                              .op_count = 2,
                              .dtype = WARP_F32,
                              .rank = 2,
                              .shape = {2, 4},
                              .axes = REDUCE_AXIS(1)};
    reduce_plan *plan;
    check(reduce_plan_create(device, &problem, NULL, &plan));

    void *input, *outputs[2];
    check(warp_alloc(device, sizeof matrix, &input));
    check(warp_alloc(device, sizeof means, &outputs[0]));
    check(warp_alloc(device, sizeof variances, &outputs[1]));
    check(warp_upload(device, input, matrix, sizeof matrix));
    check(reduce_execute(plan, input, outputs, NULL));
    check(warp_download(device, means, outputs[0], sizeof means));
    check(warp_download(device, variances, outputs[1], sizeof variances));
    printf("means %g %g, variances %g %g\n", means[0], means[1], variances[0], variances[1]);

    reduce_plan_destroy(plan);
    warp_free(device, input);
    warp_free(device, outputs[0]);
    warp_free(device, outputs[1]);
    warp_device_close(device);
    return 0;
}
