/* A comparison as JSON, from which its other formats are made. docs/verdicts.md lists the keys. */
#pragma once

#include "cli/compare/profiles.h"

typedef struct {
	const Side *base, *head;
	int64_t pull_request;	     /* or 0 */
	const char *site_url;	     /* or NULL */
	int most_functions;	     /* 0 for all */
	const char *graph_directory; /* one that exists, for the diff flamegraphs; or NULL */
} CompareReportOptions;

json_t *compare_report(const GArray *rows, Explainer *explainer,
		       const CompareReportOptions *options, GError **error);
