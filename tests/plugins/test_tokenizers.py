from threading import Event

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import create, sample_rows

from zsdc_plugins.tokenizers.simple import Simple
from zsdc_tui.sdk import Cancelled, Context, watch


def simple(text, language="en"):
    return Simple(Context(language)).tokenize([text])[0]


def sudachi(text):
    return create("tokenizer", "sudachi", "ja").tokenize([text])[0]


def test_simple_keeps_words_as_written_and_tags_stop_words():
    tokens = simple("I can’t pay the Café's 2 bills, in the US!")
    assert tokens.words == ["I", "can’t", "pay", "the", "Café's", "2", "bills", "in", "the", "US"]
    assert tokens.content() == ["pay", "Café's", "2", "bills", "US"]
    assert tokens.nouns() == ["pay", "Café's", "bills", "US"]


@pytest.mark.parametrize(
    ("language", "text", "content"),
    [
        ("de", "Die Regierung und das Gesetz", ["Regierung", "Gesetz"]),
        ("ru", "Кошка и собака", ["Кошка", "собака"]),
        ("hi", "हिन्दी की किताब", ["हिन्दी", "किताब"]),
        ("zh", "北京大学，猫 iPhone手机", ["北京", "京大", "大学", "猫", "iPhone", "手机"]),
        ("sw", "habari za asubuhi", ["habari", "za", "asubuhi"]),
    ],
)
def test_simple_in_other_languages(language, text, content):
    assert simple(text, language).content() == content


@given(st.text(st.characters(max_codepoint=0x24F) | st.sampled_from("’“—…€' ab")))
def test_simple_splits_latin_text_the_same_beside_another_script(text):
    assert simple(text + " кот").words == [*simple(text).words, "кот"]


def test_sudachi_tags_parts_of_speech():
    tokens = sudachi("私は国家公務員として、美しい本を買いました。")
    assert tokens.nouns() == ["国家公務員", "本"]
    assert tokens.content() == ["国家公務員", "美しい", "本", "買い"]
    assert "は" in tokens.words
    assert "。" not in tokens.words


def test_sudachi_reads_english_inside_japanese():
    assert sudachi("映画 The Lord of the Rings を観た").nouns() == ["映画", "Lord", "Rings"]


@pytest.mark.parametrize(
    "text", ["猫が走る。" * 12_000, "㍿" * 6000 + "猫", "𠮷" * 13_000], ids=["long", "expands", "wide"]
)
def test_sudachi_takes_any_length(text):
    assert "".join(sudachi(text).words) == text.replace("。", "").replace("㍿", "")


def test_sudachi_gives_the_same_in_many_threads():
    texts = [row["text"] for row in sample_rows("ja")]
    assert create("tokenizer", "sudachi", "ja").tokenize(texts) == [sudachi(text) for text in texts]


@pytest.mark.parametrize("split", [simple, sudachi])
@example(text="猫\ud83d\0 a")
@given(text=st.text(st.characters() | st.sampled_from("猫がa \0\ud83d㍿")))
def test_any_text_gives_words_that_are_in_it(split, text):
    words, tags = split(text)
    assert len(words) == len(tags)
    assert all(word and word in text for word in words)


@pytest.mark.parametrize("split", [simple, sudachi])
def test_tokenizing_can_be_cancelled(split):
    (cancel := Event()).set()
    with watch(cancel=cancel), pytest.raises(Cancelled):
        split("text")
