// Turns a browser's orientation events into the magnetic directions of the camera and the screen.
import { degreesFromNorth, RADIANS, shortestTurn } from "./way.js";

const CAMERA = [0, 0, -1];
const SCREEN = [0, 0, 1];
const LOOKING_DOWN_DEG = -60;
const FAIRLY_FLAT_DEG = 45;
const SETTLING_MS = 1500;
const LONGEST_STEP_MS = 100;
const STEADY_DEG_PER_S = 20; // Safari's heading trails its angles, so a reading taken during a turn is unreliable.
const NORTH_LASTS_MS = 300_000; // Safari's alpha comes from the gyroscope, which drifts.

/** The direction of one of the phone's own axes (W3C Device Orientation, appendix A). */
function inTheWorld({ alpha, beta, gamma }, [x, y, z]) {
  const [ca, cb, cg] = [alpha, beta, gamma].map((each) => Math.cos(each * RADIANS));
  const [sa, sb, sg] = [alpha, beta, gamma].map((each) => Math.sin(each * RADIANS));
  const east = x * (ca * cg - sa * sb * sg) - y * sa * cb + z * (ca * sg + sa * sb * cg);
  const north = x * (sa * cg + ca * sb * sg) + y * ca * cb + z * (sa * sg - ca * sb * cg);
  const up = -x * cb * sg + y * sb + z * cb * cg;
  return {
    headingDeg: degreesFromNorth(east, north),
    pitchDeg: Math.asin(Math.max(-1, Math.min(1, up))) / RADIANS,
  };
}

/**
 * Safari measures alpha from an arbitrary direction, and gives a compass heading beside it. That
 * heading is the top edge's while the phone is fairly flat, and undocumented otherwise. So the
 * offset between the two is learnt while it is flat, and applied to alpha in every pose.
 */
export class Compass {
  #pose = null; // The latest alpha, beta and gamma, with their `timeStamp`.
  #offset = null; // The running mean of the offset as a vector, {east, north}, and when it was `learntAt`.
  #source = null; // "absolute", or "safari" while its compass works.

  takeEvent(event) {
    const { alpha, beta, gamma, timeStamp } = event;
    const isSafari = event.webkitCompassHeading !== undefined;
    if (!isSafari && !event.absolute) return; // Relative angles, which Chrome sends beside the absolute ones.
    const before = this.#pose;
    this.#pose = alpha === null ? null : { alpha, beta, gamma, timeStamp };
    if (!isSafari) {
      this.#source = "absolute";
      return;
    }
    if (timeStamp - this.#offset?.learntAt > NORTH_LASTS_MS) this.#offset = null;
    this.#source = event.webkitCompassAccuracy >= 0 ? "safari" : null;
    if (this.#source && before && this.#pose) this.#learn(event.webkitCompassHeading, before);
  }

  #learn(topEdgeDeg, before) {
    const pose = this.#pose;
    if (inTheWorld(pose, SCREEN).pitchDeg < 90 - FAIRLY_FLAT_DEG) return;
    const stepMs = Math.min(Math.max(pose.timeStamp - before.timeStamp, 1), LONGEST_STEP_MS);
    const turnDegPerS = (1000 * shortestTurn(before.alpha, pose.alpha)) / stepMs;
    const weight = stepMs / SETTLING_MS / (1 + (turnDegPerS / STEADY_DEG_PER_S) ** 2);
    const offset = (topEdgeDeg + pose.alpha) * RADIANS; // Alpha runs the other way round.
    const { east = 0, north = 0 } = this.#offset ?? {};
    this.#offset = {
      east: east + weight * (Math.sin(offset) - east),
      north: north + weight * (Math.cos(offset) - north),
      learntAt: pose.timeStamp,
    };
  }

  #headingOf(axis) {
    const { headingDeg } = inTheWorld(this.#pose, axis);
    if (this.#source === "absolute") return headingDeg;
    return this.#offset && (headingDeg + degreesFromNorth(this.#offset.east, this.#offset.north)) % 360;
  }

  /** Holding the phone flat for a moment would give it a heading. */
  get needsLevelling() {
    return this.#source === "safari" && !this.#offset;
  }

  /** The back camera's {headingDeg, pitchDeg}. Either is null when it is not known. */
  get camera() {
    if (!this.#pose) return { headingDeg: null, pitchDeg: null };
    return { headingDeg: this.#headingOf(CAMERA), pitchDeg: inTheWorld(this.#pose, CAMERA).pitchDeg };
  }

  /** Where the volunteer faces: along the camera, or the screen's top when the phone lies flat. */
  facingDeg(screenTurnDeg) {
    const { headingDeg, pitchDeg } = this.camera;
    if (headingDeg === null || pitchDeg > LOOKING_DOWN_DEG) return headingDeg;
    return this.#headingOf([Math.sin(screenTurnDeg * RADIANS), Math.cos(screenTurnDeg * RADIANS), 0]);
  }
}
