{ The contract between race and its drivers. Generated from race.h; do not edit.

  Units are SI. The world's y axis is a quarter turn anticlockwise from its x axis, angles grow
  anticlockwise, and whatever is sideways is positive to the left. In comments, a name such as
  `OK` or `Segment` stands for RACE_OK or TRaceSegment.

  A driver is a library that exports `function: PRaceDriver; cdecl` as RACE_ENTRY. Records
  only grow at the end, so step through an array with RaceItem or RaceSpanItem, never with SizeOf.
  Licence: MIT OR Apache-2.0. }
unit RaceApi;

{$mode objfpc}
{$packrecords c}

interface

const
  // Model: RARS's point mass, driven by `alpha` and `vc`.
  RACE_MODEL_POINT_MASS = 0;
  // Model: a car with engine, gearbox and tyres, driven by pedals and a wheel.
  RACE_MODEL_ENGINE_CAR = 1;
  // Chassis: one wheel stands for each axle. The point mass has this value too.
  RACE_CHASSIS_SINGLE_TRACK = 0;
  // Chassis: four wheels on springs, under a body that rolls and pitches.
  RACE_CHASSIS_FOUR_WHEEL = 1;
  // The number of wheels of the four-wheel chassis.
  RACE_WHEELS = 4;
  // Index of a wheel: front right.
  RACE_WHEEL_FRONT_RIGHT = 0;
  // Index of a wheel: front left.
  RACE_WHEEL_FRONT_LEFT = 1;
  // Index of a wheel: rear right.
  RACE_WHEEL_REAR_RIGHT = 2;
  // Index of a wheel: rear left.
  RACE_WHEEL_REAR_LEFT = 3;
  // The most forward gears that a car can have.
  RACE_MAX_GEARS = 10;
  // The number of points at which the torque curve is given.
  RACE_TORQUE_POINTS = 33;
  // Gesture: none.
  RACE_GESTURE_NONE = 0;
  // Gesture: a friendly wave, as when letting somebody by.
  RACE_GESTURE_WAVE = 1;
  // Gesture: a shaken fist.
  RACE_GESTURE_FIST = 2;
  // Gesture: a taunt.
  RACE_GESTURE_TAUNT = 3;
  // Gesture: an apology.
  RACE_GESTURE_SORRY = 4;
  // Gesture: a cheer.
  RACE_GESTURE_CHEER = 5;
  // Gesture: a wagged finger, as when shutting the door on somebody.
  RACE_GESTURE_NO_WAY = 6;
  // The version of the ABI described here. A host runs drivers of its own version and all before it.
  // It grows with each release that appends a field, so that no driver reads past an older host's structs.
  RACE_ABI_VERSION = 2;
  // Status: all is well.
  RACE_OK = 0;
  // Status: the driver cannot go on, and its car retires. Say why with the host's `explain`.
  RACE_FAILED = 1;
  // Status of `create`: the driver will not take part as it was asked to, say with a parameter that
  // does not fit the track. The race does not start. Say why with the host's `explain`.
  RACE_REFUSED = 2;
  // Flag: drives the point-mass car, with `alpha` and `vc`.
  RACE_DRIVES_POINT_MASS = 1;
  // Flag: drives cars with an engine, with pedals and a wheel.
  RACE_DRIVES_ENGINE_CAR = 2;
  // Flag: instances do not affect each other through global variables, even on different threads, so
  // one copy of the library serves all its cars. Without it each car gets a copy of its own.
  RACE_SHARES_LIBRARY = 4;
  // Flag: can drive on the situation alone, when limited visibility hides the track's segments.
  RACE_DRIVES_ON_SIGHT = 8;
  // Flag: reads the setup's `field`, which the host then keeps up to date.
  RACE_WATCHES_FIELD = 16;
  // Flag: never reads `nearby` or `dead_ahead`, so the host may save the work of filling them in.
  RACE_IGNORES_TRAFFIC = 32;
  // Kind of parameter: a number within a range.
  RACE_PARAMETER_NUMBER = 0;
  // Kind of parameter: any text, empty by default.
  RACE_PARAMETER_TEXT = 1;
  // Kind of parameter: a file that the user names. The driver gets its contents from the host's
  // `read_data`, under the name of the parameter.
  RACE_PARAMETER_FILE = 2;
  // Kind of shape: a line from (`x`, `y`) to (`x2`, `y2`).
  RACE_SHAPE_LINE = 0;
  // Kind of shape: a circle about (`x`, `y`) with radius `value`, m.
  RACE_SHAPE_CIRCLE = 1;
  // Kind of shape: `text` at (`x`, `y`).
  RACE_SHAPE_TEXT = 2;
  // Kind of shape: this tick's `value` of the quantity named `text`, for a chart.
  RACE_SHAPE_PLOT = 3;
  // Stage: a race.
  RACE_STAGE_RACE = 0;
  // Stage: practice, in which nothing damages a car.
  RACE_STAGE_PRACTICE = 1;
  // Stage: qualifying, alone on the track.
  RACE_STAGE_QUALIFYING = 2;
  // Friction law of the point-mass car: loose ground.
  RACE_SURFACE_LOOSE = 0;
  // Friction law of the point-mass car: a hard road.
  RACE_SURFACE_HARD = 1;
  // Friction law of the point-mass car: racing tyres, which lose some grip in a slide.
  RACE_SURFACE_RACING = 2;
  // State of a rival: on the track.
  RACE_RIVAL_RUNNING = 0;
  // State of a rival: out of the race.
  RACE_RIVAL_RETIRED = 1;
  // State of a rival: standing in its pit.
  RACE_RIVAL_PARKED = 2;
  // The most cars in `nearby`.
  RACE_MAX_NEARBY = 5;
  // The number of range finders.
  RACE_RANGE_FINDERS = 19;
  // The furthest that a range finder sees, m.
  RACE_RANGE_LIMIT = 200.0;
  // The number of points in `road`.
  RACE_ROAD_POINTS = 49;
  // Pit phase: the driver is in control.
  RACE_PIT_NONE = 0;
  // Pit phase: the host is driving the car to its box, or it stands there.
  RACE_PIT_IN = 1;
  // Pit phase: the host is driving the car back to the road.
  RACE_PIT_OUT = 2;

type
  PRaceCar = ^TRaceCar;
  PRaceControls = ^TRaceControls;
  PRaceDragsterSituation = ^TRaceDragsterSituation;
  PRaceDragsterControls = ^TRaceDragsterControls;
  PRaceDragster = ^TRaceDragster;
  PRaceParameter = ^TRaceParameter;
  PRaceList = ^TRaceList;
  PRacePits = ^TRacePits;
  PRaceTrack = ^TRaceTrack;
  PRaceShape = ^TRaceShape;
  PRaceHost = ^TRaceHost;
  PRaceSetup = ^TRaceSetup;
  PRaceStretch = ^TRaceStretch;
  PRaceSpan = ^TRaceSpan;
  PRaceSituation = ^TRaceSituation;
  PRaceDriver = ^TRaceDriver;
  PRaceValue = ^TRaceValue;
  PRaceRival = ^TRaceRival;
  PRaceNearby = ^TRaceNearby;
  PRaceRoadPoint = ^TRaceRoadPoint;
  PRaceSide = ^TRaceSide;
  PRaceSegment = ^TRaceSegment;
  PRaceRoute = ^TRaceRoute;
  PRaceObstacle = ^TRaceObstacle;

  // What never changes about a car. Fields of the other model are zero. In a pair, the front axle
  // comes first.
  TRaceCar = record
    // The size of this struct, bytes.
    size: UInt32;
    // One of the `MODEL_` values.
    model: UInt32;
    // The length of the body, m.
    length: Double;
    // The width of the body, m.
    width: Double;
    // The mass without fuel, kg.
    mass: Double;
    // The most fuel that it carries, kg.
    tank: Double;
    // Fuel burnt for the work done, kg/J.
    fuel_per_joule: Double;
    // The engine's greatest power, W.
    power: Double;
    // Air drag over speed squared, N/(m/s)², undamaged and out of any slipstream.
    drag: Double;
    // The acceleration of gravity, m/s².
    gravity: Double;
    // The tyres' peak friction coefficient on a road whose `friction` is 1; for an engine car, that
    // of the weaker axle when cornering under its own weight.
    grip: Double;
    // The most damage points that it can carry and still race.
    max_damage: Double;
    // Point mass: the limit on `alpha` either way, rad.
    max_alpha: Double;
    // Point mass: the limit on the change of `alpha`, rad/s.
    max_alpha_rate: Double;
    // Engine car: the angle of the front wheels at full `steer`, rad.
    steer_lock: Double;
    // Engine car: from the centre of gravity to each axle, m, both positive.
    axle_distance: array[0..1] of Double;
    // Engine car: the height of the centre of gravity, m.
    centre_of_gravity_height: Double;
    // Engine car: the moment of inertia about the vertical, kg m².
    yaw_inertia: Double;
    // Engine car: downforce over speed squared on each axle, N/(m/s)².
    downforce: array[0..1] of Double;
    // Engine car: each axle's peak friction coefficient when cornering under the car's own weight.
    axle_grip: array[0..1] of Double;
    // Engine car: the share of that grip which each axle loses when its load doubles. The loss
    // is linear in the load, and stops at a half.
    load_sensitivity: array[0..1] of Double;
    // Engine car: each axle's side force over its slip angle under the car's own weight, N/rad.
    cornering_stiffness: array[0..1] of Double;
    // Engine car: the radius of each axle's wheels, m.
    wheel_radius: array[0..1] of Double;
    // Engine car: the brake torque on each axle at full pedal, N m.
    brake_torque: array[0..1] of Double;
    // Engine car: each axle's share of the drive; the two add up to 1.
    drive_share: array[0..1] of Double;
    // Engine car: rolling resistance as a share of the load.
    rolling_resistance: Double;
    // Engine car: the idle speed, rpm.
    idle_rpm: Double;
    // Engine car: where the rev limiter cuts in, rpm.
    max_rpm: Double;
    // Engine car: torque at full throttle, N m, at even steps from 0 to `max_rpm`.
    torque: array[0..RACE_TORQUE_POINTS - 1] of Double;
    // Engine car: turns of the engine for one of the wheels in each forward gear, final drive included.
    gear_ratios: array[0..RACE_MAX_GEARS - 1] of Double;
    // Engine car: the same in reverse; negative.
    reverse_ratio: Double;
    // Engine car: the time that a shift up takes, s.
    shift_time: Double;
    // Engine car: the number of forward gears.
    gear_count: UInt32;
    // Engine car: the number of cylinders.
    cylinders: UInt32;
    // Engine car: like `axle_grip`, for driving and braking. A tyre's force stays within the ellipse
    // of the two.
    axle_traction: array[0..1] of Double;
    // Engine car: like `load_sensitivity`, for driving and braking.
    traction_sensitivity: array[0..1] of Double;
    // Engine car: each axle's force over its slip ratio under the car's own weight, N.
    slip_stiffness: array[0..1] of Double;
    // Engine car: Pacejka's C for each axle. Force over its peak is sin(C atan(u - E (u - atan u))),
    // where u is slip times stiffness over C times that peak.
    tyre_shape: array[0..1] of Double;
    // Engine car: Pacejka's E for each axle.
    tyre_curvature: array[0..1] of Double;
    // Engine car: the inertia of each axle's wheels and of the shafts that drive them, kg m².
    axle_inertia: array[0..1] of Double;
    // Engine car: the inertia of the engine's rotating parts, kg m².
    engine_inertia: Double;
    // Engine car: engine braking with the throttle shut, N m, positive: at `idle_rpm`, then at `max_rpm`.
    braking_torque: array[0..1] of Double;
    // Engine car: each forward gear's m, with which the pedal p opens the throttle by m p + (1 - m) p³.
    engine_maps: array[0..RACE_MAX_GEARS - 1] of Double;
    // Engine car: the fastest that the front wheels turn, rad/s.
    steer_rate: Double;
    // Engine car: one of the `CHASSIS_` values. Both take the same controls, and the fields above
    // describe either.
    chassis: UInt32;
    // Zero.
    reserved: UInt32;
    // Four wheels: from the left wheel to the right one on each axle, m.
    axle_width: array[0..1] of Double;
    // The share of `drag` that each damage point adds.
    damage_drag: Double;
    // How fast a pit stop adds fuel, kg/s. Fuel, repairs and tyres are done at the same time, so
    // the car stands for the longest of the three.
    refuel_rate: Double;
    // The time that a pit stop takes to repair one damage point, s.
    repair_time: Double;
    // The time that new tyres take, s; 0 if tyres do not wear. Every stop renews all four.
    tyre_change_time: Double;
    // What a tyre's wear grows by for the work of its sliding, 1/J; 0 if tyres do not wear. That
    // work is its force times the speed at which its tread slips, summed over time.
    wear_per_joule: Double;
    // The share of its grip that a tyre has lost at a wear of 1. The loss is linear in the wear.
    worn_grip_loss: Double;
    // Point mass: the slip over which friction builds up, m/s. At a slip s, friction is
    // `grip` s / (`slip_scale` + s) on `SURFACE_LOOSE`, and else `grip` (1 - exp(-s / `slip_scale`)).
    slip_scale: Double;
    // Point mass: the slip beyond which friction drops by `breakaway_loss`, m/s.
    breakaway_slip: Double;
    // Point mass: what the friction coefficient loses in such a slide; 0 but on `SURFACE_RACING`.
    breakaway_loss: Double;
    // Except on four wheels: the least gap between two cars' centres that gives a slipstream, m.
    // A car at speed v, a gap g ahead and d to the side, takes away the share
    // (1 - g / (v `wake_time`)) (1 - d / `wake_width`) of the drag, while both factors are positive.
    wake_start: Double;
    // Except on four wheels: how long a slipstream lasts after a car has passed, s.
    wake_time: Double;
    // Except on four wheels: how far to each side a slipstream reaches, m.
    wake_width: Double;
    // Four wheels: the length of this car's slipstream over its speed v, s. A car that follows a gap
    // g behind it, within 10°, keeps the share (1 - exp(-2 g / (v `wake_size`)))² of its body's drag.
    wake_size: Double;
  end;

  // What the driver asks of the car for one tick. The host limits each value to its range and ignores
  // those of the other car model. NaN or infinity in a value that it uses retires the car. A switch
  // is on when it is not zero.
  TRaceControls = record
    // The size of this struct, bytes, set by the host.
    size: UInt32;
    // Switch: asks for a pit stop. It counts while the car passes the pit entry; from there the host
    // drives the car in and out.
    request_pit: UInt32;
    // Point mass: the angle from the velocity to the nose, rad, positive to the left.
    alpha: Double;
    // Point mass: the speed of the tyres' tread, m/s. Above the car's speed it drives and below it
    // brakes. Negative is reverse, which engages at 6.096 m/s and below.
    vc: Double;
    // In the first tick, the fuel to start with, kg; anything under 0.453 kg or beyond the tank means
    // a full tank. With `request_pit`, the fuel to add, kg.
    fuel: Double;
    // With `request_pit`, the damage points to repair.
    repair: UInt32;
    // Switch: from now on `nearby` also holds cars alongside, up to 6.096 m behind.
    side_vision: UInt32;
    // Switch: spends the reserve of extra power, in a race with boost.
    boost: UInt32;
    // One of the `GESTURE_` values, for viewers to show. It never affects the race.
    gesture: UInt32;
    // Switch: from now on the situation holds `ranges`.
    range_finders: UInt32;
    // Engine car: -1 is reverse, 0 neutral and 1 first. With `auto_gearbox` only the sign counts.
    gear: Int32;
    // Engine car: from 0 to 1. Like the next three, it is rounded to single precision.
    throttle: Double;
    // Engine car: from 0 to 1.
    brake: Double;
    // Engine car: the pedal, from 0 (released, so that the clutch grips) to 1 (pressed).
    clutch: Double;
    // Engine car: from -1 (full right) to 1 (full left), as a share of the car's `steer_lock`.
    steer: Double;
    // Engine car, switch: turns the starter motor.
    starter: UInt32;
    // Engine car, switch: cuts the throttle above the speed limiter's speed.
    pit_limiter: UInt32;
    // Engine car, switch: the car works the clutch when pulling away and stopping.
    auto_clutch: UInt32;
    // Engine car, switch: the car chooses the forward gear.
    auto_gearbox: UInt32;
  end;

  // The dragster before a step. All quantities are in the game's own whole units.
  TRaceDragsterSituation = record
    // The size of this struct, bytes.
    size: UInt32;
    // The step about to be taken: -78 to 0 in the countdown, and from 1 in the race.
    step: Int32;
    // The phase of step 1, from 0 to 7.
    offset: UInt32;
    // The phase of this step, from 0 to 7.
    phase: UInt32;
    // 1 if the clutch was held in the last step, else 0.
    clutch: UInt32;
    // From 0 (neutral) to 4.
    gear: UInt32;
    // From 0 to 31; at 32 the engine blows.
    engine_speed: UInt32;
    // Distance per step, from 0 to 253.
    speed: UInt32;
    // Distance covered; the line is at 24832.
    distance: UInt32;
  end;

  // The two buttons, each held when it is not zero.
  TRaceDragsterControls = record
    // The size of this struct, bytes, set by the host.
    size: UInt32;
    // Raises the engine speed.
    throttle: UInt32;
    // Releasing it shifts up; before step 1 that is a false start.
    clutch: UInt32;
  end;

  // The table that `get_extension` returns for "race.dragster/1". Each run has its own `create` and
  // `destroy`.
  TRaceDragster = record
    // The size of this struct, bytes.
    size: UInt32;
    // Leave zero.
    reserved: UInt32;
    // Called once for each step, under the rules of a circuit driver's `drive`.
    step: function(state: Pointer; situation: PRaceDragsterSituation; controls: PRaceDragsterControls): Int32; cdecl;
  end;

  // A setting that the user may give as `-d driver:name=value`.
  TRaceParameter = record
    // Letters, digits and underscores.
    name: PAnsiChar;
    // What it does, with its unit; may be null.
    help: PAnsiChar;
    // The value of a number that the user does not give.
    preset: Double;
    // The least value of a number.
    min: Double;
    // The greatest value of a number.
    max: Double;
    // One of the `PARAMETER_` kinds.
    kind: UInt32;
    // Leave zero.
    reserved: UInt32;
  end;

  // An array elsewhere in memory. Item `i` is `i * stride` bytes after `items`.
  TRaceList = record
    // The first item; may be null if there is none.
    items: Pointer;
    // The number of items.
    count: UInt32;
    // Bytes from one item to the next.
    stride: UInt32;
  end;

  // The pit lane, beside the main route. Places are lap distances, m, from 0 up to the track's
  // length; the lane may run across the line.
  TRacePits = record
    // Where cars turn in. A request for a stop is accepted in the 30.48 m after it.
    entry: Double;
    // Where the boxes begin.
    lane_start: Double;
    // Where the boxes end.
    lane_end: Double;
    // Where cars turn back to the road.
    exit: Double;
    // The speed in the lane, m/s; 0 on a track without pits.
    speed: Double;
    // 1 if the lane is on the left, -1 if on the right.
    side: Double;
    // From the edge of the road to the middle of the lane, m, positive.
    lane_offset: Double;
  end;

  // The track. Lap distance runs along the main route's centre line from the finish line. A track may
  // cross itself, and the end of a historic one may miss its start by some metres.
  TRaceTrack = record
    // The size of this struct, bytes.
    size: UInt32;
    // The number of segments on the main route, which come first in `segments`.
    main_count: UInt32;
    // The name, such as "brands". Never null.
    name: PAnsiChar;
    // The name of its file without the folder, such as "brands.trk". Never null.
    file_name: PAnsiChar;
    // The length of a lap, m.
    length: Double;
    // The `Segment`s. Like the routes and obstacles, empty when visibility is limited.
    segments: TRaceList;
    // The alternative `Route`s.
    routes: TRaceList;
    // The `Obstacle`s.
    obstacles: TRaceList;
    // The pits.
    pits: TRacePits;
  end;

  // A piece of debug drawing, in world coordinates.
  TRaceShape = record
    // The size of this struct, bytes.
    size: UInt32;
    // One of the `SHAPE_` kinds.
    kind: UInt32;
    // The name of the layer, by which the viewer switches shapes on and off.
    layer: PAnsiChar;
    // The text or the name of the plotted quantity; else may be null.
    text: PAnsiChar;
    // Position, m.
    x: Double;
    // Position, m.
    y: Double;
    // The other end of a line, m.
    x2: Double;
    // The other end of a line, m.
    y2: Double;
    // A circle's radius, m, or the plotted value.
    value: Double;
    // 0xRRGGBB; 0 is the car's colour.
    colour: UInt32;
    // 1 keeps the shape for the rest of the race; 0 shows it for this tick.
    lasting: UInt32;
  end;

  // The host's services to one car. Call them only from within a call by the host, with `context`
  // as the first argument. Text is UTF-8 and ends in a zero byte; the host copies what it keeps.
  TRaceHost = record
    // The size of this struct, bytes.
    size: UInt32;
    // 1 if somebody watches or records debug drawing, else 0. It must not change how you drive.
    watching: UInt32;
    // Stands for this car.
    context: Pointer;
    // Shows a line with the driver's name and the tick. The host caps how much it shows.
    log: procedure(context: Pointer; text: PAnsiChar); cdecl;
    // Gives the reason for the `FAILED` or `REFUSED` that is about to be returned.
    explain: procedure(context: Pointer; text: PAnsiChar); cdecl;
    // Draws a shape. Does nothing unless `watching`.
    draw: procedure(context: Pointer; shape: PRaceShape); cdecl;
    // Returns the contents of a data file that travels with the driver, or of a file parameter, and
    // writes their length in bytes to `length`. Null if there is none. They last until `destroy`
    // returns, and a zero byte follows them.
    read_data: function(context: Pointer; name: PAnsiChar; length: PUInt64): PByte; cdecl;
    // Like `read_data`, for what the driver stored under `key` in an earlier race.
    recall: function(context: Pointer; key: PAnsiChar; length: PUInt64): PByte; cdecl;
    // Keeps `length` bytes for later races. Returns `FAILED` if the user named no folder for that,
    // if the key is not letters, digits, `_`, `-` and `.`, or if there is too much; else `OK`.
    store: function(context: Pointer; key: PAnsiChar; bytes: PByte; length: UInt64): Int32; cdecl;
  end;

  // The race that a car is entered for.
  TRaceSetup = record
    // The size of this struct, bytes.
    size: UInt32;
    // One of the `STAGE_` values.
    stage: UInt32;
    // This car's index, which is also its grid slot; 0 is pole.
    car_index: UInt32;
    // The number of cars in the race.
    car_count: UInt32;
    // The race distance, laps.
    laps: UInt32;
    // The friction law of the point-mass car: one of the `SURFACE_` values.
    surface: UInt32;
    // 1 if the point-mass car's grip varies at random from tick to tick, else 0.
    noise: UInt32;
    // 1 if the host lends power to cars that trail and takes some from the leaders, else 0.
    rubber_band: UInt32;
    // The seed for this car's random choices. Other sources make a race unrepeatable.
    seed: UInt64;
    // The time from one call of `drive` to the next, s. Under TORCS's rules some ticks of a
    // four-wheel car are a tenth longer.
    tick_length: Double;
    // The fuel that everybody starts with, kg; 0 if each driver chooses.
    fixed_fuel: Double;
    // How much road ahead is revealed, m; 0 if the whole track is.
    visibility: Double;
    // The share by which boost raises the engine's power; 0 in a race without boost.
    boost_gain: Double;
    // The track; null in a dragster race.
    track: PRaceTrack;
    // The car, with this driver's setup merged in; null in a dragster race.
    car: PRaceCar;
    // The name of the car. Never null.
    car_name: PAnsiChar;
    // The host's services. Never null.
    host: PRaceHost;
    // `Value`s: one for each declared parameter, in their order, then the private ones of the setup.
    values: TRaceList;
    // A `Rival` for each car by index, this one included, as of the tick in hand. Empty unless the
    // driver has the flag `WATCHES_FIELD`.
    field: TRaceList;
    // The folder of the driver's data files, to be read only; null if it has none.
    data_folder: PAnsiChar;
    // An empty folder that the driver may write in, gone after the race; null if there is none.
    scratch_folder: PAnsiChar;
  end;

  // The shape of a segment's centre line.
  TRaceStretch = record
    // Its whole length, m; with limited visibility, only up to where the view ends.
    length: Double;
    // One over its radius, 1/m: positive turning left, 0 on a straight or out of sight.
    curvature: Double;
  end;

  // An array that follows a situation in memory. Item `i` is `offset + i * stride` bytes after the
  // start of the situation, so it cannot be reached from a copy of the situation.
  TRaceSpan = record
    // The number of items.
    count: UInt32;
    // Bytes from one item to the next.
    stride: UInt32;
    // Bytes from the start of the situation to the first item.
    offset: UInt64;
  end;

  // The car at the start of a tick. Every driver sees the same moment. Only the car's centre counts
  // as being on or off the road.
  TRaceSituation = record
    // The size of this struct, bytes.
    size: UInt32;
    // Index of the segment that the car is in.
    segment: UInt32;
    // Ticks since the start; 0 in the first call.
    tick: UInt64;
    // Time since the start, s; negative in the countdown of TORCS's rules.
    time: Double;
    // Position of the car's centre, m.
    x: Double;
    // Position of the car's centre, m.
    y: Double;
    // Velocity along x, m/s.
    vx: Double;
    // Velocity along y, m/s.
    vy: Double;
    // The direction of travel, rad, anticlockwise from x, within ±π. The nose points at
    // `heading + alpha`.
    heading: Double;
    // Speed, m/s, never negative.
    speed: Double;
    // Speed across the road, m/s, positive to the left.
    lateral_speed: Double;
    // Speed along the road, m/s, negative when going the wrong way.
    forward_speed: Double;
    // From the centre line, m, positive to the left.
    offset: Double;
    // To the left edge of the road, m; negative beyond it.
    to_left: Double;
    // To the right edge of the road, m; negative beyond it.
    to_right: Double;
    // To the end of the segment, m along its centre line.
    to_end: Double;
    // Lap distance, m, from 0 up to the track's length.
    distance: Double;
    // The angle from the velocity to the nose, rad, positive to the left. For the point mass it is
    // what the last tick applied, after all limits.
    alpha: Double;
    // Point mass: the speed of the tread that the last tick applied, after all limits, m/s.
    vc: Double;
    // The last tick's acceleration along the path, m/s², negative when slowing.
    forward_acceleration: Double;
    // The last tick's acceleration across the path, m/s², positive to the left.
    lateral_acceleration: Double;
    // Point mass: the power that the last tick asked for, as a share of the engine's. Above 1 it
    // was cut back; negative is braking.
    power_request: Double;
    // The power that the last tick delivered, as a share of the engine's; negative is braking.
    power: Double;
    // Fuel on board, kg.
    fuel: Double;
    // Damage points, a whole number. They add drag, and beyond the car's `max_damage` it retires.
    damage: Double;
    // The segment that the car is in, and the three after it.
    ahead: array[0..3] of TRaceStretch;
    // The latest lap time, s; 0 before the first.
    last_lap: Double;
    // The best lap time, s; 0 before the first.
    best_lap: Double;
    // When the car first crossed the line, s. This and the next two change a tick after a crossing.
    start_time: Double;
    // Distance covered on a unit of fuel over the last three laps, m/kg; 0 before the first lap.
    fuel_mileage: Double;
    // At the latest crossing, the time since the leader completed that lap, s; or, if negative, the
    // car's laps less the leader's.
    behind_leader: Double;
    // How long boost would last from now, s; 0 in a race without it.
    boost: Double;
    // Laps completed; -1 until the car first crosses the line.
    laps_done: Int32;
    // The race distance less `laps_done`.
    laps_to_go: Int32;
    // 1 in the tick in which a crossing of the line is counted, else 0.
    new_lap: UInt32;
    // Rank after the last tick; 0 leads.
    position: UInt32;
    // One of the `PIT_` phases.
    pit_phase: UInt32;
    // 1 if a nearby car is straight ahead and within braking distance, else 0.
    dead_ahead: UInt32;
    // Contacts so far, with cars, obstacles and barriers.
    contacts: UInt32;
    // The car of the latest contact; -1 for an obstacle or barrier, or if there has been none.
    contact_with: Int32;
    // 1 if in the latest contact the other car was the faster, else 0.
    was_hit: UInt32;
    // Engine car: the gear engaged, or being shifted to: -1 is reverse, 0 neutral and 1 first.
    gear: Int32;
    // Engine car: 1 while the engine speed is in the warning range, else 0.
    shift_warning: UInt32;
    // Engine car: 1 while the engine is not running, else 0.
    stalled: UInt32;
    // Engine car: engine speed, rpm.
    rpm: Double;
    // Engine car: the speed of the tread at the front and at the rear, m/s, negative in reverse.
    wheel_speed: array[0..1] of Double;
    // Engine car: how fast the nose turns, rad/s, positive to the left.
    yaw_rate: Double;
    // The `Nearby` cars within braking distance and 30.48 m more, nearest first.
    nearby: TRaceSpan;
    // Doubles, once asked for: the distance to the edge of the road, m, in directions 10° apart from
    // 90° right of the nose to 90° left of it. At most `RANGE_LIMIT`, or the visibility; 0 off the road.
    ranges: TRaceSpan;
    // With limited visibility, `RoadPoint`s at even steps from the car to the end of the view.
    road: TRaceSpan;
    // The share of the drag that other cars' slipstreams take away, from 0 to 1.
    slipstream: Double;
    // Four wheels: the body's roll, rad, positive when the left side rises.
    roll: Double;
    // Four wheels: the body's pitch, rad, positive when the nose dips.
    pitch: Double;
    // Four wheels: the speed of each tread, m/s, negative in reverse, by `WHEEL_` index.
    wheel_speeds: array[0..RACE_WHEELS - 1] of Double;
    // Four wheels: the force with which each tyre presses on the ground, N.
    wheel_loads: array[0..RACE_WHEELS - 1] of Double;
    // Four wheels: each tyre's wear, from 0 when new to 1, where it stops growing.
    tyre_wear: array[0..RACE_WHEELS - 1] of Double;
  end;

  // What a driver is and does. All text is UTF-8 and ends in a zero byte. The table and all that it
  // points to last as long as the library is loaded. No exception or panic may leave a function.
  TRaceDriver = record
    // The size of this struct, bytes.
    size: UInt32;
    // The `ABI_VERSION` that the driver was built with.
    abi_version: UInt32;
    // The name shown in results.
    name: PAnsiChar;
    // Who wrote it; may be null.
    author: PAnsiChar;
    // One line about it; may be null.
    description: PAnsiChar;
    // The sum of the flags that apply, such as `DRIVES_POINT_MASS`.
    flags: UInt32;
    // The car's colour as 0xRRGGBB; 0 lets the host choose.
    colour: UInt32;
    // Its `Parameter`s.
    parameters: TRaceList;
    // Called once for each car before the start; the place to plan. What it writes to `state` is
    // passed to the other functions. `setup` and all that it points to last until `destroy`
    // returns. Returns a status; unless that is `OK`, nothing more is called. May be null.
    create: function(setup: PRaceSetup; state: PPointer): Int32; cdecl;
    // Called every tick unless the car is parked in its pit or retired: on any thread, but never on
    // two at once for one `state`. `controls` arrives zeroed but for its size. Both pointers expire
    // on return. Returns a status. May be null only in a driver that drives no circuit car.
    drive: function(state: Pointer; situation: PRaceSituation; controls: PRaceControls): Int32; cdecl;
    // Called once for each car after the race. May be null.
    destroy: procedure(state: Pointer); cdecl;
    // Returns the table of an optional ability, such as "race.dragster/1", or null. May be null.
    get_extension: function(id: PAnsiChar): Pointer; cdecl;
  end;

  // The value of a parameter, or a private value from the driver's car setup.
  TRaceValue = record
    // The name.
    name: PAnsiChar;
    // The value of a text or the name of a file; empty for a number. Never null.
    text: PAnsiChar;
    // The value of a number, in the parameter's own unit; else 0.
    number: Double;
  end;

  // What everybody may know about a car.
  TRaceRival = record
    // Position of its centre, m.
    x: Double;
    // Position of its centre, m.
    y: Double;
    // Velocity along x, m/s.
    vx: Double;
    // Velocity along y, m/s.
    vy: Double;
    // Lap distance, m, from 0 up to the track's length.
    distance: Double;
    // From the centre line, m, positive to the left.
    offset: Double;
    // Acceleration along its path, m/s², negative when slowing.
    forward_acceleration: Double;
    // Acceleration across its path, m/s², positive to the left.
    lateral_acceleration: Double;
    // Fuel on board, kg.
    fuel: Double;
    // Its latest lap time, s; 0 before the first.
    last_lap: Double;
    // Its best lap time, s; 0 before the first.
    best_lap: Double;
    // The race time at which it last crossed the line, s; 0 before the first crossing.
    crossed_at: Double;
    // Laps completed; -1 until it first crosses the line.
    laps_done: Int32;
    // Its rank; 0 leads.
    position: UInt32;
    // Index of the segment that it is in.
    segment: UInt32;
    // Damage points.
    damage: UInt32;
    // One of the `RIVAL_` states.
    state: UInt32;
    // One of the `PIT_` phases.
    pit_phase: UInt32;
    // 1 while it is in the pit lane, else 0.
    in_pit_lane: UInt32;
    // 1 while it is about to rejoin from the pits, else 0.
    rejoining: UInt32;
    // The direction of its nose, rad, anticlockwise from x, within ±π.
    yaw: Double;
    // The length of its body, m.
    length: Double;
    // The width of its body, m.
    width: Double;
  end;

  // Another car close ahead or, with side vision, alongside. "Ahead" is the direction in which the
  // observer moves.
  TRaceNearby = record
    // How far its centre is ahead of the observer's, m.
    ahead: Double;
    // How far its centre is to the left of the observer's, m.
    left: Double;
    // Its velocity less the observer's, ahead, m/s: negative when the observer is catching up.
    ahead_speed: Double;
    // Its velocity less the observer's, to the left, m/s.
    left_speed: Double;
    // Its speed, m/s.
    speed: Double;
    // Its speed across the road, m/s, positive to the left.
    lateral_speed: Double;
    // From its centre to the left edge of the road, m; negative beyond it.
    to_left: Double;
    // From its centre to the right edge of the road, m; negative beyond it.
    to_right: Double;
    // The angle from its velocity to its nose, rad, positive to the left.
    alpha: Double;
    // Its lap distance, m, from 0 up to the track's length.
    distance: Double;
    // Its index.
    car: UInt32;
    // Its laps completed. It races the observer for position unless this is below the observer's.
    laps_done: Int32;
    // 1 if it is slowing by more than 1.524 m/s², else 0.
    braking: UInt32;
    // 1 if it is about to rejoin from the pits, else 0.
    rejoining: UInt32;
    // The angle from "ahead" to its nose, rad, positive to the left, within ±π.
    yaw: Double;
    // The length of its body, m.
    length: Double;
    // The width of its body, m.
    width: Double;
  end;

  // A point of the centre line within sight.
  TRaceRoadPoint = record
    // How far along the centre line it is ahead of the car, m.
    ahead: Double;
    // Position, m.
    x: Double;
    // Position, m.
    y: Double;
    // Height, m.
    z: Double;
    // The direction of the road, rad, anticlockwise from x; not kept within ±π.
    heading: Double;
    // The sharpest curvature from here to the next point, 1/m, positive turning left.
    curvature: Double;
    // Banking, rad, positive where the left edge is the higher.
    banking: Double;
    // The factor on grip on the road.
    friction: Double;
    // To the left edge of the road, m, positive.
    to_left: Double;
    // To the right edge of the road, m, positive.
    to_right: Double;
    // The width of the verge, m: left, then right.
    verge: array[0..1] of Double;
    // The factor on grip on the verge: left, then right.
    verge_friction: array[0..1] of Double;
    // The stretch across the road that obstacles block from here to the next point, m from the centre
    // line, positive to the left: its right end, then its left. Both 0 if the road is clear.
    blocked: array[0..1] of Double;
    // The widest clear stretch within `blocked`, as in a gate, given likewise. Both 0 if there is none.
    opening: array[0..1] of Double;
  end;

  // One side of a segment, from the centre line outwards: road, verge, grass, barrier. Each pair of
  // values is that at the segment's start and that at its end, with a linear change between.
  TRaceSide = record
    // From the centre line to the edge of the road, m, positive.
    width: array[0..1] of Double;
    // The width of the verge, m: firm ground beyond the edge, which does not count as off the road.
    verge: array[0..1] of Double;
    // The factor on grip on the verge.
    verge_friction: Double;
    // From the centre line to the barrier, m, positive; both 0 if there is none.
    barrier: array[0..1] of Double;
  end;

  // A piece of road whose centre line has constant curvature.
  TRaceSegment = record
    // The start of the centre line, m.
    x: Double;
    // The start of the centre line, m.
    y: Double;
    // The direction of the centre line at its start, rad, anticlockwise from x; not kept within ±π.
    heading: Double;
    // The length of the centre line, m.
    length: Double;
    // One over the radius of the centre line, 1/m: positive turning left, 0 on a straight.
    curvature: Double;
    // The lap distance at its start, m; zero or negative for segment 0, which holds the line.
    distance: Double;
    // The lap distance that it covers, m. On the main route this is its length; an alternative route
    // shares out the lap distance of the part that it replaces.
    span: Double;
    // The left side.
    left: TRaceSide;
    // The right side.
    right: TRaceSide;
    // The factor on grip on the road; 1 on RARS's tracks.
    friction: Double;
    // Rolling resistance of the road as a share of the load, added to an engine car's own.
    rolling_resistance: Double;
    // The height of the centre line at the start and at the end, m. Only engine cars feel it.
    height: array[0..1] of Double;
    // Banking at the start and at the end, rad, positive where the left edge is the higher. Only
    // engine cars feel it.
    banking: array[0..1] of Double;
    // Index of the segment after it; at a fork, the one on the main route.
    next: UInt32;
    // Index of the segment before it; where routes rejoin, the one on the main route.
    previous: UInt32;
    // 0 on the main route, else one more than the index of its route.
    route: UInt32;
    // Zero.
    reserved: UInt32;
  end;

  // An alternative to a part of the main route. A car takes it by driving on to it.
  TRaceRoute = record
    // Index of the first main segment that it replaces, at whose start it forks off.
    fork: UInt32;
    // Index of the main segment at whose start it rejoins; 0 if that is the end of the lap.
    rejoin: UInt32;
    // Index of its own first segment.
    first: UInt32;
    // The number of its segments, which follow each other in the list.
    count: UInt32;
  end;

  // A fixed box that cars can hit.
  TRaceObstacle = record
    // Position of its centre, m.
    x: Double;
    // Position of its centre, m.
    y: Double;
    // The direction of its length, rad, anticlockwise from x.
    heading: Double;
    // Its length, m.
    length: Double;
    // Its width, m.
    width: Double;
    // The lap distance of its centre, m.
    distance: Double;
    // From the centre line to its centre, m, positive to the left.
    offset: Double;
    // Index of the segment that it stands on.
    segment: UInt32;
    // That segment's `route`.
    route: UInt32;
  end;

const
  { The name to export the entry under, as in `exports Entry name RACE_ENTRY`. }
  RACE_ENTRY = {$ifdef DARWIN}'_' + {$endif}'race_driver_entry';

{ A pointer to an item of a list, as in PRaceSegment(RaceItem(Track^.segments, 0)). }
function RaceItem(const List: TRaceList; Index: UInt32): Pointer;

{ The same for a span of the situation, as in PRaceNearby(RaceSpanItem(Now, Now^.nearby, 0)). }
function RaceSpanItem(Situation: PRaceSituation; const Span: TRaceSpan; Index: UInt32): Pointer;

implementation

function RaceItem(const List: TRaceList; Index: UInt32): Pointer;
begin
  Result := PByte(List.items) + UInt64(Index) * List.stride;
end;

function RaceSpanItem(Situation: PRaceSituation; const Span: TRaceSpan; Index: UInt32): Pointer;
begin
  Result := PByte(Situation) + Span.offset + UInt64(Index) * Span.stride;
end;

end.
