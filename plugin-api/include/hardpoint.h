// The hardpoint plugin ABI. Generated from plugin-api/src/abi: do not edit.
//
// A struct that begins with its size only ever grows at its end, and each side reads no further
// than the size that the other gives. Every other struct is frozen. Nothing owned crosses: pointers
// are lent until the call returns, unless an entry says otherwise. Units are SI. Body axes are
// x forward, y right and z down.

#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct hp_vec3 {
  double x, y, z;
} hp_vec3;

// Changes only if the entry point itself does; each interface carries its own version.
#define HP_ABI_VERSION 1

// For the log only.
#define HP_LOG_INFO 0

// Shown to the player too.
#define HP_LOG_WARNING 1

// Heard the same in every view, as through a headset.
#define SOUND_IN_HEADSET 0

// Comes from the player's aircraft: from outside it fades with distance and shifts in pitch.
#define SOUND_AT_AIRCRAFT 1

// The outcome of a call. Call `fail` of the core service first, to say why one failed.
typedef uint32_t hp_status;

// Borrowed bytes, or UTF-8 text, with no terminator.
typedef struct hp_bytes {
  // May be null when `length` is 0.
  const uint8_t *data;
  // In bytes.
  size_t length;
} hp_bytes;

// One file of a data folder.
typedef struct hp_file {
  // Its path within the folder, with `/` between the parts.
  struct hp_bytes name;
  // All of it.
  struct hp_bytes content;
} hp_file;

// What to create. The host reads the files, so a recovery or a replay sees the same bytes.
typedef struct hp_source {
  // Bytes that the host filled in.
  uint32_t size;
  // The export's id, or the data folder's name.
  struct hp_bytes id;
  // The data folder's path, for messages only. Empty when there is none.
  struct hp_bytes folder;
  // The folder's files, sorted by name.
  const struct hp_file *files;
  // How many.
  size_t file_count;
} hp_source;

// Somewhere to write bytes. The receiver copies them and joins successive writes.
typedef struct hp_sink {
  // Pass it back to `write`.
  void *context;
  // Thread: the one that was given the sink, until that call returns.
  void (*write)(void *context, struct hp_bytes bytes);
} hp_sink;

// How the table of every plugin kind begins.
//
// An *instance* is code and constants, made afresh at each reload. A *state* is the private data
// of one thing that the instance drives, and survives a reload as bytes. Only `create` is required.
// Thread: the host's main one, with no other call to the instance under way.
typedef struct hp_base {
  // Bytes that the plugin filled in, of the whole table that this begins.
  uint32_t table_size;
  // Makes an instance and writes its description as JSON.
  // Failure: the instance in use, if there is one, carries on.
  hp_status (*create)(const struct hp_source *source,
                      const struct hp_sink *description,
                      void **instance);
  // Frees an instance, after all its states.
  hp_status (*destroy)(void *instance);
  // Makes a fresh state. Without this entry, every state pointer is null.
  hp_status (*new_state)(void *instance, void **state);
  // Frees a state.
  hp_status (*drop_state)(void *instance, void *state);
  // Writes a state as bytes, and leaves it unchanged.
  hp_status (*save)(void *instance, void *state, const struct hp_sink *out);
  // Fills a fresh state from bytes that any version of this plugin saved.
  hp_status (*restore)(void *instance, void *state, struct hp_bytes saved);
  // Carries out a command that the description lists; `line` is its name and arguments.
  // Failure: `FAILED` only refuses the command.
  hp_status (*command)(void *instance, void *state, struct hp_bytes line);
} hp_base;

// The controls that every aircraft has, trim included.
typedef struct hp_controls {
  // -1 to 1; positive is nose up.
  double pitch;
  // -1 to 1; positive is right wing down.
  double roll;
  // -1 to 1; positive is nose right.
  double yaw;
  // 0 to 1, afterburner included.
  double throttle;
  // 0 to 1.
  double flaps;
  // 0 is up, 1 is down.
  double gear;
  // 0 to 1, on both sides.
  double brakes;
  // 0 to 1.
  double brake_left;
  // 0 to 1.
  double brake_right;
  // 0 to 1.
  double speed_brake;
} hp_controls;

// How one aircraft moves at one instant, and the air around its centre of mass.
typedef struct hp_flight {
  // Simulated time.
  double time_s;
  // Velocity through the air.
  hp_vec3 airspeed_body_mps;
  // Roll, pitch and yaw rates relative to the air.
  hp_vec3 rates_body_radps;
  // Velocity over the ground.
  hp_vec3 velocity_body_mps;
  // The acceleration of free fall over the rotating Earth.
  hp_vec3 gravity_body_mps2;
  // The unit vector toward north.
  hp_vec3 north_body;
  // The unit vector straight down.
  hp_vec3 down_body;
  // The length of `airspeed_body_mps`.
  double true_speed_mps;
  // Angle of attack, -pi to pi; 0 at rest.
  double alpha_rad;
  // Sideslip, positive with the wind from the right; 0 at rest.
  double beta_rad;
  // True airspeed over the speed of sound.
  double mach;
  // Half the density times the square of the true airspeed.
  double dynamic_pressure_pa;
  // Of the air.
  double density_kgm3;
  // Of the air.
  double temperature_k;
  // Static pressure.
  double pressure_pa;
  // Above sea level.
  double altitude_m;
  // Above the ground.
  double height_m;
  // 1 if anything touched the ground in the last tick, or else 0.
  double on_ground;
  // From 1 down to 0.
  double health;
  // Fuel on board. The engine adds its mass.
  double fuel_kg;
  // Payload and stores. The engine adds their mass.
  double carried_kg;
  // What the pilot asks for.
  struct hp_controls controls;
} hp_flight;

// Mass properties.
typedef struct hp_mass {
  // Above zero.
  double mass_kg;
  // The centre of mass, from the datum.
  hp_vec3 centre_m;
  // Ixx, Iyy and Izz about the centre of mass.
  hp_vec3 moments_kgm2;
  // Ixy, Iyz and Izx as integrals: the tensor's off-diagonal terms are their negatives.
  hp_vec3 products_kgm2;
} hp_mass;

// What pushes one aircraft. The host fills it in first, with no force, the described mass and the
// pilot's gear, flaps, rudder and brakes, so an aircraft writes only what it models.
typedef struct hp_loads {
  // All but weight and the ground's push.
  hp_vec3 force_body_n;
  // About the datum. The engine moves it to the centre of mass.
  hp_vec3 moment_body_nm;
  // Without fuel, payload and stores.
  struct hp_mass mass;
  // Where the fuel's mass is now.
  hp_vec3 fuel_at_m;
  // Positive when burning.
  double fuel_flow_kgps;
  // 0 to 1. Contacts that retract carry weight only when it is 1.
  double gear_extension;
  // 0 to 1, to show.
  double flap_extension;
  // -1 to 1, of each steered contact's angle; positive turns right.
  double steering;
  // 0 to 1.
  double brake_left;
  // 0 to 1.
  double brake_right;
  // 0 in normal flight, above 0 while the horn should sound, 1 once the wing has stalled.
  double stall_warning;
  // To show and hear: 0 is off, 1 is full dry power, 2 is full afterburner.
  double engine_power;
  // To show and hear.
  double engine_rpm;
} hp_loads;

// Several aircraft of one instance. Each array has a row for each aircraft.
typedef struct hp_batch {
  // Bytes that the host filled in.
  uint32_t size;
  // How many aircraft.
  size_t count;
  // The length of a row of `states` and of `rates`.
  size_t state_count;
  // The length of a row of `inputs`.
  size_t input_count;
  // How each one moves.
  const struct hp_flight *flights;
  // What `new_state` made for each one. Only `tick` may change what they point to.
  void *const *privates;
  // The described inputs in order, then a column for each readout given to `set_overridden`.
  const double *inputs;
  // The described states in order. Only `tick` may change them.
  double *states;
  // Out: each state's rate of change. It starts at zero.
  double *rates;
  // Out.
  struct hp_loads *loads;
} hp_batch;

// `hardpoint.aircraft/1`. Only `base.create` and `loads` are required.
typedef struct hp_aircraft_table {
  // There is one state for each aircraft that flies.
  struct hp_base base;
  // Writes `loads` and `rates`, as a pure function of the batch: the engine also calls it at
  // instants that never happen, to integrate, trim and linearise.
  // Thread: any, and several at once with different aircraft.
  // Failure: a number that is not finite counts as one.
  hp_status (*loads)(const void *instance, const struct hp_batch *batch);
  // Makes discrete changes to states and private state, at the start of each tick.
  // Thread: as for `loads`.
  hp_status (*tick)(const void *instance, const struct hp_batch *batch);
  // Writes each described readout of a batch of one to `out`, and changes nothing.
  // Thread: as for `loads`.
  hp_status (*readouts)(const void *instance,
                        const struct hp_batch *batch,
                        double *out,
                        size_t count);
  // From now on these readouts, by index, each have a further column in `inputs`. It holds the
  // number to use in the readout's place, or NaN for an aircraft that leaves the readout alone.
  // Thread: as for `base`.
  hp_status (*set_overridden)(void *instance, const uint32_t *readouts, size_t count);
  // Runs the check cases that data files carry, and writes a JSON array of
  // `{"name", "passed", "detail"}`. It needs no instance.
  // Thread: any. Failure: the files could not be read.
  hp_status (*check)(const struct hp_source *source, const struct hp_sink *out);
} hp_aircraft_table;

// Logging, values and commands: `hardpoint.core/1`. `context` is the host table's.
//
// Values are there for displays, graphics drivers and what they import, on the thread that the
// host called them on. An aircraft reads NaN: all that it may depend on is in its batch.
typedef struct hp_core_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Adds a line to the plugin's log. Thread: any.
  void (*log)(const void *context, uint32_t level, struct hp_bytes text);
  // Says why the call under way is about to fail. Thread: any.
  void (*fail)(const void *context, struct hp_bytes text);
  // The index of a value's name, which need not exist yet. Thread: any. Lifetime: the process's.
  uint32_t (*find_value)(struct hp_bytes name);
  // A value of an object, where 0 is the player's aircraft. NaN when there is no such value now.
  double (*get_value)(uint32_t index, uint64_t object);
  // Queues a command for the start of the next tick. Commands that write files are refused.
  // Thread: as for values. Failure: nothing is queued.
  hp_status (*command)(const void *context, struct hp_bytes line);
} hp_core_service;

// The camera behind a display, and the aircraft's pose in the very frame that is being drawn.
typedef struct hp_view {
  // Of the viewport.
  double width_px;
  // Of the viewport.
  double height_px;
  // A direction at angle a from the camera's axis lies this times tan(a) from the centre.
  double focal_px;
  // The camera's axis.
  hp_vec3 forward_body;
  // The way that the picture's right lies.
  hp_vec3 right_body;
  // The unit vector toward north.
  hp_vec3 north_body;
  // The unit vector straight down.
  hp_vec3 down_body;
  // Velocity over the ground.
  hp_vec3 velocity_body_mps;
  // Simulated time.
  double time_s;
} hp_view;

// A line. Pixels count from the viewport's top left corner; colours are sRGB with straight alpha.
typedef struct hp_stroke {
  // One end.
  float from_px[2];
  // The other.
  float to_px[2];
  // Across the line.
  float width_px;
  // Red, green, blue and alpha.
  uint8_t colour[4];
} hp_stroke;

// A triangle, drawn under all the strokes.
typedef struct hp_fill {
  // In either winding.
  float corners_px[3][2];
  // At each corner.
  uint8_t colours[3][4];
} hp_fill;

// One viewport to draw in.
typedef struct hp_page {
  // Bytes that the host filled in.
  uint32_t size;
  // One of the pages that the description lists.
  struct hp_bytes name;
  // How the world is seen there.
  const struct hp_view *view;
  // Pass it back to `draw`.
  void *context;
  // Adds to the picture; the host copies both arrays.
  void (*draw)(void *context,
               const struct hp_stroke *strokes,
               size_t stroke_count,
               const struct hp_fill *fills,
               size_t fill_count);
} hp_page;

// `hardpoint.display/1`.
typedef struct hp_display_table {
  // An instance has one state.
  struct hp_base base;
  // Draws one page of one frame. Thread: as for `base`.
  hp_status (*draw)(void *instance, void *state, const struct hp_page *page);
} hp_display_table;

// One thing that a library offers. Its strings end in a NUL and last as long as the process.
typedef struct hp_export {
  // A name and a version, such as `hardpoint.aircraft/1`. The `hardpoint.` names are the host's.
  const char *interface;
  // What users type: letters, digits, `-`, `_` and `.`.
  const char *id;
  // One line for menus, or null.
  const char *summary;
  // Null, unless this export reads folders of data instead of being one thing. Then the folders
  // it takes, separated by spaces: `.dml` (by extension), `model=handbook` (by the `model` key of
  // `aircraft.toml`), `model=` (an `aircraft.toml` with no such key).
  const char *accepts;
  // Interfaces that it cannot work without, separated by spaces, or null.
  const char *needs;
  // The interface's table, which begins with its size as a `uint32_t`.
  const void *table;
} hp_export;

// Where an import's current table is. The host owns it, and patches it between ticks.
typedef struct hp_slot {
  // Null while nobody exports the name. Read it again, atomically, for each call.
  const void *table;
} hp_slot;

// What the host gives a library. Lifetime: the process's.
typedef struct hp_host {
  // Bytes that the host filled in.
  uint32_t size;
  // The host's `ABI_VERSION`.
  uint32_t abi_version;
  // Identifies this library to the host. Pass it to each service that asks for it.
  const void *context;
  // The slot of an interface such as `hardpoint.core/1`, whether the host or a plugin exports it.
  // Thread: any. Lifetime: the slot lasts as long as the process. Never null.
  const struct hp_slot *(*import)(const void *context, struct hp_bytes interface);
} hp_host;

// One step of a synthesised sound.
typedef struct hp_note {
  // The pitch at its start.
  float from_hz;
  // The pitch that it slides to.
  float to_hz;
  // How long it lasts.
  float length_s;
  // From 0, a rest, to 1.
  float loudness;
  // From 0, a tone, to 1, noise that lies mostly below the pitch.
  float noise;
  // From 0, steady, to 1, dying away over its length.
  float decay;
} hp_note;

// What a library's one symbol, `hardpoint_plugin`, returns. Lifetime: the process's.
typedef struct hp_plugin {
  // Bytes that the plugin filled in.
  uint32_t size;
  // The `ABI_VERSION` that it was built with.
  uint32_t abi_version;
  // The layout text that it was built with: `HP_LAYOUT` in C.
  const char *layout;
  // The plugin's own version, for people.
  const char *version;
  // What it offers.
  const struct hp_export *exports;
  // How many.
  size_t export_count;
} hp_plugin;

// Plays sounds: `hardpoint.sound/1`. It is absent when there is no window. `context` is the host
// table's, and `place` is one of the `SOUND_` constants.
//
// Thread: any. Lifetime: the host copies the array. Failure: nothing plays, because the sound is
// empty, over a minute long or not finite, or too many are waiting.
typedef struct hp_sound_service {
  // Bytes that the host filled in.
  uint32_t size;
  // Plays notes one after another.
  hp_status (*play_notes)(const void *context,
                          const struct hp_note *notes,
                          size_t count,
                          uint32_t place);
  // Plays one channel of samples from -1 to 1.
  hp_status (*play_samples)(const void *context,
                            const float *samples,
                            size_t count,
                            float rate_hz,
                            uint32_t place);
} hp_sound_service;

// The call did its job.
#define HP_OK 0

// It did not. Unless an entry says otherwise, the host retires this version of the plugin.
#define HP_FAILED 1

// It panicked. The host retires this version of the plugin.
#define HP_PANICKED 2

#define HP_CORE "hardpoint.core/1"
#define HP_AIRCRAFT "hardpoint.aircraft/1"
#define HP_DISPLAY "hardpoint.display/1"

// The library's one symbol. Thread: the host's main one, once. Failure: return null.
#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const hp_plugin *hardpoint_plugin(const hp_host *host);

#define HP_LAYOUT \
  "AircraftTable.base: Base\n" \
  "AircraftTable.loads: fn(*c_void, *Batch) -> u32\n" \
  "AircraftTable.tick: fn(*c_void, *Batch) -> u32\n" \
  "AircraftTable.readouts: fn(*c_void, *Batch, *f64, usize) -> u32\n" \
  "AircraftTable.set_overridden: fn(*c_void, *u32, usize) -> u32\n" \
  "AircraftTable.check: fn(*Source, *Sink) -> u32\n" \
  "Controls.pitch: f64\n" \
  "Controls.roll: f64\n" \
  "Controls.yaw: f64\n" \
  "Controls.throttle: f64\n" \
  "Controls.flaps: f64\n" \
  "Controls.gear: f64\n" \
  "Controls.brakes: f64\n" \
  "Controls.brake_left: f64\n" \
  "Controls.brake_right: f64\n" \
  "Controls.speed_brake: f64\n" \
  "CoreService.size: u32\n" \
  "CoreService.log: fn(*c_void, u32, Bytes) -> ()\n" \
  "CoreService.fail: fn(*c_void, Bytes) -> ()\n" \
  "CoreService.find_value: fn(Bytes) -> u32\n" \
  "CoreService.get_value: fn(u32, u64) -> f64\n" \
  "CoreService.command: fn(*c_void, Bytes) -> u32\n" \
  "DisplayTable.base: Base\n" \
  "DisplayTable.draw: fn(*c_void, *c_void, *Page) -> u32\n" \
  "Export.interface: *u8\n" \
  "Export.id: *u8\n" \
  "Export.summary: *u8\n" \
  "Export.accepts: *u8\n" \
  "Export.needs: *u8\n" \
  "Export.table: *c_void\n" \
  "File.name: Bytes\n" \
  "File.content: Bytes\n" \
  "Fill.corners_px: [[f32; 2]; 3]\n" \
  "Fill.colours: [[u8; 4]; 3]\n" \
  "Flight.time_s: f64\n" \
  "Flight.airspeed_body_mps: [f64; 3]\n" \
  "Flight.rates_body_radps: [f64; 3]\n" \
  "Flight.velocity_body_mps: [f64; 3]\n" \
  "Flight.gravity_body_mps2: [f64; 3]\n" \
  "Flight.north_body: [f64; 3]\n" \
  "Flight.down_body: [f64; 3]\n" \
  "Flight.true_speed_mps: f64\n" \
  "Flight.alpha_rad: f64\n" \
  "Flight.beta_rad: f64\n" \
  "Flight.mach: f64\n" \
  "Flight.dynamic_pressure_pa: f64\n" \
  "Flight.density_kgm3: f64\n" \
  "Flight.temperature_k: f64\n" \
  "Flight.pressure_pa: f64\n" \
  "Flight.altitude_m: f64\n" \
  "Flight.height_m: f64\n" \
  "Flight.on_ground: f64\n" \
  "Flight.health: f64\n" \
  "Flight.fuel_kg: f64\n" \
  "Flight.carried_kg: f64\n" \
  "Flight.controls: Controls\n" \
  "Host.size: u32\n" \
  "Host.abi_version: u32\n" \
  "Host.context: *c_void\n" \
  "Host.import: fn(*c_void, Bytes) -> *Slot\n" \
  "Loads.force_body_n: [f64; 3]\n" \
  "Loads.moment_body_nm: [f64; 3]\n" \
  "Loads.mass: Mass\n" \
  "Loads.fuel_at_m: [f64; 3]\n" \
  "Loads.fuel_flow_kgps: f64\n" \
  "Loads.gear_extension: f64\n" \
  "Loads.flap_extension: f64\n" \
  "Loads.steering: f64\n" \
  "Loads.brake_left: f64\n" \
  "Loads.brake_right: f64\n" \
  "Loads.stall_warning: f64\n" \
  "Loads.engine_power: f64\n" \
  "Loads.engine_rpm: f64\n" \
  "Mass.mass_kg: f64\n" \
  "Mass.centre_m: [f64; 3]\n" \
  "Mass.moments_kgm2: [f64; 3]\n" \
  "Mass.products_kgm2: [f64; 3]\n" \
  "Note.from_hz: f32\n" \
  "Note.to_hz: f32\n" \
  "Note.length_s: f32\n" \
  "Note.loudness: f32\n" \
  "Note.noise: f32\n" \
  "Note.decay: f32\n" \
  "Page.size: u32\n" \
  "Page.name: Bytes\n" \
  "Page.view: *View\n" \
  "Page.context: *c_void\n" \
  "Page.draw: fn(*c_void, *Stroke, usize, *Fill, usize) -> ()\n" \
  "Plugin.size: u32\n" \
  "Plugin.abi_version: u32\n" \
  "Plugin.layout: *u8\n" \
  "Plugin.version: *u8\n" \
  "Plugin.exports: *Export\n" \
  "Plugin.export_count: usize\n" \
  "Slot.table: *c_void\n" \
  "SoundService.size: u32\n" \
  "SoundService.play_notes: fn(*c_void, *Note, usize, u32) -> u32\n" \
  "SoundService.play_samples: fn(*c_void, *f32, usize, f32, u32) -> u32\n" \
  "Stroke.from_px: [f32; 2]\n" \
  "Stroke.to_px: [f32; 2]\n" \
  "Stroke.width_px: f32\n" \
  "Stroke.colour: [u8; 4]\n" \
  "View.width_px: f64\n" \
  "View.height_px: f64\n" \
  "View.focal_px: f64\n" \
  "View.forward_body: [f64; 3]\n" \
  "View.right_body: [f64; 3]\n" \
  "View.north_body: [f64; 3]\n" \
  "View.down_body: [f64; 3]\n" \
  "View.velocity_body_mps: [f64; 3]\n" \
  "View.time_s: f64\n"
