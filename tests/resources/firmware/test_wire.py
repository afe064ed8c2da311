from binascii import crc_hqx

from hypothesis import given, settings
from hypothesis import strategies as st

from resources.firmware.wire import LONGEST, Parser, crc16, frame

words = st.sampled_from(["HELLO", "BEAT", "ARM", "THROW", "STOP", "STATE"])
messages = st.tuples(words, st.lists(st.integers(-(2**30), 2**30), max_size=8))
garbage = st.binary(max_size=200) | st.text("$*\r\n -019AFTHROW", max_size=200).map(str.encode)


@given(st.binary())
def test_the_checksum_is_the_standard_one(data):
    assert crc16(data) == crc_hqx(data, 0xFFFF)


@settings(max_examples=150)
@given(st.lists(st.tuples(garbage, messages), max_size=5), st.integers(1, 64))
def test_every_frame_is_found_among_garbage_however_it_is_split(parts, size):
    line, parser = b"".join(noise + frame(word, *numbers) for noise, (word, numbers) in parts), Parser()
    found = [message for at in range(0, len(line), size) for message in parser.feed(line[at : at + size])]
    assert found == [message for _, message in parts]


def test_no_changed_byte_makes_another_message():
    whole = frame("THROW", 7, 2, 1, 1, -35, 100, 2000, 300)
    damaged = (whole[:at] + bytes([byte]) + whole[at + 1 :] for at in range(len(whole) - 1) for byte in range(256))
    assert [line for line in damaged if Parser().feed(line)] == [whole] * (len(whole) - 1)


def test_a_frame_that_is_too_long_or_not_numbers_is_passed_over():
    assert Parser().feed(frame("BEAT", *[1] * LONGEST) + frame("ARM now") + frame("STOP", 1, 2)) == [("STOP", [1, 2])]


def test_a_terminal_may_end_lines_with_a_carriage_return():
    assert Parser().feed(frame("HELLO", 5).replace(b"\n", b"\r\n")) == [("HELLO", [5])]
