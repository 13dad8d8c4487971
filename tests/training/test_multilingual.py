from dataclasses import replace

import pytest

from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.models.trained.parser_facts import accuracy_note, held_out_uuas, trained_on
from engine.models.trained.reference import ReferenceScorer
from engine.training import multilingual
from engine.training.multilingual import train_multilingual
from engine.training.multilingual_data import Source, both_forms, lone_source, parallel_sources
from engine.treebank.reader import read_treebank
from engine.treebank.sentence import Treebank
from tests.support import INPUTS, sentence
from tests.training.toy import table, toy_splits

TOY = toy_splits(600)


def train(encoder, path, progress=lambda *report: None):
    sources = [Source("UD_Toy", "de", TOY.train, TOY.test), Source("UD_More", "en", TOY.dev)]
    return train_multilingual(sources, *encoder, path, epochs=6, seed=0, width=48, progress=progress)


def test_it_learns_resumes_and_records_what_it_can_do(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(multilingual, "BATCH_WORDS", 300)
    info = train(encoder, whole := tmp_path / "whole.safetensors")
    assert list(held_out_uuas(info)) == ["UD_Toy"] and held_out_uuas(info)["UD_Toy"] > 0.9
    parse = table(ReferenceScorer(whole, encoder[1]), "the cat sees the dog .").parse
    assert (parse.heads, parse.labels[1]) == ((1, 2, -1, 4, 2, 2), "nsubj")

    def interrupt(task, done, total):
        if 4 < done < total == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(encoder, resumed := tmp_path / "resumed.safetensors", interrupt)
    monkeypatch.delattr(type(encoder[1]), "encode")
    train(encoder, resumed)
    assert resumed.read_bytes() == whole.read_bytes() and len(list(tmp_path.iterdir())) == 2

    spec = resolve_model(str(whole))
    assert "German" in accuracy_note(spec, "de") and f"{info.quality['uuas/UD_Toy']:.0%}" in accuracy_note(
        spec, "de"
    )
    assert "not trained on this language" in accuracy_note(spec, "fi")
    assert len(trained_on(spec, Treebank("renamed", tuple(TOY.train)))) == len(TOY.train)
    assert not trained_on(spec, read_treebank(INPUTS / "crlf.conllu"))


def test_the_same_sentences_are_held_out_in_every_language():
    ids = [f"n0100{document}01{number}" for document in range(5) for number in range(2)]
    german = tuple(sentence("Ja", "0", sent_id=each) for each in ids)
    polish = tuple(
        sentence("Tak", "0", sent_id="s1", comments=(f"# orig_file_sentence = {each}#1",)) for each in ids
    )
    first, second = parallel_sources([Treebank("de", german), Treebank("pl", polish[::-1])], held_out=4)
    held_out = {each.sent_id for each in first.held_out}
    assert {each.comment("orig_file_sentence")[:-2] for each in second.held_out} == held_out
    assert len(held_out) == 4 and not {each[:6] for each in held_out} & {
        one.sent_id[:6] for one in first.train
    }
    with pytest.raises(CpmiError, match="does not have the sentences of de"):
        parallel_sources([Treebank("de", german), Treebank("pl", polish[1:])])
    lone = lone_source(Treebank("de", german), held_out=2)
    assert (lone.held_out, len(set(lone.train) - set(lone.held_out))) == ([german[0], german[5]], 8)


def test_contractions_are_learnt_merged_and_split():
    french = read_treebank(INPUTS / "multiword_tokens.conllu").sentences[0]
    gold, typed = both_forms(french, "fr")
    assert (gold.words, gold.heads) == (french.words, french.heads)
    assert len(typed) == len(gold) - 1 and " ".join(typed.words[:-1]) + "." == french.text
    assert len(typed.edges) == len(gold.edges) - 1
    arabic = replace(sentence("كتب ل أوباما", "0 3 1", "root case obl"), space_after=(True, False, True))
    typed = both_forms(arabic, "ar")[1]
    assert (typed.words, typed.heads, typed.labels) == (("كتب", "لأوباما"), (-1, 0), ("root", "obl"))
    assert both_forms(arabic, "th")[1].words == arabic.words
