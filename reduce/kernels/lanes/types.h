/* The lane types. A dialect (gpu.h or cpu.h) says what a lane is, and offers over them:
 *
 *   SPLAT(type, scalar)              the scalar in every lane
 *   CONVERT(type, value)             a C conversion in each lane
 *   RESIZE(type, value)              the same between signed types, quick for any two widths
 *   SELECT(mask, chosen, otherwise)  a mask is a comparison, or several joined by & and |
 *   ANY_LANE(mask)                   a scalar truth value, to step round rare work
 *   LARGER(a, b), SMALLER(a, b)      b if either is NaN
 *   PRECEDES(a, b)                   a < b for signed values that are not negative, at any width
 *
 * On a GPU, C's promotions apply: CONVERT a result back to a type narrower than 32 bits. */
LANE_TYPE(signed char, i8_lanes);
LANE_TYPE(short, i16_lanes);
LANE_TYPE(int, i32_lanes);
LANE_TYPE(long long, i64_lanes);
LANE_TYPE(unsigned char, u8_lanes);
LANE_TYPE(unsigned short, u16_lanes);
LANE_TYPE(unsigned, u32_lanes);
LANE_TYPE(unsigned long long, u64_lanes);
LANE_TYPE(float, f32_lanes);
LANE_TYPE(double, f64_lanes);

/* The same by their bytes: OF(signed, 4) is i32_lanes. */
typedef i8_lanes signed_1;
typedef i16_lanes signed_2;
typedef i32_lanes signed_4;
typedef i64_lanes signed_8;
typedef u8_lanes unsigned_1;
typedef u16_lanes unsigned_2;
typedef u32_lanes unsigned_4;
typedef u64_lanes unsigned_8;

#define JOIN(a, b) a##_##b
#define OF(a, b) JOIN(a, b)
