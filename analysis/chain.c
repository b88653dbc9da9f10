#include "analysis/chain.h"

#define BIAS_PER_LINK 0.0005

void chain_add(Chain *chain, LogRatio ratio)
{
	chain->sum += ratio.value;
	chain->variance += ratio.error * ratio.error;
	chain->length++;
}

LogRatio chain_total(Chain chain)
{
	return (LogRatio){ chain.sum, hypot(sqrt(chain.variance), BIAS_PER_LINK * chain.length) };
}

/* Whether `entry` is `base`, or has it behind it. */
static bool leads_to(const Entry *entry, const Entry *base)
{
	while (entry && entry != base)
		entry = entry->older;
	return entry != NULL;
}

/* The link that goes furthest back without passing the base, since each one adds its error. */
static const Link *choose_link(Analysis *analysis, const Entry *entry, const Entry *base,
			       const Level *level)
{
	const Entry *furthest = entry;
	const Link *chosen = NULL;

	for (const Link *link = level ? level->context->links : NULL; link; link = link->next) {
		const Entry *to = analysis_entry(analysis, link->base);

		if (to && isfinite(link->ratio.value) && leads_to(furthest->older, to) &&
		    leads_to(to, base)) {
			furthest = to;
			chosen = link;
		}
	}
	return chosen;
}

bool chain_between(Analysis *analysis, const Entry *base, const Entry *head, const Series *series,
		   const Measurement *metric, LogRatio *total)
{
	Chain chain = { 0 };

	for (const Entry *entry = head; entry != base;) {
		const Level *level =
			summary_find(analysis_summary(analysis, entry), series, metric);
		const Link *link = choose_link(analysis, entry, base, level);

		if (!link)
			return false;
		chain_add(&chain, link->ratio);
		entry = analysis_entry(analysis, link->base);
	}
	*total = chain_total(chain);
	return chain.length > 0;
}
