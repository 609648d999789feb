import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import corpus_of, create, default_embedder, sample_corpus, sample_rows

from zsdc_plugins.labelers.concepts.thesaurus import LANGUAGES, headings
from zsdc_tui.sdk import Context, Corpus

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

GAMES = [
    "The striker scored twice in the cup final.",
    "The pitcher threw nine innings without a run.",
    "She served an ace to win the grand slam.",
    "A birdie on the last green won him the Open.",
    "The sprinter set a world record over 100 metres.",
    "The point guard had twelve rebounds in the playoffs.",
]
AILMENTS = [
    "The patient had surgery to remove a tumour.",
    "A new vaccine protects against influenza.",
    "The doctor prescribed antibiotics for the infection.",
    "Insulin keeps her diabetes under control.",
    "The hospital treats patients after a heart attack.",
    "The drug had side effects in a clinical trial.",
]
FOREIGN = {
    "de": [
        "Der Stürmer schoss im Pokalfinale zwei Tore.",
        "Die Läuferin gewann den Marathon in Rekordzeit.",
        "Der Trainer lobte seine Mannschaft nach dem Sieg.",
        "Das Parlament stimmte über das neue Gesetz ab.",
        "Die Opposition fordert den Rücktritt des Ministers.",
        "Die Partei verlor bei der Wahl viele Stimmen.",
    ],
    "fr": [
        "L'attaquant a marqué deux buts en finale de la coupe.",
        "La coureuse a gagné le marathon en un temps record.",
        "L'entraîneur a félicité son équipe après la victoire.",
        "Le parlement a voté la nouvelle loi.",
        "L'opposition demande la démission du ministre.",
        "Le parti a perdu beaucoup de voix aux élections.",
    ],
}


class KnowsNothing:
    def fingerprint(self):
        return "nothing"

    def embed(self, texts):
        return np.zeros((len(texts), 8), np.float32)


def name(corpus, groups):
    return create("labeler", "concepts").name(corpus, np.array(groups), np.random.default_rng(0))


def name_classes(language):
    classes, groups = np.unique([row["gold"] for row in sample_rows(language)], return_inverse=True)
    return dict(zip(classes, name(sample_corpus(language), groups), strict=True))


def offered(naming, most=None):
    return [found.text for found in naming.names[:most]]


def firsts(namings):
    return [naming.names[0].text for naming in namings]


def test_it_offers_the_broader_word_that_no_document_uses():
    games, ailments = name(corpus_of(GAMES + AILMENTS), [0] * 6 + [1] * 6)
    assert games.names[0].text == "sports"
    assert games.names[0].via in games.keywords
    assert ailments.names[0].text in ("health", "medicine")


@pytest.mark.parametrize(
    ("language", "classes"),
    [("en", ["account", "billing", "delivery", "returns"]), ("ja", ["スポーツ", "政治", "経済"])],
)
def test_sample_classes_get_their_own_names_back(language, classes):
    namings = name_classes(language)
    assert all(wanted in offered(namings[wanted], 2) for wanted in classes)
    assert namings == name_classes(language)


def test_names_are_short_ranked_and_never_inflections_of_each_other():
    for naming in name_classes("en").values():
        scores, texts = [found.score for found in naming.names], offered(naming)
        assert scores == sorted(scores, reverse=True)
        assert all(len(text.split()) <= 2 for text in texts)
        for words in (texts, naming.keywords):
            assert len({word.lower().removesuffix("s") for word in words}) == len(words)


def test_japanese_names_are_unspaced_nouns():
    texts = [text for naming in name_classes("ja").values() for text in offered(naming, 5)]
    assert not any(" " in text for text in texts)
    assert all(tokens.tags[0] == "noun" for tokens in sample_corpus("ja").tokenizer.tokenize(texts))


def test_narrow_groups_get_their_own_phrases():
    frames = ["Where is my {}?", "I cannot use the {} today.", "Is a {} available?", "My {} has expired."]
    texts = [frame.format(thing) for thing in ("gift card", "parking permit") for frame in frames]
    assert firsts(name(corpus_of(texts), [0] * 4 + [1] * 4)) == ["gift card", "parking permit"]


def test_a_repeated_clause_counts_where_it_is_all_that_the_documents_say():
    texts = [f"No. {number}: {matter}" for matter in ("printer jam", "parking permit") for number in range(20)]
    assert firsts(name(corpus_of(texts), [0] * 20 + [1] * 20)) == ["printer jam", "parking permit"]


def test_bylines_and_footers_are_neither_names_nor_keywords():
    rows = [row for row in sample_rows() if row["gold"] in ("billing", "delivery")]
    signed = "By Marta Quill (Daily Bugle)\n{}\nSubscribe to our newsletter at https://bugle.example/signup"
    texts = [signed.format(row["text"]) if row["gold"] == "billing" else row["text"] for row in rows]
    billing, _ = name(corpus_of(texts), [int(row["gold"] == "delivery") for row in rows])
    said = " ".join([*offered(billing), *billing.keywords]).lower()
    assert "billing" in said
    assert not any(word in said for word in ("marta", "quill", "bugle", "newsletter", "signup"))


@pytest.mark.parametrize(("language", "wanted"), [("de", ["Sport", "Politik"]), ("fr", ["sport", "politique"])])
def test_other_languages_are_named_in_their_own_words(language, wanted):
    from zsdc_plugins.tokenizers.simple import Simple

    corpus = Corpus(FOREIGN[language], language, Simple(Context(language)), default_embedder("ja"))
    for word, naming in zip(wanted, name(corpus, [0, 0, 0, 1, 1, 1]), strict=True):
        assert any(text.startswith(word) for text in offered(naming, 3))


def test_one_group_is_named_with_or_without_contrast():
    assert firsts(name(corpus_of(GAMES), [0] * 6)) == ["sports"]
    assert firsts(name(corpus_of(GAMES + AILMENTS), [0] * 6 + [-1] * 6)) == ["sports"]


def test_many_groups_that_are_alike_get_different_first_names():
    corpus = sample_corpus()
    assert len({text.casefold() for text in firsts(name(corpus, np.arange(len(corpus)) % 150))}) == 150


def test_without_vectors_names_come_from_the_texts():
    corpus = corpus_of(["red apple", "an apple", "iron ore", "cast iron"], embedder=KnowsNothing())
    apples, irons = name(corpus, [0, 0, 1, 1])
    assert "apple" in apples.names[0].text
    assert "iron" in irons.names[0].text


@given(st.lists(st.tuples(st.text("abs c1.あ", max_size=12), st.integers(-1, 4)), min_size=1, max_size=10))
def test_every_group_gets_a_first_name_of_its_own(rows):
    texts, groups = zip(*rows, strict=True)
    found = firsts(name(corpus_of(texts, embedder=KnowsNothing()), groups))
    assert all(found)
    assert len({text.casefold() for text in found}) == max(groups) + 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_headings_are_short_and_different(language):
    names = [heading.names[language] for heading in headings()]
    assert len(set(names)) == len(names)
    assert all(1 <= len(text.split()) <= 2 for text in names)
