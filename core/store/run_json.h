/* A run as JSON, which docs/store.md specifies. The id is the file's name, and is not in it. */
#pragma once

#include "core/base/json_tree.h"
#include "core/model/run.h"

json_t *run_to_json(const Run *run);

/* Ignores keys that it does not know, so that later versions may add some. */
Run *run_from_json(const json_t *json, GError **error);

/* {"name": "value", ...} */
json_t *params_to_json(const GArray *params);
/* Sets those members of `json` that are text. */
void params_from_json(GArray *params, json_t *json);

/* What `json` lacks is unknown. */
Quality quality_from_json(const json_t *json);

/* Whether `id` could name a stored profile or file. Only such ids ever become paths. */
bool content_id_is_valid(const char *id);
