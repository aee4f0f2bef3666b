#include "instruction.h"

static instruction *add_instruction(instruction **bucket, uint64_t key, const frame *call) {
    gpu_launch *launch = running.launch;
    instruction *added = launch_alloc(sizeof *added);
    added->key = key;
    if (launch->instruction_count < UINT16_MAX)
        added->number = (uint16_t)++launch->instruction_count;
    for (size_t i = 0; i < MAX_CALL_DEPTH && is_in_module(call->return_address); i++) {
        added->frames[i] = call->return_address;
        call = call->caller;
    }
    added->next = *bucket;
    return *bucket = added;
}

void instruction_enter(frame innermost) {
    uint64_t key = 0;
    for (const frame *call = &innermost; is_in_module(call->return_address); call = call->caller)
        key = (key ^ (uintptr_t)call->return_address) * 0x100000001b3U;
    instruction **bucket = &running.launch->instructions[bucket_of(key)];
    instruction *found = *bucket;
    while (found && found->key != key)
        found = found->next;
    running.thread->at = found ? found : add_instruction(bucket, key, &innermost);
}

instruction *instruction_numbered(uint16_t number) {
    for (size_t i = 0; number && i < HASH_BUCKETS; i++)
        for (instruction *each = running.launch->instructions[i]; each; each = each->next)
            if (each->number == number)
                return each;
    return NULL;
}
