/*
 * This machine's fingerprint. It holds nothing that names the host or its user, as sites are
 * public.
 */
#pragma once

#include "core/model/run.h"

void machine_detect(Machine *machine);
