#include "cli/compare/profiles.h"

#include "core/model/unit.h"

/* More would cost time and memory, and tell little. */
#define MOST_PROFILES 30

/* One side's profiles of one name. */
typedef struct {
	const Run *newest;
	GPtrArray *profiles, *owned;
} Loaded;

typedef struct {
	const char *name;
	Loaded before, after;
} Candidate;

struct explainer {
	const Store *store;
	const Renamer *renamer;
	GHashTable *parts; /* by run */
	/* The runs last explained. Their rows come together, so they are read once. */
	const Run *key;
	RunGroup base, head;
	GArray *candidates;
	Explanation explanation;
};

static void loaded_clear(Loaded *loaded)
{
	g_clear_pointer(&loaded->profiles, g_ptr_array_unref);
	g_clear_pointer(&loaded->owned, g_ptr_array_unref);
}

static void candidate_clear(void *candidate)
{
	loaded_clear(&((Candidate *)candidate)->before);
	loaded_clear(&((Candidate *)candidate)->after);
}

Explainer *explainer_new(const Store *store, const Renamer *renamer)
{
	Explainer *explainer = g_new(Explainer, 1);

	*explainer = (Explainer){ .store = store,
				  .renamer = renamer,
				  .parts = g_hash_table_new(NULL, NULL),
				  .candidates = g_array_new(false, false, sizeof(Candidate)) };
	g_array_set_clear_func(explainer->candidates, candidate_clear);
	return explainer;
}

static void forget_explanation(Explainer *explainer)
{
	attribution_free(explainer->explanation.attribution);
	g_free(explainer->explanation.column);
	explainer->explanation = (Explanation){ 0 };
}

void explainer_free(Explainer *explainer)
{
	if (!explainer)
		return;
	forget_explanation(explainer);
	g_array_unref(explainer->candidates);
	g_hash_table_unref(explainer->parts);
	g_free(explainer);
}

void explainer_add_parts(Explainer *explainer, const Run *run, GPtrArray *parts)
{
	g_hash_table_insert(explainer->parts, (Run *)run, parts);
}

static const Reference *find_profile(const Run *run, const char *name)
{
	for (guint i = 0; run->status == STATUS_OK && i < run->profiles->len; i++)
		if (g_str_equal(g_array_index(run->profiles, Reference, i).name, name))
			return &g_array_index(run->profiles, Reference, i);
	return NULL;
}

static bool load_run(const Explainer *explainer, const Run *run, const Reference *reference,
		     Loaded *loaded, GError **error)
{
	const GPtrArray *parts = g_hash_table_lookup(explainer->parts, run);
	guint first = loaded->profiles->len;

	for (guint i = 0; parts && i < parts->len; i++) {
		const NamedProfile *part = parts->pdata[i];

		if (g_str_equal(part->name, reference->name))
			g_ptr_array_add(loaded->profiles, part->profile);
	}
	if (loaded->profiles->len == first) {
		Profile *profile = store_get_profile(explainer->store, reference->id, error);

		if (!profile)
			return false;
		g_ptr_array_add(loaded->owned, profile);
		g_ptr_array_add(loaded->profiles, profile);
	}
	for (guint i = first; i < loaded->profiles->len; i++)
		if (!renamer_apply(explainer->renamer, loaded->profiles->pdata[i], error))
			return false;
	return true;
}

static bool load(const Explainer *explainer, RunGroup group, const char *name, Loaded *loaded,
		 GError **error)
{
	loaded->profiles = g_ptr_array_new();
	loaded->owned = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
	for (guint i = 0; i < group.count && loaded->profiles->len < MOST_PROFILES; i++) {
		const Run *run = group.runs[i], *newest = loaded->newest;
		const Reference *reference = find_profile(run, name);

		if (!reference || (newest && (!run_same_workload(run, newest) ||
					      g_strcmp0(run->collector, newest->collector) != 0)))
			continue;
		if (!newest)
			loaded->newest = run;
		if (!load_run(explainer, run, reference, loaded, error))
			return false;
	}
	return loaded->profiles->len;
}

static void warn_of(const Explainer *explainer, const GError *error)
{
	g_autofree char *title = run_title(explainer->key);

	report(store_reporter(explainer->store), REPORT_WARNING,
	       "%s: no functions are compared: %s", title, error->message);
}

static void add_candidate(Explainer *explainer, const Row *row, const char *name)
{
	g_autoptr(GError) error = NULL;
	Candidate candidate = { .name = name };

	if (load(explainer, row->pairing->base, name, &candidate.before, &error) &&
	    load(explainer, row->pairing->head, name, &candidate.after, &error)) {
		g_array_append_val(explainer->candidates, candidate);
		return;
	}
	if (error)
		warn_of(explainer, error);
	candidate_clear(&candidate);
}

static void load_candidates(Explainer *explainer, const Row *row)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	forget_explanation(explainer);
	g_array_set_size(explainer->candidates, 0);
	explainer->key = row->key;
	explainer->base = row->pairing->base;
	explainer->head = row->pairing->head;
	for (guint i = 0; i < row->pairing->head.count; i++) {
		const GArray *references = row->pairing->head.runs[i]->profiles;

		for (guint j = 0; j < references->len; j++)
			if (g_hash_table_add(seen, g_array_index(references, Reference, j).name))
				add_candidate(explainer, row,
					      g_array_index(references, Reference, j).name);
	}
}

/* How well a column explains a metric; 0 for not at all. */
static int relevance(const Profile *profile, ColumnId id, const Measurement *measurement)
{
	const Column *column = profile_column(profile, id);
	bool is_default = id == profile_default_column(profile);

	if (!measurement)
		return is_default;

	const char *metric = measurement->metric;
	if (g_str_equal(column->name, g_str_equal(metric, METRIC_PEAK_HEAP) ? "peak" : metric))
		return 2;
	return is_default && measurement_is_memory(measurement) == unit_is_memory(column->unit);
}

static const Candidate *choose(const Explainer *explainer, const Row *row, const char **column)
{
	const Candidate *chosen = NULL;
	int best = 0;

	for (guint i = 0; i < explainer->candidates->len; i++) {
		const Candidate *candidate = &g_array_index(explainer->candidates, Candidate, i);
		const Profile *profile = candidate->after.profiles->pdata[0];

		for (ColumnId id = 0; id < profile_column_count(profile); id++) {
			int score = relevance(profile, id, row->measurement);

			if (score > best) {
				best = score;
				chosen = candidate;
				*column = profile_column(profile, id)->name;
			}
		}
	}
	return chosen;
}

static bool group_equal(RunGroup a, RunGroup b)
{
	return a.runs == b.runs && a.count == b.count;
}

const Explanation *explainer_explain(Explainer *explainer, const Row *row)
{
	Explanation *explanation = &explainer->explanation;
	const char *column = NULL;

	if (!group_equal(row->pairing->base, explainer->base) ||
	    !group_equal(row->pairing->head, explainer->head))
		load_candidates(explainer, row);

	const Candidate *chosen = choose(explainer, row, &column);
	if (!chosen)
		return NULL;
	if (g_strcmp0(explanation->column, column) != 0 || explanation->name != chosen->name) {
		g_autoptr(GError) error = NULL;

		forget_explanation(explainer);
		*explanation = (Explanation){
			.name = chosen->name,
			.column = g_strdup(column),
			.before = chosen->before.newest,
			.after = chosen->after.newest,
			.before_profiles = chosen->before.profiles,
			.after_profiles = chosen->after.profiles,
			.attribution = attribution_new(chosen->before.profiles,
						       chosen->after.profiles, column, &error),
		};
		if (error)
			warn_of(explainer, error);
	}
	return explanation->attribution ? explanation : NULL;
}
