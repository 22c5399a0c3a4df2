"""A PDF's picture as a file that any viewer opens, by the cheapest way that keeps its appearance."""

import ctypes
import struct
import zlib

from pymupdf import mupdf

PNG_GREY, PNG_RGB, PNG_PALETTE, PNG_ALPHA = 0, 2, 3, 4
FASTEST = 1
BYTE_BITS = 8
"""A PNG's palette indexes have at most so many bits, and its RGB samples at least so many."""
RGB_CHANNELS = 3
"""Fewer are grey, with or without transparency."""
PNG_PREDICTORS = range(10, 16)
INVERTED = bytes(range(255, -1, -1))


def extension(image: mupdf.FzImage) -> str:
    plain_jpeg = _compression(image) == mupdf.FZ_IMAGE_JPEG and not image.m_internal.use_decode
    return "jpg" if plain_jpeg and _colour_type(image) in (PNG_GREY, PNG_RGB) else "png"


def encode(image: mupdf.FzImage) -> bytes:
    if extension(image) == "jpg":
        return bytes(stored_bytes(image))
    colour_type = _colour_type(image)
    if colour_type is None or _compression(image) in (mupdf.FZ_IMAGE_JPEG, mupdf.FZ_IMAGE_JPX):
        return _painted(image)
    return _repacked(image, colour_type)


def stored_bytes(image: mupdf.FzImage) -> bytes | memoryview:
    """The picture's stream, still compressed; a view that lasts as long as the picture."""
    stream = mupdf.ll_fz_compressed_image_buffer(image.m_internal)
    return mupdf.ll_fz_buffer_storage_memoryview(stream.buffer, 0) if stream else b""


def palette(image: mupdf.FzImage) -> bytes:
    """The RGB triples of an indexed picture; empty for any other."""
    space = image.colorspace()
    if not space.m_internal or not mupdf.fz_colorspace_is_indexed(space):
        return b""
    colours = 2 ** min(image.bpc(), 8)
    indexes = mupdf.fz_new_pixmap(space, colours, 1, mupdf.FzSeparations(), 0)
    mupdf.fz_pixmap_samples_memoryview(indexes)[:] = bytes(range(colours))
    swatch = _converted(mupdf.fz_convert_indexed_pixmap_to_base(indexes), mupdf.fz_device_rgb())
    return bytes(mupdf.fz_pixmap_samples_memoryview(swatch))


def _compression(image: mupdf.FzImage) -> int:
    return int(mupdf.fz_compressed_image_type(image))


def _colour_type(image: mupdf.FzImage) -> int | None:
    """The PNG colour type under which the stored samples show as they do on the page, if there is one."""
    fields = image.m_internal
    if fields.mask or fields.use_colorkey or (fields.use_decode and not _is_negative(image)):
        return None
    space = image.colorspace()
    if fields.imagemask or (space.m_internal and mupdf.fz_colorspace_is_gray(space)):
        return PNG_GREY
    if space.m_internal and mupdf.fz_colorspace_is_indexed(space) and fields.bpc <= BYTE_BITS and not fields.use_decode:
        return PNG_PALETTE
    return PNG_RGB if space.m_internal and mupdf.fz_colorspace_is_rgb(space) and fields.bpc >= BYTE_BITS else None


def _is_negative(image: mupdf.FzImage) -> bool:
    """A grey picture stored with black and white exchanged."""
    decode = image.m_internal.decode
    return bool(image.n() == 1 and (mupdf.floats_getitem(decode, 0), mupdf.floats_getitem(decode, 1)) == (1, 0))


def _repacked(image: mupdf.FzImage, colour_type: int) -> bytes:
    """The samples at their own depth, which for a fax or a palette is a fraction of the painted picture."""
    stride = (image.w() * image.n() * image.bpc() + 7) // 8
    if _holds_png_rows(image, stride):
        rows = bytes(stored_bytes(image))
    else:
        size = stride * image.h()
        stream = mupdf.ll_fz_open_compressed_buffer(mupdf.ll_fz_compressed_image_buffer(image.m_internal))
        samples = bytearray(size)
        mupdf.fz_read(mupdf.FzStream(stream), mupdf.python_mutable_buffer_data(samples), size)
        rows = _deflated(samples.translate(INVERTED) if _is_negative(image) else samples, stride)
    return _png(image.w(), image.h(), image.bpc(), colour_type, rows, palette(image))


def _holds_png_rows(image: mupdf.FzImage, stride: int) -> bool:
    """Whether the stream is already what a PNG holds, as it is where a PNG was embedded whole."""
    if _compression(image) != mupdf.FZ_IMAGE_FLATE or image.m_internal.use_decode:
        return False
    # The bindings hide the union in fz_compression_params. Were its layout to change, the test would only fail.
    parameters = mupdf.ll_fz_compressed_image_buffer(image.m_internal).params
    union = int(parameters.this) + ctypes.sizeof(ctypes.c_void_p)
    columns, colours, predictor, depth = (ctypes.c_int * 4).from_address(union)
    if predictor not in PNG_PREDICTORS or (columns, colours, depth) != (image.w(), image.n(), image.bpc()):
        return False
    inflater, size = zlib.decompressobj(), (stride + 1) * image.h()
    try:
        return len(inflater.decompress(stored_bytes(image), size + 1)) == size and inflater.eof
    except zlib.error:
        return False


def _painted(image: mupdf.FzImage) -> bytes:
    """Decoded to grey or RGB, with its mask as transparency."""
    pixmap = mupdf.fz_get_unscaled_pixmap_from_image(image)
    space = pixmap.colorspace()
    if space.m_internal and not (mupdf.fz_colorspace_is_gray(space) or mupdf.fz_colorspace_is_rgb(space)):
        pixmap = _converted(pixmap, mupdf.fz_device_rgb())
    size, samples = (pixmap.w(), pixmap.h()), bytes(mupdf.fz_pixmap_samples_memoryview(pixmap))
    if image.m_internal.imagemask:
        samples = samples.translate(INVERTED)
    if (mask := image.mask()).m_internal:
        samples = _masked(samples, size, pixmap.n(), mupdf.fz_get_unscaled_pixmap_from_image(mask))
    channels = len(samples) // (size[0] * size[1])
    colour_type = (PNG_GREY if channels < RGB_CHANNELS else PNG_RGB) | (PNG_ALPHA if channels % 2 == 0 else 0)
    return _png(*size, 8, colour_type, _deflated(samples, size[0] * channels))


def _converted(pixmap: mupdf.FzPixmap, space: mupdf.FzColorspace) -> mupdf.FzPixmap:
    defaults = mupdf.FzDefaultColorspaces(None)
    return mupdf.fz_convert_pixmap(pixmap, space, mupdf.FzColorspace(), defaults, mupdf.FzColorParams(), 1)


def _masked(samples: bytes, size: tuple[int, int], channels: int, mask: mupdf.FzPixmap) -> bytes:
    from PIL import Image

    modes = ("L", "LA", "RGB", "RGBA")
    picture = Image.frombytes(modes[channels - 1], size, samples)
    opacity = Image.frombytes(modes[mask.n() - 1], (mask.w(), mask.h()), mupdf.fz_pixmap_samples_memoryview(mask))
    picture.putalpha(opacity.getchannel(0).resize(size))
    return picture.tobytes()


def _deflated(samples: bytes | bytearray, stride: int) -> bytes:
    view = memoryview(samples)
    unfiltered_rows = b"\0".join([b"", *(view[start : start + stride] for start in range(0, len(view), stride))])
    return zlib.compress(unfiltered_rows, FASTEST)


def _png(width: int, height: int, depth: int, colour_type: int, rows: bytes, colours: bytes = b"") -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBB3x", width, height, depth, colour_type), b"IDAT" + rows, b"IEND"]
    if colours:
        chunks.insert(1, b"PLTE" + colours)
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
