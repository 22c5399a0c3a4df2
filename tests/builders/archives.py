"""Archives, from {member name: bytes}."""

import io
import struct
import tarfile
import zipfile
import zlib


def zip_of(path, members, method=zipfile.ZIP_DEFLATED):
    """A name may be a ZipInfo."""
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def tar_of(path, members, compression="", **options):
    """A name may be a TarInfo."""
    with tarfile.open(path, f"w:{compression}", **options) as archive:
        for name, data in members.items():
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def seven_zip_of(path, members, **options):
    import py7zr

    with py7zr.SevenZipFile(path, "w", **options) as archive:
        for name, data in members.items():
            archive.writestr(data, name)
    return path


def raw_zip(path, name, data, packed=None, method=0, flags=0, extra=b""):
    """One member, with what zipfile will not write: a name as bytes, any method, any flags."""
    packed = data if packed is None else packed
    shared = struct.pack(
        "<5H3L2H", 20, flags, method, 0, 33, zlib.crc32(data), len(packed), len(data), len(name), len(extra)
    )
    local = b"PK\3\4" + shared + name + extra + packed
    central = b"PK\1\2\x14\0" + shared + bytes(14) + name + extra
    path.write_bytes(local + central + b"PK\5\6" + struct.pack("<4H2LH", 0, 0, 1, 1, len(central), len(local), 0))
    return path


def patch(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))
    return path
