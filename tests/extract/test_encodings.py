"""Text in any encoding, whole and streamed."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents import FRENCH, JAPANESE
from goldgate.core.errors import InputError
from goldgate.extract.stream import CHUNK_BYTES, TextStream
from goldgate.extract.text import decode_text
from support import SAVED_AS

TEXTS = {
    "cp932": [
        JAPANESE,
        "花の都とは？",
        "ﾄｼﾃﾓｼﾄｼﾃﾓﾘﾜﾚﾃｲﾙﾊﾃﾞｽｶ",
        "質問",
        "温度",
        "ﾃｽﾄ",
        "ﾊﾟｽﾜｰﾄﾞを忘れました",
        "第１条①の㈱髙橋について",
        "APIとは",
    ],
    "euc_jp": [JAPANESE, "図書館の開館時間は", "APIとは", "ポイントカードはありますか", "BMP 画像の幅が大きすぎます"],
    "gb18030": ["停车费是多少？", "如何重置密码", "𠮷先生的船可以在港口停泊几天？"],
    "cp1252": [
        FRENCH,
        "What’s the fee?",
        "Is the café open?",
        "Does it cost £5 or €6?",
        "¿Cuál es el horario de la biblioteca?",
    ],
    "cp1250": ["Jaka jest opłata za przetrzymanie książki?", "Kdy má knihovna otevřeno a kolik stojí průkaz?"],
    "cp1251": ["Когда открыта библиотека?"],
    "koi8-r": ["Когда открыта библиотека?"],
    "cp866": ["Когда открыта библиотека?"],
    "mac-roman": [FRENCH],
    "iso2022_jp": [JAPANESE, "APIとは"],
    "cp1253": ["Πότε ανοίγει η βιβλιοθήκη του λιμανιού;"],
    "cp1254": ["Kütüphane saat kaçta açılıyor ve üyelik için hangi belgeler gerekli?"],
    "cp1255": ["מתי הספרייה פתוחה לקהל הרחב?"],
    "cp1256": ["متى تفتح المكتبة العامة أبوابها؟"],
    "cp874": ["ห้องสมุดเปิดกี่โมง"],
    "cp949": ["도서관은 몇 시에 문을 엽니까?"],
    "big5": ["停車費是多少？", "圖書館幾點開門"],
}
FRAMES = ["{}", "id,question\n1,{}\n", '{{"id": 1, "question": "{}", "answer": "See section 4 of the manual."}}\n']


def streamed(data, size=CHUNK_BYTES):
    stream = TextStream(data[:4], io.BytesIO(data[4:]), "f")
    return "".join(stream.chunks(size)), stream.error


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize("frame", FRAMES)
def test_one_line_is_enough_to_tell_the_encoding(encoding, frame):
    for text in map(frame.format, TEXTS[encoding]):
        data = text.replace("\n", "\r\n").encode(encoding)
        assert decode_text(data, "f") == text
        assert streamed(data) == (text, None)


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_all_ways_of_saving_decode_alike(save):
    assert decode_text(save("一\n😀\n"), "f").rstrip("\n") == "一\n😀"


@pytest.mark.parametrize("question", [FRENCH, JAPANESE, "Is the café open?"])
def test_a_cut_letter_does_not_turn_utf8_into_a_code_page(question):
    data = f"first\n{question} Non p".encode() + b"\xc3...\nlast\n"
    with pytest.raises(InputError) as raised:
        decode_text(data, "f")
    assert (raised.value.line, raised.value.column) == (2, len(question) + 7)
    text, error = streamed(data)
    assert question in text and error.line == 2


def test_a_word_that_happens_to_be_valid_utf8_is_read_like_its_neighbours():
    text = "如果借阅的图书逾期没有归还\n目录\n"
    assert decode_text(text.encode("gbk"), "f") == text


def test_utf16_without_a_mark_is_not_taken_for_a_code_page():
    with pytest.raises(InputError, match="without a byte-order mark"):
        decode_text(f"質問\n{JAPANESE}\n".encode("utf-16-le"), "f")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_or_a_nul_does_not_pass_in_silence(encoding):
    _, error = streamed(JAPANESE.encode(encoding))
    assert "do not decode" in error.cause


@given(
    st.lists(st.sampled_from(["図書館の規則", "plain", "表示できる能力", ""]), max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "iso2022_jp"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(1, 60),
)
def test_streaming_gives_the_same_text_for_any_piece_size(lines, encoding, ending, size):
    assert streamed(ending.join(lines).encode(encoding), size) == ("\n".join(lines), None)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_log_may_change_its_encoding(start):
    data = start + "最初の行\n".encode() + "次の行です\n".encode("cp932") + "最後\n".encode()
    assert streamed(data) == ("最初の行\n次の行です\n最後\n", None)


def test_a_line_of_any_length_is_cut_between_letters():
    for text, encoding in (("あ" * 200_000, "utf-8"), (f"{JAPANESE} " * 9000, "cp932")):
        assert streamed(text.encode(encoding)) == (text, None)


@pytest.mark.parametrize("start", ["", "x", "xy"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp", "gb18030", "iso2022_jp", "big5", "cp949"])
def test_so_is_a_line_without_any_ascii_between_its_letters(encoding, start):
    sentence = TEXTS.get(encoding, [JAPANESE])[0].replace(" ", "").replace("?", "")
    text = start + sentence * (3 * CHUNK_BYTES // len(sentence.encode(encoding)))
    decoded, error = streamed(text.encode(encoding))
    assert error is None
    assert decoded.split(sentence) == text.split(sentence)


@given(st.lists(st.sampled_from(["図書館", "の", "(a) $5", '", "', "¥", "ﾃｽﾄ", "丂"]), max_size=12), st.integers(1, 30))
def test_a_line_of_iso_2022_jp_may_be_cut_anywhere(words, size):
    text = "規則" + "".join(words)
    assert streamed(text.encode("iso2022_jp_ext"), size) == (text, None)


@pytest.mark.parametrize("end", [b"x", b"\0\xd8a\0"])
def test_damaged_utf16_is_read_and_its_line_named(end):
    text, error = streamed("one\ntwo".encode("utf-16") + end)
    assert text.startswith("one\ntwo") and error.line == 2
