/* Digits for numbers of everyday size, both ways.
 *
 * Between 1e-6 and 2**53 every product below fits in 128 bits, so the results are exact and
 * need no table of approximate powers. Callers give any other number to CPython.
 */
#include "native.h"
#include <float.h>
#include <math.h>

const char DIGIT_PAIRS[] = "00010203040506070809101112131415161718192021222324"
                           "25262728293031323334353637383940414243444546474849"
                           "50515253545556575859606162636465666768697071727374"
                           "75767778798081828384858687888990919293949596979899";

#define MOST_PLACES 22
static const uint64_t FIVES[MOST_PLACES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625,
};

static inline uint64_t power_of_ten(int exponent) { return FIVES[exponent] << exponent; }

static inline int count_digits(uint64_t number)
{
    int count = number >= 1000000000000000 ? 16 : number >= 100000000 ? 9 : 1;
    while (count < 20 && number >= power_of_ten(count)) count++;
    return count;
}

static inline void put_pair(char *to, uint32_t pair) { memcpy(to, DIGIT_PAIRS + 2 * pair, 2); }

/* Write the digits so that they end at `end`. Blocks of eight keep the divisions apart. */
static inline void put_digits(char *end, uint64_t number)
{
    for (; number >= 100000000; number /= 100000000) {
        uint32_t block = (uint32_t)(number % 100000000), high = block / 10000, low = block % 10000;
        end -= 8;
        put_pair(end, high / 100);
        put_pair(end + 2, high % 100);
        put_pair(end + 4, low / 100);
        put_pair(end + 6, low % 100);
    }
    uint32_t rest = (uint32_t)number;
    for (; rest >= 100; rest /= 100) put_pair(end -= 2, rest % 100);
    if (rest >= 10)
        put_pair(end - 2, rest);
    else
        end[-1] = (char)('0' + rest);
}

char *write_digits(char *to, uint64_t number)
{
    char *end = to + count_digits(number);
    put_digits(end, number);
    return end;
}

#if defined(__SIZEOF_INT128__) && FLT_EVAL_METHOD == 0
__extension__ typedef unsigned __int128 uint128;

/* Find the fewest digits that read back as `value`, and how many follow the point. */
static inline bool shortest_digits(double value, uint64_t *digits, int *places)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t mantissa = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)1 << 52;
    int halvings = 1075 - (int)(bits >> 52);

    /* Scale by the power of ten that puts neighbouring floats 1 to 10 apart. Then the
     * numbers that round to `value` include an integer, and at most one multiple of ten. */
    int scale = (halvings * 1233 >> 12) + 1, shift = halvings - scale + 1;
    uint128 scaled = (uint128)(2 * mantissa) * FIVES[scale];
    uint64_t tens_below = (uint64_t)((scaled - FIVES[scale]) >> shift) / 10;
    uint64_t tens = (uint64_t)((scaled + FIVES[scale]) >> shift) / 10;
    if (tens == tens_below) {
        uint64_t half = (uint64_t)1 << (shift - 1);
        *digits = (uint64_t)((scaled + half) >> shift);
        *places = scale;
        return ((uint64_t)scaled & (2 * half - 1)) != half; /* CPython breaks ties. */
    }
    scale--;
    if (tens % 10 == 0) {
        if (tens % 100000000 == 0) tens /= 100000000, scale -= 8;
        if (tens % 10000 == 0) tens /= 10000, scale -= 4;
        if (tens % 100 == 0) tens /= 100, scale -= 2;
        if (tens % 10 == 0) tens /= 10, scale -= 1;
    }
    *digits = tens;
    *places = scale;
    return true;
}

/* Write a float that is not a whole number, with no exponent; NULL if it is out of range. */
char *write_fraction(char *to, double value)
{
    uint64_t digits;
    int places;
    double size = fabs(value);
    if (!(size >= 1e-6 && size < 0x1p52) || !shortest_digits(size, &digits, &places)) return NULL;
    *to = '-';
    to += value < 0;
    if (size < 1) {
        memcpy(to, "0.000000", 8);
        put_digits(to + 2 + places, digits);
        return to + 2 + places;
    }
    /* The point's cell is written as a zero, so that all digits go out in one pass. */
    uint64_t whole = (uint64_t)size;
    char *point = to + count_digits(whole), *end = point + 1 + places;
    put_digits(end, digits + 9 * whole * power_of_ten(places));
    *point = '.';
    return end;
}

/* Round digits * 10**exponent to the nearest float. */
bool decimal_to_double(uint64_t digits, Py_ssize_t exponent, double *value)
{
    if (exponent < -MOST_PLACES || exponent > MOST_PLACES) return false;
    int places = (int)(exponent < 0 ? -exponent : exponent);
    double twos = (double)(1 << places);
    if (digits <= (uint64_t)1 << 53) { /* Both operands are exact, so there is one rounding. */
        double power = (double)(int64_t)FIVES[places] * twos, exact = (double)(int64_t)digits;
        *value = exponent < 0 ? exact / power : exact * power;
        return true;
    }
    if (exponent >= 0) return false;
    /* Take 62 or 63 bits of the quotient. The lowest records a remainder, for the rounding. */
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(FIVES[places]);
    uint128 dividend = (uint128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / FIVES[places]);
    quotient |= (uint64_t)dividend != quotient * FIVES[places];
    uint64_t bits = (uint64_t)(1023 - shift - places) << 52;
    memcpy(&twos, &bits, sizeof twos);
    *value = (double)(int64_t)quotient * twos;
    return true;
}

#else

char *write_fraction(char *Py_UNUSED(to), double Py_UNUSED(value)) { return NULL; }

bool decimal_to_double(uint64_t Py_UNUSED(digits), Py_ssize_t Py_UNUSED(exponent),
                       double *Py_UNUSED(value))
{
    return false;
}

#endif
