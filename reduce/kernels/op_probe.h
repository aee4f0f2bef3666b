/* Compiled after a user's op, alone and with one lane; PROBED(merge) is its NAME_merge.
 * It tries each call of the contract,
 * and leaves the sizes that the planner needs in the image, where the host finds them by their
 * mark. So nothing has to run, and a compile target is served too. */
#include "op_facts.h"

#define COUNT_FIELD(op, type, name) +1
#define ADD_FIELD_BYTES(op, type, name) +sizeof(type)
#define PROBED_FIELDS PROBED(FIELDS)
typedef PROBED(state) probed_state;
typedef OF(unsigned, PROBED_RESULT_BYTES) probed_result;

typedef struct listed_fields {
    PROBED_FIELDS(DECLARE_FIELD, probed)
} listed_fields;

typedef union widest_field {
    PROBED_FIELDS(DECLARE_FIELD, probed)
} widest_field;

FUNCTION probed_state try_contract(tile elements) {
    probed_state none = PROBED(identity)();
    probed_state some = PROBED(absorb)(none, elements);
    return PROBED(merge)(some, none);
}

#ifdef __cplusplus
template <class T> struct is_result {
    enum { value = 0 };
};
template <> struct is_result<probed_result> {
    enum { value = 1 };
};
#define IS_RESULT(expression) is_result<decltype(expression)>::value
#define IN_IMAGE __device__
#else
#define IS_RESULT(expression) _Generic(expression, probed_result : 1, default : 0)
#define IN_IMAGE __attribute__((visibility("default")))
#endif

IN_IMAGE op_facts probed_facts = {{OP_FACTS_MARK},
                                  0 PROBED_FIELDS(COUNT_FIELD, probed),
                                  0 PROBED_FIELDS(ADD_FIELD_BYTES, probed),
                                  sizeof(widest_field),
                                  sizeof(listed_fields) == sizeof(probed_state),
                                  IS_RESULT(PROBED(finish)(*(probed_state *)0, *(counts *)0))};
