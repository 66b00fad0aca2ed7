// Following a way round corners, and the warning of keep-out areas.
import assert from "node:assert/strict";
import { test } from "node:test";
import "./page.js";
import { instructionFor } from "../../static/js/volunteer/guidance/instruction.js";
import { areaAt } from "../../static/js/volunteer/guidance/keep-out.js";
import { wayLeft, wayTo } from "../../static/js/volunteer/guidance/way.js";

const METRES_PER_DEGREE = 111_195;
// On the equator and across the antimeridian.
const at = (east, north) => ({ lat: north / METRES_PER_DEGREE, lon: ((east / METRES_PER_DEGREE + 360) % 360) - 180, accuracy_m: 4 });
const ring = (...corners) => [...corners, corners[0]].map((corner) => [at(...corner).lon, at(...corner).lat]);
const square = (half) => ring([-half, -half], [half, -half], [half, half], [-half, half]);
const CORNERS = [at(-20, 0), at(-20, 30), at(20, 30), at(20, 0)];

test("the arrow points at the next corner, and the distance counts every leg", () => {
  const left = (...place) => wayLeft(at(...place), CORNERS, CORNERS[3]);
  assert.deepEqual([left(-20, 10).next, Math.round(left(-20, 10).metres)], [CORNERS[1], 90]);
  assert.deepEqual([left(-20, 28).next, left(0, 32).next, left(21, 10).next], [CORNERS[2], CORNERS[2], CORNERS[3]]);
  assert.deepEqual(left(0, 32).corners.slice(2), CORNERS.slice(2));
});

test("someone who has strayed is led back to the way, not across to its next corner", () => {
  const { next } = wayLeft(at(-40, 10), CORNERS, CORNERS[3]);
  assert.ok(wayTo(next, at(-20, 10)).metres < 0.1);
});

test("a way leaves out a skipped spot, but still goes round what is known to be there", () => {
  const [start, skipped, corner, spot] = [at(0, 0), at(-30, 10), at(20, 30), at(40, 0)];
  const left = (barriers) => wayLeft(start, [start, skipped, skipped, corner, spot], spot, barriers).corners.slice(2);
  assert.deepEqual(left([[at(20, -20), at(20, 25)]]), [corner, spot]);
  assert.deepEqual(left([]), [spot]);
});

test("a way that stops short of the spot is not drawn on to it", () => {
  const { corners, metres } = wayLeft(CORNERS[0], CORNERS, at(20, -100));
  assert.deepEqual([corners.at(-1), Math.round(metres)], [CORNERS[3], 200]);
});

test("at a station the direction is the station's, wherever the position wanders", () => {
  const spot = { ...at(0, 0), kind: "view", heading_deg: 90, within_m: 5, target: { title: "Beach" } };
  const said = (facingDeg) => instructionFor({ fix: at(3, 3), spot, way: { metres: 4 }, facingDeg, facing: "east" }).text;
  assert.deepEqual([60, 120].map(said), ["Turn right to face east", "Turn left to face east"]);
  assert.deepEqual([95, null].map(said), Array(2).fill("Stand here, face east and take the photo"));
});

test("a keep-out area warns inside and near it, but not far off or deep in its hole", () => {
  for (const shape of [
    { type: "Polygon", coordinates: [square(100), square(50)] },
    { type: "MultiPolygon", coordinates: [[square(100), square(50)]] },
  ]) {
    const metres = (east, north) => areaAt(at(east, north), [{ label: "Gas", shape }])?.metres.toFixed();
    assert.deepEqual([metres(75, 0), metres(-75, 50), metres(108, 0), metres(0, 45)], ["0", "0", "8", "5"]);
    assert.deepEqual([metres(0, 0), metres(-130, 100), metres(5e6, 3e6)], [undefined, undefined, undefined]);
  }
});

test("an area on the far side of the earth warns of nothing", () => {
  const shape = { type: "Polygon", coordinates: [square(100)] };
  assert.equal(areaAt({ lat: 0, lon: 0, accuracy_m: 4 }, [{ shape }]), undefined);
});
