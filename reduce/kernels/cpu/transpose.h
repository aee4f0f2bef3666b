/* Turning stretches of LANES rows into vectors with one row in each lane. */
#include "cpu/vectors.h"

/* Shuffles are cheap within 16 bytes, so squares of that side are transposed, several abreast. */
enum { SIDE = LANES * ELEMENT_BYTES < 16 ? LANES : 16 / ELEMENT_BYTES };

typedef struct row_starts {
    const element *packed;
    const element *each[PACKED ? 1 : LANES];
} row_starts;

/* Interleaves the low or the high halves of each square's rows in a and b. */
#define ZIP_LANE(lane, half) \
    ((lane) / SIDE * SIDE + (half)*SIDE / 2 + (lane) % SIDE / 2 + (lane) % 2 * LANES)

/* columns[j] gets element at + j of every row, for SIDE columns. */
FUNCTION void load_square(const row_starts *rows, long long at, element_bits *columns) {
    UNROLLED
    for (int i = 0; i < SIDE; i++) {
        const void *pieces[LANES / SIDE];
        UNROLLED
        for (int square = 0; square < LANES / SIDE; square++) {
            int row = square * SIDE + i;
            pieces[square] = (PACKED ? rows->packed + row * LENGTH : rows->each[row]) + at;
        }
        load_pieces(columns + i, pieces, LANES / SIDE, SIDE * ELEMENT_BYTES);
    }
    UNROLLED
    for (int round = 0; round < __builtin_ctz(SIDE); round++) {
        element_bits zipped[SIDE];
        UNROLLED
        for (int i = 0; i < SIDE / 2; i++) {
            zipped[2 * i] = SHUFFLE(columns[i], columns[i + SIDE / 2], ZIP_LANE(lane_, 0));
            zipped[2 * i + 1] = SHUFFLE(columns[i], columns[i + SIDE / 2], ZIP_LANE(lane_, 1));
        }
        UNROLLED
        for (int i = 0; i < SIDE; i++)
            columns[i] = zipped[i];
    }
}
