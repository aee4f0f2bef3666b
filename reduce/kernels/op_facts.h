/* What op_probe.h finds out about a user's op. The host includes this too. */
#ifndef REDUCE_OP_FACTS_H
#define REDUCE_OP_FACTS_H

#define OP_FACTS_MARK 0x8c3f61d5u, 0x27b90ae4u, 0xd14c75b3u, 0x6e08f29au

typedef struct op_facts {
    unsigned mark[4];
    unsigned fields, field_bytes, widest_field_bytes; /* for one lane */
    unsigned lists_every_field;
    unsigned finishes_in_bits; /* of the result type's width */
} op_facts;

#endif
