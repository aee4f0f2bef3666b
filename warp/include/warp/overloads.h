/* What the CUDA and HIP dialects share: kernels, indices, and the templates that make one spelling
 * serve every type. The dialect supplies warp_piece<bytes> and the accesses to one piece. */
#ifndef WARP_OVERLOADS_H
#define WARP_OVERLOADS_H

#define WARP_KERNEL_WITH(attributes, name, max_threads, params_type, params)   \
    WARP_FUNCTION void WARP_PASTE(warp_body_, name)(const params_type &, int); \
    extern "C" __global__ void attributes __launch_bounds__(max_threads)       \
        name(const WARP_GRID_CONSTANT params_type params) {                    \
        WARP_PASTE(warp_body_, name)(params, 0);                               \
    }                                                                          \
    WARP_FUNCTION void WARP_PASTE(warp_body_, name)(                           \
        const params_type &params WARP_MAYBE_UNUSED,                           \
        int warp_terminate_is_only_legal_in_kernel_body WARP_MAYBE_UNUSED)
#define WARP_KERNEL(name, max_threads, params_type, params) \
    WARP_KERNEL_WITH(, name, max_threads, params_type, params)

/* A lambda sees the body's variables, but its own name does not begin as "warp_body_" does. */
#define WARP_REFUSE_IN_LAMBDA \
    static_assert(__func__[0] == 'w', "warp_terminate_is_only_legal_in_kernel_body");
/* For calls that only find mistakes. */
#define WARP_EMULATOR_ONLY(call)

#define WARP_SHARED(type, name, count) alignas(16) __shared__ type name[count]

WARP_INTERNAL void *warp_dynamic_shared() {
    extern __shared__ warp_piece<16>::type warp_dynamic_shared_pieces[];
    return warp_dynamic_shared_pieces;
}

WARP_INTERNAL warp_u32 warp_thread_index() {
    return threadIdx.x;
}

WARP_INTERNAL warp_u32 warp_block_index() {
    return blockIdx.x;
}

WARP_INTERNAL warp_u32 warp_block_threads() {
    return blockDim.x;
}

WARP_INTERNAL warp_u32 warp_grid_blocks() {
    return gridDim.x;
}

WARP_INTERNAL warp_u64 warp_clock_cycles() {
    return (warp_u64)clock64();
}

/* ---- Memory ---- */

/* Also keeps a parameter out of template deduction, so that a stored value converts as in C. */
template <class T> struct warp_plain { typedef T type; };

template <class T> struct warp_pieces {
    typedef typename warp_piece<WARP_ACCESS_BYTES(alignof(T))>::type piece;
    enum { count = sizeof(T) / sizeof(piece) };
    piece at[count];
};

template <class Space, class T> WARP_INTERNAL T warp_load_from(Space space, const T *address) {
    warp_pieces<T> pieces;
    WARP_UNROLL
    for (int i = 0; i < warp_pieces<T>::count; i++)
        pieces.at[i] = space.load((const typename warp_pieces<T>::piece *)address + i);
    T value;
    WARP_COPY(&value, &pieces, sizeof value);
    return value;
}

template <class Space, class T> WARP_INTERNAL void warp_store_to(Space space, T *address, T value) {
    warp_pieces<T> pieces;
    WARP_COPY(&pieces, &value, sizeof value);
    WARP_UNROLL
    for (int i = 0; i < warp_pieces<T>::count; i++)
        space.store((typename warp_pieces<T>::piece *)address + i, pieces.at[i]);
}

template <class T> WARP_INTERNAL T warp_load(const T *address) {
    return warp_load_from(warp_global_space(), address);
}

template <class T> WARP_INTERNAL T warp_load_readonly(const T *address) {
    return warp_load_from(warp_readonly_space(), address);
}

template <class T> WARP_INTERNAL T warp_load_shared(const T *address) {
    return warp_load_from(warp_shared_space(), address);
}

template <class T> WARP_INTERNAL void warp_store(T *address, typename warp_plain<T>::type value) {
    warp_store_to(warp_global_space(), address, value);
}

template <class T>
WARP_INTERNAL void warp_store_shared(T *address, typename warp_plain<T>::type value) {
    warp_store_to(warp_shared_space(), address, value);
}

template <warp_u32 words> WARP_INTERNAL warp_u32 *warp_shared_words() {
    WARP_SHARED(warp_u32, shared, words);
    return shared;
}
#define WARP_SHARED_WORDS(words) warp_shared_words<(words)>()

/* ---- Values as words ---- */

template <class T> struct warp_number_of;
#define WARP_DESCRIBE_SCALAR(type, number, extra)                                         \
    template <> struct warp_number_of<type> { static const warp_number value = number; }; \
    __device__ type warp_first_element(type);
WARP_SCALARS(WARP_DESCRIBE_SCALAR, )
#undef WARP_DESCRIBE_SCALAR
template <class T>
__device__ auto warp_first_element(const T &line) -> decltype(warp_first_element(line.at[0]));

#define WARP_FIRST_ELEMENT(value) warp_first_element(value)
#define WARP_NUMBER_OF(scalar) warp_number_of<decltype(scalar)>::value
#define WARP_FORM_OF(value) (warp_form{WARP_FORM_FIELDS(value)})

template <class Function, Function function, class T, class... Arguments>
WARP_INTERNAL T warp_on_words(T value, Arguments... arguments) {
    warp_u32 words[WARP_WORDS_OF(value)] = {};
    WARP_COPY(words, &value, sizeof value);
    function(words, arguments...);
    WARP_COPY(&value, words, sizeof value);
    return value;
}

/* Each gives `value` as changed by function(words, word count or form, ...). */
#define WARP_ON_WORDS(function, value, ...) \
    warp_on_words<decltype(&function), &function>(value, WARP_WORDS_OF(value), __VA_ARGS__)
#define WARP_ON_ELEMENTS(function, value, ...) \
    warp_on_words<decltype(&function), &function>(value, WARP_FORM_OF(value), __VA_ARGS__)

#endif
