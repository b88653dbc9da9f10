#include "fold/native/locations.h"

#include "core/base/interner.h"

#define RECENT_BITS 13

typedef struct {
	uint64_t address, space_version;
	Code code;
} Recent;

struct locations {
	Modules *modules;
	Module *kernel, *unknown;
	Interner *keys;
	GArray *all; /* by the id of their key */
	/*
	 * Nearly every frame is at an address that was met before. Finding it here touches one
	 * cache line, where the mapping, the key and the location would take five or six.
	 */
	Recent *recent;
};

Locations *locations_new(Modules *modules)
{
	Locations *locations = g_new(Locations, 1);

	*locations = (Locations){ .modules = modules,
				  .kernel = modules_kernel(modules),
				  .unknown = modules_unknown(modules),
				  .keys = interner_new(),
				  .all = g_array_new(false, false, sizeof(Location)),
				  .recent = g_new0(Recent, 1 << RECENT_BITS) };
	return locations;
}

void locations_free(Locations *locations)
{
	for (LocationId id = 0; id < locations->all->len; id++)
		g_free(locations_get(locations, id)->rule);
	g_array_unref(locations->all);
	interner_free(locations->keys);
	g_free(locations->recent);
	g_free(locations);
}

static LocationId intern(Locations *locations, Module *module, uint64_t place)
{
	uint64_t key[] = { module->id, place };
	LocationId id = interner_add(locations->keys, SPAN_OF_OBJECT(key));

	if (id == locations->all->len) {
		Location location = { module, place, rule_new(module, place) };

		g_array_append_val(locations->all, location);
	}
	return id;
}

LocationId locations_in_kernel(Locations *locations, uint64_t address)
{
	return intern(locations, locations->kernel, address);
}

LocationId locations_in_nothing(Locations *locations, uint64_t address)
{
	return intern(locations, locations->unknown, address);
}

static LocationId intern_mapped(Locations *locations, AddressSpace *space, const Mapping *mapping,
				uint64_t address)
{
	if (!mapping->module) {
		if (!space->jit)
			space->jit = modules_jit(locations->modules, space->pid);
		return intern(locations, space->jit, address);
	}
	modules_open(locations->modules, mapping->module, space->pid, mapping->start, mapping->end);
	return intern(locations, mapping->module, address - mapping->start + mapping->file_offset);
}

const Code *locations_in_process(Locations *locations, AddressSpace *space, uint64_t address)
{
	/* Fibonacci hashing. The version counts, since forked processes share their addresses. */
	uint64_t hash = (address ^ space->version << 32) * UINT64_C(0x9e3779b97f4a7c15);
	Recent *recent = &locations->recent[hash >> (64 - RECENT_BITS)];

	if (recent->address == address && recent->space_version == space->version)
		return &recent->code;

	const Mapping *mapping = address_space_find(space, address);
	if (!mapping)
		return NULL;

	LocationId id = intern_mapped(locations, space, mapping, address);
	*recent = (Recent){ address, space->version, { id, locations_get(locations, id)->rule } };
	return &recent->code;
}

uint32_t locations_count(const Locations *locations)
{
	return locations->all->len;
}

const Location *locations_get(const Locations *locations, LocationId id)
{
	return &g_array_index(locations->all, Location, id);
}
