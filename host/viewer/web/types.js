// What the host sends. Units are SI, and cars are given by their index on the grid.

/** @typedef {[number, number]} Pair */

/**
 * One side of a segment. Each pair holds the values at its start and at its end.
 * @typedef {{width: Pair, verge: Pair, verge_friction: number}} Side
 */

/**
 * A piece of road of constant curvature, from the pose `x`, `y`, `heading` on.
 * @typedef {object} Segment
 * @property {number} x
 * @property {number} y
 * @property {number} heading
 * @property {number} length
 * @property {number} curvature Positive turning left.
 * @property {number} distance The lap distance at its start.
 * @property {Side} left
 * @property {Side} right
 * @property {number} friction
 * @property {number} route 0 on the main route.
 */

/**
 * Places are lap distances, `side` is 1 on the left, and `lane_offset` is from the road's edge.
 * @typedef {Record<"entry" | "lane_start" | "lane_end" | "exit" | "side" | "lane_offset", number>} Pits
 */

/**
 * @typedef {object} Track
 * @property {string} name
 * @property {number} length
 * @property {Segment[]} segments The main route's come first.
 * @property {[Pair, Pair][]} barriers
 * @property {Pair[][]} obstacles The corners of each.
 * @property {Pits | null} pits
 */

/**
 * @typedef {{cylinders: number, maxRpm: number, warningRpm: number, steerLock: number, winged: boolean}} Engine
 */

/**
 * @typedef {object} Car
 * @property {string} name Its driver's.
 * @property {number} colour 0xRRGGBB.
 * @property {string} model
 * @property {number} length
 * @property {number} width
 * @property {number} tank
 * @property {number} maxDamage
 * @property {Engine | null} engine Null for the point mass.
 */

/**
 * What never changes in a race.
 * @typedef {object} Scene
 * @property {Track} track
 * @property {Car[]} cars
 * @property {number} laps
 * @property {string} stage
 * @property {number} boost How long a full reserve lasts; 0 in a race without boost.
 * @property {number} tickLength
 * @property {number} chunkTicks
 * @property {{name: keyof Frame, step: number, smooth: boolean}[]} columns
 */

/**
 * A car at one moment.
 * @typedef {object} Frame
 * @property {number} x
 * @property {number} y
 * @property {number} progress Lap distance, growing for the whole race.
 * @property {number} yaw The direction of the nose.
 * @property {number} speed
 * @property {number} steer Positive to the left: a share of the lock, or the point mass's `alpha`.
 * @property {number} pedal From -1, full brake, to 1, full throttle.
 * @property {number} slip The angle from the velocity to the nose.
 * @property {number} rpm
 * @property {number} wobble What the ear adds to `rpm` after a shift.
 * @property {number} roll Positive when the left side rises.
 * @property {number} shake How far the engine's rumble lifts the body.
 * @property {number} gap Seconds behind the leader or, if negative, laps.
 * @property {number} flags The sum of its `Flag`s.
 * @property {number} fuel
 * @property {number} boost Seconds in reserve.
 * @property {number} gear -1 is reverse and 0 neutral.
 * @property {number} position 0 leads.
 * @property {number} laps Completed; -1 until it first crosses the line.
 * @property {number} damage
 */

/**
 * Something that happened. Which fields it has depends on its kind.
 * @typedef {object} Moment
 * @property {"lap" | "shortcut" | "contact" | "pit_stop" | "gesture" | "reaction" | "finished"
 *   | "retired" | "overtake" | "lead" | "log"} kind
 * @property {number} tick
 * @property {number} car
 * @property {number | null} [other]
 * @property {number} [time] A lap's.
 * @property {number} [speed] A contact's.
 * @property {number} [position] The place that an overtake gained, from 1.
 * @property {number} [gesture]
 * @property {string} [reason]
 * @property {string} [text]
 */

/**
 * A line of the result, as `--json` prints it.
 * @typedef {object} CarResult
 * @property {number} position
 * @property {number} grid
 * @property {string | null} reason
 * @property {string | null} detail
 * @property {number} laps
 * @property {number | null} best_lap_s
 * @property {number} total_time_s
 * @property {number} pit_stops
 */

/**
 * What is new in a film.
 * @typedef {object} News
 * @property {Scene | null} scene Only the first time.
 * @property {number} ticks How many it has now.
 * @property {Moment[]} moments
 * @property {number} lastingBytes The size of the part `lasting`.
 * @property {{hash: string, cars: CarResult[]} | null} outcome
 * @property {string | null} warning
 */

/**
 * @typedef {object} Bulletin
 * @property {number} run The run that the news is of.
 * @property {number} latest The newest run.
 * @property {boolean} paced Whether the newest runs by the clock, and not as fast as it goes.
 * @property {number | null} human The car that a person drives in the newest.
 * @property {string} notice
 * @property {News | null} news Null if there is no such run.
 */

export {};
