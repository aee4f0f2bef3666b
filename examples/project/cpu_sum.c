/* The sum of an array on the CPU, where any of the program's memory will do as a buffer. */
#include <reduce.h>

#include <stdio.h>

int main(void) {
    const float values[] = {1, 2, 3, 4};
    const reduce_problem problem = {.ops = {REDUCE_SUM},
                                    .op_count = 1,
                                    .dtype = WARP_F32,
                                    .rank = 1,
                                    .shape = {4},
                                    .axes = REDUCE_ALL_AXES};
    float sum = 0;
    warp_device *device = NULL;
    reduce_plan *plan = NULL;
    warp_status status = warp_device_open(WARP_CPU, 0, &device);
    if (status == WARP_OK)
        status = reduce_plan_create(device, &problem, NULL, &plan);
    if (status == WARP_OK)
        status = reduce_execute(plan, values, (void *[]){&sum}, NULL);
    if (status == WARP_OK)
        printf("sum %g\n", sum);
    else
        fprintf(stderr, "%s\n", warp_error_message());
    reduce_plan_destroy(plan);
    warp_device_close(device);
    return status != WARP_OK;
}
