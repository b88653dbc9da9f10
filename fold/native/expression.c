#include "fold/native/expression.h"

#include <dwarf.h>

#define MOST_VALUES 32

typedef struct {
	uint64_t values[MOST_VALUES];
	size_t depth;
	bool failed;
} Evaluator;

static void push(Evaluator *evaluator, uint64_t value)
{
	if (evaluator->depth == MOST_VALUES)
		evaluator->failed = true;
	else
		evaluator->values[evaluator->depth++] = value;
}

/* The value `distance` below the top. */
static uint64_t peek(Evaluator *evaluator, uint64_t distance)
{
	evaluator->failed |= distance >= evaluator->depth;
	return evaluator->failed ? 0 : evaluator->values[evaluator->depth - 1 - distance];
}

static uint64_t pop(Evaluator *evaluator)
{
	uint64_t value = peek(evaluator, 0);

	evaluator->depth -= !evaluator->failed;
	return value;
}

static uint64_t combine(Evaluator *evaluator, uint8_t atom)
{
	uint64_t right = pop(evaluator), left = pop(evaluator);

	switch (atom) {
	case DW_OP_plus:
		return left + right;
	case DW_OP_minus:
		return left - right;
	case DW_OP_mul:
		return left * right;
	case DW_OP_and:
		return left & right;
	case DW_OP_or:
		return left | right;
	case DW_OP_xor:
		return left ^ right;
	case DW_OP_shl:
		return right < 64 ? left << right : 0;
	case DW_OP_shr:
		return right < 64 ? left >> right : 0;
	case DW_OP_eq:
		return left == right;
	case DW_OP_ne:
		return left != right;
	case DW_OP_lt:
		return (int64_t)left < (int64_t)right;
	case DW_OP_le:
		return (int64_t)left <= (int64_t)right;
	case DW_OP_gt:
		return (int64_t)left > (int64_t)right;
	case DW_OP_ge:
		return (int64_t)left >= (int64_t)right;
	default:
		evaluator->failed = true;
		return 0;
	}
}

static uint64_t register_value(Evaluator *evaluator, const Registers *registers, uint64_t number)
{
	CallConvention call = arch_call_convention();
	uint64_t value = 0;

	/* Where no real register holds the return address, its number stands for the pc. */
	if (call.pushed_bytes && number == call.return_register)
		return registers->pc;
	evaluator->failed |= !registers_get(registers, number, &value);
	return value;
}

/* What an operation pushes, after it has popped its operands. */
static uint64_t compute(Evaluator *evaluator, const Dwarf_Op *operation, const Registers *registers,
			StackCopy *stack)
{
	uint8_t atom = operation->atom;
	uint64_t value = 0;

	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		return atom - DW_OP_lit0;
	if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		return operation->number;
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return register_value(evaluator, registers, atom - DW_OP_breg0) + operation->number;

	switch (atom) {
	case DW_OP_bregx:
		return register_value(evaluator, registers, operation->number) + operation->number2;
	case DW_OP_plus_uconst:
		return pop(evaluator) + operation->number;
	case DW_OP_neg:
		return -pop(evaluator);
	case DW_OP_not:
		return ~pop(evaluator);
	case DW_OP_dup:
		return peek(evaluator, 0);
	case DW_OP_over:
		return peek(evaluator, 1);
	case DW_OP_pick:
		return peek(evaluator, operation->number);
	case DW_OP_deref:
		if (!stack_copy_read(stack, pop(evaluator), &value))
			evaluator->failed = true;
		return value;
	default:
		return combine(evaluator, atom);
	}
}

bool expression_evaluate(Expression expression, const Registers *registers, uint64_t frame_address,
			 StackCopy *stack, uint64_t *result)
{
	Evaluator evaluator = { 0 };

	for (size_t i = 0; i < expression.count && !evaluator.failed; i++) {
		const Dwarf_Op *operation = &expression.operations[i];

		if (operation->atom == DW_OP_call_frame_cfa)
			push(&evaluator, frame_address);
		else if (operation->atom == DW_OP_drop)
			pop(&evaluator);
		else if (operation->atom != DW_OP_nop && operation->atom != DW_OP_stack_value)
			push(&evaluator, compute(&evaluator, operation, registers, stack));
	}
	*result = pop(&evaluator);
	return !evaluator.failed;
}
