/* Keeps the builds of the last few commits that a bisection tried. */
#pragma once

#include "measure/bisect/range.h"
#include "measure/trial.h"

typedef struct build_pool BuildPool;

/* Both are borrowed. */
BuildPool *build_pool_new(const BuildSetup *setup, const Job *job);
void build_pool_free(BuildPool *pool);

/* Names what is built for a commit of a range. */
char *build_pool_key(const CommitRange *range, guint position);

/* It may have failed, and it outlasts the next call. */
const Build *build_pool_build(BuildPool *pool, const CommitRange *range, guint position,
			      GError **error);
/* A trial of the job in that build. The caller frees it before the build goes. */
Trial *build_pool_new_trial(BuildPool *pool, const CommitRange *range, guint position,
			    GError **error);
