/* Tells XML formats apart without a parser, which would refuse a head that is cut off or odd. */
#pragma once

#include "core/base/span.h"

/* The name of the first element in `head`, or nothing if no line starts a document. */
Span xml_sniff_root(Span head);
