import bz2
import gzip
import hashlib
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from functools import partial

import inflate64
import py7zr
import pytest
from msgspec import UNSET

from rungs.archive import open_members
from rungs.limits import Limits
from rungs.refusal import RefusalError
from rungs.request import Request
from tests.builders.archives import patch, raw_zip, seven_zip_of, tar_of, zip_of
from tests.workspace import load

MEMBERS = {"docs/paper.txt": b"%PDF-1.4 really", "empty": b"", "café.pdf": b"first words " * 200_000, "z": b"last"}
BUILDERS = {
    "zip": zip_of,
    "zip-bzip2": partial(zip_of, method=zipfile.ZIP_BZIP2),
    "zip-lzma": partial(zip_of, method=zipfile.ZIP_LZMA),
    "tar": tar_of,
    "tar-gzip": partial(tar_of, compression="gz"),
    "tar-xz": partial(tar_of, compression="xz", preset=0),
    "7z": seven_zip_of,
    "7z-copy": partial(seven_zip_of, filters=[{"id": py7zr.FILTER_COPY}]),
    "7z-deflate": partial(seven_zip_of, filters=[{"id": py7zr.FILTER_DEFLATE}]),
}
each_container = pytest.mark.parametrize("build", [zip_of, partial(tar_of, compression="bz2"), seven_zip_of])


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("kind", BUILDERS)
def test_every_member_has_its_digest_and_the_type_of_its_bytes(read, tmp_path, kind):
    facts = read(BUILDERS[kind](tmp_path / "bundle", MEMBERS)).facts
    assert facts.format == kind.split("-")[0]
    assert [(m.path, m.bytes, m.sha256) for m in facts.members] == [(n, len(d), sha256(d)) for n, d in MEMBERS.items()]
    assert [m.mimetype_sniffed for m in facts.members] == ["application/pdf", None, None, None]


@each_container
def test_members_are_streamed_even_when_some_are_left_unread(tmp_path, build):
    request = Request(build(tmp_path / "bundle", {"a": b"skipped", "b": b"partly read", "c": b"whole"}), tmp_path)
    sizes = {"a": 0, "b": 4, "c": -1}
    assert [stream.read(sizes[name]) for name, stream in open_members(request)] == [b"", b"part", b"whole"]


def test_tar_kinds(read, tmp_path):
    def info(name, kind):
        made = tarfile.TarInfo(name)
        made.type, made.linkname, made.mtime = kind, "../elsewhere", 86400
        return made

    kinds = [tarfile.DIRTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE]
    members = read(tar_of(tmp_path / "x", {info(f"m{kind}", kind): b"" for kind in kinds})).facts.members
    assert [member.kind for member in members] == ["directory", "symlink", "symlink", "special"]
    assert {(member.bytes, member.sha256, member.mtime) for member in members} == {
        (UNSET, UNSET, "1970-01-02T00:00:00Z")
    }


def test_zip_kinds(read, tmp_path):
    link = zipfile.ZipInfo("link", (2020, 1, 2, 3, 4, 6))
    link.create_system, link.external_attr = 3, stat.S_IFLNK << 16
    members = read(zip_of(tmp_path / "x", {"folder/": b"", link: b"target", "../up": b"x"})).facts.members
    assert [(m.path, m.kind) for m in members] == [("folder/", "directory"), ("link", "symlink"), ("../up", "file")]
    assert members[1].mtime == "2020-01-02T03:04:06"


def test_an_empty_zip_is_an_empty_listing(read, tmp_path):
    assert read(zip_of(tmp_path / "x", {})).facts.members == []


@pytest.mark.parametrize(
    ("name", "encoding", "stated"),
    [("测试文档.txt", "gbk", "gb18030"), ("Ölfässer.txt", "cp437", "cp437"), ("Ölfässer.txt", "utf-8", "utf-8")],
)
def test_a_name_in_an_unstated_encoding_keeps_its_bytes(read, tmp_path, name, encoding, stated):
    [member] = read(raw_zip(tmp_path / "x", name.encode(encoding), b"data")).facts.members
    assert (member.path, member.path_encoding, member.path_bytes) == (name, stated, name.encode(encoding).hex())


def test_a_unicode_name_in_an_extra_field_wins(read, tmp_path):
    field = struct.pack("<BL", 1, zlib.crc32(b"_.txt")) + "€.txt".encode()
    path = raw_zip(tmp_path / "x", b"_.txt", b"data", extra=struct.pack("<HH", 0x7075, len(field)) + field)
    assert read(path).facts.members[0].path == "€.txt"


def test_a_tar_name_that_is_not_utf8(read, tmp_path):
    path = tar_of(tmp_path / "x", {"Документы.txt": b"x"}, format=tarfile.USTAR_FORMAT, encoding="cp1251")
    assert read(path).facts.members[0].path == "Документы.txt"


def test_zip_methods_that_python_lacks(read, tmp_path):
    data, deflater = b"words " * 999, inflate64.Deflater()
    for method, packed in {9: deflater.deflate(data) + deflater.flush(), 95: lzma.compress(data)}.items():
        assert read(raw_zip(tmp_path / "x", b"a", data, packed, method)).facts.members[0].sha256 == sha256(data)


@pytest.mark.parametrize(
    ("build", "why"),
    [
        (lambda path: raw_zip(path, b"a", b"secret", flags=1), "password"),
        (lambda path: raw_zip(path, b"a", b"shrunk", method=1), "not supported"),
        (lambda path: raw_zip(path, b"a", b"stated", b"actual"), "damaged"),
        (lambda path: seven_zip_of(path, {"a": b"secret"}, password="x"), "password"),
    ],
)
def test_an_unreadable_member_is_listed_and_reported(read, tmp_path, build, why):
    reading = read(build(tmp_path / "x"))
    [member], [unread] = reading.facts.members, reading.unread
    assert (member.bytes, member.sha256, member.mimetype_source) == (6, None, "unreadable")
    assert why in unread.why


def test_one_damaged_member_leaves_the_others_readable(read, tmp_path):
    path = patch(BUILDERS["7z-copy"](tmp_path / "x", {"a": b"spoilt", "b": b"sound"}), b"spoilt", b"SPOILT")
    assert [member.sha256 for member in read(path).facts.members] == [None, sha256(b"sound")]


def test_a_7z_with_a_locked_index_is_refused(read, tmp_path):
    with pytest.raises(RefusalError, match="password-protected"):
        read(seven_zip_of(tmp_path / "x", {"a": b"a"}, password="x", header_encryption=True))


@each_container
def test_a_truncated_archive_is_refused(read, tmp_path, build):
    path = build(tmp_path / "x", {"a": b"some words"})
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(RefusalError, match="damaged or truncated"):
        read(path)


def test_one_part_of_a_split_zip_is_refused(read, tmp_path):
    with pytest.raises(RefusalError, match="split zip"):
        read(patch(zip_of(tmp_path / "x", {"a": b"1"}), b"PK\5\6\0\0", b"PK\5\6\2\0"))


def test_a_damaged_tar_header_is_not_taken_for_the_end(read, tmp_path):
    with pytest.raises(RefusalError, match="damaged"):
        read(patch(tar_of(tmp_path / "x", {"first": b"1", "second": b"2"}), b"second", b"SECOND"))


def test_a_tar_from_before_posix(read, tmp_path):
    data = bytearray(tar_of(tmp_path / "x", {"old": b"1"}).read_bytes())
    data[257:265], data[148:156] = bytes(8), b" " * 8
    data[148:155] = b"%06o\0" % sum(data[:512])
    (tmp_path / "x").write_bytes(data)
    assert read(tmp_path / "x").facts.members[0].sha256 == sha256(b"1")


@pytest.mark.parametrize(("module", "name"), [(gzip, "gzip"), (bz2, "bzip2"), (lzma, "xz")])
def test_a_lone_compressed_file_is_one_member(read, tmp_path, module, name):
    (tmp_path / "data.csv.z").write_bytes(module.compress(b"a,b\n"))
    facts = read(tmp_path / "data.csv.z").facts
    assert (facts.format, [(m.path, m.sha256) for m in facts.members]) == (name, [("data.csv", sha256(b"a,b\n"))])


@each_container
def test_too_many_members_are_refused(read, tmp_path, build):
    with pytest.raises(RefusalError, match="archive_members"):
        read(build(tmp_path / "x", {"a": b"1", "b": b"2"}), limits=Limits(archive_members=1))


def test_a_bomb_is_refused(read, tmp_path):
    zeros = bytes(40 * 2**20)
    (tmp_path / "gz").write_bytes(gzip.compress(zeros))
    for path in tmp_path / "gz", zip_of(tmp_path / "zip", {"a": zeros}), tar_of(tmp_path / "tgz", {"a": zeros}, "gz"):
        with pytest.raises(RefusalError, match="expansion_ratio"):
            read(path)


def test_the_entry_lists_the_members(ws):
    contents = load(ws.ingest(zip_of(ws / "bundle.zip", {"d/": b"", "d/a": b"a"})) / "contents.jsonld")
    assert (contents["n_files"], contents["n_directories"], contents["entries"][1]["sha256"]) == (1, 1, sha256(b"a"))
