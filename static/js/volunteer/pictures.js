// The smaller forms of a photo: its leading bytes, its preview and its thumbnail.

const HEAD_BYTES = 96_000;
const LONGEST_HEAD = 1_000_000;
const MARKER = 0xff;
const START_OF_IMAGE = 0xd8;
const START_OF_SCAN = 0xda;
const APP3 = 0xe3;
const APP13 = 0xed;

/** The leading bytes to offer the server's reader, shortest first. */
export async function headsOf(file) {
  const bytes = new Uint8Array(await file.slice(0, LONGEST_HEAD).arrayBuffer());
  const header = jpegHeader(bytes);
  if (header) return [header];
  const lengths = new Set([HEAD_BYTES, 4 * HEAD_BYTES].map((length) => Math.min(length, bytes.length)));
  return [...lengths].map((length) => new Blob([bytes.subarray(0, length)]));
}

/** All that comes before the pixels, less the makers' private segments, which can be large. */
function jpegHeader(bytes) {
  if (bytes[0] !== MARKER || bytes[1] !== START_OF_IMAGE) return null;
  const parts = [bytes.subarray(0, 2)];
  for (let at = 2; bytes[at] === MARKER && at + 4 <= bytes.length;) {
    const kind = bytes[at + 1];
    const end = at + 2 + 256 * bytes[at + 2] + bytes[at + 3];
    if (kind < APP3 || kind > APP13) parts.push(bytes.subarray(at, end));
    if (kind === START_OF_SCAN) return new Blob(parts);
    at = end;
  }
  return null;
}

/** An upright JPEG of a bitmap or a canvas, at most `longSide` pixels across. */
export async function jpegOf(picture, longSide, quality) {
  const scale = Math.min(1, longSide / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
  canvas.width = 0; // Safari frees a canvas late, and has little memory for them.
  return jpeg;
}

export async function thumbnailOf(picture) {
  return (await jpegOf(picture, 240, 0.7)).arrayBuffer();
}

/** Null when this browser cannot decode the file. Selection looks at fewer pixels than either size has. */
export async function previewOf(file, isSlowLink) {
  let bitmap;
  try {
    bitmap = await createImageBitmap(file);
    const preview = await jpegOf(bitmap, isSlowLink ? 512 : 640, 0.7);
    return { preview, thumbnail: await thumbnailOf(await createImageBitmap(preview)) };
  } catch {
    return null;
  } finally {
    bitmap?.close();
  }
}
