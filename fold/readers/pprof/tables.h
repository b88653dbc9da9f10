/* The strings, mappings, functions and locations of a pprof profile, which come in any order. */
#pragma once

#include "core/model/profile.h"
#include "fold/support/protobuf.h"

typedef struct pprof_tables PprofTables;

PprofTables *pprof_tables_new(Profile *profile);
void pprof_tables_free(PprofTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PprofTables, pprof_tables_free)

/* Notes a top-level field, if it is one of the four, and borrows its bytes. False if damaged. */
bool pprof_tables_add(PprofTables *tables, const ProtobufField *field);

/* These need every field to have been added. */
bool pprof_tables_string(const PprofTables *tables, uint64_t index, Span *text, GError **error);
/* Moves `node` down by the frames of a location: one, and those inlined into it. */
bool pprof_tables_descend(PprofTables *tables, uint64_t location_id, NodeId *node, GError **error);

/* The varint field `number` of `message`, or 0. */
uint64_t pprof_number(Span message, unsigned number);
