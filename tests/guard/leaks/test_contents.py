"""A file's content: each spelling, each container, and these inside one another."""

import base64
import bz2
import gzip
import hashlib
import io
import json
import lzma
import marshal
import quopri
import random
import tarfile
import zipfile
import zlib
from urllib.parse import quote, quote_plus

import pytest
from fontTools.fontBuilder import FontBuilder
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pypdf import PdfWriter

from gitblame_attrib.guard.leaks import base64_text, containers, contents
from gitblame_attrib.guard.leaks.contents import search_content
from gitblame_attrib.guard.leaks.identifiers import Identifiers

ME, OTHER = "Dév Threeson", "Dév Fourson"
ADDRESS = "dev.three@synthetic.invalid"
IDENTIFIERS = Identifiers((ME, "Разработчик Третий", "开发三", "Jörg Łoś"), (ADDRESS,), ("mark",))


def kinds(content):
    data = content.encode() if isinstance(content, str) else content
    return {hit.kind for hit in search_content(IDENTIFIERS, data)}


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(data, name="inner"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def tarred(data, owner="root"):
    buffer, member = io.BytesIO(), tarfile.TarInfo("inner")
    member.size, member.uname = len(data), owner
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def pdf(name="", attached=None, password=None):
    writer = PdfWriter()
    writer.add_blank_page(9, 9)
    writer.add_metadata({"/Author": name})
    if attached:
        writer.add_attachment("inner", attached)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    return written(writer.write)


def pdf_page(name):
    figure = Figure()
    figure.text(0, 0, f"by {name}")
    return written(lambda stream: figure.savefig(stream, format="pdf"))


def png(name, method):
    info = PngInfo()
    getattr(info, method)("Author", name, zip=True)
    return written(lambda stream: Image.new("L", (1, 1)).save(stream, "PNG", pnginfo=info))


def jpeg(name):
    exif = Image.Exif()
    exif[0x9C9D] = name.encode("utf-16-le")  # the author, as Windows writes it
    return written(lambda stream: Image.new("L", (1, 1)).save(stream, "JPEG", exif=exif))


def woff2(name):
    builder = FontBuilder(1000)
    builder.setupNameTable({"designer": name})
    builder.font.flavor = "woff2"
    builder.font.recalcBBoxes = False
    builder.setupGlyphOrder([".notdef"])
    return written(builder.save)


def encoded(name, pack=bytes):
    return base64.b64encode(pack(f"by {name}".encode()))


def hex_dump(name, row, group):
    data = f"made by {name}".encode()
    rows = ((at, data[at : at + 16]) for at in range(0, len(data), 16))
    return "".join(row.format(at, part.hex(" ", -group), "." * len(part)) for at, part in rows)


def parts(template):
    return lambda name: template.format(*name.split())


SPELLINGS = {
    "json": json.dumps,
    "json twice": lambda name: json.dumps(json.dumps({"by": f"me\n{name}"})),
    "bytes": lambda name: repr(name.encode()),
    "latin-1 bytes": ascii,
    "octal": lambda name: name.replace("é", r"\303\251"),
    "braces": lambda name: name.replace("é", r"\u{e9}"),
    "rtf": lambda name: name.replace("é", r"\'e9"),
    "tex": lambda name: name.replace("é", r"{\'e}").replace(" ", "~"),
    "url twice": lambda name: quote(quote(name)),
    "form": quote_plus,
    "entities": lambda name: name.replace("é", "&eacute;").replace(" ", "&#xA0;"),
    "mail": lambda name: quopri.encodestring(f"{'x' * 63} {name}".encode()),
    "base64": lambda name: base64.b64encode(f"by {name}".encode()),
    "base64 in a path": lambda name: b"https://a.invalid/u/" + encoded(name),
    "base64 in utf-16": lambda name: f"x = {encoded(name).decode()}".encode("utf-16"),
    "base64 in utf-32": lambda name: f"x = {encoded(name).decode()}".encode("utf-32-be"),
    "base64 in a binary": lambda name: b"\1\0\0z" + encoded(name) + b"N\0",
    "base64 gzip in a binary": lambda name: b"\0z%bjunk" % encoded(name, gzip.compress),
    "hex": lambda name: f"x = '{name.encode().hex()}'",
    "hex after a letter": lambda name: f"id{name.encode().hex().upper()}",
    "hex bytes": lambda name: ",\n".join(map(hex, name.encode())),
    "hex utf-16": lambda name: name.encode("utf-16-le").hex(","),
    "hex in a binary": lambda name: b"\1\0" + name.encode().hex().encode(),
    "xxd": lambda name: hex_dump(name, "{:08x}: {}  {}\n", 2),
    "hexdump -C": lambda name: hex_dump(name, "{:08x}  {}  |{}|\n", 1),
    "escape()": lambda name: name.replace("é", "%u00E9"),
    "office": lambda name: name.replace(" ", "_x0020_"),
    "sum of strings": parts('"{}" + " " + "{}"'),
    "sql": parts("'{} ' || '{}'"),
    "decimal bytes": lambda name: json.dumps(list(name.encode())),
    "utf-7": lambda name: name.encode("utf-7"),
    "css": lambda name: name.replace(" ", r"\000020").replace("é", r"\e9 "),
    "troff": lambda name: rf"\fB{name}\fR".replace("é", r"\('e"),
    "groff": lambda name: name.replace("é", r"\[u0065_0301]").replace(" ", r"\~"),
    "camel case": parts("def testBy{}{}Again():"),
    "camel case after capitals": lambda name: f"XML{name.replace('é', 'e').replace(' ', '')}2",
    "utf-16 json": lambda name: json.dumps(name).encode("utf-16"),
    "tags": lambda name: f"<w:t>{name[:6]}</w:t></w:r><w:r><w:t>{name[6:]}</w:t>",
    "wrapped": parts("/* by {}\r\n * {} */"),
    "joined strings": parts('x = ("by {} "\n     "{}")'),
    "notebook": lambda name: json.dumps([f"# {each}\n" for each in name.split()], indent=1),
    "comments": parts("<!-- by {} -->\n<!-- {} -->"),
    "bold": parts("**{}** **{}**"),
    "colours": lambda name: json.dumps(f"\x1b[32m{name}\x1b[0m"),
    "mojibake": lambda name: name.encode().decode("latin-1"),
    "named": lambda name: name.encode("ascii", "namereplace"),
    "plist": parts("<string>{}</string>\n<key>Last</key><string>{}</string>"),
    "csv": parts("7,{1},{0},x"),
    "vcard": parts("N:{1};{0};;;"),
    "keys": parts('{{"prenom": "{}",\n "nom": "{}"}}'),
    "labels": parts("given-names: {}\norcid: 7\nfamily-names: {}"),
    "elements": parts("<surname>{1}</surname>\n<given-names>{0}</given-names>"),
    "compiled": lambda name: marshal.dumps(compile(f"x = {name!r}", "a.py", "exec")),
    "pdf author": pdf,
    "pdf with no password to open": lambda name: pdf(name, password=""),
    "pdf page": pdf_page,
    "png zTXt": lambda name: png(name, "add_text"),
    "png iTXt": lambda name: png(name, "add_itxt"),
    "jpeg": jpeg,
    "woff2": woff2,
}
CONTAINERS = [
    zipped,
    tarred,
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda data: containers._codec("zstd").compress(data),
    lambda data: pdf(attached=data),
    lambda data: b"\x7fELF\0" + zlib.compress(data) + b"\0",
    lambda data: b"#!/bin/sh\n" + zipped(data),
    lambda data: json.dumps({"image/png": base64.encodebytes(zipped(data)).decode()}).encode(),
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_my_name_is_found_in_each_spelling_and_another_is_not(spelling):
    assert kinds(SPELLINGS[spelling](ME)) == {"name"}
    assert kinds(SPELLINGS[spelling](OTHER)) == set()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((ME, each) for each in ("cp1252", "mac-roman", "cp437", "utf-16-be", "utf-32")),
        *(("РАЗРАБОТЧИК ТРЕТИЙ", each) for each in ("cp1251", "koi8-r", "utf-16-le", "utf-16-be")),
        *(("开发三", each) for each in ("gbk", "utf-16")),
        ("Jörg Łoś", "iso8859-2"),
        ("Joerg Los", "ascii"),
    ],
)
def test_my_name_is_found_in_each_encoding(name, encoding):
    for start in (b"", b"\0", b"\0\0\0"):
        assert kinds(start + f"by {name}.".encode(encoding)) == {"name"}


@pytest.mark.parametrize(
    "text",
    [
        f'"to:\\n{ADDRESS}"',
        '"dev.three@" + "synthetic.invalid"',
        "dev [dot] three [at] synthetic [dot] invalid",
        "".join(f"&#{ord(each)};" for each in ADDRESS),
        f"\0\0a{ADDRESS}N",
        *(ADDRESS.replace("@", at) for at in ("+AEA-", r"\40 ", r"\(at", r"\&\[at]")),
        ADDRESS.encode().hex(":"),
        *(
            f"/avatar/{each(ADDRESS.encode()).hexdigest()}"
            for each in (hashlib.md5, hashlib.sha256)
        ),
    ],
)
def test_my_address_is_found_in_each_spelling(text):
    assert "email" in kinds(text)


@pytest.mark.parametrize("seed", range(40))
def test_containers_are_opened_inside_one_another(seed):
    choose = random.Random(seed)
    layers = [CONTAINERS[seed % len(CONTAINERS)], *choose.choices(CONTAINERS, k=2)]
    for name, expected in ((ME, {"name"}), (OTHER, set())):
        data = f"{'padding ' * 20}by {name}\n".encode(choose.choice(["utf-8", "utf-16"]))
        for layer in layers:
            data = layer(data)
        assert kinds(data) == expected


def test_a_hit_says_where_it_is():
    (hit,) = search_content(IDENTIFIERS, zipped(gzip.compress(tarred(f"\n{ME}".encode()))))
    assert (hit.inside, hit.line) == (("inner", "", "inner"), 2)


def test_my_user_name_is_found_where_programs_record_it():
    assert kinds(tarred(b"", owner="mark")) == {"user-name"}
    assert kinds(zipped(b"<dc:creator>mark</dc:creator>")) == kinds(pdf("mark")) == {"user-name"}
    assert kinds(zipped(b"", "home/mark/notes")) == {"home-path"}
    assert kinds(pdf("Mark Fourson")) == set()


@pytest.mark.parametrize(
    "output",
    [
        "/tmp/pytest-of-{}/pytest-0",
        "projects/-home-{}-src",
        "/run/media/{}/stick",
        "{}@laptop:~/src$ make",
        "-rw-r--r--  1 {} staff 12 a.txt",
        "LOGNAME={}",
        "uid=1000({})",
    ],
)
def test_my_user_name_is_found_in_what_programs_print(output):
    assert kinds(output.format("mark")) in ({"user-name"}, {"home-path"})
    assert kinds(output.format("markus")) == kinds(output.format("denmark")) == set()


def test_a_home_path_needs_no_end_in_a_binary():
    assert kinds(marshal.dumps(compile("x = '/home/mark'", "a.py", "exec"))) == {"home-path"}
    assert kinds(b"\0/home/markus/src\0") == kinds("/home/markus") == set()


@pytest.mark.parametrize("word", ["redevThreeson", "getDevThreesons", "DEVTHREESONS"])
def test_a_longer_word_whose_parts_are_not_my_name_is_no_giveaway(word):
    assert kinds(word) == set()


def test_numbers_over_several_lines_leave_later_lines_their_numbers():
    data = f"\n{ME.encode().hex(chr(10))}\n{ADDRESS}".encode()
    lines = {(hit.kind, hit.line) for hit in search_content(IDENTIFIERS, data)}
    assert lines == {("name", 2), ("email", data.count(b"\n") + 1)}


def test_a_name_across_two_pieces_is_found_once():
    data = b"\n" * (contents._PIECE_BYTES - 5) + ME.encode() + b"\n" + ADDRESS.encode()
    lines = sorted(hit.line for hit in search_content(IDENTIFIERS, data))
    assert lines == [contents._PIECE_BYTES - 4, contents._PIECE_BYTES - 3]


@pytest.mark.parametrize("before", [1, 10, 20])
def test_base64_across_two_pieces_is_found(before):
    assert kinds(b" " * (base64_text._PIECE_BYTES - before) + encoded(ME)) == {"name"}


def test_random_bytes_give_nothing():
    assert kinds(random.Random(0).randbytes(1 << 20)) == set()


@pytest.mark.parametrize(
    "data",
    [
        zipped(b"harmless")[:-30],
        gzip.compress(b"harmless")[:-9],
        zipped(b"7z\xbc\xaf\x27\x1c"),
        pdf(password="secret"),
    ],
    ids=["zip", "gzip", "7z", "password"],
)
def test_what_cannot_be_opened_is_unread(data):
    assert kinds(data) == {"unread"}


def test_the_limits_of_depth_and_size(monkeypatch):
    data = ME.encode() * 9 + b" " + ME.encode()
    for _ in range(containers.MAX_DEPTH):
        data = bz2.compress(data)
    assert kinds(data) == {"name"}
    assert kinds(bz2.compress(data)) == {"unread"}
    monkeypatch.setattr(contents, "_TRIAL_BYTES", 100)
    monkeypatch.setattr(contents, "Unpacker", lambda size=50_000: containers.Unpacker(size))
    for pack in CONTAINERS:
        assert kinds(pack(gzip.compress(bytes(1000) + ME.encode()))) == {"name"}
        assert kinds(pack(gzip.compress(bytes(50_001)))) == {"unread"}
