#include "fold/support/protobuf.h"

#define VARINT_MAX_BYTES 10

bool protobuf_next_varint(Span *rest, uint64_t *value)
{
	uint64_t number = 0;

	for (size_t i = 0; i < rest->length && i < VARINT_MAX_BYTES; i++) {
		uint64_t byte = (uint8_t)rest->data[i];

		number |= (byte & 0x7f) << (7 * i);
		if (byte < 0x80) {
			*rest = span_after(*rest, i + 1);
			*value = number;
			return true;
		}
	}
	return false;
}

static ProtobufStatus varint_fault(Span rest)
{
	return rest.length < VARINT_MAX_BYTES ? PROTOBUF_CUT_OFF : PROTOBUF_DAMAGED;
}

static ProtobufStatus take_field(Span *message, ProtobufField *field)
{
	Span rest = *message;
	uint64_t tag, length;

	if (!protobuf_next_varint(&rest, &tag))
		return varint_fault(rest);
	*field = (ProtobufField){ .number = tag >> 3, .type = (WireType)(tag & 7) };
	if (field->number == 0)
		return PROTOBUF_DAMAGED;

	Span after = rest;
	switch (field->type) {
	case WIRE_VARINT:
		if (!protobuf_next_varint(&after, &field->value))
			return varint_fault(rest);
		length = rest.length - after.length;
		break;
	case WIRE_BYTES:
		if (!protobuf_next_varint(&rest, &length))
			return varint_fault(rest);
		break;
	case WIRE_FIXED64:
		length = sizeof(uint64_t);
		break;
	case WIRE_FIXED32:
		length = sizeof(uint32_t);
		break;
	default:
		return PROTOBUF_DAMAGED;
	}
	if (length > rest.length)
		return PROTOBUF_CUT_OFF;
	field->bytes = span_first(rest, (size_t)length);
	*message = span_after(rest, (size_t)length);
	return PROTOBUF_OK;
}

bool protobuf_next_field(Span *message, ProtobufField *field)
{
	return take_field(message, field) == PROTOBUF_OK;
}

ProtobufStatus protobuf_status(Span rest)
{
	ProtobufField field;

	return rest.length ? take_field(&rest, &field) : PROTOBUF_OK;
}

void protobuf_append_varint(GString *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		g_string_append_c(out, (char)(value | 0x80));
	g_string_append_c(out, (char)value);
}

void protobuf_append_number(GString *message, unsigned number, uint64_t value)
{
	if (value == 0)
		return;
	protobuf_append_varint(message, number << 3 | WIRE_VARINT);
	protobuf_append_varint(message, value);
}

void protobuf_append_bytes(GString *message, unsigned number, Span bytes)
{
	protobuf_append_varint(message, number << 3 | WIRE_BYTES);
	protobuf_append_varint(message, bytes.length);
	span_append(message, bytes);
}
