// GCJ-02, the shifted coordinates of maps published in China. The shift is a published series, in metres.

const { abs, cos, sin, sqrt, PI } = Math;
const RADIUS_M = 6378245; // Krasovsky's ellipsoid.
const ECCENTRICITY_SQUARED = 0.006693421622965943;

/** A sum of sine waves, each given by its height and half its length. */
const waves = (at, ...terms) => (2 / 3) * terms.reduce((sum, [height, half]) => sum + height * sin((at * PI) / half), 0);

/** Where such a map draws a WGS 84 position. Far from China it is not shifted. */
export function toGcj02({ lat, lng }) {
  if (lng < 72.004 || lng > 137.8347 || lat < 0.8293 || lat > 55.8271) return L.latLng(lat, lng);
  const [x, y] = [lng - 105, lat - 35];
  const both = 0.1 * x * y + waves(x, [20, 1 / 6], [20, 1 / 2]);
  const north = both - 100 + 2 * x + 3 * y + 0.2 * y * y + 0.2 * sqrt(abs(x)) + waves(y, [20, 1], [40, 3], [160, 12], [320, 30]);
  const east = both + 300 + x + 2 * y + 0.1 * x * x + 0.1 * sqrt(abs(x)) + waves(x, [20, 1], [40, 3], [150, 12], [300, 30]);
  const radians = (lat * PI) / 180;
  const flattening = 1 - ECCENTRICITY_SQUARED * sin(radians) ** 2;
  const degreeM = (RADIUS_M * PI) / 180 / sqrt(flattening);
  return L.latLng(lat + (north * flattening) / (degreeM * (1 - ECCENTRICITY_SQUARED)), lng + east / (degreeM * cos(radians)));
}
