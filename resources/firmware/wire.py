"""Both ends of the machine's protocol send frames of the form `$WORD 1 2 3*CRC`, each with a line feed."""

VERSION = 2
LONGEST = 120
_LINE_ENDS = (10, 13)  # line feed and carriage return
_FIRST_PRINTABLE, _LAST_PRINTABLE = 32, 126
_CHECKSUM_BYTES = 5  # a star and four hexadecimal digits


def crc16(data: bytes) -> int:
    """Return the CRC-16/CCITT-FALSE checksum."""
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return crc


def frame(word: str, *numbers: int) -> bytes:
    body = " ".join([word] + [str(int(number)) for number in numbers]).encode()
    return b"$" + body + f"*{crc16(body):04X}\n".encode()


class Parser:
    """The parser picks frames out of bytes, and passes over any that is not whole or has a wrong checksum."""

    def __init__(self) -> None:
        self._body: bytearray | None = None

    def feed(self, data: bytes) -> "list[tuple[str, list[int]]]":
        messages = []
        for byte in data:
            if byte == ord("$"):
                self._body = bytearray()
            elif self._body is not None:
                if byte in _LINE_ENDS:
                    message, self._body = _checked(bytes(self._body)), None
                    if message:
                        messages.append(message)
                elif _FIRST_PRINTABLE <= byte <= _LAST_PRINTABLE and len(self._body) < LONGEST:
                    self._body.append(byte)
                else:
                    self._body = None
        return messages


def _checked(line: bytes) -> "tuple[str, list[int]] | None":
    body = line[:-_CHECKSUM_BYTES]
    if line[-_CHECKSUM_BYTES:] != f"*{crc16(body):04X}".encode():
        return None
    words = body.decode().split(" ")
    try:
        return words[0], [int(word) for word in words[1:]]
    except ValueError:
        return None
