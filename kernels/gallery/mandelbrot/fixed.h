// Numbers with up to 1,120 bits after the point. Only the
// first `words` take part.
#pragma once
#include "lanes.h"

// The whole part, then the fraction, in two's complement.
typedef struct {
    uint word[36];
} Fixed;

#if DEEP

void add(Fixed* sum, const Fixed* a, const Fixed* b, int words) {
    ulong carry = 0;
    for (int i = words - 1; i >= 0; i--, carry >>= 32)
        sum->word[i] = carry += (ulong)a->word[i] + b->word[i];
}

void subtract(Fixed* difference, const Fixed* a, const Fixed* b, int words) {
    ulong carry = 1;
    for (int i = words - 1; i >= 0; i--, carry >>= 32)
        difference->word[i] = carry += (ulong)a->word[i] + ~b->word[i];
}

// Tells whether `a` is negative.
bool take_size(Fixed* size, const Fixed* a, int words) {
    bool negative = a->word[0] >> 31;
    ulong carry = negative;
    for (int i = words - 1; i >= 0; i--, carry >>= 32)
        size->word[i] = carry += negative ? ~a->word[i] : a->word[i];
    return negative;
}

// Long multiplication, column by column. All products but
// the middle one come twice.
void square(Fixed* result, const Fixed* a, int words) {
    Fixed size;
    take_size(&size, a, words);
    ulong carry = 0;
    for (int column = words; column >= 0; column--) {
        ulong low = 0, high = 0;
        for (int i = column == words; 2 * i <= column; i++) {
            ulong product = (ulong)size.word[i] * size.word[column - i];
            int twice = 2 * i < column;
            low += (product & 0xffffffff) << twice;
            high += product >> 32 << twice;
        }
        low += carry;
        if (column < words)
            result->word[column] = low;
        carry = high + (low >> 32);
    }
}

real rounded(const Fixed* a, int words) {
    Fixed size;
    bool negative = take_size(&size, a, words);
    real sum = 0;
    for (int i = words - 1; i >= 0; i--)
        sum = sum * 0x1p-32f + size.word[i];
    return negative ? -sum : sum;
}

#endif
