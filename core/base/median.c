#include "core/base/median.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/order.h"

/* A site's pages take millions of medians of so few values that qsort() is the slower way. */
#define FEW 100

int compare_doubles(const void *pointer_a, const void *pointer_b)
{
	double a = *(const double *)pointer_a, b = *(const double *)pointer_b;

	return ORDER_OF(a, b);
}

static double middle_of(const double *sorted, size_t count)
{
	return (sorted[(count - 1) / 2] / 2) + (sorted[count / 2] / 2);
}

static double median_of_few(const double *values, size_t count)
{
	double sorted[FEW];

	for (size_t i = 0; i < count; i++) {
		size_t place = i;

		for (; place > 0 && sorted[place - 1] > values[i]; place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = values[i];
	}
	return middle_of(sorted, count);
}

double median_of(const double *values, size_t count)
{
	if (count == 0)
		return NAN;
	if (count <= FEW)
		return median_of_few(values, count);

	g_autofree double *sorted = g_memdup2(values, count * sizeof(double));
	qsort(sorted, count, sizeof(double), compare_doubles);
	return middle_of(sorted, count);
}
