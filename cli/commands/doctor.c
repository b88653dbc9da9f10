#include "cli/app.h"
#include "cli/doctor/checks.h"
#include "cli/listing.h"

#define DEFAULT_NOISE_RUNS 40
#define FEWEST_NOISE_RUNS 5
#define MOST_NOISE_RUNS 10000

static void write_checkup(Output *out)
{
	static const struct {
		const char *heading;
		void (*check)(Output *out);
	} sections[] = {
		{ "Sampling", check_sampling },
		{ "Other profilers, each optional (record --collector NAME)", check_profilers },
		{ "Drawing and publishing", check_tools },
		{ "Noise", check_noise },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
		output_text(out, i ? "\n" : "");
		listing_write_styled(out, STYLE_BOLD, sections[i].heading);
		output_text(out, "\n");
		sections[i].check(out);
	}
}

static bool run_doctor(App *app, GError **error)
{
	gboolean measures_noise = false;
	int runs = DEFAULT_NOISE_RUNS;
	const GOptionEntry entries[] = {
		FLAG_SWITCH("noise", &measures_noise,
			    "Find the smallest change that this machine can detect"),
		FLAG_INTEGER("runs", 'r', &runs, "N", "How many runs --noise times (default: 40)"),
		{ 0 },
	};

	app_add_flags(app, entries);
	if (!app_parse(app, error) || (!measures_noise && !app_expect_operands(app, 0, 0, error)))
		return false;
	if (runs < FEWEST_NOISE_RUNS || runs > MOST_NOISE_RUNS)
		return error_set(error, ERROR_USAGE, "--runs takes a number from %d to %d",
				 FEWEST_NOISE_RUNS, MOST_NOISE_RUNS);

	g_autoptr(Output) out = output_open(NULL, error);
	if (!out)
		return false;
	if (!measures_noise)
		write_checkup(out);
	else if (!noise_report_write(out, (const char *const *)app->arguments, runs, &app->reporter,
				     error))
		return false;
	return output_commit(out, error);
}

const Command doctor_command = {
	.name = "doctor",
	.group = GROUP_MEASURING,
	.operands = "[--noise [--] [COMMAND...]]",
	.summary = "Say what this machine can record, and how noisy it is",
	.examples = "  flamedex doctor\n"
		    "  flamedex doctor --noise\n"
		    "  flamedex doctor --noise -- ./parse big.json\n",
	.runs_program = true,
	.run = run_doctor,
};
