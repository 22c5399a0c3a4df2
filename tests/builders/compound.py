"""OLE compound files, written from nested dicts of bytes."""

import struct

END, NONE = 0xFFFFFFFE, 0xFFFFFFFF


def compound(path, tree):
    """Up to about 7 MB. A dict is a storage."""
    sectors, mini, table, mini_table = bytearray(), bytearray(), [], []

    def store(data, small=False):
        into, chain, size = (mini, mini_table, 64) if small else (sectors, table, 512)
        first, count = len(chain), -(-len(data) // size)
        into += data.ljust(count * size, b"\0")
        chain += [*range(first + 1, first + count), END][:count]
        return first if count else END

    entries = [["Root Entry", 5, NONE, NONE, END, 0]]

    def add(parent, members):
        link = 3  # The first is its parent's child, and each other is the right sibling of the one before.
        for name, content in sorted(members.items(), key=lambda item: (len(item[0]), item[0].upper())):
            is_storage = isinstance(content, dict)
            place = (0, 0) if is_storage else (store(content, len(content) < 4096), len(content))
            parent[link] = len(entries)
            entries.append(parent := [name, 1 if is_storage else 2, NONE, NONE, *place])
            link = 2
            if is_storage:
                add(parent, content)

    add(entries[0], tree)
    entries[0][4:] = store(bytes(mini)), len(mini)
    mini_start = store(struct.pack(f"<{len(mini_table)}I", *mini_table))
    directory = store(
        b"".join(
            struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, NONE, *rest)
            for name, kind, *rest in entries
        )
    )
    count = len(table) // 127 + 1
    own = [*range(len(table), len(table) + count), *[NONE] * (109 - count)]
    table += [0xFFFFFFFD] * count
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I109I",
        *(0x3E, 3, 0xFFFE, 9, 6),
        *(0, count, directory, 0, 4096, mini_start, -(-len(mini_table) // 128), END, 0),
        *own,
    )
    path.write_bytes(header + sectors + struct.pack(f"<{len(table)}I", *table).ljust(512 * count, b"\xff"))
    return path
