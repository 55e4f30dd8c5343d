// A light aeroplane. Run `hardpoint dev .`, change a number, save, and feel it.
//
// The simulator integrates the motion and works the landing gear; an aircraft only says what pushes
// it. Units are SI. Body axes are x forward, y right and z down, here from the centre of mass.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hardpoint.h"

#define EMPTY_MASS_KG 450.0
#define THRUST_N 1800.0 // At a standstill, at sea level.
#define WING_AREA_M2 11.0
#define SPAN_M 9.0
#define CHORD_M (WING_AREA_M2 / SPAN_M)
#define STALL_RAD 0.25 // The angle of attack at which the wing stalls.

// Each input, state and readout becomes a value, such as `@ID@/spool`, to watch and plot.
static const char DESCRIPTION[] = HP_JSON({
  "title": "@ID@",
  "mass": {"mass_kg": EMPTY_MASS_KG, "moments_kgm2": [600, 800, 1300]},
  "fuel": {"capacity_kg": 50, "start_kg": 50},
  "payload": {"capacity_kg": 170, "start_kg": 80},
  "speeds": {"stall_mps": 24, "cruise_mps": 45, "never_exceed_mps": 75},
  "equipment": {"engine": "piston", "flaps": true},
  "inputs": [{"name": "aileron-power", "default": 0.045, "help": "Roll coefficient of full stick"}],
  "states": [{"name": "spool", "min": 0, "max": 1, "help": "The engine's power, which lags the throttle"}],
  "readouts": [{"name": "landings", "help": "How many it has made"}],
  "contacts": [
    {"name": "nose wheel", "at_m": [1.4, 0, 1.15], "kind": "steered", "static_deflection_m": 0.03},
    {"name": "left wheel", "at_m": [-0.27, -1.1, 1.15], "brake": "left"},
    {"name": "right wheel", "at_m": [-0.27, 1.1, 1.15], "brake": "right"},
    {"name": "propeller", "at_m": [2.05, 0, 0.8], "kind": "structure"},
    {"name": "tail", "at_m": [-4.2, 0, -0.1], "kind": "structure"},
    {"name": "left wing tip", "at_m": [0, -4.5, -0.6], "kind": "structure"},
    {"name": "right wing tip", "at_m": [0, 4.5, -0.6], "kind": "structure"}
  ],
  "eye_m": [0.5, 0, -0.45],
  "shape": {"parts": [
    {"colour": [40, 96, 180], "solid": {"body": {"sections_m":
      [[2, 0.05, 0.4, 0.4], [1, 0.1, 0.95, 0.8], [0.2, -0.05, 1, 1.1], [-1, -0.05, 0.9, 1.05], [-4.2, -0.2, 0.1, 0.2]]}}},
    {"colour": [40, 96, 180], "solid": {"wing":
      {"root_m": [-3.2, 0, -0.25], "tip_m": [-3.9, 0, -1.4], "chords_m": [1.2, 0.6], "thickness": 0.08}}},
    {"colour": [240, 234, 216], "mirror": true, "solid": {"wing":
      {"root_m": [0.35, 0, -0.62], "tip_m": [0.3, 4.5, -0.7], "chords_m": [1.3, 1.15], "thickness": 0.12}}},
    {"colour": [240, 234, 216], "mirror": true, "solid": {"wing":
      {"root_m": [-3.4, 0, -0.2], "tip_m": [-3.6, 1.5, -0.2], "chords_m": [0.9, 0.6], "thickness": 0.08}}},
    {"solid": {"strut": {"from_m": [1.4, 0, 0.3], "to_m": [1.4, 0, 0.87], "radius_m": 0.04}}},
    {"mirror": true, "solid": {"strut": {"from_m": [-0.1, 0.3, 0.4], "to_m": [-0.27, 1.1, 0.87], "radius_m": 0.04}}},
    {"colour": [32, 32, 36], "solid": {"wheel": {"at_m": [1.4, 0, 0.87], "radius_m": 0.2}}},
    {"colour": [32, 32, 36], "mirror": true, "solid": {"wheel": {"at_m": [-0.27, 1.1, 0.87], "radius_m": 0.2}}},
    {"colour": [32, 32, 36], "solid": {"propeller": {"at_m": [2.05, 0, 0], "axis": [1, 0, 0], "radius_m": 0.8, "blades": 2}}}
  ]}
});

// A parameter can be edited in flight. These count the description's inputs.
enum { AILERON_POWER };
// `loads` gives a continuous state's rate, and the simulator integrates and trims it.
enum { SPOOL };

// Private state, which survives reloads and rewinds. Add fields only at the end.
typedef struct logbook {
  double airborne_s;
  double landings;
} logbook;

static double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }

// It must depend on its arguments alone: the simulator also asks about instants that never happen.
static void loads_of_one(const hp_flight *now, const double *inputs, const double *states,
                         double *rates, hp_loads *out) {
  hp_controls controls = now->controls;
  double alpha = now->alpha_rad, beta = now->beta_rad;
  // The rates of roll, pitch and yaw, with no dimension. The floor keeps them finite at rest.
  double speed_mps = fmax(now->true_speed_mps, 1.0);
  double p = now->rates_body_radps.x * SPAN_M / (2 * speed_mps);
  double q = now->rates_body_radps.y * CHORD_M / (2 * speed_mps);
  double r = now->rates_body_radps.z * SPAN_M / (2 * speed_mps);

  // Past the stall, the wing fades into a flat plate.
  double stalled = clamp((fabs(alpha) - STALL_RAD) / 0.2, 0, 1);
  double attached = 0.25 + 5 * clamp(alpha, -STALL_RAD, STALL_RAD) + 0.4 * controls.flaps;
  double lift = attached * (1 - stalled) + 1.2 * sin(2 * alpha) * stalled;
  double drag = 0.035 + 0.055 * lift * lift + 0.04 * controls.flaps + 1.5 * pow(sin(alpha), 2) * stalled;
  double scale_n = now->dynamic_pressure_pa * WING_AREA_M2;
  hp_vec3 air_mps = now->airspeed_body_mps;
  out->force_body_n = (hp_vec3){
      scale_n * (lift * sin(alpha) - drag * air_mps.x / speed_mps),
      scale_n * (-0.35 * beta - drag * air_mps.y / speed_mps),
      scale_n * (-lift * cos(alpha) - drag * air_mps.z / speed_mps),
  };
  // About each axis: the control, the stability and the damping.
  out->moment_body_nm = (hp_vec3){
      scale_n * SPAN_M * (inputs[AILERON_POWER] * controls.roll - 0.08 * beta - 0.5 * p + 0.1 * r),
      scale_n * CHORD_M * (0.22 * controls.pitch + 0.025 - 0.7 * sin(alpha) - 14 * q),
      scale_n * SPAN_M * (0.02 * controls.yaw + 0.07 * beta - 0.11 * r - 0.03 * p),
  };
  out->stall_warning = now->on_ground ? 0 : clamp((alpha - STALL_RAD) / 0.04 + 1, 0, 1);

  // A propeller's thrust falls with speed, and in thin air.
  double spool = states[SPOOL], running = now->fuel_kg > 0;
  rates[SPOOL] = (controls.throttle * running - spool) / 0.4;
  out->force_body_n.x += THRUST_N * spool * now->density_kgm3 / 1.225 * (1 - now->true_speed_mps / 100);
  out->fuel_flow_kgps = 0.005 * spool;
  out->engine_power = spool;
  out->engine_rpm = 700 * running + 2000 * spool;
}

// A batch has a row for each aircraft.
static hp_status loads(const void *instance, const hp_batch *batch) {
  (void)instance;
  for (size_t i = 0; i < batch->count; i++) {
    size_t row = i * batch->state_count;
    loads_of_one(&batch->flights[i], &batch->inputs[i * batch->input_count], &batch->states[row],
                 &batch->rates[row], &batch->loads[i]);
  }
  return HP_OK;
}

// Sudden changes, 120 times a second.
static hp_status tick(const void *instance, const hp_batch *batch) {
  (void)instance;
  for (size_t i = 0; i < batch->count; i++) {
    logbook *book = batch->privates[i];
    if (batch->flights[i].on_ground) {
      book->landings += book->airborne_s > 5;
      book->airborne_s = 0;
    } else {
      book->airborne_s += 1.0 / 120;
    }
  }
  return HP_OK;
}

// In the description's order.
static hp_status readouts(const void *instance, const hp_batch *batch, double *out, size_t count) {
  (void)instance, (void)count;
  out[0] = ((const logbook *)batch->privates[0])->landings;
  return HP_OK;
}

// An instance would hold tables or other constants; this aircraft needs none.
static hp_status create(const hp_source *source, const hp_sink *description, void **instance) {
  (void)source, (void)instance;
  description->write(description->context, hp_text(DESCRIPTION));
  return HP_OK;
}

static hp_status new_state(void *instance, void **state) {
  (void)instance;
  *state = calloc(1, sizeof(logbook));
  return *state ? HP_OK : HP_FAILED;
}

static hp_status drop_state(void *instance, void *state) {
  (void)instance;
  free(state);
  return HP_OK;
}

static hp_status save(void *instance, void *state, const hp_sink *out) {
  (void)instance;
  out->write(out->context, (hp_bytes){state, sizeof(logbook)});
  return HP_OK;
}

// The bytes may be from a version whose logbook was shorter or longer.
static hp_status restore(void *instance, void *state, hp_bytes saved) {
  (void)instance;
  memcpy(state, saved.data, saved.length < sizeof(logbook) ? saved.length : sizeof(logbook));
  return HP_OK;
}

static const hp_aircraft_table TABLE = {
    .base = {.table_size = sizeof(hp_aircraft_table), .create = create, .new_state = new_state,
             .drop_state = drop_state, .save = save, .restore = restore},
    .loads = loads,
    .tick = tick,
    .readouts = readouts,
};

static const hp_export EXPORTS[] = {
    {.interface = HP_AIRCRAFT, .id = "@ID@", .summary = "A light aeroplane", .table = &TABLE},
};

const hp_plugin *hardpoint_plugin(const hp_host *host) {
  (void)host;
  static const hp_plugin PLUGIN = {
      .size = sizeof(hp_plugin),
      .abi_version = HP_ABI_VERSION,
      .layout = HP_LAYOUT,
      .version = "0.1.0",
      .exports = EXPORTS,
      .export_count = sizeof EXPORTS / sizeof *EXPORTS,
  };
  return &PLUGIN;
}
