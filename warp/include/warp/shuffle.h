/* Shuffles move any plain type, bit for bit, as packed 32-bit words. */
#ifndef WARP_SHUFFLE_H
#define WARP_SHUFFLE_H

#define warp_shuffle_in(group, value, lane) \
    WARP_ON_WORDS(warp_shuffle_words, value, group, WARP_SHUFFLE_INDEX, lane)
#define warp_shuffle_xor_in(group, value, mask) \
    WARP_ON_WORDS(warp_shuffle_words, value, group, WARP_SHUFFLE_XOR, mask)
#define warp_shuffle_up_in(group, value, delta) \
    WARP_ON_WORDS(warp_shuffle_words, value, group, WARP_SHUFFLE_UP, delta)
#define warp_shuffle_down_in(group, value, delta) \
    WARP_ON_WORDS(warp_shuffle_words, value, group, WARP_SHUFFLE_DOWN, delta)
#define warp_broadcast_in(group, value, lane) \
    WARP_ON_WORDS(warp_broadcast_words, value, group, lane)

#define warp_shuffle(value, lane) warp_shuffle_in(warp_whole(), value, lane)
#define warp_shuffle_xor(value, mask) warp_shuffle_xor_in(warp_whole(), value, mask)
#define warp_shuffle_up(value, delta) warp_shuffle_up_in(warp_whole(), value, delta)
#define warp_shuffle_down(value, delta) warp_shuffle_down_in(warp_whole(), value, delta)
#define warp_broadcast(value, lane) warp_broadcast_in(warp_whole(), value, lane)

#endif
