/* What a differential graph says of each box, and the fixed scale of colours that it says it in. */
#pragma once

#include "render/figure.h"

/* Steps run from -CHANGE_STEPS, which shrank most, through 0, which is grey, to CHANGE_STEPS. */
#define CHANGE_STEPS 4

/* The step of a change that is this share of the whole. Only 0 is step 0. */
int change_step_of(double share);
/* The range of a step other than 0: "1–3%". */
const char *change_step_name(int step);
/* Red grew and blue shrank, unless `negate` swaps them. */
Color change_step_color(int step, bool negate);

/* A BoxChange for each box of a diff that is laid out. */
BoxChange *changes_new(const Figure *figure);

/* Appends "; total 10 ms → 12 ms, +20.00%; self …". */
void change_describe(GString *text, const Figure *figure, const Box *box);
