/* For the functions that sorting calls. */
#pragma once

/* -1, 0 or 1 as the number `a` is below, equal to or above `b`. It evaluates each twice. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))
