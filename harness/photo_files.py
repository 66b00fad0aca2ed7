"""Small photos with chosen tags, for any test."""

import json
from datetime import datetime
from io import BytesIO
from random import Random
from typing import Any

import pillow_heif
from PIL import ExifTags, Image, ImageDraw
from PIL.ExifTags import GPS, Base

pillow_heif.register_heif_opener()

Tags = dict[int, object]

DJI = {"drone-dji": "http://www.dji.com/drone-dji/1.0/"}


def textured_image(seed: int = 0, size: tuple[int, int] = (640, 480)) -> Image.Image:
    """Sharp, full of corners, and unlike the image of any other seed."""
    random = Random(seed)
    image = Image.new("RGB", size, tuple(random.choices(range(60, 200), k=3)))
    draw = ImageDraw.Draw(image)
    for _ in range(400):
        x, y, reach = random.random() * size[0], random.random() * size[1], max(size) / 14
        corners = [
            (x + random.uniform(-reach, reach), y + random.uniform(-reach, reach)) for _ in range(4)
        ]
        draw.polygon(corners, fill=tuple(random.choices(range(256), k=3)))
    return image


def exif_block(
    main: Tags | None = None, camera: Tags | None = None, gps: Tags | None = None
) -> bytes:
    """EXIF from the tags of its three directories."""
    exif = Image.Exif()
    exif.update(main or {})
    for directory, tags in ((ExifTags.IFD.Exif, camera), (ExifTags.IFD.GPSInfo, gps)):
        if tags:
            exif[directory] = dict(tags)
    return exif.tobytes()


def gps_position(lat: float, lon: float) -> Tags:
    def sexagesimal(degrees: float) -> tuple[float, ...]:
        minutes, seconds = divmod(round(abs(degrees) * 3600, 5), 60)
        return (*divmod(minutes, 60), round(seconds, 5))

    return {
        GPS.GPSLatitudeRef: "S" if lat < 0 else "N",
        GPS.GPSLatitude: sexagesimal(lat),
        GPS.GPSLongitudeRef: "W" if lon < 0 else "E",
        GPS.GPSLongitude: sexagesimal(lon),
    }


def xmp_packet(
    namespaces: dict[str, str], attributes: dict[str, str] | None = None, elements: str = ""
) -> bytes:
    pairs = {f"xmlns:{prefix}": uri for prefix, uri in namespaces.items()} | (attributes or {})
    listed = " ".join(f'{name}="{value}"' for name, value in pairs.items())
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {listed}>{elements}</rdf:Description>'
        '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def encoded(
    image: Image.Image, format: str = "jpeg", *, exif: bytes = b"", xmp: bytes = b"", **options: Any
) -> bytes:
    """`image` as a file in one of the record's formats."""
    if format == "png" and xmp:
        from PIL.PngImagePlugin import PngInfo

        options["pnginfo"] = PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", xmp.decode())
    elif format == "tiff" and xmp:
        tags = Image.Exif()
        tags.load(exif)
        tags[Base.XMLPacket] = xmp
        exif = tags.tobytes()
    elif xmp:
        options["xmp"] = xmp
    if exif:
        options["exif"] = exif
    quick = {"heic": {"enc_params": {"preset": "ultrafast"}}, "avif": {"speed": 10}}
    buffer = BytesIO()
    image.save(buffer, "HEIF" if format == "heic" else format, **quick.get(format, {}) | options)
    return buffer.getvalue()


def photo_bytes(
    seed: int = 0,
    size: tuple[int, int] = (640, 480),
    format: str = "jpeg",
    lat: float | None = None,
    lon: float | None = None,
    taken_at: datetime | str | None = None,
    heading_deg: float | None = None,
    height_m: float | None = None,
    accuracy_m: float | None = None,
    pitch_deg: float | None = None,
    image: Image.Image | None = None,
) -> bytes:
    """A photo with these tags. `taken_at` is a datetime or ISO text, with or without an offset."""
    camera, gps, drone = {}, {}, {}
    if taken_at is not None:
        moment = datetime.fromisoformat(str(taken_at))
        camera[Base.DateTimeOriginal] = f"{moment:%Y:%m:%d %H:%M:%S}"
        if moment.tzinfo:
            camera[Base.OffsetTimeOriginal] = moment.isoformat()[-6:]
    if lat is not None and lon is not None:
        gps |= gps_position(lat, lon)
    if heading_deg is not None:
        gps |= {GPS.GPSImgDirectionRef: "T", GPS.GPSImgDirection: float(heading_deg % 360)}
    if accuracy_m is not None:
        gps[GPS.GPSHPositioningError] = float(accuracy_m)
    if height_m is not None:
        drone["drone-dji:RelativeAltitude"] = f"{height_m:+.2f}"
    if pitch_deg is not None:
        drone["drone-dji:GimbalPitchDegree"] = f"{pitch_deg:+.2f}"
        drone["drone-dji:GimbalRollDegree"] = "+0.10"
    return encoded(
        textured_image(seed, size) if image is None else image,
        format,
        exif=exif_block(camera=camera, gps=gps) if camera or gps else b"",
        xmp=xmp_packet(DJI, drone) if drone else b"",
    )


def xmp_sidecar(lat: float, lon: float, **exif_tags: str) -> bytes:
    def minutes(degrees: float, sides: str) -> str:
        return f"{int(abs(degrees))},{abs(degrees) % 1 * 60:.6f}{sides[degrees < 0]}"

    tags = {"GPSLatitude": minutes(lat, "NS"), "GPSLongitude": minutes(lon, "EW"), **exif_tags}
    namespaces = {"exif": "http://ns.adobe.com/exif/1.0/"}
    return xmp_packet(namespaces, {f"exif:{name}": value for name, value in tags.items()})


def takeout_sidecar(lat: float, lon: float, taken_at: str) -> bytes:
    timestamp = str(int(datetime.fromisoformat(taken_at).timestamp()))
    place = {"latitude": lat, "longitude": lon, "altitude": 0.0}
    return json.dumps({"photoTakenTime": {"timestamp": timestamp}, "geoData": place}).encode()


def gpx_track(*fixes: tuple[str, float, float]) -> bytes:
    """Each fix is ISO text for its time, a latitude and a longitude."""
    points = "".join(
        f'<trkpt lat="{lat}" lon="{lon}"><time>{time}</time></trkpt>' for time, lat, lon in fixes
    )
    return (
        '<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">'
        f"<trk><trkseg>{points}</trkseg></trk></gpx>"
    ).encode()
