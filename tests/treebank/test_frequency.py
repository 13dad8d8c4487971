import pytest

from engine.treebank.frequency import CC100, RAREST, WORDFREQ, probabilities, source_of
from engine.treebank.typed import languages
from engine.trees.ingredients.record import rarity

PAIRS = "ar في,eu eta,bn এবং,bg и,ca de,zh 的,hr i,cs a,da og,nl de,en The,et ja,fi ja,fr l',de der,el και,"
PAIRS += "he של,hi के,hu a,is og,id yang,ga agus,it di,ja の,ko 이,la et,lv un,lt ir,nb og,fa و,pl w,pt de,"
PAIRS += "ro și,ru и,sr је,sk a,sl in,es de,sv och,ta ஒரு,th ที่,tr BİR,uk і,ur کے"
COMMON_WORDS = dict(pair.split() for pair in PAIRS.split(","))


@pytest.mark.parametrize("language", languages())
def test_every_language_that_we_split_tells_a_little_word_from_a_rare_one(language):
    common, rare = rarity(probabilities([COMMON_WORDS[language], "zyzzyva"], language))
    assert common < 0.4 and rare == 1


def test_the_source_is_stated():
    assert [code for code in languages() if source_of(code) != WORDFREQ] == ["eu", "et", "ga", "la", "th"]
    assert source_of("th") == source_of("wo") == CC100


def test_traditional_chinese_is_counted_as_simplified():
    traditional, simplified = probabilities(["這", "这"], "zh")
    assert traditional == simplified > RAREST
