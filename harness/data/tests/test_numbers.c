#include "cases.h"

#include "data/element.h"
#include "data/random.h"

/* Every half decodes, encodes back, and rounds to even between itself and the next. */
static void check_half(warp_dtype dtype) {
    const element_format *format = format_of(dtype);
    int fraction_bits = format->digits - 1;
    for (element_bits bits = 0; bits < format->infinity; bits++) {
        int exponent = (int)(bits >> fraction_bits);
        element_bits fraction = bits % (1u << fraction_bits) + (exponent ? 1u << fraction_bits : 0);
        number ulp = ldexpl(1, (exponent ? exponent : 1) - format->bias - fraction_bits);
        number value = fraction * ulp, tie = value + ulp / 2;
        assert_true(number_of_element(bits, dtype) == value);
        assert_int_equal(number_to_element(-value, dtype), bits | format->sign);
        assert_int_equal(number_to_element(tie, dtype), bits + bits % 2);
        assert_int_equal(number_to_element(nextafterl(tie, 0), dtype), bits);
        assert_int_equal(number_to_element(nextafterl(tie, INFINITY), dtype), bits + 1);
    }
}

static void halves_round_once_to_nearest_even(void **state) {
    (void)state;
    check_half(WARP_F16);
    check_half(WARP_BF16);
}

static void f32_agrees_with_the_compiler(void **state) {
    (void)state;
    for (int i = 0; i < 100000; i++) {
        uint64_t whole = random_at(1, i) >> i % 40;
        number value = ldexpl(whole, i % 300 - 200);
        assert_true(float_of_bits(number_to_element(value, WARP_F32)) == (float)value);
        assert_true(float_of_bits(element_convert(whole, WARP_U64, WARP_F32)) == (float)whole);
    }
}

static void conversions_are_as_documented(void **state) {
    (void)state;
    assert_int_equal(number_to_element(-NAN, WARP_F16), 0x7e00);
    assert_int_equal(element_convert(0xfff1, WARP_F16, WARP_BF16), 0x7fc0);
    assert_int_equal(element_convert(0xffc00001, WARP_F32, WARP_F32), 0x7fc00000);
    assert_int_equal(number_to_element(NAN, WARP_F64), 0x7ff8000000000000);
    assert_int_equal(number_to_element(-2.9, WARP_I8), 0xfe);
    assert_int_equal(number_to_element(-1e9, WARP_I16), 0x8000);
    assert_int_equal(number_to_element(-0.5, WARP_U32), 0);
    assert_int_equal(number_to_element(0x1p63, WARP_I64), INT64_MAX);
    assert_int_equal(number_to_element(INFINITY, WARP_U64), UINT64_MAX);
    assert_int_equal(number_to_element(NAN, WARP_I32), 0);
    assert_int_equal(number_to_element(NAN, WARP_BOOL), 1);
    assert_int_equal(number_to_element(-0.0, WARP_BOOL), 0);
    assert_int_equal(element_convert(0xff, WARP_I8, WARP_U16), 0xffff);
    assert_int_equal(element_convert(300, WARP_I32, WARP_U8), 44);
    assert_int_equal(element_convert(256, WARP_I32, WARP_BOOL), 1);
    assert_int_equal(element_convert(7, WARP_BOOL, WARP_F16), 0x3c00);
}

static void text_gives_the_number_back(void **state) {
    (void)state;
    const char *quoted[] = {
        "nan", "inf", "-inf", "-0", "18446744073709551615", "-9223372036854775807"};
    const char *refused[] = {"",
                             "-",
                             "1.5",
                             "1e3",
                             " 1",
                             "0x10",
                             "infinite",
                             "18446744073709551616",
                             "-9223372036854775809"};
    number value;
    char text[NUMBER_TEXT_BYTES];
    for (size_t i = 0; i < COUNT_OF(quoted); i++) {
        assert_ok(number_parse(quoted[i], &value));
        assert_false(number_format(value, text));
        assert_string_equal(text, quoted[i]);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(number_parse(refused[i], &value), WARP_INVALID_ARGUMENT);
    assert_true(number_parse("NaN", &value) == WARP_OK && isnan(value));
    assert_true(number_parse("-Infinity", &value) == WARP_OK && value == -INFINITY);
    assert_true(number_parse("+Inf", &value) == WARP_OK && value == INFINITY);
    assert_true(number_format(0.1, text));
    assert_true(strtod(text, NULL) == 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_round_once_to_nearest_even),
        cmocka_unit_test(f32_agrees_with_the_compiler),
        cmocka_unit_test(conversions_are_as_documented),
        cmocka_unit_test(text_gives_the_number_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
