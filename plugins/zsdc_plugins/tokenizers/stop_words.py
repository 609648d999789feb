"""The words of a language that say nothing about a topic."""

from functools import cache

COMMONEST = 120

# Closed word classes only: by frequency alone, "new", "people" and "time" would be among them.
_ENGLISH = """
    a an the this that these those some any no each every either neither both all another other others such
    much many more most few less least several enough own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves one
    someone something somebody anyone anything anybody everyone everything everybody nothing nobody none
    who whom whose which what whatever whoever whichever when whenever where wherever why how
    about above across after against along among amongst around as at before behind below beside besides between
    beyond by despite down during except for from in inside into of off on onto out outside over per since through
    throughout till to toward towards under until up upon via with within without
    and or nor but so yet if unless because although though while whereas whether than then thus hence therefore
    however moreover otherwise instead
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    not never also too very just only even still already again ever always often sometimes here there now once
    quite rather almost perhaps else etc
    aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't shouldn't wasn't weren't won't
    wouldn't n't i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
    she'll it's it'd it'll they're they've they'd they'll that's there's here's what's who's where's how's let's
    ll ve
"""


@cache
def stop_words(language: str) -> frozenset[str]:
    """Case-folded. Outside English they are the commonest words, or none for a language without a word list."""
    if language == "en":
        return frozenset((_ENGLISH + _ENGLISH.replace("'", "’")).split())
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return frozenset()
    return frozenset(wordfreq.top_n_list(language, COMMONEST, "small"))
