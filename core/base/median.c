#include "core/base/median.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/order.h"

int compare_doubles(const void *pointer_a, const void *pointer_b)
{
	double a = *(const double *)pointer_a, b = *(const double *)pointer_b;

	return ORDER_OF(a, b);
}

/* The values of two neighbouring ranks. */
typedef struct {
	double below, at;
} Middle;

/*
 * Hoare's selection, without a branch for each value, as a site's pages take millions of medians.
 * The pivots are scattered so that no usual order is slow. Both arrays are overwritten.
 */
static Middle select_rank(double *values, double *spare, size_t count, size_t rank)
{
	double below = NAN;

	for (guint64 scatter = 0;;) {
		scatter = (scatter * 6364136223846793005U) + 1442695040888963407U;

		double pivot = values[(scatter >> 33) % count];
		size_t less = 0, more = 0;

		for (size_t i = 0; i < count; i++) {
			double value = values[less] = spare[more] = values[i];

			less += value < pivot;
			more += value > pivot;
		}
		if (rank < less) {
			count = less;
		} else if (rank >= count - more) {
			rank -= count - more;
			count = more;
			below = pivot;
			memcpy(values, spare, more * sizeof(double));
		} else {
			for (size_t i = 0; i < less; i++)
				below = fmax(below, values[i]);
			return (Middle){ rank > less ? pivot : below, pivot };
		}
	}
}

double median_of(const double *values, size_t count)
{
	if (count == 0)
		return NAN;

	g_autofree double *copy = memcpy(g_new(double, 2 * count), values, count * sizeof(double));
	Middle middle = select_rank(copy, copy + count, count, count / 2);

	return ((count % 2 ? middle.at : middle.below) / 2) + (middle.at / 2);
}
