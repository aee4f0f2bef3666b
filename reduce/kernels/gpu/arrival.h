/* Handing results to whichever block finishes last. */

/* True in the last of `parts` blocks to call, which then sees what all have stored, and leaves the
 * counter at zero for the next execution. */
FUNCTION bool block_arrives_last(unsigned *counter, count_type parts) {
    WARP_SHARED(unsigned, is_last, 1);
    warp_barrier();
    if (warp_thread_index() == 0) {
        bool last = warp_atomic_arrive(counter) == parts - 1;
        if (last)
            warp_store(counter, 0u);
        warp_store_shared(is_last, (unsigned)last);
    }
    warp_barrier();
    return warp_load_shared(is_last);
}
